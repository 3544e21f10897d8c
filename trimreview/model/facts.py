"""What is known of a deleted item today, beyond its verdict."""

from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from trimreview.judging.verdict import Change, Evidence, Fate, Kind, Verdict
from trimreview.model.decision import Action, Decision

THRESHOLD = 20  # from this `p` on, an item is a flag: a model's doubt is worth more than its fate


class Bearing(Enum):
    """How a decision bears on one trim of its item."""

    ITSELF = auto()  # it was made on this trim, or on one that a rebase turned into it
    REPEAT = auto()  # on another, when this one had been made
    EARLIER = auto()  # before this trim was made


class Applied(NamedTuple):
    decision: Decision
    bearing: Bearing
    has_lapsed: bool = False  # a restore that did not last, or a `later` whose review has come


class Pinned(NamedTuple):
    decision: Decision  # a pin or a restore
    verdict: Verdict  # by the stricter rule


class Opinion(Struct, frozen=True):
    """What a model said of an item."""

    model: str
    p: float  # 0 to 100: the chance of a real loss
    fate: Fate
    quote: str = ""
    why: str = ""
    doubt: str = ""  # why it cannot clear a flag
    found_in: str = ""  # the line of the request that holds the quote
    source: Evidence | None = None  # the passage that it quotes or, for a loss, the version that survives
    as_of: str = ""  # the commit whose record it read
    card: str = ""  # the same for all the items of one loss
    lost: tuple[str, ...] = ()  # the item's words that went
    kind: Kind | None = None
    change: Change | None = None
    is_owed: bool = False  # a person ordered it, or waits for it
    searches: tuple[str, ...] = ()  # that it still wants looked up

    @property
    def is_loss(self) -> bool:
        return self.p >= THRESHOLD


class Recovered(Struct, frozen=True):
    """A later commit put the item back, or closed it."""

    commit: str
    path: str  # none if its message did
    closed: bool


class Raised(NamedTuple):
    """How an earlier review came to flag an item."""

    by_words: bool
    opinion: Opinion | None


class Facts(Struct, frozen=True):
    decisions: tuple[Applied, ...] = ()  # newest first
    pinned: Pinned | None = None
    opinion: Opinion | None = None
    gone_copy: Evidence | None = None  # what kept it from being flagged, and is there no more
    recovery: Recovered | None = None
    recovery_lapsed: bool = False  # a merge dropped it again
    held_in: str = ""  # a file outside git
    is_promise: bool = False  # its words say that somebody is owed it
    is_due: bool = False  # it needs another look, though its trim is signed off
    was_flagged: bool = False  # by words, in an earlier review

    def latest(self, action: Action) -> Applied | None:
        """Of the decisions that were made on this very item."""
        own = (each for each in self.decisions if each.bearing is Bearing.ITSELF)
        return next((each for each in own if each.decision.action is action), None)

    @property
    def lapsed_restores(self) -> list[Decision]:
        return [each.decision for each in self.decisions if each.has_lapsed and each.decision.action is Action.RESTORE]


NO_FACTS = Facts()
