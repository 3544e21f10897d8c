"""The terms of one file, moved from version to version by the blocks that differ."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Self

from trimreview.judging.words import Terms, vocabulary
from trimreview.record.document import Document
from trimreview.record.items import Block


class Vocabulary:
    def __init__(self) -> None:
        self._blocks: set[Block] = set()
        self._blocks_with: Counter[str] = Counter()  # by term

    def moved_to(self, document: Document) -> Self:
        earlier, self._blocks = self._blocks, {block for _, block in document.blocks}
        self._blocks_with.update(_terms(self._blocks - earlier))
        self._blocks_with.subtract(Counter(_terms(earlier - self._blocks)))
        return self

    def among(self, wanted: Terms) -> Terms:
        return Terms(filter(self._blocks_with.get, wanted))


def _terms(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        yield from vocabulary(block.source)
