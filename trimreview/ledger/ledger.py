"""Decisions and sign-offs: one immutable file each, which names items by hash and never by their text."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property, lru_cache
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin

from trimreview.errors import Unreadable
from trimreview.git.history import Change
from trimreview.git.trees import Files
from trimreview.history.documents import Documents
from trimreview.model.decision import SETTLING, Action, Decision, FileEdit, Start, Target, _format_of, is_decision
from trimreview.record.items import Item

_OFTEN = 3  # stale marks in one section


@dataclass(frozen=True)
class Ledger:
    decisions: tuple[Decision, ...] = ()  # oldest first
    problems: tuple[str, ...] = ()

    @cached_property
    def in_force(self) -> list[Decision]:
        """The decisions and sign-offs that were not undone."""
        undone = {decision.undoes for decision in self.decisions}
        return [d for d in self.decisions if d.action is not Action.UNDO and d.name not in undone]

    @cached_property
    def signoffs(self) -> list[Decision]:
        return [decision for decision in self.in_force if decision.action is Action.SIGNOFF]

    @cached_property
    def starts(self) -> list[Start]:
        """Undoing a sign-off never shortens the review."""
        return [decision.began for decision in self.decisions if decision.began]

    @property
    def has_begun(self) -> bool:
        return any(signoff.began for signoff in self.signoffs)

    @cached_property
    def by_key(self) -> dict[str, list[tuple[Decision, Target]]]:
        """What settles or waives each item, newest first."""
        found: dict[str, list[tuple[Decision, Target]]] = {}
        for decision in reversed(self.in_force):
            for target in decision.items if decision.action in (*SETTLING, Action.SIGNOFF) else ():
                found.setdefault(target.key, []).append((decision, target))
        return found

    @cached_property
    def sections_let_go(self) -> frozenset[str]:
        """Those from which the operator keeps marking items stale, and has restored none."""
        sections: dict[Action, Counter[str]] = defaultdict(Counter)
        for decision in self.in_force:
            sections[decision.action].update({target.section for target in decision.items if target.section})
        often = (section for section, times in sections[Action.STALE].items() if times >= _OFTEN)
        return frozenset(often).difference(sections[Action.RESTORE])


def read_ledger(documents: Documents, files: Files) -> Ledger:
    decisions, problems = [], []
    for path, blob in files.items():
        if is_decision(path):
            try:
                decisions.append(read_decision(documents, blob))
            except Unreadable as error:
                problems.append(f"{path} cannot be read: {error}.")
    return Ledger(tuple(sorted(decisions, key=lambda d: (d.sequence, d.time, d.name))), tuple(problems))


@lru_cache(maxsize=20_000)
def read_decision(documents: Documents, blob: str) -> Decision:
    try:
        stored = json.loads(documents.text(blob))
        if stored["version"] != _format_of(stored.get("action")):
            raise Unreadable(f"it has format {stored['version']!r}, which this release cannot read. Upgrade trimreview")
        decision: Decision = _build(Decision, stored)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise Unreadable(f"it is damaged ({error}). Bring back an earlier version from git, or delete it") from error
    return decision


def _build(kind: Any, value: Any) -> Any:
    """Check JSON against a type of this module, and convert it."""
    if get_origin(kind) is UnionType:
        return _build(get_args(kind)[0], value)
    if get_origin(kind) is tuple and isinstance(value, list):
        return tuple(_build(get_args(kind)[0], member) for member in value)
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        return kind(**{f.name: _build(f.type, value[f.name]) for f in fields(kind) if f.name in value})
    if kind is Action or type(value) is kind:
        return kind(value)
    raise TypeError(f"a {type(value).__name__} stands where it should not")


def decided_item(documents: Documents, parent: str, target: Target) -> Item | None:
    """A decision's file has only a hash, so the item is read from a parent of its trim."""
    before = documents.readable(target.path, documents.files(parent).get(target.path))
    return next((item for item in (before.items if before else ()) if item.key == target.key), None)


class EditedKeys(NamedTuple):
    wrote: set[str]
    dropped: set[str]


def decisions_among(changes: Iterable[Change]) -> list[Change]:
    """The decision files that were added or deleted."""
    return [change for change in changes if is_decision(change.path) and not (change.old and change.new)]


def keys_edited(documents: Documents, decisions: Iterable[Change], path: str) -> EditedKeys:
    """The items of one file that were written or dropped by adding, or reverting, these decisions."""
    keys = EditedKeys(set(), set())
    for change in decisions:
        for edit in _edits_of(documents, change.new or change.old):
            if edit.path == path:
                keys.wrote.update(edit.wrote if change.new else edit.dropped)
                keys.dropped.update(edit.dropped if change.new else edit.wrote)
    return keys


def _edits_of(documents: Documents, blob: str | None) -> Iterable[FileEdit]:
    try:
        return read_decision(documents, blob).edits if blob else ()
    except Unreadable:
        return ()  # the ledger reports it, for as long as it is there
