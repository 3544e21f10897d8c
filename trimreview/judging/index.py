"""An inverted index of the record, moved from commit to commit a file at a time.

Weights are whole numbers and ties are broken by content, so an answer never depends on which versions the
index has been through.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import chain
from operator import attrgetter, methodcaller

from trimreview.config.model import Role
from trimreview.judging.entry import Entry, labels_of
from trimreview.judging.packed import PackedFile
from trimreview.judging.verdict import Evidence
from trimreview.judging.words import Terms
from trimreview.record.document import Document
from trimreview.record.items import Block, Item

_POSTINGS_BUDGET = 250
_COMMON = 1000
_NOTHING: frozenset[Entry] = frozenset()


class _Documents(Mapping[str, Document]):
    """A packed file is read only if it is asked for."""

    def __init__(self) -> None:
        self.readers: dict[str, Callable[[], Document]] = {}

    def __getitem__(self, path: str) -> Document:
        return self.readers[path]()

    def __contains__(self, path: object) -> bool:
        return path in self.readers

    def __iter__(self) -> Iterator[str]:
        return iter(self.readers)

    def __len__(self) -> int:
        return len(self.readers)


class Index:
    def __init__(self) -> None:
        self.documents = _Documents()
        self._entries: dict[str, dict[Block, tuple[Entry, ...]]] = {}
        self._lines_above: dict[str, dict[Block, int]] = {}
        self._postings: dict[str, set[Entry]] = defaultdict(set)  # by label
        self._by_key: dict[str, list[Entry]] = {}  # nearly each has one, for which a set would be three times the size
        self._firsts: dict[str, list[Entry]] = {}
        self._lines: dict[Entry, int] = {}
        self._packed: dict[str, PackedFile] = {}
        self._still_packed: dict[str, int] = {}  # how many entries under a label are not among the postings yet
        self.size = 0

    def put(self, document: Document, role: Role | None) -> None:
        path = document.path
        self._drop_packed(path)
        blocks = {block: line for line, block in reversed(document.blocks)}
        entries = self._entries.setdefault(path, {})
        for gone in entries.keys() - blocks.keys():
            self._discard(entries.pop(gone))
        for new in blocks.keys() - entries.keys():
            entries[new] = tuple([Entry(path, role, item, new) for item in new.items])
            self.add(entries[new])
        self.documents.readers[path], self._lines_above[path] = lambda: document, blocks
        self._lines.clear()

    def put_packed(self, file: PackedFile, read: Callable[[], Document]) -> None:
        """Only before anything is looked up."""
        self._packed[file.path], self.documents.readers[file.path] = file, read
        self.size += file.size

    def remove(self, path: str) -> None:
        self.put(Document.empty(path), None)
        del self.documents.readers[path]

    def add(self, entries: Collection[Entry]) -> None:
        self.size += len(entries)
        self._firsts.clear()
        postings = self._postings
        for entry in entries:
            self._by_key.setdefault(entry.item.key, []).append(entry)
            for label in labels_of(entry.item):
                postings[label].add(entry)

    def _discard(self, entries: Collection[Entry]) -> None:
        self.size -= len(entries)
        self._firsts.clear()
        postings = self._postings
        for entry in entries:
            self._by_key[entry.item.key].remove(entry)
            if not self._by_key[entry.item.key]:
                del self._by_key[entry.item.key]
            for label in labels_of(entry.item):
                postings[label].discard(entry)
                if not postings[label]:
                    del postings[label]

    def _drop_packed(self, path: str) -> None:
        if file := self._packed.pop(path, None):
            self.size -= file.size
            self._firsts.clear()
            for label in file.under.keys() & self._still_packed.keys():
                if self._still_packed[label]:
                    self._still_packed[label] -= file.under[label].count(",") + 1
                else:
                    self._postings[label].difference_update(file.holding(label))

    def line(self, entry: Entry) -> int:
        """Nothing orders two equal items of one file, so both have the line of the first."""
        if entry.block and entry.path in self._packed:
            return entry.item.start + self._packed[entry.path].lines_above[entry]
        if entry.block and entry not in self._lines:
            item, above = entry.item, self._lines_above[entry.path]
            twins = (
                other for other in self._by_key.get(item.key, ()) if other.path == entry.path and other.item == item
            )
            self._lines[entry] = min(above[twin.block] for twin in twins if twin.block)
        return entry.item.start + self._lines.get(entry, 0)

    def evidence(self, entry: Entry) -> Evidence:
        return Evidence(entry.path, self.line(entry), entry.role or "outside", entry.item.text, entry.item.key)

    def copies(self, item: Item) -> list[Entry]:
        return self._under(item.key)

    def going_by(self, ticket: str) -> list[Entry]:
        return self._under(f"={ticket}")

    def mentioning(self, term: str) -> list[Entry]:
        return self._under(term)

    def holding(self, label: str) -> set[Entry] | frozenset[Entry]:
        if self._packed and self._count_packed(label):
            self._still_packed[label] = 0
            files = (file for file in self._packed.values() if label in file.under)
            self._postings[label].update(entry for file in files for entry in file.holding(label))
        return self._postings.get(label, _NOTHING)

    def counts(self, wanted: Iterable[str]) -> dict[str, int]:
        """Of the entries that hold each term."""
        postings = self._postings.get
        if self._packed:
            return {term: len(postings(term, _NOTHING)) + self._count_packed(term) for term in wanted}
        return {term: len(postings(term, _NOTHING)) for term in wanted}

    def _count_packed(self, label: str) -> int:
        if (count := self._still_packed.get(label)) is None:
            lists = list(filter(None, map(methodcaller("get", label), map(attrgetter("under"), self._packed.values()))))
            count = self._still_packed[label] = len(lists) + "".join(lists).count(",")
        return count

    def weights(self, counts: Mapping[str, int]) -> dict[str, int]:
        """Each term's rarity. The record is padded, since rarity means little in a tiny one."""
        size = math.log(self.size + 200)
        return {term: int(10 * (size - math.log(count + 1))) + 1 for term, count in counts.items()}

    def candidates(self, wanted: Terms, most: int) -> list[Entry]:
        """The entries that share the most of these terms, counting the rarer terms only."""
        return self.candidates_by(self.counts(wanted), most)

    def candidates_by(self, holders: Mapping[str, int], most: int) -> list[Entry]:
        """For a caller that already has the terms' `counts`."""
        ranked = sorted([(count, term) for term, count in holders.items() if count])
        if ranked and ranked[0][0] > _COMMON:
            return self._under(ranked[0][1])
        found: set[Entry] = set()
        found_again: list[Entry] = []  # most are found once, and are never counted
        budget = _POSTINGS_BUDGET
        for count, term in ranked:
            if count > budget and found:
                break
            holding = self.holding(term)
            found_again += found.intersection(holding)
            found |= holding
            budget -= count
        if len(found) <= most:
            return list(found)
        if not found_again:
            return _first(found, most)
        counts = Counter(found_again)
        if len(counts) < most:  # one shared term says little, unless it is the rarest
            return [*counts, *_first(self.holding(ranked[0][1]).difference(counts), 2)]
        cutoff = sorted(counts.values())[-most]
        above = [entry for entry, count in counts.items() if count > cutoff]
        return above + _first([entry for entry, count in counts.items() if count == cutoff], most - len(above))

    def _under(self, label: str) -> list[Entry]:
        """The first few entries under a label, remembered because thousands may share one."""
        if label not in self._firsts:
            self._firsts[label] = _first(chain(self.holding(label), self._by_key.get(label, ())), 8)
        return self._firsts[label]


def _first(entries: Iterable[Entry], most: int) -> list[Entry]:
    return sorted(entries, key=attrgetter("order"))[:most]
