"""The terms of one file, moved from version to version by the blocks that differ."""

from collections import Counter
from itertools import chain
from typing import Self

from trimreview.judging.words import Terms, vocabulary
from trimreview.record.document import Document
from trimreview.record.items import Block


class Vocabulary:
    def __init__(self) -> None:
        self._terms: dict[Block, tuple[str, ...]] = {}
        self._blocks_with: Counter[str] = Counter()  # by term

    def moved_to(self, document: Document) -> Self:
        blocks = {block for _, block in document.blocks}
        new = {block: tuple(vocabulary(block.source)) for block in blocks.difference(self._terms)}
        gone = [self._terms.pop(block) for block in self._terms.keys() - blocks]
        self._terms |= new
        self._blocks_with.update(chain.from_iterable(new.values()))
        self._blocks_with.subtract(Counter(chain.from_iterable(gone)))
        return self

    def among(self, wanted: Terms) -> Terms:
        return Terms(filter(self._blocks_with.get, wanted))
