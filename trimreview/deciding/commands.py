"""What the operator can decide, as values. The keys, the command line and the API hand them to `Session.decide`."""

from dataclasses import dataclass
from typing import ClassVar, Literal

from msgspec import Struct

from trimreview.config.model import Role
from trimreview.errors import NeedsConsent, Refused
from trimreview.model.decision import Action, Decision
from trimreview.model.finding import Finding
from trimreview.model.report import Report
from trimreview.model.trim import Trim
from trimreview.record.items import Item
from trimreview.review.scope import Scope

UNCOMMITTED = "This trim is not committed yet, so it is read-only. An agent may still be working on it."


@dataclass(frozen=True)
class Choice:
    """What the operator may choose instead of the sorting rule's answer."""

    to: Role | None = None
    in_place: bool = False
    owner: str | None = None
    text: str | None = None
    path: str | None = None  # any live file of the record
    heading: str | None = None  # in that file
    whole: Literal["section", "file"] | None = None  # all that its trim took from there
    to_check: bool = False  # as a task for the agent, which is to find out whether it still applies


class OnFindings(Struct, frozen=True):
    findings: tuple[Finding, ...]
    action: ClassVar[Action]


class Restore(OnFindings, frozen=True):
    choice: Choice = Choice()
    agreed: bool = False  # to what its plans ask
    over_cap: bool = False
    evict: tuple[tuple[str, Item], ...] = ()  # old state, by file, to archive to make room
    action = Action.RESTORE


class Question(NeedsConsent):
    def __init__(self, text: str, answers: dict[str, Restore]) -> None:
        super().__init__(text)
        self.answers = answers


class Stale(OnFindings, frozen=True):
    action = Action.STALE


class Close(OnFindings, frozen=True):
    evidence: str
    action = Action.CLOSE


class Later(OnFindings, frozen=True):
    action = Action.LATER


class LeaveUnread(OnFindings, frozen=True):
    action = Action.UNREAD


class Pin(OnFindings, frozen=True):
    action = Action.PIN  # of one finding


class PinLive(Struct, frozen=True):
    """An item as a live file holds it today."""

    path: str
    key: str


class IgnoreSection(OnFindings, frozen=True):
    title: str
    action = Action.STALE


class Undo(Struct, frozen=True):
    decision: Decision | None = None  # by default, this operator's last


class SignOff(Struct, frozen=True):
    scope: Scope
    shown: Report
    force: bool = False


Command = Restore | Stale | Close | Later | LeaveUnread | Pin | PinLive | IgnoreSection | Undo | SignOff


def require_committed(trim: Trim) -> None:
    if not trim.is_committed:
        raise Refused(UNCOMMITTED)
