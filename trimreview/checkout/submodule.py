"""A submodule's record, as the repository around it sees it."""

import os
from collections.abc import Collection
from dataclasses import replace
from glob import escape
from pathlib import Path

from trimreview.config.globs import matches
from trimreview.config.model import LIVE_ROLES, Config, Role, Seat
from trimreview.git.repo import Repo


def superproject(repo: Repo) -> Path | None:
    if repo.is_private or not any(os.path.lexists(above / ".gitmodules") for above in repo.root.parents):
        return None
    found = repo.run("rev-parse", "--show-superproject-working-tree").removesuffix(b"\n")
    return Path(os.fsdecode(found)) if found else None


def seats_within(outer: Config, prefix: str, paths: Collection[str]) -> tuple[Seat, ...]:
    """The seats with live files among these paths of a folder, with their patterns counted from that folder."""

    def patterns(seat: Seat, role: Role) -> tuple[str, ...]:
        listed = seat.patterns.get(role, ())
        own = [pattern.removeprefix(prefix) for pattern in listed if pattern.startswith(prefix)]
        files = (path.removeprefix(prefix) for path in outer.files_of(seat, role, (prefix + path for path in paths)))
        return (*own, *(escape(path) for path in files if not any(matches(pattern, path) for pattern in own)))

    seats = (
        replace(
            seat,
            patterns={role: patterns(seat, role) for role in Role},
            caps={target.removeprefix(prefix): cap for target, cap in seat.caps.items()},
            restore_to={role: to.removeprefix(prefix) for role, to in seat.restore_to.items() if to.startswith(prefix)},
        )
        for seat in outer.seats
    )
    return tuple(seat for seat in seats if any(seat.patterns[role] for role in LIVE_ROLES))
