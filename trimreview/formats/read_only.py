"""Structured files that no format can write safely. They are judged as plain text."""

from collections.abc import Callable, Sequence
from typing import NoReturn

from trimreview.errors import Refused
from trimreview.formats.base import Deleted, Format, Style
from trimreview.formats.markdown.read import parse_prose
from trimreview.formats.task import Task
from trimreview.judging.verdict import Kind
from trimreview.record.document import Blocks, Document
from trimreview.record.items import Item


class ReadOnly(Format):
    def parse(self, text: str) -> Blocks:
        return parse_prose(text)

    def validate(self, document: Document) -> NoReturn:
        raise Refused(
            f"{document.path} is in a format that trimreview cannot write without breaking it. "
            "Choose another destination, or edit the file by hand."
        )

    def put_back(self, document: Document, deleted: Deleted, style: Style, task: Task | None) -> str:
        self.validate(document)

    def add_task(self, document: Document, task: Task, style: Style, last_number: Callable[[str], int]) -> str:
        self.validate(document)

    def add_note(self, document: Document, words: str, under: Kind | str | None, style: Style) -> str:
        self.validate(document)

    def add_to_archive(self, document: Document, passages: str) -> str:
        self.validate(document)

    def mend(self, document: Document, survivor: Item, deleted: Deleted, style: Style) -> str:
        self.validate(document)

    def remove(self, document: Document, items: Sequence[Item]) -> str:
        self.validate(document)

    def as_markdown(self, document: Document, item: Item) -> str:
        return f"- {item.body}"

    def creation_times(self, document: Document) -> dict[Item, float]:
        return {}
