"""Agents can edit the config too. A change that narrows it takes effect only once a sign-off has accepted it."""

import os
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from trimreview.checkout.load import detected_seats
from trimreview.config.loading import CONFIG_NAME, read_config
from trimreview.config.model import Config, Role
from trimreview.config.narrowing import Narrowing, judged_less, wider
from trimreview.errors import ConfigError, Unreadable
from trimreview.git.history import History
from trimreview.git.repo import Repo
from trimreview.git.trees import paths_in, read_work_file
from trimreview.ledger.ledger import Ledger
from trimreview.model.decision import Decision
from trimreview.record.items import digest
from trimreview.wording import first_few

_BLOB = re.compile(r"[0-9a-f]{40,64}")
_MOST_CHANGES = 50
# With no sign-off, a change that is older than both counts as the way things were set up.
_SET_UP_COMMITS, _SET_UP_SECONDS = 200, 30 * 24 * 3600


class _Change(NamedTuple):
    commit: str  # none for an edit in the work tree
    parent: str
    old: str | None  # blobs
    new: str | None


def with_unaccepted_narrowings_undone(repo: Repo, history: History, ledger: Ledger, config: Config) -> Config:
    """Files that were moved away stay listed for good, since their trims may still matter."""
    narrowings: list[Narrowing] = []
    former: dict[str, tuple[str, Role]] = {}
    judging = config.judging
    for change in (*_changes(repo, history), *_since_the_sign_off(history, ledger)):
        name = _name(repo, change)
        is_settled = _is_accepted(change, name, history, ledger)
        if is_settled and not change.old:
            continue
        old = _version(repo, history, change.old, config)
        new = _version(repo, history, change.new, config) if change.commit else config
        if not (old and new) or (old.seats, old.judging) == (new.seats, new.judging):
            continue
        paths = paths_in(repo, change.parent)
        watched = [path for path in paths if old.is_live(path)]
        if change.commit and not (change.old or watched or any(map(new.is_live, paths))):
            continue  # a first config that is as old as the record
        for path in watched:
            listing = old.listing(path)
            if listing and not config.is_live(path) and not (is_settled and os.path.lexists(repo.root / path)):
                former[path] = listing.seat.name, listing.role
        dropped = [path for path in watched if not new.is_live(path)]
        reasons = [f"it no longer watches {first_few(dropped)}"] if dropped else []
        reasons += judged_less(old.judging, new.judging)
        if reasons and not is_settled and all(other.what != "; ".join(reasons) for other in narrowings):
            narrowings.append(Narrowing(name, change.commit, "; ".join(reasons)))
            judging = wider(judging, old.judging)
    return _with_former(replace(config, judging=judging, narrowings=tuple(narrowings)), former)


def _changes(repo: Repo, history: History) -> Iterator[_Change]:
    """Newest first."""
    if not history.head:
        return
    listed = repo.run("rev-list", "--full-history", f"--max-count={_MOST_CHANGES}", history.head, "--", CONFIG_NAME)
    committed = repo.blob_at(history.head, CONFIG_NAME)
    if repo.has_work_tree and (committed or os.path.lexists(repo.root / CONFIG_NAME)):
        yield _Change("", history.head, committed, None)
    for commit in listed.decode().split():
        if parents := history.parents.get(commit):
            old, new = repo.blob_at(parents[0], CONFIG_NAME), repo.blob_at(commit, CONFIG_NAME)
            if all(repo.blob_at(parent, CONFIG_NAME) != new for parent in parents):
                yield _Change(commit, parents[0], old, new)


def _since_the_sign_off(history: History, ledger: Ledger) -> Iterator[_Change]:
    """All the changes as one, since a squash can hide each of them. A new history may lack the old config too."""
    signed = ledger.signoffs[-1].config if ledger.signoffs else ""
    if history.head and signed and signed != (now := history.repo.blob_at(history.head, CONFIG_NAME)):
        is_at_hand = _BLOB.fullmatch(signed) and not history.repo.attempt("cat-file", "-e", signed).returncode
        if is_at_hand or now:
            yield _Change(history.head, history.head, signed if is_at_hand else None, now)


def _version(repo: Repo, history: History, blob: str | None, today: Config) -> Config | None:
    """None for one that was broken, and so watched nothing."""
    try:
        config = read_config(repo.root / CONFIG_NAME, repo.root, trusted=False, data=repo.read(blob) if blob else b"")
    except (ConfigError, Unreadable):
        return None
    return replace(config, seats=config.seats or (detected_seats(repo, history) if today.source else today.seats))


def _name(repo: Repo, change: _Change) -> str:
    """An edit must be committed before it can be accepted, except in a folder outside git."""
    if change.commit:
        return digest(f"{change.old} {change.new}")
    return digest(repr(read_work_file(repo, CONFIG_NAME))) if repo.is_private else ""


def _is_accepted(change: _Change, name: str, history: History, ledger: Ledger) -> bool:
    """By a later sign-off that names it."""
    if not change.commit:
        return any(name in signoff.accepted for signoff in ledger.signoffs)
    made = history.times[change.commit]
    if not ledger.signoffs:
        return history.age[change.commit] >= _SET_UP_COMMITS and made < time.time() - _SET_UP_SECONDS
    accepting = (
        signoff
        for signoff in ledger.signoffs
        if name in signoff.accepted
        or made <= signoff.accepted_until
        or (signoff.accepts_first_config and not change.old and made <= signoff.seconds)
    )
    return any(not _came_before(signoff, change, history) for signoff in accepting)


def _came_before(signoff: Decision, change: _Change, history: History) -> bool:
    return bool(history.repo.blob_at(change.commit, signoff.path))


def _with_former(config: Config, former: dict[str, tuple[str, Role]]) -> Config:
    names = [seat.name for seat in config.seats]
    listed = tuple((path, seat if seat in names else names[0], role) for path, (seat, role) in sorted(former.items()))
    seats = (
        replace(seat, former_paths=tuple(p for p, name, _ in listed if name == seat.name)) for seat in config.seats
    )
    return replace(config, seats=tuple(seats), former=listed)
