"""One version of one file, cut into items."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count
from operator import attrgetter
from typing import TypeVar

from trimreview.record.items import Block, Item

Blocks = list[tuple[int, Block]]  # each with the number of lines above it
_T = TypeVar("_T")
_SPELLING = attrgetter("key", "text")


@dataclass(frozen=True)
class Document:
    """`formats.read_document` makes one, with the parser that its path calls for."""

    path: str
    text: str
    parse: Callable[[str], Blocks] = field(compare=False, repr=False)

    @classmethod
    def empty(cls, path: str) -> "Document":
        return cls(path, "", lambda _: [])

    def __hash__(self) -> int:
        return hash((self.path, len(self.text)))  # the text itself may run to megabytes

    @cached_property
    def blocks(self) -> Blocks:
        return self.parse(self.text)

    @cached_property
    def items(self) -> list[Item]:
        return [item.moved(line) for line, block in self.blocks for item in block.items]

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset([item.key for _, block in self.blocks for item in block.items])

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def line_count(self) -> int:
        return self.text.count("\n") + (bool(self.text) and not self.text.endswith("\n"))

    def missing_from(self, other: "Document") -> list[Item]:
        """The items that the other version does not have in the same spelling, or has fewer times."""
        if (name := other._name) not in self._missing:  # each pair is asked about several times, and from both sides
            self._missing[name], other._missing[self._name] = _differences(self, other)
        return list(self._missing[name])

    def position(self, item: Item) -> int:
        """Its place among the items."""
        return self.items.index(item, bisect_left(self.items, item.start, key=attrgetter("start")))

    @cached_property
    def _missing(self) -> dict[object, list[Item]]:
        return {}

    @cached_property
    def _name(self) -> object:
        """It stands for this version, without keeping it in memory."""
        return object()

    @cached_property
    def _sources(self) -> list[str]:
        return [block.source for _, block in self.blocks]


def _differences(one: Document, other: Document) -> tuple[list[Item], list[Item]]:
    """The items that only the one has, and those that only the other has."""
    ours, theirs = (
        [item.moved(line) for line, block in blocks for item in block.items]
        for blocks in _cancel(one.blocks, other.blocks, one._sources, other._sources)
    )
    return _cancel(ours, theirs, list(map(_SPELLING, ours)), list(map(_SPELLING, theirs)))


def _cancel(
    ours: list[_T], theirs: list[_T], our_names: Sequence[Hashable], their_names: Sequence[Hashable]
) -> tuple[list[_T], list[_T]]:
    """What is left of each list once members of the same name have been paired off."""
    our_counts, their_counts = Counter(our_names), Counter(their_names)
    uneven = {name for name, _ in our_counts.items() ^ their_counts.items()}

    def left(members: list[_T], names: Sequence[Hashable], pairs: dict[Hashable, int]) -> list[_T]:
        unpaired = []
        for at in compress(count(), map(uneven.__contains__, names)):
            if partners := pairs.get(names[at]):
                pairs[names[at]] = partners - 1
            else:
                unpaired.append(members[at])
        return unpaired

    return left(ours, our_names, their_counts), left(theirs, their_names, our_counts)


def line_hashes(text: str) -> frozenset[int]:
    """A small stand-in for a text, which tells at once whether it holds an item's lines."""
    return frozenset(map(hash, map(str.strip, text.split("\n"))))
