"""One worker for each place. Side branches gain and lose theirs as they come and go."""

import time
from collections.abc import Callable, Iterator, Sequence
from queue import SimpleQueue
from threading import Event, RLock, Semaphore
from typing import Self, TypeVar

from trimreview.config.ask import Ask
from trimreview.errors import Interrupted, Refused, TrimreviewError
from trimreview.git.place import Place
from trimreview.inbox.places import its_memory
from trimreview.inbox.survey import Sides
from trimreview.review.scope import Scope
from trimreview.session import Session
from trimreview.tui.snapshot import Combined
from trimreview.tui.worker import SECONDS_TO_DRAW, Activity, Job, PlaceWorker

_T = TypeVar("_T")
_FIRST_SCANS_AT_ONCE = 2
_AT_ONCE = 8
_READY = 4  # places that keep their files open and their record in memory
_POLL_SECONDS = 2.0
_PLACES_IN_A_POLL = 4  # more are each looked at less often


class Workers:
    """For the screen's thread. Callbacks wait for `deliver`, which the screen calls at each update."""

    def __init__(self, places: Sequence[Place], scope: Scope, ask: Ask | None, opened: Session | None = None) -> None:
        """`opened` is the session of the first place."""
        self.scope = self.first_scope = scope
        self.ask, self.submitted, self.last_key = ask, 0, 0.0
        self.has_listener = Event()
        self.first_scans, self.turns = Semaphore(_FIRST_SCANS_AT_ONCE), Semaphore(_AT_ONCE)
        self._used_last: PlaceWorker | None = None
        self.callbacks: SimpleQueue[tuple[Callable[[], None], TrimreviewError | None]] = SimpleQueue()
        self._on_update: Callable[[], object] = lambda: None
        roots = (PlaceWorker(self, place, None, session=None if at else opened) for at, place in enumerate(places))
        self._sides: dict[PlaceWorker, list[PlaceWorker]] = {root: [] for root in roots}
        self._stopped: list[PlaceWorker] = []
        self._changing, self._is_finishing = RLock(), False
        self._alone: PlaceWorker | None = None  # the only one in view, with a scope of its own
        self._combined, self._combined_from = Combined(), list[object]()

    @classmethod
    def around(cls, place: Place, scope: Scope, ask: Ask | None) -> Self:
        """One repository, and its memory. Raises at once if it cannot be opened."""
        session = Session(place, ask)
        session.check(scope)
        is_its_own = scope.seat or scope.names_commits
        return cls([place, *([] if is_its_own else its_memory(session.repo))], scope, ask, session)

    def __enter__(self) -> Self:
        for at, root in enumerate(self.roots):
            root.start(is_first=not at)
        return self

    def __exit__(self, *_: object) -> None:
        self.finish()

    def finish(self, seconds: float | None = None) -> bool:
        """Wait for the decisions that are queued, and say whether they are done."""
        with self._changing:
            self._is_finishing, workers = True, [*self.all, *self._stopped]
        for worker in workers:
            worker.stop()
        self.listen(lambda: None)
        return all(worker.has_ended(seconds) for worker in workers)

    @property
    def roots(self) -> list[PlaceWorker]:
        with self._changing:
            return [worker for worker in self._sides if not worker.snapshot.is_side]

    @property
    def all(self) -> list[PlaceWorker]:
        with self._changing:
            return [worker for root in self.roots for worker in self._with_its_sides(root)]

    def _with_its_sides(self, worker: PlaceWorker) -> Iterator[PlaceWorker]:
        yield worker
        for side in self._sides[worker]:
            yield from self._with_its_sides(side)

    def _drop(self, side: PlaceWorker) -> None:
        for worker in list(self._with_its_sides(side)):
            worker.stop()
            self._stopped.append(worker)
            del self._sides[worker]

    def __getitem__(self, key: str) -> PlaceWorker:
        if worker := next((worker for worker in self.all if worker.place.key == key), None):
            return worker
        raise Refused("That branch has just been merged, moved or deleted. Look again, then decide.")

    @property
    def scope_in_view(self) -> Scope:
        return (self._alone and self._alone.own_scope) or self.scope

    @property
    def snapshot(self) -> Combined:
        """The same object for as long as nothing changes."""
        workers = self.all
        seen = {worker: worker.snapshot for worker in workers}
        behind = (snapshot.jobs_done for worker, snapshot in seen.items() if snapshot.jobs_done < worker.last_job)
        scope, jobs_done = self.scope_in_view, min(behind, default=self.submitted)
        shown = [snapshot for worker, snapshot in seen.items() if self._alone in (None, worker)]
        if self._combined_from != (source := [scope, jobs_done, *shown]):
            self._combined, self._combined_from = Combined.of(shown, scope, jobs_done), source
        return self._combined

    @property
    def is_idle(self) -> bool:
        """Whether the snapshot is whole, and reflects all that was asked."""
        return not self.snapshot.is_scanning and self.snapshot.jobs_done == self.submitted

    @property
    def activity(self) -> Activity:
        workers = [self._alone] if self._alone else self.all
        waiting = [worker for worker in workers if not worker.snapshot.is_ready_for(self.scope_in_view)]
        if len(waiting) > 1:
            return Activity("Scanning places", len(workers) - len(waiting), len(workers))
        return (waiting or workers)[0].activity

    def listen(self, on_update: Callable[[], object]) -> None:
        self._on_update = on_update
        self.has_listener.set()

    def submit(
        self,
        key: str,
        work: Callable[[Session], _T],
        then: Callable[[_T], None],
        failed: Callable[[TrimreviewError], None],
    ) -> int:
        """Queue a job for one place, and return its number."""
        worker = self._used_last = self[key]
        self.submitted += 1
        worker.submit(Job(self.submitted, work, then, failed, time.monotonic() + SECONDS_TO_DRAW))
        return self.submitted

    def look_at(self, scope: Scope, alone: str | None = None) -> None:
        """In every place, or in one alone."""
        earlier, self._alone = self._alone, self[alone] if alone else None
        if earlier:
            earlier.own_scope = None
            self.interrupt([earlier])
        if self._alone:
            self._alone.own_scope = scope
            self.interrupt([self._alone])
        elif scope != self.scope:
            self.scope = scope
            self.interrupt(self.all)

    def interrupt(self, workers: Sequence[PlaceWorker]) -> None:
        """Stop any long reading, and look again."""
        for worker in workers:
            self.submitted += 1
            worker.submit(Job(self.submitted, lambda _: None, lambda _: None, lambda _: None, 0))

    def add(self, place: Place) -> None:
        with self._changing:
            self._sides[root := PlaceWorker(self, place, None)] = []
        root.start()

    def deliver(self) -> None:
        for callback, _ in self._take_callbacks():
            callback()

    def unseen_failures(self) -> list[str]:
        """Of decisions that were still queued when the screen closed."""
        return [str(error) for _, error in self._take_callbacks() if error and not isinstance(error, Interrupted)]

    def _take_callbacks(self) -> Iterator[tuple[Callable[[], None], TrimreviewError | None]]:
        while not self.callbacks.empty():
            yield self.callbacks.get()

    # For the workers' threads

    @property
    def seconds_between_looks(self) -> float:
        return _POLL_SECONDS * max(1, len(self.all) / _PLACES_IN_A_POLL)

    def stays_ready(self, worker: PlaceWorker) -> bool:
        return worker is self._used_last or len(self._sides) <= _READY

    def updated(self) -> None:
        self._on_update()

    def found_sides(self, root: PlaceWorker, sides: Sides, *, drop_others: bool) -> None:
        with self._changing:
            if self._is_finishing or root not in self._sides:
                return
            own = {worker.place: worker for worker in self._sides[root]}
            taken = {worker.place.key for worker in self.all}
            for place in (place for place in sides if place.key not in taken):
                own[place] = PlaceWorker(self, place, sides[place], is_side=True)
                self._sides[own[place]] = []
                own[place].start()
            if drop_others:
                for place, worker in list(own.items()):
                    worker.after = sides.get(place, worker.after)
                    if place not in sides:
                        self._drop(own.pop(place))
            ordered = [own[place] for place in dict.fromkeys([*sides, *own]) if place in own]
            has_changed, self._sides[root] = ordered != self._sides[root], ordered
        if has_changed:
            self.updated()
