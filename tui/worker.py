"""The thread that owns one place. It makes decisions in the order given, and scans between them."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event, Semaphore, Thread
from typing import Any, NamedTuple, Protocol

from trimreview.config.ask import Ask
from trimreview.errors import Interrupted, TrimreviewError, as_failure
from trimreview.git.place import Place
from trimreview.inbox.places import memory_on_offer, place_problem, require_present
from trimreview.inbox.survey import Sides, Survey, survey
from trimreview.model.report import Report
from trimreview.record.items import fold
from trimreview.review.scope import Scope
from trimreview.review.seen import needing_attention
from trimreview.review.uncommitted import uncommitted_gaps
from trimreview.session import Session
from trimreview.tui.snapshot import Snapshot

SECONDS_TO_DRAW = 0.04  # work that a key starts waits this long, so as not to slow the answer on screen
_HEAD_START = 0.3  # seconds: a longer scan waits for the screen, which it would slow in opening
_SECONDS_BETWEEN_UPDATES = 0.15


class Activity(NamedTuple):
    name: str = "Reading the history"
    done: int = 0
    total: int = 0


class Job(NamedTuple):
    number: int
    work: Callable[[Session], Any]
    then: Callable[[Any], None]
    failed: Callable[[TrimreviewError], None]
    start: float


class Host(Protocol):
    """What the workers share."""

    scope: Scope
    ask: Ask | None
    has_listener: Event
    last_key: float  # when, by the monotonic clock
    first_scans: Semaphore
    turns: Semaphore  # for any work, since that opens files
    callbacks: SimpleQueue[tuple[Callable[[], None], TrimreviewError | None]]

    @property
    def seconds_between_looks(self) -> float: ...
    def stays_ready(self, worker: "PlaceWorker") -> bool: ...
    def updated(self) -> None: ...
    def found_sides(self, root: "PlaceWorker", sides: Sides, *, drop_others: bool) -> None: ...


class PlaceWorker:
    def __init__(
        self,
        host: Host,
        place: Place,
        after: tuple[str, ...] | None,
        *,
        session: Session | None = None,
        is_side: bool = False,
    ) -> None:
        """A side branch has an `after`. It opens its own session unless it is given one."""
        self._host, self.place, self.after, self._session = host, place, after, session
        self.own_scope: Scope | None = None  # in place of the host's
        self.snapshot = replace(Snapshot.unopened(place, is_side=is_side), session=session)
        self.activity = Activity()
        self.last_job = self._done = 0
        self.unfetched: str | None = None
        self._made = self._last_update = time.monotonic()
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._thread = Thread(target=self._run, name=f"worker {place.folder.name} {place.ref}", daemon=True)
        self._scanned: tuple[object, ...] = ()
        self._survey: Survey | None = None
        self._is_first = False
        self._has_answers = False  # that were stored, and so need no wait

    def start(self, *, is_first: bool = False) -> None:
        """Only the first looks before the screen is up."""
        self._is_first = is_first
        self._thread.start()

    def submit(self, job: Job) -> None:
        self.last_job = job.number
        self._jobs.put(job)

    def stop(self) -> None:
        """After the jobs that are queued."""
        self._jobs.put(None)

    def has_ended(self, seconds: float | None) -> bool:
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def progress(self, name: str, done: int, total: int) -> None:
        if not self._jobs.empty():
            raise Interrupted
        if time.monotonic() > self._made + _HEAD_START:
            self._host.has_listener.wait()
        if (pause := self._host.last_key + SECONDS_TO_DRAW - time.monotonic()) > 0:
            time.sleep(pause)  # threads take turns, so a scan would make the answer to a key twice as slow
        self.activity = Activity(name, done, total)
        if time.monotonic() > self._last_update + _SECONDS_BETWEEN_UPDATES:
            self._last_update = time.monotonic()
            self._host.updated()

    def _run(self) -> None:
        if not self._is_first:
            self._host.has_listener.wait()
        while True:
            if self._jobs.empty():
                self._look_in_turn()
            pause, self._has_answers = 0 if self._has_answers else self._host.seconds_between_looks, False
            with suppress(Empty):
                if not (job := self._jobs.get(timeout=pause)):
                    break
                time.sleep(max(0.0, job.start - time.monotonic()))
                with self._host.turns:
                    self._do(job)
                    self._rest()
        if self._session:
            self._session.close()

    def _open(self) -> Session:
        """A place that is missing or broken is tried again at each look."""
        require_present(self.place)
        self._session = self._session or Session(self.place, self._host.ask)
        return self._session

    def _do(self, job: Job) -> None:
        try:
            self._host.callbacks.put((partial(job.then, job.work(self._open())), None))
        except Exception as error:
            failure = as_failure(error)
            self._host.callbacks.put((partial(job.failed, failure), failure))
        self._done, self.activity = job.number, Activity()
        self._host.updated()

    def _rest(self) -> None:
        if self._session and not self._host.stays_ready(self):
            self._session.rest()

    def _look_in_turn(self) -> None:
        """More scans at once would only slow each other, and the keys."""
        is_first_scan = not self.snapshot.is_ready_for(self.own_scope or self._host.scope)
        first_scan = self._holding(self._host.first_scans) if is_first_scan else nullcontext()
        with suppress(Interrupted), first_scan, self._holding(self._host.turns):
            self._look()
            self._rest()

    @contextmanager
    def _holding(self, turns: Semaphore) -> Iterator[None]:
        while not turns.acquire(timeout=_SECONDS_BETWEEN_UPDATES):
            if not self._jobs.empty():
                raise Interrupted
        try:
            yield
        finally:
            turns.release()

    def _look(self) -> None:
        scope = replace(self.own_scope or self._host.scope, after=self.after)
        try:
            session = self._open()
            session.refresh()
            sides = self._look_at_the_branches(session)
            wanted = (session.head, session.config, scope, self._done, session.opinions_version, set(sides))
            if is_new := self._scanned != wanted:
                self._scan(session, scope)
                self._scanned = wanted
            self._host.found_sides(self, sides, drop_others=True)  # only now, or merged flags would blink out
            if is_new:
                offers = memory_on_offer(session.repo) if self.after is None else ()
                self._publish(left_out=session.overview().left_out, memory_on_offer=offers)
            if self._jobs.empty():
                self._look_at_the_work_tree(session)
                known = session.opinions_version
                session.ask(self.snapshot.report)
                self._has_answers = session.opinions_version != known
        except Interrupted:
            pass
        except Exception as error:
            self._scanned = ()
            report = self.snapshot.report if self.snapshot.scope == scope else Report()
            self._publish(scope=scope, report=report, jobs_done=self._done, failure=str(as_failure(error)))

    def _look_at_the_branches(self, session: Session) -> Sides:
        found = survey(session.checkout, is_side=self.after is not None, earlier=self._survey)
        if found is not self._survey:
            self._host.found_sides(self, found.sides, drop_others=False)
            self._publish(identity=found.identity, tracking=found.tracking, session=session)
            self._survey = found
        return found.sides

    def _scan(self, session: Session, scope: Scope) -> None:
        def is_due() -> bool:
            return time.monotonic() > due

        self._last_update = time.monotonic()
        due = 0.0  # the list comes at once, since the first verdict waits for the whole record to be indexed
        others = session.decided_elsewhere()
        attention = needing_attention(session.repo, others)
        reports = [Report()] if self._is_outside(session, scope) else session.scan(scope, self.progress, is_due)
        for report in reports:
            if not report.unjudged or self.snapshot.scope != scope or self._is_further(report):
                self.activity = self.activity if report.unjudged else Activity()
                self._publish(
                    scope=scope,
                    report=report,
                    ledger=session.checkout.ledger,
                    jobs_done=self._done,
                    cap_usage=self.snapshot.cap_usage if report.unjudged else tuple(session.cap_usage()),
                    decided_elsewhere=others,
                    needing_attention=attention,
                    failure=None,
                    unfetched=self.unfetched,
                )
            due = time.monotonic() + _SECONDS_BETWEEN_UPDATES + len(report.trims) / 1000  # a long report costs more

    def _is_outside(self, session: Session, scope: Scope) -> bool:
        """Whether the scope names a seat or commits that only the place which found this one has."""
        lacks_the_seat = scope.seat and all(fold(seat.name) != fold(scope.seat) for seat in session.config.seats)
        has_own_history = self.place.untracked or self.after is None
        lacks_the_commits = has_own_history and scope.names_commits and not self.own_scope
        return self.snapshot.is_side and bool(lacks_the_seat or lacks_the_commits)

    def _is_further(self, report: Report) -> bool:
        """A scan that starts again must not take back what the last one showed."""
        shown = self.snapshot.report
        return bool(shown.unjudged) and report.judged > shown.judged

    def _look_at_the_work_tree(self, session: Session) -> None:
        session.recover()
        pending, surveyed = session.pending(self.snapshot.uncommitted), self._survey.gaps if self._survey else ()
        unreadable = [problem for problem in session.problems if problem not in self.snapshot.report.problems]
        found = {
            "uncommitted": pending,
            "gaps": (*uncommitted_gaps(pending.trims), *unreadable, *surveyed),
            "obstacle": session.obstacle(),
            "repairs": tuple(session.repairs),
            "problem": place_problem(session.repo),
        }
        if any(getattr(self.snapshot, name) != value for name, value in found.items()):
            self._publish(**found)

    def _publish(self, **changes: Any) -> None:
        self.snapshot = replace(self.snapshot, **changes)
        self._host.updated()
