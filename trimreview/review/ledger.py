"""Decisions and sign-offs: one immutable file each, which names items by hash and never by their text."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property, lru_cache
from types import UnionType
from typing import Any, NamedTuple, get_args, get_origin

from trimreview.errors import Unreadable
from trimreview.git.history import Change
from trimreview.git.repo import STORE
from trimreview.git.trees import Files
from trimreview.record.items import Item
from trimreview.review.documents import Documents
from trimreview.wording import count

FOLDER = f"{STORE}/decisions/"
_OFTEN = 3  # stale marks in one section


class Action(StrEnum):
    RESTORE = "restore"
    STALE = "stale"
    CLOSE = "close"
    SIGNOFF = "signoff"
    UNDO = "undo"
    LATER = "later"
    PIN = "pin"


SETTLING = (Action.RESTORE, Action.STALE, Action.CLOSE)
_VERBS = {
    Action.RESTORE: "restored",
    Action.STALE: "marked stale",
    Action.CLOSE: "closed",
    Action.LATER: "kept for later",
    Action.PIN: "pinned",
}


@dataclass(frozen=True)
class Target:
    """An item that was decided. The commit is only a hint, since a rebase changes it."""

    key: str
    commit: str
    path: str
    seat: str
    kind: str
    section: str = field(default="", compare=False)  # a hash of its heading


@dataclass(frozen=True)
class Wording:
    """One version of an item, and the file that held it."""

    path: str
    key: str


@dataclass(frozen=True)
class Hunk:
    """Lines that a decision replaced, as hashes: enough to find them again and take the change back."""

    line: int  # from 0, in the file as the decision left it
    above: str
    removed: tuple[str, ...]
    added: tuple[str, ...]


@dataclass(frozen=True)
class FileEdit:
    path: str
    created: bool
    wrote: tuple[str, ...]  # item keys
    dropped: tuple[str, ...]
    hunks: tuple[Hunk, ...]


@dataclass(frozen=True)
class SignedTrim:
    commit: str
    path: str
    keys: str  # the first characters of each item key, by which the trim is known after a rebase


@dataclass(frozen=True)
class Watch:
    """An item that was safe at a sign-off only for now. While its proof stands, it needs no second look."""

    key: str
    commit: str
    path: str
    proof: str = ""  # a commit that must stay in the history
    copy_path: str = ""
    copy_key: str = ""


@dataclass(frozen=True)
class Start:
    """Where a review began: after these commits or, once a rebase has replaced them, at this time."""

    after: tuple[str, ...]
    time: int


@dataclass(frozen=True)
class Decision:
    action: Action
    name: str = ""
    sequence: int = 0
    time: str = ""
    by: str = ""
    items: tuple[Target, ...] = ()  # for a sign-off, those that it waives
    edits: tuple[FileEdit, ...] = ()
    evidence: str = ""
    trims: tuple[SignedTrim, ...] = ()
    began: Start | None = None
    undoes: str = ""
    watched: tuple[Watch, ...] = ()
    config: str = ""  # the blob of the config that was committed at a sign-off, or "none"
    accepted: tuple[str, ...] = ()  # changes that narrowed the config
    unread: tuple[str, ...] = ()  # the blobs of old versions that could not be read
    pinned: tuple[Wording, ...] = ()  # the items as a restore wrote them, or as a pin found them

    @property
    def path(self) -> str:
        return f"{FOLDER}{self.name}.json"

    @property
    def seconds(self) -> float:
        """A file that gives no time counts as made just now."""
        try:
            return datetime.fromisoformat(self.time).timestamp()
        except ValueError:
            return datetime.now().timestamp()

    @property
    def who(self) -> str:
        return self.by.partition(" <")[0]

    @property
    def when(self) -> str:
        return datetime.fromtimestamp(self.seconds).strftime("%a %d %b %Y %H:%M")

    @property
    def what(self) -> str:
        if self.action is Action.UNDO:
            return f"undid {self.undoes}"
        if self.action is Action.SIGNOFF:
            waived = f", waiving {count(len(self.items), 'flag')}" if self.items else ""
            return f"signed off {count(len(self.trims), 'trim')}{waived}"
        verb = _VERBS[self.action]
        sources = ", ".join(dict.fromkeys(f"{target.path} at {target.commit[:7]}" for target in self.items))
        return f"{verb} {count(len(self.items), 'item')} from {sources}" + (
            f": {self.evidence}" if self.evidence else ""
        )

    def __str__(self) -> str:
        return f"{self.when}: {self.by} {self.what}"

    def as_json(self) -> str:
        stated = {name: value for name, value in asdict(self).items() if value}
        return json.dumps({"version": _format_of(self.action), **stated}, indent=1) + "\n"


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


def _format_of(action: object) -> int:
    """Release 0.1.0 reads the older actions, and asks for an upgrade when it meets the others."""
    return 2 if action in (Action.LATER, Action.PIN) else 1


def is_decision(path: str) -> bool:
    return path.startswith(FOLDER) and path.endswith(".json")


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
