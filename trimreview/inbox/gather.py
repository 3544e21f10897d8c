"""Scan every listed place for a report, several at a time."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from threading import Event, Semaphore

from trimreview.checkout.identity import Identity
from trimreview.config.ask import Ask
from trimreview.errors import GitError, Interrupted, as_failure
from trimreview.git.place import Place
from trimreview.git.remotes import fetch
from trimreview.git.write.locks import PATIENCE
from trimreview.inbox.elsewhere import with_the_work_tree
from trimreview.inbox.places import place_problem, require_present
from trimreview.inbox.sharing import PlaceReport, without_repeats
from trimreview.inbox.survey import Survey, survey
from trimreview.model.decision import Decision
from trimreview.model.finding import Finding, FindingRef
from trimreview.model.progress import Progress
from trimreview.model.report import Report, by_score
from trimreview.review.scope import Scope
from trimreview.review.seen import needing_attention
from trimreview.session import Session

_AT_ONCE = 4
_SCANS_AT_ONCE = 2  # more would be no quicker, and each holds a whole record in memory


@dataclass(frozen=True)
class Inbox:
    places: list[PlaceReport]
    ids: dict[FindingRef, str]  # of the cards' items

    @cached_property
    def report(self) -> Report:
        return Report.joined([place.report for place in self.places])

    @property
    def gaps(self) -> list[str]:
        return [f"{place.identity}: {gap}" for place in self.places for gap in place.report.gaps]

    @cached_property
    def to_be_seen(self) -> set[Decision]:
        return {decision for place in self.places for decision in place.to_be_seen}

    @property
    def open_flags(self) -> list[Finding]:
        return by_score(flag for place in self.places for flag in place.report.open_flags)

    @property
    def problems(self) -> list[str]:
        return [f"{place.identity}: {problem}" for place in self.places for problem in place.report.problems]


def gather(places: Sequence[Place], scope: Scope, ask: Ask | None, progress: Progress, *, fetching: bool) -> Inbox:
    gatherer = _Gatherer(scope, ask, fetching)
    found: list[PlaceReport] = []
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        try:
            for done, reports in enumerate(pool.map(gatherer.with_its_sides, places), 1):
                progress("Scanning places", done, len(places))
                found += reports
        finally:
            gatherer.stopped.set()
    once = {report.place.key: report for report in sorted(found, key=lambda report: not report.is_side)}
    shared = without_repeats([r for r in found if once[r.place.key] is r], keep_signed=not scope.is_default)
    return Inbox([report for report in shared if report.is_shown], gatherer.ids)


class _Gatherer:
    def __init__(self, scope: Scope, ask: Ask | None, fetching: bool) -> None:
        self._scope, self._ask, self._fetching = scope, ask, fetching
        self.ids: dict[FindingRef, str] = {}
        self.stopped, self._scans = Event(), Semaphore(_SCANS_AT_ONCE)

    def with_its_sides(self, place: Place) -> list[PlaceReport]:
        return list(self._reports(place, None, is_side=False))

    def _reports(self, place: Place, after: tuple[str, ...] | None, *, is_side: bool = True) -> Iterator[PlaceReport]:
        """Whatever goes wrong is that place's problem, and no other's."""
        known, problems, sides = PlaceReport.unopened(place, is_side=is_side), [], {}
        try:
            self._progress("", 0, 0)
            require_present(place)
            with closing(Session(place, self._ask)) as session:
                known = replace(known, identity=Identity.of(session.repo))
                if self._fetching and not known.is_side:
                    problems += _fetch(session)
                if problem := place_problem(session.repo, PATIENCE):
                    problems.append(problem)
                session.refresh()
                found = survey(session.checkout, is_side=after is not None)
                sides, scope = found.sides, replace(self._scope, after=after)
                report = self._report(session, scope, found)
                known = replace(known, report=report, ledger=session.checkout.ledger, tracking=found.tracking)
                unseen = session.decided_elsewhere()
                attention = needing_attention(session.repo, unseen)
                known = replace(known, decided_elsewhere=unseen, needing_attention=attention)
        except Exception as error:
            problems.append(str(as_failure(error)))
        yield replace(known, report=replace(known.report, problems=(*problems, *known.report.problems)))
        for side, start in sides.items():
            yield from self._reports(side, start)

    def _report(self, session: Session, scope: Scope, found: Survey) -> Report:
        """A place that waits for the model lets others scan."""
        if self._ask:
            with self._turn_to_scan(session):
                session.report(scope, self._progress)
        answered = session.final_report(scope, self._progress) if self._ask else None
        with self._turn_to_scan(session):
            report = with_the_work_tree(session, answered or session.report(scope, self._progress), found)
            self.ids |= session.ids(scope, [item for card in report.cards for item in card.items], self._progress)
        return report

    @contextmanager
    def _turn_to_scan(self, session: Session) -> Iterator[None]:
        with self._scans:
            yield
            session.rest()

    def _progress(self, activity: str, done: int, total: int) -> None:
        if self.stopped.is_set():
            raise Interrupted


def _fetch(session: Session) -> list[str]:
    try:
        fetch(session.repo)
    except GitError as error:
        return [str(error)]
    return []
