"""Cut a text that comes in many versions into pieces, and read again only those that a version changed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from typing import Generic, TypeVar

from rapidfuzz.distance import Postfix, Prefix

_T = TypeVar("_T")
_MARGIN = 8  # characters: a separator may look no further ahead or behind than this


class Pieces(Generic[_T]):
    """It remembers one version. Threads may share it."""

    def __init__(self, separator: re.Pattern[str], read: Callable[[str], _T]) -> None:
        self._separator, self._read = separator, read
        self.forget()

    def forget(self) -> None:
        self._last: tuple[str, list[int], list[_T]] = "", [0], []

    def of(self, text: str) -> list[_T]:
        """As `map(read, separator.split(text))`."""
        old, old_starts, old_pieces = self._last
        kept = bisect_right(old_starts, Prefix.similarity(old, text) - _MARGIN, lo=1) - 1
        unchanged_from, shift = len(text) - Postfix.similarity(old, text) + _MARGIN, len(text) - len(old)
        starts, pieces = old_starts[: kept + 1], old_pieces[:kept]
        for found in self._separator.finditer(text, starts[-1]):
            pieces.append(self._read(text[starts[-1] : found.start()]))
            start = found.end()
            at = bisect_left(old_starts, start - shift)
            if start >= unchanged_from and old_starts[at : at + 1] == [start - shift]:
                starts += [each + shift for each in old_starts[at:]]
                pieces += old_pieces[at:]
                break
            starts.append(start)
        else:
            pieces.append(self._read(text[starts[-1] :]))
        self._last = text, starts, pieces
        return pieces
