"""Send requests a few at a time, within a budget, and keep each answer so that none is paid for twice."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from trimreview.asking.answer import Reading, read_answer
from trimreview.asking.answers_folder import AnswersFolder
from trimreview.asking.models import CALLS
from trimreview.asking.programs import Programs
from trimreview.asking.request import Request
from trimreview.config.ask import RECORDED, Ask
from trimreview.errors import NoAnswer

_log = logging.getLogger(__name__)
_AT_ONCE = 3
_MOST_FAILURES = 3  # in a row: a missing login fails every request alike


@dataclass
class Spent:
    requests: int = 0
    seconds: float = 0.0
    dollars: float = 0.0


class Asker:
    def __init__(self, settings: Ask, folder: AnswersFolder | None) -> None:
        """With no `folder`, every request is sent."""
        self.settings, self.spent, self._folder = settings, Spent(), folder
        self.readings: dict[str, Reading] = {}  # of this run, by the request's name
        self.failures: dict[str, str] = {}  # of the calls that gave no answer at all
        self.over_budget: set[str] = set()
        self._programs = Programs(settings.timeout)
        self._queue: deque[Request] = deque()
        self._threads = self._failures = 0
        self._counted_until = 0.0
        self._changed = threading.Condition()

    @property
    def is_busy(self) -> bool:
        return self._threads > 0

    def ask(self, requests: Iterable[Request]) -> None:
        """Returns at once. The first are sent first. Call it only when it is not busy."""
        with self._changed:
            new = [request for request in requests if request.name not in self.readings.keys() | self.failures]
            unanswered = [request for request in new if not self._take_stored(request)]
            if self.settings.way in ("folder", RECORDED):
                return
            left = max(0, self.settings.budget - len(self.settings.sent))
            self._queue, self.over_budget = deque(unanswered[:left]), {request.name for request in unanswered[left:]}
            while self._threads < min(_AT_ONCE, len(self._queue)):
                self._threads += 1
                threading.Thread(target=self._work, name="asker", daemon=True).start()  # a server's call has no end

    def wait(self, seconds: float | None = None) -> bool:
        """Say whether every request has ended."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._threads, seconds)

    def close(self) -> None:
        with self._changed:
            self._queue.clear()
        self._programs.close()
        self.wait(0.5)  # for the empty folders to be removed

    def _work(self) -> None:
        while request := self._next():
            started = time.monotonic()
            try:
                reply = CALLS[self.settings.way](self.settings.target, request.text, self._programs)
                self.spent.dollars += reply.dollars
                reading = read_answer(request, reply.text, self.settings.name)
                if self._folder:
                    self._folder.keep(request, reply.text)
                with self._changed:
                    self.readings[request.name], self._failures = reading, 0
            except Exception as error:  # whatever a tool does, the word judge's result must stand
                _log.info("No answer to %s", request.name, exc_info=error)
                with self._changed:
                    self._fail(request, str(error) if isinstance(error, NoAnswer) else repr(error))
            with self._changed:
                now = time.monotonic()
                self.spent.seconds += now - max(started, self._counted_until)  # overlapping calls count once
                self._counted_until = now

    def _next(self) -> Request | None:
        with self._changed:
            while self._queue and self._failures >= _MOST_FAILURES:
                self.failures[self._queue.popleft().name] = next(iter(self.failures.values()))
            if len(self.settings.sent) >= self.settings.budget:  # another place has spent the rest
                self.over_budget |= {request.name for request in self._queue}
                self._queue.clear()
            if not self._queue:
                self._threads -= 1
                self._changed.notify_all()
                return None
            request = self._queue.popleft()
            self.settings.sent.append(request.name)
            self.spent.requests += 1
            return request

    def _fail(self, request: Request, reason: str) -> None:
        self.failures[request.name] = reason
        self._failures += 1

    def _take_stored(self, request: Request) -> bool:
        if not self._folder:
            return False
        if self.settings.way == "folder":
            self._folder.hand_over(request)
        if reading := self._folder.reading(request):
            self.readings[request.name] = reading
            self._folder.keep(request)
        return bool(reading)
