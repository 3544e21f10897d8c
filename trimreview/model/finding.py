"""One deleted or changed item: its verdict as the commit left things, and its status today."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from msgspec import Struct, structs

from trimreview.judging.verdict import Evidence, Fate, Kind, Verdict
from trimreview.model.decision import Action, Decision
from trimreview.model.facts import NO_FACTS, THRESHOLD, Facts, Opinion, Recovered
from trimreview.model.trim import Trim, TrimRef
from trimreview.record.items import Item, digest, fold


class FindingRef(NamedTuple):
    trim: TrimRef
    number: int


class Status(StrEnum):
    CLEAR = "clear"
    OPEN = "open"
    RECOVERED = "recovered"
    RESTORED = "restored"
    STALE = "stale"
    CLOSED = "closed"
    WAIVED = "waived"
    UNREAD = "unread"  # let go with the rest of the queue, and not judged
    DUPLICATE = "duplicate"
    CLEARED = "cleared"  # a flag that the model took away
    LATER = "later"  # until the sign-off, after which it is open again


DECIDED = (Status.RESTORED, Status.STALE, Status.CLOSED)
_STATUS_OF = {
    Action.RESTORE: Status.RESTORED,
    Action.STALE: Status.STALE,
    Action.CLOSE: Status.CLOSED,
    Action.SIGNOFF: Status.WAIVED,
    Action.LATER: Status.LATER,
    Action.UNREAD: Status.UNREAD,
}


class Alarm(Enum):
    """Why an item needs the operator."""

    PINNED = auto()
    POSTPONED = auto()
    MODEL = auto()
    WORDS = auto()
    COPY_GONE = auto()
    LAPSED = auto()
    RAISED = auto()


class Decided(Struct, frozen=True):
    decision: Decision


class Repeat(Struct, frozen=True):
    first: Trim | None  # which has the flag, if that is in the range


class PartOf(Struct, frozen=True):
    """Its whole file or entry went, and the likeliest loss in that has the flag."""


class Shared(Struct, frozen=True):
    """Another branch has the flag, or a decision on it."""

    branch: str
    decision: Decision | None = None


class HeldOutside(Struct, frozen=True):
    path: str


class SignedOff(Struct, frozen=True):
    """Its trim came back for another item."""


Answer = Decided | Recovered | Repeat | PartOf | Shared | HeldOutside | SignedOff


class Finding(Struct, frozen=True):
    """`today/` adds the facts, and `status/` derives the rest from them."""

    trim: Trim
    number: int  # its place among the trim's findings
    item: Item
    verdict: Verdict
    facts: Facts = NO_FACTS
    alarm: Alarm | None = None
    answer: Answer | None = None  # what settles it
    repeats: tuple["Finding", ...] = ()  # the other items of its card

    @property
    def status(self) -> Status:
        match self.answer:
            case None if self.alarm:
                return Status.OPEN
            case None:
                return Status.CLEARED if self.is_cleared else Status.CLEAR
            case Decided(decision):
                return _STATUS_OF[decision.action]
            case Recovered() | HeldOutside():
                return Status.RECOVERED
            case Repeat() | PartOf() | Shared():
                return Status.DUPLICATE
        return Status.CLEAR

    @property
    def assessment(self) -> Verdict:
        """The verdict that counts today: a pin's stricter one, the model's, or else its own."""
        if self.facts.pinned:
            return self.facts.pinned.verdict
        verdict = _with_opinion(self.verdict, self.opinion) if self.opinion else self.verdict
        return structs.replace(verdict, flagged=True) if self.alarm is Alarm.POSTPONED else verdict

    @property
    def ref(self) -> FindingRef:
        return FindingRef(self.trim.ref, self.number)

    @property
    def section(self) -> str:
        """A hash of its heading, if it has one below the file's title."""
        return digest(fold(self.item.headings[-1])) if self.item.headings[1:] else ""

    @property
    def opinion(self) -> Opinion | None:
        return self.facts.opinion

    @property
    def pin(self) -> Decision | None:
        """The pin or the restore that makes this a flag."""
        return self.facts.pinned.decision if self.facts.pinned and self.alarm is Alarm.PINNED else None

    @property
    def is_cleared(self) -> bool:
        """Whether the model took away a flag that words had raised."""
        return bool(self.verdict.flagged and self.opinion and not (self.alarm or self.facts.pinned))

    @property
    def is_open(self) -> bool:
        return bool(self.alarm) and not self.answer

    @property
    def is_waiting(self) -> bool:
        """For a decision, now or at the next review."""
        return self.status in (Status.OPEN, Status.LATER)

    @property
    def is_notice(self) -> bool:
        if isinstance(self.answer, HeldOutside):
            return not self.answer.path.startswith("/")  # git could track that file, and does not
        return self.verdict.notice and self.status is Status.CLEAR and self.assessment.notice

    @property
    def passages(self) -> tuple[Evidence, ...]:
        """The evidence, led by the passage that the model quoted."""
        evidence, source = self.assessment.evidence, self.opinion and self.opinion.source
        return tuple(dict.fromkeys([source, *evidence])) if source else evidence

    @property
    def shown_fate(self) -> Fate:
        return self.opinion.fate if self.opinion and self.is_cleared else self.assessment.fate

    @property
    def is_owed(self) -> bool:
        """Whether a person ordered it, or waits for it."""
        return bool(self.pin) or (
            self.opinion.is_owed if self.opinion and self.alarm is Alarm.MODEL else self.facts.is_promise
        )

    @property
    def parts(self) -> list["Finding"]:
        """The other losses of the file or entry that went with it."""
        return [other for other in self.repeats if isinstance(other.answer, PartOf)]


def _with_opinion(verdict: Verdict, opinion: Opinion) -> Verdict:
    if opinion.is_loss:
        return _as_loss(verdict, opinion)
    if verdict.flagged and opinion.doubt:
        return structs.replace(verdict, score=min(verdict.score, THRESHOLD / 100))
    return structs.replace(verdict, score=opinion.p / 100, flagged=False)


def _as_loss(verdict: Verdict, opinion: Opinion) -> Verdict:
    """Words may have seen nothing amiss, so the model also says what went, and a restore writes that."""
    loss = structs.replace(verdict, score=opinion.p / 100, flagged=True, notice=False, why=opinion.why or verdict.why)
    if verdict.flagged and not (opinion.lost or (opinion.source and opinion.change)):
        return loss
    kind = opinion.kind or (Kind.OBLIGATION if verdict.kind is Kind.STATE else verdict.kind)
    if opinion.source:
        change = opinion.change or verdict.change
        return structs.replace(
            loss, kind=kind, fate=Fate.WEAKENED, evidence=(opinion.source,), vanished=opinion.lost, change=change
        )
    return structs.replace(loss, kind=kind, fate=Fate.LOST, vanished=opinion.lost, change=None)
