"""What the workers last saw: of each place, and of them all as one review."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from trimreview.config.model import Role
from trimreview.config.user import Listed
from trimreview.inbox.sharing import PlaceReport, without_repeats
from trimreview.model.card import Waiting
from trimreview.model.decision import Decision
from trimreview.model.report import Report, Reviewed
from trimreview.review.cap_usage import CapUsage
from trimreview.review.scope import Scope
from trimreview.review.uncommitted import Pending
from trimreview.session import Session


@dataclass(frozen=True, eq=False)
class Snapshot(PlaceReport):
    session: Session | None = None  # None: it could not be opened
    scope: Scope | None = None  # None: the worker has not looked yet
    jobs_done: int = 0  # the number of the last job that it reflects
    uncommitted: Pending = field(default_factory=lambda: Pending({}, []))
    cap_usage: tuple[CapUsage, ...] = ()
    left_out: Mapping[str, Role] = field(default_factory=dict)  # files that look like part of the record
    memory_on_offer: Sequence[tuple[Listed, str]] = ()
    obstacle: str | None = None  # why nothing can be decided
    repairs: tuple[str, ...] = ()
    failure: str | None = None  # why the last look did not finish
    problem: str | None = None  # of a place that can still be read
    unfetched: str | None = None  # why the last fetch failed
    gaps: tuple[str, ...] | None = None  # None: the work tree has not been looked at yet

    def has_looked_at(self, scope: Scope | None) -> bool:
        return bool(self.scope and replace(self.scope, after=None) == scope)

    def is_ready_for(self, scope: Scope | None) -> bool:
        return self.has_looked_at(scope) and bool(self.failure or not (self.report.unjudged or self.gaps is None))


@dataclass(frozen=True)
class Combined:
    scope: Scope | None = None  # None: no worker has looked yet
    places: Mapping[str, Snapshot] = field(default_factory=dict)  # by key
    jobs_done: int = 0  # every job up to this one is reflected
    is_scanning: bool = True
    last_decided_in: str = ""  # the key of the place with the newest decision in force

    @classmethod
    def of(cls, snapshots: Sequence[Snapshot], scope: Scope, jobs_done: int) -> "Combined":
        """Until a place has been scanned for this scope, it has no trims."""
        has_looked = [each.has_looked_at(scope) for each in snapshots]
        current = [
            replace(each, report=_with_failures(each) if is_current else Report())
            for each, is_current in zip(snapshots, has_looked, strict=True)
        ]
        places = without_repeats(current, keep_signed=not scope.is_default)
        shown = {each.place.key: each for each in places if each.is_shown or each.uncommitted.trims}
        is_scanning = not all(each.is_ready_for(scope) for each in snapshots)
        return cls(scope if any(has_looked) else None, shown, jobs_done, is_scanning, _last_decided_in(snapshots))

    @property
    def has_several(self) -> bool:
        return len(self.places) > 1

    def named(self, place: Snapshot, text: str) -> str:
        return f"{place.identity}: {text}" if self.has_several else text

    @cached_property
    def report(self) -> Report:
        places = list(self.places.values())
        joined = Report.joined([place.report for place in places])
        warnings: dict[object, str] = {}  # a repository's branches share most of theirs
        for place in places:
            for text in place.report.warnings:
                warnings.setdefault((place.identity.repository, text), self.named(place, text))
        waiting: dict[object, Waiting] = {}
        for place in places:
            for each in place.report.waiting:
                waiting.setdefault(
                    (place.identity.repository, each.text), replace(each, path=self.named(place, each.path))
                )
        is_waiting = self.has_several and self.scope and self.scope.is_default
        return replace(
            joined,
            span=f"{len(places)} places" if is_waiting else joined.span,
            problems=tuple(self.named(place, text) for place in places for text in place.report.problems),
            gaps=tuple(self.named(place, text) for place in places for text in place.report.gaps),
            warnings=tuple(warnings.values()),
            waiting=tuple(waiting.values()),
        )

    @property
    def uncommitted(self) -> list[Reviewed]:
        return [reviewed for place in self.places.values() for reviewed in place.uncommitted.trims]

    @cached_property
    def decided_elsewhere(self) -> dict[Decision, str]:
        """Each with the key of the first place that has it. A side branch may still hold one that was undone."""
        found: dict[Decision, str] = {}
        known: set[str] = set()
        for key, place in self.places.items():
            found |= {decision: key for decision in place.decided_elsewhere if decision.name not in known}
            known.update(decision.name for decision in place.ledger.decisions)
        return found


def _last_decided_in(places: Sequence[Snapshot]) -> str:
    latest, known = {}, set[str]()
    for each in places:
        own = (decision.seconds for decision in each.ledger.in_force[-1:] if decision.name not in known)
        latest[each.place.key] = max(own, default=0)
        known.update(decision.name for decision in each.ledger.decisions)
    return max(latest, key=latest.__getitem__, default="")


def _with_failures(snapshot: Snapshot) -> Report:
    failures = tuple(filter(None, [snapshot.failure, snapshot.problem]))
    report, gaps = snapshot.report, snapshot.gaps or ()
    return replace(report, problems=(*failures, *report.problems), gaps=gaps) if failures or gaps else report
