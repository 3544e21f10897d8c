"""What JSON and YAML share: a new note would need a schema, so such a file takes back only its own."""

import re
from collections.abc import Callable
from typing import NoReturn

from trimreview.errors import Refused
from trimreview.formats.base import Format, Style
from trimreview.formats.task import Task
from trimreview.judging.verdict import Kind
from trimreview.record.document import Document

_QUOTED = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?')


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
