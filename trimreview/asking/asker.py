"""Send requests a few at a time, within a budget, and keep each answer so that none is paid for twice."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from trimreview.asking.models import CALLS
from trimreview.asking.opinion import read_answer
from trimreview.asking.programs import Programs
from trimreview.asking.request import Request
from trimreview.config.ask import Ask
from trimreview.errors import NoAnswer, TrimreviewError
from trimreview.model.facts import Opinion
from trimreview.record.items import digest

_log = logging.getLogger(__name__)
_AT_ONCE = 3
_MOST_FAILURES = 3  # in a row: a missing login fails every request alike


@dataclass
class Spent:
    requests: int = 0
    seconds: float = 0.0
    dollars: float = 0.0


class Asker:
    def __init__(self, settings: Ask, cache: Path | None) -> None:
        """With no `cache` folder, every request is sent."""
        self.settings, self.spent = settings, Spent()
        self.results: dict[str, dict[str, Opinion]] = {}  # by the request's name. A failed one has no opinions.
        self.failure = ""  # the first
        self.over_budget: set[str] = set()
        self._is_folder = settings.way == "folder"
        self._folder = (
            Path(settings.target) if self._is_folder else cache and cache / f"answers-{digest(settings.spec)}"
        )
        self._programs = Programs(settings.timeout)
        self._queue: deque[Request] = deque()
        self._sent: set[str] = set()
        self._threads = self._failures = 0
        self._counted_until = 0.0
        self._changed = threading.Condition()

    @property
    def is_busy(self) -> bool:
        return self._threads > 0

    def ask(self, requests: Iterable[Request]) -> None:
        """Returns at once. The first are sent first, and these replace any that still wait."""
        with self._changed:
            new = {r.name: r for r in requests if r.name not in self.results and r.name not in self._sent}
            unanswered = [request for request in new.values() if not self._take_stored(request)]
            if self._is_folder:
                self._write(unanswered)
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
                with self._changed:
                    self.spent.dollars += reply.dollars
                    self._take(request, reply.text)
                self._store(request, reply.text)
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
                self.results[self._queue.popleft().name] = {}
            if len(self.settings.sent) >= self.settings.budget:  # another place has spent the rest
                self.over_budget |= {request.name for request in self._queue}
                self._queue.clear()
            if not self._queue:
                self._threads -= 1
                self._changed.notify_all()
                return None
            request = self._queue.popleft()
            self._sent.add(request.name)
            self.settings.sent.append(request.name)
            self.spent.requests += 1
            return request

    def _take(self, request: Request, answer: str) -> None:
        opinions = read_answer(request, answer, self.settings.name)
        self.results[request.name], self._failures = opinions, 0
        if len(opinions) < len(request.subjects):
            self.failure = self.failure or "its answer left out some items"

    def _fail(self, request: Request, reason: str) -> None:
        self.results[request.name] = {}
        self.failure = self.failure or reason
        self._failures += 1

    def _take_stored(self, request: Request) -> bool:
        if not self._folder:
            return False
        file = self._folder / f"{request.name}.answer.json"
        try:
            self._take(request, file.read_text(encoding="utf-8-sig", errors="replace"))
        except OSError:
            return False
        except NoAnswer as error:
            if self._is_folder:  # a damaged file of the cache is only asked for again
                self._fail(request, f"{file.name}: {error}")
            return self._is_folder
        return True

    def _store(self, request: Request, answer: str) -> None:
        if self._folder:
            with suppress(OSError):  # a cache that cannot be written only costs another request
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (self._folder / f"{request.name}.answer.json").write_text(answer, encoding="utf-8", errors="replace")

    def _write(self, requests: Iterable[Request]) -> None:
        folder = Path(self.settings.target)
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for request in requests:
                if not (file := folder / f"{request.name}.request.txt").exists():
                    file.write_text(request.text, encoding="utf-8")
        except OSError as error:
            raise TrimreviewError(
                f"Requests cannot be written to {folder}: {error.strerror}. Name another folder."
            ) from error
