"""Put lines into a Markdown or plain-text file, and take items out of one."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Sequence
from itertools import takewhile
from operator import attrgetter

from trimreview.formats.markdown.read import BOX, BULLET, QUOTE, items_in
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, children

ENTRY_MARK = "§"
_MARGINS = range(60, 121)
_CODE_OR_COMMENT = re.compile(
    r"^ *(```|~~~).*?^ *\1|`[^`\n]*`|(?P<comment><!--.*?(?:-->|\Z))", re.DOTALL | re.MULTILINE
)
_LINE_MARKS = " \t>-*+"


def commented_lines(text: str) -> set[int]:
    """Those inside HTML comments, counted from 1. A line with words before its comment is not among them."""
    lines: set[int] = set()
    if "<!--" not in text:
        return lines
    line, counted, last = 1, 0, text.rfind("<!--")
    for found in _CODE_OR_COMMENT.finditer(text):
        if found["comment"]:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            has_words_before = bool(text[text.rfind("\n", 0, counted) + 1 : counted].strip(_LINE_MARKS))
            has_words_after = bool(text[found.end() : found.end() + 80].partition("\n")[0].strip())
            lines.update(range(line + has_words_before, line + found[0].count("\n") + 1 - has_words_after))
        if found.end() > last:
            break
    return lines


def splice(document: Document, start: int, stop: int, new: Sequence[str]) -> str:
    """Replace the lines from `start` up to `stop`, counted from 0. A missing final newline stays missing."""
    lines = [*document.lines[:start], *new, *document.lines[stop:]]
    ends_open = document.text and not document.text.endswith("\n")
    return "\n".join(lines) + ("" if ends_open or not lines else "\n")


def insert(document: Document, at: int, new: Sequence[str], *, gap_above: bool, gap_below: bool) -> str:
    """Insert after `at` lines, with a blank line on either side where asked for and not there yet."""
    lines = document.lines
    if has_entry_marks(document):
        if not at:
            return splice(document, 0, 0, [*new, ENTRY_MARK] if lines else new)
        at = next((end for end in range(at, len(lines)) if lines[end].strip() == ENTRY_MARK), len(lines))
        return splice(document, at, at, [ENTRY_MARK, *new])
    above = [""] if gap_above and at and lines[at - 1].strip() else []
    below = [""] if gap_below and at < len(lines) and lines[at].strip() else []
    return splice(document, at, at, [*above, *new, *below])


def append(document: Document, new: Sequence[str], *, gap: bool) -> str:
    last = max((number for number, line in enumerate(document.lines, 1) if line.strip(f" \t{ENTRY_MARK}")), default=0)
    return insert(document, last, new, gap_above=gap, gap_below=False)


def remove(document: Document, items: Sequence[Item]) -> str:
    """Each goes with the separator that would be left doubled."""
    rest, kept = list(document.lines), list[str]()  # from the bottom, so that the others stay on their lines
    for item in sorted(items, key=attrgetter("start"), reverse=True):
        kept += reversed(rest[last_line(document, item) :])
        del rest[item.start - 1 :]
        above, below = (lines[-1].strip() if lines else None for lines in (rest, kept))
        if below in ("", ENTRY_MARK) and above in (below, None):
            kept.pop()
        elif below is None and above in ("", ENTRY_MARK):
            rest.pop()
    return splice(document, 0, len(document.lines), [*rest, *reversed(kept)])


def has_entry_marks(document: Document) -> bool:
    """A memory file of Hermes takes them even while it has only one entry."""
    is_marked = ENTRY_MARK in document.text and any(line.strip() == ENTRY_MARK for line in document.lines)
    return is_marked or f"/{document.path}".lower().endswith(("/memories/memory.md", "/memories/user.md"))


def marker(item: Item) -> str:
    """What precedes an item's words: quote marks, indent, bullet and box."""
    line, at = item.text.partition("\n")[0], 0
    marks = (QUOTE, BULLET, BOX) if item.shape is Shape.BULLET else (QUOTE,)
    for pattern in marks:
        at = found.end() if (found := pattern.match(line, at)) else at
    return line[:at] + " " * item.depth if item.shape is Shape.PARAGRAPH else line[:at]


def next_marker(like: Item, *, restart: bool = False) -> str:
    """The marker of a new, open item that follows this one."""
    lead = re.sub(r"\[.?\]", "[ ]", marker(like)).replace("☑", "☐").replace("☒", "☐")
    if letter := re.search(r"[a-yA-Y](?=\))", lead):
        return lead.replace(letter[0], "a" if restart else chr(ord(letter[0]) + 1), 1)
    return re.sub(r"\d+", lambda number: "1" if restart else str(int(number[0]) + 1), lead, count=1)


def reworded(item: Item, words: str, width: int | None) -> list[str]:
    """Other words in the item's form."""
    if item.shape is Shape.ROW:
        return [f"| {' '.join(words.split()).strip('| ')} |"]
    if item.shape in (Shape.HEADING, Shape.CODE) and "\n" in words:
        return words.split("\n")
    if item.shape is Shape.HEADING and item.text.startswith("#") and "\n" not in item.text:
        return [f"{'#' * item.depth} {words.lstrip('# ')}"]
    return [words] if item.shape is Shape.FIELD else wrap(marker(item), words, width)


def usual_width(document: Document, cap: int | None) -> int | None:
    """The width at which the file's own prose is wrapped, if it is, and no more than the cap."""
    prose = [item.text.split("\n") for item in document.items if item.shape in (Shape.BULLET, Shape.PARAGRAPH)]
    full = sorted(len(line) for lines in prose for line in lines[:-1])
    width = full[len(full) * 9 // 10] if len(full) > 2 else 0
    return min(width, cap or width) if width in _MARGINS else cap


def own_width(item: Item) -> int | None:
    """The width that an item is wrapped at, if it is."""
    return max(80, *map(len, item.text.split("\n"))) if "\n" in item.text else None


def wrap(lead: str, words: str, width: int | None) -> list[str]:
    """Lines of `words` after the first are kept, and hang under it."""
    quote = found[0] if (found := QUOTE.match(lead)) else ""
    bullet = BULLET.match(lead, len(quote))
    indent = quote + " " * len((bullet[0] if bullet else lead[len(quote) :]).expandtabs(4))
    if "\n" in words:
        first, *rest = words.split("\n")
        return [*wrap(lead, first, width), *((indent + line).rstrip() for line in rest)]
    if not width or len(lead + words) <= width:
        return [lead + words]
    # A line that began with "-" or "#" would be read as a new item, so such words stay with the one before.
    glued = "".join(("\0" if _opens_an_item(word) else " ") + word for word in words.split())[1:]
    lines = textwrap.wrap(
        glued,
        max(width, len(lead) + 10),
        initial_indent=lead,
        subsequent_indent=indent,
        break_on_hyphens=False,
        break_long_words=not words.isascii() and words.count(" ") < len(words) / 30,  # CJK has no spaces
    )
    return [line.replace("\0", " ") for line in lines]


def _opens_an_item(word: str) -> bool:
    return bool(BULLET.fullmatch(word + " ")) or not word.strip("#>|") or word.startswith(("```", "|", ">"))


def as_lines(item: Item, width: int | None) -> list[str]:
    """The item as it was written, unless that is too wide."""
    lines = item.text.split("\n")
    if width and max(map(len, lines)) > width and item.shape in (Shape.BULLET, Shape.PARAGRAPH):
        parts = items_in(item.text)
        return (
            wrap(marker(item), item.body, width)
            if len(parts) == 1
            else [line for part in parts for line in as_lines(part, width)]
        )
    return lines


def visible_items(document: Document) -> list[Item]:
    """Those that a new line may follow: none in a comment."""
    hidden = commented_lines(document.text)
    return [item for item in document.items if item.start not in hidden] if hidden else document.items


def end_of(document: Document, item: Item) -> int:
    """The last line of an item and of all that is under it."""
    below = children(document.items, document.position(item))
    return below[-1].end if below else item.end


def own_part(document: Document, heading: Item) -> list[Item]:
    """What stands under a heading, up to the next one of any level."""
    below = children(document.items, document.position(heading))
    return list(takewhile(lambda item: item.shape is not Shape.HEADING, below))


def last_line(document: Document, item: Item) -> int:
    """Where an item ends, with all that is under it. A section takes its closing rule or fence along."""
    end = end_of(document, item)
    if item.shape is not Shape.HEADING:
        return end
    after = bisect_right(document.items, end, key=attrgetter("start"))
    following = document.items[after].start if after < len(document.items) else len(document.lines) + 1
    rest = range(end, following)
    return max((line for line in rest if document.lines[line - 1].strip(f" \t{ENTRY_MARK}")), default=end)
