"""Markdown as a `Format`. What only a restore needs is imported then."""

from collections.abc import Callable, Collection, Sequence

from trimreview.formats.base import Deleted, Format, Style
from trimreview.formats.markdown import write
from trimreview.formats.markdown.front_matter import ways
from trimreview.formats.markdown.read import parse_prose
from trimreview.formats.markdown.write import commented_lines
from trimreview.formats.task import Task
from trimreview.formats.yaml.read import require_valid
from trimreview.judging.verdict import Kind
from trimreview.record.document import Blocks, Document
from trimreview.record.items import Item, Shape


class Markdown(Format):
    def parse(self, text: str) -> Blocks:
        return parse_prose(text)

    def commented_lines(self, document: Document) -> Collection[int]:
        return commented_lines(document.text)

    def validate(self, document: Document) -> None:
        """Any text is Markdown, but its front matter is YAML."""
        if fields := [item.text for item in document.items if item.shape is Shape.FIELD]:
            require_valid(f"The front matter of {document.path}", "\n".join(fields))

    def put_back(self, document: Document, deleted: Deleted, style: Style, task: Task | None) -> str:
        from trimreview.formats.markdown.numbering import renumbered
        from trimreview.formats.markdown.provenance import with_provenance
        from trimreview.formats.markdown.put_back import put_back

        item, source, text, _ = deleted
        lines = write.reworded(item, text, style.width) if text else write.as_lines(item, style.width)
        if task:
            lines = with_provenance(item, lines, task, style.width)
        return renumbered(document.text, put_back(document, source, item, lines))

    def put_all_back(self, document: Document, before: Document, items: Sequence[Item], style: Style) -> str:
        from trimreview.formats.markdown.put_all_back import put_all_back

        today = set(ways(document).values())
        newer = {field for field, way in ways(before).items() if way in today}
        return put_all_back(document, before, [item for item in items if item not in newer])

    def add_task(self, document: Document, task: Task, style: Style, last_number: Callable[[str], int]) -> str:
        from trimreview.formats.markdown.add_task import add_task

        return add_task(document, task, style.width, style.reader, last_number)

    def add_note(self, document: Document, words: str, under: Kind | str | None, style: Style) -> str:
        from trimreview.formats.markdown.add_note import add_note

        return add_note(document, words, under, style.width, style.reader)

    def add_to_archive(self, document: Document, passages: str) -> str:
        return write.append(document, passages.split("\n"), gap=True)

    def mend(self, document: Document, survivor: Item, deleted: Deleted, style: Style) -> str:
        from trimreview.formats.markdown.mend import mend

        return mend(document, survivor, deleted, style)

    def remove(self, document: Document, items: Sequence[Item]) -> str:
        return write.remove(document, items)

    def as_markdown(self, document: Document, item: Item) -> str:
        if item.shape is Shape.HEADING:
            return "\n".join(document.lines[item.start - 1 : write.last_line(document, item)])
        return item.text if item.shape is Shape.BULLET else f"- {item.body}"

    def creation_times(self, document: Document) -> dict[Item, float]:
        return {}
