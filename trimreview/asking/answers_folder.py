"""Where requests and answers are kept, so that no night is paid for twice."""

import json
import time
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import msgspec

from trimreview.asking.answer import Reading, read_answer
from trimreview.asking.recorded import replay
from trimreview.asking.request import Request
from trimreview.config.ask import RECORDED, Ask
from trimreview.errors import NoAnswer, TrimreviewError
from trimreview.record.items import digest

_KEEP_SECONDS = 30 * 24 * 3600
_MOST_BYTES = 4 * 2**20  # of an answer


class AnswersFolder:
    """It is part of the cache. With `folder:`, the answers are the operator's own files."""

    def __init__(self, settings: Ask, cache: Path) -> None:
        self._settings, self._own = settings, cache / f"readings-{digest(f'1 {settings.spec}')}"
        self._answers = Path(settings.target) if settings.way == "folder" else self._own

    def requests_by_head(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for file in sorted(self._own.glob("*.asked.json")):
            found[file.name.partition("-")[0]].append(file)
        return found

    def request(self, file: Path) -> Request | None:
        with suppress(OSError, ValueError, msgspec.ValidationError):
            return msgspec.convert(json.loads(file.read_bytes()), Request)
        return None

    def reading(self, request: Request) -> Reading | None:
        if self._settings.way == RECORDED:
            return read_answer(request, replay(Path(self._settings.target), request), RECORDED)
        file = self._answers / f"{request.name}.answer.json"
        try:
            with file.open(encoding="utf-8-sig", errors="replace") as answer:
                return read_answer(request, answer.read(_MOST_BYTES), self._settings.name)
        except OSError:
            return None
        except NoAnswer as error:  # a damaged file of the cache is only asked for again
            return None if self._answers == self._own else Reading(request, {}, failure=f"{file.name}: {error}")

    def keep(self, request: Request, answer: str | None = None) -> None:
        with suppress(OSError):  # a cache that cannot be written only costs another request
            self._own.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self._own / f"{request.head}-{request.name}.asked.json").write_text(
                json.dumps(msgspec.to_builtins(request))
            )
            if answer is not None:
                (self._own / f"{request.name}.answer.json").write_text(answer, encoding="utf-8", errors="replace")
            for file in self._own.iterdir():
                if file.stat().st_mtime < time.time() - _KEEP_SECONDS:
                    file.unlink()

    def hand_over(self, request: Request) -> None:
        """Write a request for somebody else to answer."""
        try:
            self._answers.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (file := self._answers / f"{request.name}.request.txt").exists():
                file.write_text(request.text, encoding="utf-8")
                self.keep(request)
        except OSError as error:
            raise TrimreviewError(
                f"Requests cannot be written to {self._answers}: {error.strerror}. Name another folder."
            ) from error
