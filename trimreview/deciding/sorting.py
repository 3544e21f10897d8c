"""The sorting rule: which role's files an item belongs in, and which of them to write to."""

import re
from collections.abc import Iterable

from trimreview.config.model import FINISHED, Config, Role, Seat
from trimreview.formats import is_default_destination
from trimreview.history.unloaded import is_daily_note
from trimreview.judging.verdict import Kind
from trimreview.record.items import fold

# A user's profile, a file that its tool no longer reads, and one that is a single task or lesson.
_TAKES_NO_NOTES = re.compile(r"(?:^|/)(?:USER|HEARTBEAT)\.md$|^backlog/[^/]+/[a-z]+-\d|/todos/pending/", re.IGNORECASE)


def home_role(kind: Kind) -> Role | None:
    """None for a goal or state, which stays where it stood."""
    return {Kind.OBLIGATION: Role.TASKS, Kind.LESSON: Role.MEMORY}.get(kind)


def destinations(config: Config, seat: Seat, role: Role, paths: Iterable[str]) -> list[str]:
    """The files that a restore may go to, the first choice first."""
    if role in seat.restore_to:
        named = seat.restore_to[role]
        spellings = [path for path in paths if fold(path) == fold(named)]
        return [named] if named in spellings or not spellings else spellings[:1]
    return [
        path
        for path in config.files_of(seat, role, paths)
        if is_default_destination(path, allow_plain_text=role is Role.HANDOFF)
        and not (seat.guards(path) or is_daily_note(path) or _TAKES_NO_NOTES.search(path))
        and FINISHED.isdisjoint(fold(path).split("/"))
    ]
