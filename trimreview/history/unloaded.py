"""Text that stands in a live file, but that an agent does not read."""

import posixpath
import re
from collections.abc import Collection, Mapping

from trimreview.config.model import Config
from trimreview.formats import format_of
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape

_DAILY_NOTE = re.compile(r"(?:^|/)memory/\d{4}-\d\d-\d\d[^/]*$", re.IGNORECASE)
_INDEX = "MEMORY.md"


def is_daily_note(path: str) -> bool:
    """It loads for two days, so it keeps nothing."""
    return bool(_DAILY_NOTE.search(path))


def unloaded_lines(config: Config, document: Document) -> Collection[int]:
    """Those past the cap at which loading stops, and those in comments."""
    if is_daily_note(document.path):
        return range(1, len(document.lines) + 1)
    cap = config.cap(document.path)
    return {*(cap.unloaded(document) if cap else ()), *format_of(document.path).commented_lines(document)}


def stopped_loading(config: Config, before: Document, after: Document) -> list[Item]:
    """The items that a change left as they were, but out of an agent's sight."""
    if not (hidden := unloaded_lines(config, after)):
        return []
    was_hidden = unloaded_lines(config, before)
    texts = {i.text for i in after.items if i.start in hidden} - {i.text for i in after.items if i.start not in hidden}
    return [i for i in before.items if i.text in texts and i.start not in was_hidden and i.shape is not Shape.HEADING]


def is_unlisted(record: Mapping[str, Document], path: str) -> bool:
    """Whether the MEMORY.md beside a topic file is an index, and has no line for it."""
    folder, name = posixpath.split(path)
    index = record.get(posixpath.join(folder, _INDEX))
    is_a_topic = "memor" in folder.lower() and name != _INDEX
    return bool(index and is_a_topic and ".md)" in index.text and name not in index.text)
