"""What judging says of an item."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct


class Kind(StrEnum):
    GOAL = "goal"
    OBLIGATION = "obligation"
    LESSON = "lesson"
    STATE = "state"


class Fate(StrEnum):
    KEPT = "kept"
    DONE = "done"
    STALE = "stale"
    BURIED = "buried"
    ELSEWHERE = "elsewhere"
    WEAKENED = "weakened"
    LOST = "lost"


class Change(StrEnum):
    LOST = "lost"
    WEAKENED = "weakened"
    CHANGED = "changed"
    TICKED = "ticked"


class Evidence(NamedTuple):
    """A passage as it stood after the trim."""

    path: str
    line: int
    role: str  # a role of the record, or "outside"
    text: str
    key: str


class RelatedCommit(NamedTuple):
    """One that may have done what an item asks for."""

    commit: str
    subject: str
    match: float  # the share of the item that it names
    paths: tuple[str, ...]  # that it changed, and that match
    identifiers: tuple[str, ...]  # of the item's, that it added

    def __str__(self) -> str:
        return f"{self.commit[:7]} {self.subject}"

    @property
    def traces(self) -> str:
        found = [*(f"changed {path}" for path in self.paths), *(f"added {name}" for name in self.identifiers[:3])]
        return f" ({', '.join(found)})" if found else ""


class Verdict(Struct, frozen=True, array_like=True):
    kind: Kind
    fate: Fate
    score: float  # 0 to 1: the chance of a real loss
    why: str
    flagged: bool = False
    notice: bool = False
    evidence: tuple[Evidence, ...] = ()  # best first; for a weakened item, the version that survives
    vanished: tuple[str, ...] = ()  # the clauses that went, as the item has them
    is_plain: bool = False  # a loss that the guard stops, whatever its score
    commits: tuple[RelatedCommit, ...] = ()  # best first
    went_with: str = ""  # the file or section that went whole, as a phrase
    change: Change | None = None  # where a line survives and its meaning does not
    is_promise: bool | None = None  # its words say that somebody is owed it. Known only of a flag.
