"""JSON and JSON Lines as a `Format`."""

from collections.abc import Sequence
from functools import partial

from trimreview.errors import Refused
from trimreview.formats.base import Deleted, OwnNotesOnly, Style
from trimreview.formats.json import write
from trimreview.formats.json.read import parse_note_lines, parse_notes
from trimreview.formats.markdown.read import parse_prose
from trimreview.formats.task import Task
from trimreview.record.document import Blocks, Document
from trimreview.record.items import Item, Shape


class Json(OwnNotesOnly):
    def parse(self, text: str) -> Blocks:
        try:
            return parse_notes(text)
        except ValueError:
            return self._parse_damaged(text)

    def _parse_damaged(self, text: str) -> Blocks:
        return parse_prose(text)

    def validate(self, document: Document) -> None:
        write.notes_of(document)

    def put_back(self, document: Document, deleted: Deleted, style: Style, task: Task | None) -> str:
        return write.put_back(document, deleted.source, deleted.item, deleted.text)

    def mend(self, document: Document, survivor: Item, deleted: Deleted, style: Style) -> str:
        item, source, text, change = deleted
        if item.shape is not Shape.NOTE and source.path == document.path:
            raise Refused(f"{source.path} was not valid JSON before the trim, so its notes cannot be told apart.")
        merge = partial(deleted.merged, reader=style.reader)
        mended = None
        if item.shape is Shape.NOTE and not text:
            mended = write.mend_fields(document, survivor, source, item, merge, change)
        return mended or write.replace_text(document, survivor, lambda old: text or merge(item.body, old))

    def remove(self, document: Document, items: Sequence[Item]) -> str:
        return write.remove(document, items)

    def as_markdown(self, document: Document, item: Item) -> str:
        whole = write.as_one_line(document, item)
        return f"- {item.body}\n  - {whole}" if whole else f"- {item.body}"

    def creation_times(self, document: Document) -> dict[Item, float]:
        return write.creation_times(document)


class JsonLines(Json):
    def _parse_damaged(self, text: str) -> Blocks:
        return parse_note_lines(text)
