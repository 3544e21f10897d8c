"""One file's part of the index, as plain values that can be stored. An entry is made only when it is looked at."""

import json
from collections import defaultdict

import msgspec
from msgspec import Struct

from trimreview.config.model import Role
from trimreview.judging.entry import Entry, labels_of
from trimreview.record.document import Document
from trimreview.record.items import Block, Item

_UNPARSED = Block("", ())  # what an entry from here stands in


class Packed(Struct, frozen=True, array_like=True):
    size: int
    labels: str
    numbers: str  # of the entries under each label
    rows: str  # each entry's item, and the lines above its block


def pack(document: Document) -> Packed:
    blocks = {block: line for line, block in reversed(document.blocks)}
    placed = [(item, line) for block, line in blocks.items() for item in block.items]
    first_lines = dict(sorted(placed, key=lambda pair: -pair[1]))
    under: dict[str, list[str]] = defaultdict(list)
    for number, (item, _) in enumerate(placed):
        name = str(number)
        for label in (item.key, *labels_of(item)):
            under[label].append(name)
    rows = "\n".join(json.dumps([item, first_lines[item]]) for item, _ in placed)
    return Packed(len(placed), " ".join(under), " ".join(map(",".join, under.values())), rows)


class PackedFile:
    def __init__(self, path: str, role: Role, packed: Packed) -> None:
        self.path, self.role = path, role
        self.size, self._packed_rows = packed.size, packed.rows
        self.under: dict[str, str] = dict(zip(packed.labels.split(), packed.numbers.split(), strict=True))
        self.lines_above: dict[Entry, int] = {}
        self._entries: dict[str, Entry] = {}
        self._rows: list[str] = []

    def holding(self, label: str) -> list[Entry]:
        return [self._entries.get(number) or self._make(number) for number in self.under[label].split(",")]

    def _make(self, number: str) -> Entry:
        self._rows = self._rows or self._packed_rows.split("\n")
        item, line = msgspec.convert(json.loads(self._rows[int(number)]), tuple[Item, int])
        entry = self._entries[number] = Entry(self.path, self.role, item, _UNPARSED)
        self.lines_above[entry] = line
        return entry
