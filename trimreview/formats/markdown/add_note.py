"""Write a note as its memory file or handoff writes them."""

import re
from collections.abc import Sequence

from trimreview.errors import Refused
from trimreview.formats.markdown.read import BOX
from trimreview.formats.markdown.restored_section import add_restored
from trimreview.formats.markdown.write import (
    append,
    has_entry_marks,
    insert,
    next_marker,
    own_part,
    usual_width,
    visible_items,
    wrap,
)
from trimreview.formats.standalone import PASSING_TITLE, subject_terms
from trimreview.judging.classify import setting_of
from trimreview.judging.cues import Reader
from trimreview.judging.verdict import Kind
from trimreview.judging.words import terms
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, fold

# Under these a rule would say the opposite, or read as an attempt that failed or as the result of one inquiry.
_NOT_FOR_ANY_NOTE = re.compile(r"(?i)\b(?:not|never|avoid|skipped|findings|don.t|didn.t)\b")
_HEADINGS = {Kind.GOAL: "Goals", Kind.OBLIGATION: "Open", Kind.LESSON: "Lessons", Kind.STATE: "Notes"}


def add_note(document: Document, words: str, under: Kind | str | None, width: int | None, reader: Reader) -> str:
    """Under the heading for a kind, or one with that title. Failing that, among the restored items."""
    width = usual_width(document, width)
    if has_entry_marks(document):
        return append(document, wrap("", words, width), gap=False)
    headings = [item for item in visible_items(document) if item.shape is Shape.HEADING]
    sections = headings[1:] if headings and headings[0].depth == 1 else headings
    if isinstance(under, Kind):
        homes = [section for section in sections if _is_for(under, section, reader) and _is_about(section, words)]
        home = min(homes, key=lambda section: (_HEADINGS[under] not in section.body, section.depth), default=None)
    else:
        home = next((heading for heading in headings if fold(heading.body) == fold(under or "")), None)
        if under and not home:
            raise Refused(f"{document.path} has no heading “{under}”. Name one that it has, or none.")
    if sections and not home:
        return add_restored(document, wrap("- ", words, width))
    part = own_part(document, home) if home else visible_items(document)
    last = next((item for item in reversed(part) if not item.depth), None)
    in_list = last is not None and last.shape is Shape.BULLET
    marker = next_marker(last) if last and in_list else _first_marker(part, is_whole_file=not home)
    if under in (Kind.LESSON, Kind.GOAL):
        marker = BOX.sub("", marker)  # a rule is never ticked off
    lines = wrap(marker, words, width)
    if not home:
        return append(document, lines, gap=not in_list)
    return insert(document, (part[-1] if part else home).end, lines, gap_above=not in_list, gap_below=True)


def _first_marker(part: Sequence[Item], *, is_whole_file: bool) -> str:
    """None among paragraphs. A file's only paragraph is just its introduction."""
    paragraphs = sum(item.shape is Shape.PARAGRAPH for item in part)
    is_prose = paragraphs > 1 if is_whole_file else paragraphs > 0
    return "" if is_prose else "- "


def _is_about(heading: Item, words: str) -> bool:
    """A section with a subject, its own or one above it, takes only a note that shares it."""
    subject = subject_terms(" ".join((*heading.headings[1:], heading.body)))
    return not subject or bool(subject & terms(words))


def _is_for(kind: Kind, heading: Item, reader: Reader) -> bool:
    """A long title, or one with a number or a date, is about something narrower."""
    if _NOT_FOR_ANY_NOTE.search(heading.body) or PASSING_TITLE.search(" ".join(heading.headings[1:])):
        return False
    is_general = len(heading.body.split()) <= 4 and not any(map(str.isdigit, heading.body))
    return heading.body == _HEADINGS[kind] or (
        is_general and setting_of(heading._replace(headings=()), None, reader).kind is kind
    )
