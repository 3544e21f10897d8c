"""One loss is one flag, however many branches of a repository have it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeVar

from msgspec import structs

from trimreview.checkout.identity import Identity
from trimreview.git.place import Place
from trimreview.git.remotes import Tracking
from trimreview.ledger.ledger import Ledger
from trimreview.model.decision import SETTLING, Action, Decision
from trimreview.model.facts import Bearing
from trimreview.model.finding import Finding, Shared
from trimreview.model.report import Report


@dataclass(frozen=True, eq=False)
class PlaceReport:
    place: Place
    identity: Identity
    report: Report = field(default_factory=Report)
    ledger: Ledger = field(default_factory=Ledger)
    tracking: Tracking | None = None
    is_side: bool = False  # a branch or work tree that was found, and not listed
    decided_elsewhere: Sequence[Decision] = ()  # and not seen yet
    needing_attention: Collection[Decision] = ()  # among them

    @classmethod
    def unopened(cls, place: Place, *, is_side: bool = False) -> Self:
        return cls(place, Identity(place.folder, place.folder.name, place.start or place.ref), is_side=is_side)

    @property
    def unpushed(self) -> int:
        return len(self.tracking.decisions) if self.tracking else 0

    @property
    def to_be_seen(self) -> list[Decision]:
        return [decision for decision in self.decided_elsewhere if decision in self.needing_attention]

    @property
    def is_shown(self) -> bool:
        report = self.report
        has_news = report.trims or report.needs_sign_off or self.unpushed or self.to_be_seen
        return not self.is_side or bool(has_news) or not report.is_all_clear


_Report = TypeVar("_Report", bound=PlaceReport)


def without_repeats(places: Sequence[_Report], *, keep_signed: bool = False) -> list[_Report]:
    """The first place keeps the flag. Names that two repositories share gain the folder above."""
    result: list[_Report] = []
    for at, own in enumerate(places):
        earlier, later = (
            [other for other in group if _are_related(own, other)] for group in (result, places[at + 1 :])
        )
        report = own.report
        if earlier or later:
            report = report.with_changed(filter(None, (_as_repeat(f, earlier, later) for f in report.open_flags)))
            report = _signed_elsewhere(report, [*earlier, *later] if own.is_side else [], keep_signed=keep_signed)
        known = {decision.name for other in earlier for decision in other.ledger.decisions}  # even if undone there
        unseen = [decision for decision in own.decided_elsewhere if decision.name not in known]
        identity = _told_apart(own.identity, places)
        result.append(replace(own, report=report, identity=identity, decided_elsewhere=unseen))
    return result


def _are_related(one: PlaceReport, other: PlaceReport) -> bool:
    return bool(one.identity.repository) and one.identity.repository == other.identity.repository


def _as_repeat(flag: Finding, earlier: Sequence[PlaceReport], later: Sequence[PlaceReport]) -> Finding | None:
    """A card with a loss that only this branch has stays here."""
    own = (other for other in flag.repeats if other.item.key != flag.item.key)
    if (answer := _shared(flag, earlier, later)) and all(_shared(other, earlier, later) for other in own):
        return structs.replace(flag, answer=answer)
    return None


def _shared(flag: Finding, earlier: Sequence[PlaceReport], later: Sequence[PlaceReport]) -> Shared | None:
    """What a later branch restored may never be merged, so it settles nothing here."""
    for others, actions in (
        (earlier, (*SETTLING, Action.SIGNOFF, Action.UNREAD)),
        (later, (Action.STALE, Action.CLOSE)),
    ):
        for other in others:
            for decision, bearing, _ in other.ledger.about(flag.trim, flag.item.key):
                applies = bearing is not Bearing.EARLIER and decision not in flag.facts.lapsed_restores
                if applies and decision.action in actions and not flag.pin:
                    return Shared(other.identity.branch, decision)
    for other in earlier:
        waiting = (*other.report.open_flags, *other.report.postponed)
        if any(same.item.key == flag.item.key for first in waiting for same in (first, *first.repeats)):
            return Shared(other.identity.branch)
    return None


def _signed_elsewhere(report: Report, others: Sequence[PlaceReport], *, keep_signed: bool) -> Report:
    """A trim may have been signed off while it belonged to another branch."""
    signed = {(t.commit, t.path) for other in others for signoff in other.ledger.signoffs for t in signoff.trims}
    trims = (
        replace(reviewed, signed_off=True)
        if (reviewed.trim.commit.id, reviewed.trim.path) in signed
        and reviewed.findings is not None
        and not any(finding.is_waiting for finding in reviewed.findings)
        else reviewed
        for reviewed in report.trims
    )
    return replace(report, trims=tuple(r for r in trims if keep_signed or not r.signed_off or r.findings is None))


def _told_apart(identity: Identity, places: Sequence[PlaceReport]) -> Identity:
    namesakes = {other.identity.repository for other in places if other.identity.name == identity.name}
    if len(namesakes) == 1 or not identity.repository:
        return identity
    above = identity.folder.parent if identity.is_private else identity.repository.parent.parent
    return identity._replace(name=f"{above.name}/{identity.name.rpartition('/')[2]}")
