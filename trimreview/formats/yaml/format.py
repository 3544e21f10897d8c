"""YAML as a `Format`."""

from collections.abc import Sequence

from trimreview.errors import Refused
from trimreview.formats.base import Deleted, OwnNotesOnly, Style
from trimreview.formats.markdown.read import parse_prose
from trimreview.formats.task import Task
from trimreview.formats.yaml import write
from trimreview.formats.yaml.read import parse_yaml, require_valid
from trimreview.record.document import Blocks, Document
from trimreview.record.items import Item


class Yaml(OwnNotesOnly):
    def parse(self, text: str) -> Blocks:
        try:
            return parse_yaml(text)
        except Refused:
            return parse_prose(text)

    def validate(self, document: Document) -> None:
        require_valid(document.path, document.text)

    def put_back(self, document: Document, deleted: Deleted, style: Style, task: Task | None) -> str:
        return write.put_back(document, deleted.source, deleted.item, deleted.text)

    def mend(self, document: Document, survivor: Item, deleted: Deleted, style: Style) -> str:
        def merge(old: str, new: str) -> str:
            return deleted.text or deleted.merged(old, new, style.reader)

        return write.mend(document, survivor, deleted.source, deleted.item, merge, deleted.change)

    def remove(self, document: Document, items: Sequence[Item]) -> str:
        return write.remove(document, items)

    def as_markdown(self, document: Document, item: Item) -> str:
        return f"- {' '.join(item.text.removeprefix('- ').split())}"

    def creation_times(self, document: Document) -> dict[Item, float]:
        return {}
