"""One file's part of the index, as plain values that can be stored. An entry is made only when it is looked at."""

import json
from collections import defaultdict
from typing import Any

from trimreview.config.model import Role
from trimreview.judging.entry import Entry, labels_of
from trimreview.record.document import Document
from trimreview.record.items import Block, as_item

_UNPARSED = Block("", ())  # what an entry from here stands in


def pack(document: Document) -> list[Any]:
    """Its number of entries, their labels, the entries under each label, and each entry's item and line."""
    blocks = {block: line for line, block in reversed(document.blocks)}
    placed = [(item, line) for block, line in blocks.items() for item in block.items]
    first_lines = dict(sorted(placed, key=lambda pair: -pair[1]))
    under: dict[str, list[str]] = defaultdict(list)
    for number, (item, _) in enumerate(placed):
        name = str(number)
        for label in (item.key, *labels_of(item)):
            under[label].append(name)
    rows = "\n".join(json.dumps([item, first_lines[item]]) for item, _ in placed)
    return [len(placed), " ".join(under), " ".join(map(",".join, under.values())), rows]


class PackedFile:
    def __init__(self, path: str, role: Role, packed: list[Any]) -> None:
        self.path, self.role = path, role
        self.size, labels, numbers, self._packed_rows = packed
        self.under: dict[str, str] = dict(zip(labels.split(), numbers.split(), strict=True))
        self.lines_above: dict[Entry, int] = {}
        self._entries: dict[str, Entry] = {}
        self._rows: list[str] = []

    def holding(self, label: str) -> list[Entry]:
        return [self._entries.get(number) or self._make(number) for number in self.under[label].split(",")]

    def _make(self, number: str) -> Entry:
        self._rows = self._rows or self._packed_rows.split("\n")
        fields, line = json.loads(self._rows[int(number)])
        entry = self._entries[number] = Entry(self.path, self.role, as_item(fields), _UNPARSED)
        self.lines_above[entry] = line
        return entry
