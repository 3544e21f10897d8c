"""What a first run proposes for all the places. It is gathered as their scans end, and applied when accepted."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from trimreview.config.ask import Ask, save_ask
from trimreview.config.choices import save_choices
from trimreview.errors import TrimreviewError
from trimreview.model.report import Report
from trimreview.review.scope import Scope
from trimreview.session import Session
from trimreview.session.first_run import PlaceSetup, forget_open_flags
from trimreview.tui.worker import PlaceWorker
from trimreview.tui.workers import Workers

_T = TypeVar("_T")


class Proposal:
    def __init__(
        self, workers: Workers, tools: Sequence[Ask], failed: Callable[[TrimreviewError], None], *, about_places: bool
    ) -> None:
        self._workers, self._tools, self._failed, self._about_places = workers, tools, failed, about_places
        self.model, self.from_now = next(iter(tools), None), False
        self._setups: dict[PlaceWorker, PlaceSetup] = {}
        self._requests: dict[PlaceWorker, list[str]] = {}
        self._looked_at: set[PlaceWorker] = set()
        self._jobs = 0  # that have not ended

    def gather(self) -> None:
        for worker in self._opened:
            snapshot = worker.snapshot
            if worker in self._looked_at or not snapshot.is_ready_for(worker.own_scope or self._workers.scope):
                continue
            self._looked_at.add(worker)
            if self._about_places and not snapshot.is_side:
                self._find(worker, PlaceSetup, self._setups)
            if self._tools:
                measure = partial(Session.would_send, settings=self._tools[0], report=snapshot.report)
                self._find(worker, measure, self._requests)

    def _find(self, worker: PlaceWorker, work: Callable[[Session], _T], found: dict[PlaceWorker, _T]) -> None:
        def done(result: _T) -> None:
            found[worker] = result
            self._jobs -= 1

        def failed(error: TrimreviewError) -> None:
            self._jobs -= 1
            self._failed(error)

        self._workers.submit(worker.place.key, work, done, failed)
        self._jobs += 1

    @property
    def _opened(self) -> list[PlaceWorker]:
        return [worker for worker in self._workers.all if worker.snapshot.session]

    @property
    def is_whole(self) -> bool:
        return not (self._jobs or self._workers.snapshot.is_scanning) and self._looked_at.issuperset(self._opened)

    @property
    def setups(self) -> dict[str, PlaceSetup]:
        """By each place's name."""
        shown, roots = self._workers.snapshot.places, [root for root in self._workers.roots if root in self._setups]
        return {shown.get(root.place.key, root.snapshot).identity.name: self._setups[root] for root in roots}

    @property
    def requests(self) -> list[str]:
        """The first that the model would be sent."""
        skipped = self._starting if self.from_now else []
        texts = [text for worker, own in self._requests.items() if worker not in skipped for text in own]
        return texts[: self.model.budget] if self.model else []

    @property
    def backlog(self) -> Report | None:
        """What a start from now would leave unreviewed. None where every review has begun."""
        keys = {worker.place.key for worker in self._starting}
        reports = [place.report for key, place in self._workers.snapshot.places.items() if key in keys]
        return Report.joined(reports) if reports else None

    @property
    def _starting(self) -> list[PlaceWorker]:
        return [worker for root in self._setups for worker in self._starting_with(root)]

    def _starting_with(self, root: PlaceWorker) -> list[PlaceWorker]:
        """A place that has never been reviewed, and then its branches."""
        if not (self._setups[root].is_new and self._workers.scope == Scope()):
            return []
        repository = root.snapshot.identity.repository
        sides = (worker for worker in self._opened if worker.snapshot.is_side)
        return [root, *(side for side in sides if side.snapshot.identity.repository == repository)]

    def save(self) -> None:
        chosen = {}
        for root, setup in self._setups.items():
            sessions = [worker.snapshot.session for worker in self._starting_with(root)] if self.from_now else []
            chosen[setup.folder] = setup.accepted([session.head for session in sessions if session and session.head])
        if chosen:
            save_choices(chosen)
        if self._tools:
            save_ask(self.model.spec if self.model else "off")

    def apply(self) -> None:
        """After saving, so that each place has taken up its start before it asks the model."""
        workers = self._workers
        if self.from_now:
            for worker in self._starting:
                workers.submit(worker.place.key, forget_open_flags, lambda _: None, self._failed)
        if self.model:
            workers.ask, use_model = self.model, partial(Session.use_model, settings=self.model)
            for worker in self._opened:
                workers.submit(worker.place.key, use_model, lambda _: None, self._failed)
        workers.interrupt(workers.all)
