"""What a review hands to the screen and the commands."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from trimreview.judging.verdict import Verdict
from trimreview.model.decision import Decision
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
    DUPLICATE = "duplicate"
    CLEARED = "cleared"  # a flag that the model took away
    LATER = "later"  # until the sign-off, after which it is open again


DECIDED = (Status.RESTORED, Status.STALE, Status.CLOSED)


@dataclass(frozen=True, slots=True)
class Finding:
    """One deleted or changed item: its verdict as the commit left things, and its status today."""

    trim: Trim
    number: int  # its place among the trim's findings
    item: Item
    verdict: Verdict
    status: Status
    note: str = ""  # what has happened to it since
    unsafe_copy: bool = False  # today's only copy is in a file that git does not track
    proof: str = ""  # the commit that recovered it, or that has the flag which it repeats
    put_back: bool = False  # and not closed, by that commit
    lapsed: tuple[str, ...] = ()  # the names of its restores that did not last
    copy_gone: bool = False  # it was not flagged because of a copy, and that has gone
    pin: Decision | None = None  # the pin or the restore that makes any loss of it a flag
    is_shared: bool = False  # another place has the flag, or the decision

    @property
    def ref(self) -> FindingRef:
        return FindingRef(self.trim.ref, self.number)

    @property
    def assessment(self) -> Verdict:
        return self.verdict

    @property
    def section(self) -> str:
        """A hash of its heading, if it has one below the file's title."""
        return digest(fold(self.item.headings[-1])) if self.item.headings[1:] else ""

    @property
    def is_flag(self) -> bool:
        """Open or not."""
        return self.verdict.flagged or self.copy_gone

    @property
    def is_open(self) -> bool:
        return self.status is Status.OPEN

    @property
    def is_waiting(self) -> bool:
        """For a decision, now or at the next review."""
        return self.status in (Status.OPEN, Status.LATER)

    @property
    def is_notice(self) -> bool:
        return self.unsafe_copy or (self.verdict.notice and self.status is Status.CLEAR)
