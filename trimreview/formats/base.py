"""What every file format can do. Each write is pure: a document in, its new text out, or else `Refused`."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, NoReturn, Protocol

from trimreview.errors import Refused
from trimreview.formats.task import Task
from trimreview.judging.cues import Reader
from trimreview.judging.verdict import Change, Kind
from trimreview.record.document import Blocks, Document
from trimreview.record.items import Item

_QUOTED = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')


class Deleted(NamedTuple):
    """An item that is to come back."""

    item: Item
    source: Document  # its file, before the trim
    text: str | None = None  # the operator's own words for it
    change: Change | None = None  # the surviving version says something else, or has a wrong tick

    def merged(self, old: str, new: str, reader: Reader) -> str:
        """What a mend makes of one of its texts."""
        from trimreview.formats.merging import merged, reverted

        if self.change is Change.TICKED and self.item.ticked is None:
            return old  # the words themselves claim that it is done
        if self.change is Change.TICKED and old in new:
            return new  # a remark that came with the tick may say what is left
        return reverted(old, new, reader) if self.change else merged(old, new, reader)


class Style(NamedTuple):
    """What a writer needs to match a file's own manner."""

    width: int | None  # the cap on its lines
    reader: Reader  # tells what a heading is for


class Format(Protocol):
    def parse(self, text: str) -> Blocks:
        """Never fails: a damaged file is still judged."""

    def length(self, document: Document) -> tuple[int, str]:
        """A quick count that bounds the number of its items, and what was counted."""
        return document.line_count, "lines"

    def commented_lines(self, document: Document) -> Collection[int]:
        """Those that agents' tools strip, counted from 1."""
        return ()

    def validate(self, document: Document) -> None:
        """Refuse a document that must not be committed."""

    def put_back(self, document: Document, deleted: Deleted, style: Style, task: Task | None) -> str:
        """Where it stood. With a `task`, it gains that owner and origin."""

    def put_all_back(self, document: Document, before: Document, items: Sequence[Item], style: Style) -> str:
        """Each where it stood."""
        for item in items:
            text = self.put_back(document, Deleted(item, before), style, None)
            document = Document(document.path, text, self.parse)
        return document.text

    def add_task(self, document: Document, task: Task, style: Style, last_number: Callable[[str], int]) -> str:
        """`last_number` gives the highest number that the record has used with an id prefix."""

    def add_note(self, document: Document, words: str, under: Kind | str | None, style: Style) -> str:
        """Among the notes of a kind, under the heading with that title, or else among the restored items."""

    def add_to_archive(self, document: Document, passages: str) -> str:
        """At the end. The passages are Markdown."""

    def mend(self, document: Document, survivor: Item, deleted: Deleted, style: Style) -> str:
        """Give an item's surviving version the words that it lost."""

    def remove(self, document: Document, items: Sequence[Item]) -> str:
        """Each with all that is under it. None of them stands under another."""

    def as_markdown(self, document: Document, item: Item) -> str:
        """An item and all that is under it, as an archive holds it."""

    def creation_times(self, document: Document) -> dict[Item, float]:
        """In seconds, for the items that state one."""


class OwnNotesOnly(Format):
    def length(self, document: Document) -> tuple[int, str]:
        """One line may hold any number of values."""
        values = _QUOTED.sub("", document.text).count(",") + 1
        return max((document.line_count, "lines"), (values, "comma-separated values"))

    def add_task(self, document: Document, task: Task, style: Style, last_number: Callable[[str], int]) -> str:
        _refuse(document)

    def add_note(self, document: Document, words: str, under: Kind | str | None, style: Style) -> str:
        _refuse(document)

    def add_to_archive(self, document: Document, passages: str) -> str:
        _refuse(document)


def _refuse(document: Document) -> NoReturn:
    raise Refused(f"{document.path} takes back only its own notes. Choose a Markdown file.")
