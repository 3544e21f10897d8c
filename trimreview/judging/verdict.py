"""What judging says of an item."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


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


class Opinion(NamedTuple):
    """What a model said of an item."""

    model: str
    p: float  # 0 to 100: the chance of a real loss
    fate: Fate
    quote: str
    why: str
    doubt: str = ""  # why it cannot clear a flag
    found_in: str = ""  # the line of the request that holds the quote
    source: Evidence | None = None  # the passage that the line was taken from
    word_score: float = 0.0
    word_flagged: bool = False

    def __str__(self) -> str:
        stands = f" The flag stands, since {self.doubt}." if self.doubt else ""
        return f"{self.why} ({self.fate}, {self.p:.0f}% chance of a loss){stands}".strip()


@dataclass(frozen=True, slots=True)
class Verdict:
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
    opinion: Opinion | None = None  # with one, the score and the flag are the combined result

    @property
    def is_cleared(self) -> bool:
        """Whether the model took away a flag of the word judge's."""
        return bool(self.opinion and self.opinion.word_flagged and not self.flagged)

    @property
    def shown_fate(self) -> Fate:
        """The model's, where the two disagree about the flag."""
        if not self.opinion or self.opinion.word_flagged == self.flagged:
            return self.fate
        is_doubt_only = self.flagged and self.opinion.fate is not Fate.WEAKENED
        return Fate.LOST if is_doubt_only else self.opinion.fate

    @property
    def passages(self) -> tuple[Evidence, ...]:
        """The evidence, led by the passage that the model quoted."""
        source = self.opinion and self.opinion.source
        return tuple(dict.fromkeys([source, *self.evidence])) if source else self.evidence
