"""An item is a unit of meaning in a record file."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+|[✅❌☐☑✓✔]|~~")
_NOT_TICKETS = "utf|sha|iso|rfc|gpt|cve|aes|tls|x|base|top|pre|post|non|mid|latin|tier|phase|step|day|week"
# A hash, as in `bd-a3f8`, mixes digits and letters. So do `arm64`, `i18n` and `10min`, so after any prefix but
# Beads' own it must also be hexadecimal, or change between digits and letters three times.
_HASH = (
    r"(?=[a-z]{0,5}\d)(?=\d{0,5}[a-z])(?:(?<=\bbd-)|(?=[0-9a-f]{4,6}\b|\w{0,2}(?:[a-z]\d+[a-z]+\d|\d[a-z]+\d+[a-z])))"
    r"[a-z0-9]{3,6}(?:\.\d{1,3}){0,3}(?!-[0-9a-f]{4}\b)"  # with any subtask's number, and no part of a UUID
)
_TICKET = re.compile(
    rf"(?<![\w/.-])(?!(?:{_NOT_TICKETS})-)[a-z][a-z0-9]{{0,9}}-(?:\d{{1,6}}[a-z]?|{_HASH})(?![a-z0-9]|[.-]\d)"
    r"|(?<![&#])#\d{1,6}\b",
    re.ASCII,
)
STRAY_BYTE = re.compile(r"[\udc80-\udcff]")  # one that is not UTF-8, as `decode` carries it
_MAY_HAVE_A_TICKET = re.compile(r"[-#][a-z]{0,5}\d")  # quick to look for


class Shape(StrEnum):
    HEADING = "heading"
    BULLET = "bullet"
    PARAGRAPH = "paragraph"
    ROW = "row"
    COLUMNS = "columns"  # a table's header row
    CODE = "code"
    FIELD = "field"  # front matter
    NOTE = "note"  # an element of a JSON file


class Item(NamedTuple):
    """A tuple, because a long history makes millions of them."""

    start: int  # lines count from 1, and both ends are included
    end: int
    text: str
    body: str  # the text on one line, without its bullet, box or heading marks
    key: str  # the same however the item is wrapped, numbered, capitalised or marked up
    shape: Shape
    depth: int = 0  # a heading's level, a bullet's indent, or 1 for a JSON value that is not in a list
    headings: tuple[str, ...] = ()  # those above it, outermost first
    lead: str = ""  # the parent bullet, lead-in line or table header that it hangs from
    ticked: bool | None = None  # None: it has no box

    def moved(self, lines: int) -> "Item":
        return tuple.__new__(Item, (self.start + lines, self.end + lines, *self[2:]))


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """A stretch of a file, with items whose lines count from its top. Versions of a file share most blocks."""

    source: str
    items: Sequence[Item]


def fold(text: str) -> str:
    """Text in the one form that all comparisons use."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKC", STRAY_BYTE.sub(_stand_in, text)).casefold().replace("’", "'")


def _stand_in(byte: re.Match[str]) -> str:
    """Words that differ only in such bytes must differ. Decisions store hashes of these letters, so they are fixed."""
    return byte[0].encode(errors="surrogateescape").decode("cp1252", "replace")


def digest(text: str, length: int = 16) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:length]


def content_key(body: str, ticked: bool | None = None) -> str:
    return digest("".join(_WORD.findall(fold(body))) + ("[x]" if ticked else ""))


def tickets(text: str) -> list[str]:
    """The ids in a text, such as `t-12`, `bd-a3f8` and `#41`, folded."""
    folded = fold(text)
    return _TICKET.findall(folded) if _MAY_HAVE_A_TICKET.search(folded) else []


def own_ticket(item: Item) -> str | None:
    """The id that an item goes by: one that opens it, or any in a heading."""
    return _own_ticket(item.body[:200], item.shape is Shape.HEADING)


@lru_cache(maxsize=5_000)
def _own_ticket(start: str, is_heading: bool) -> str | None:
    head = fold(start).lstrip("*_`~[(| ")
    found = _TICKET.search(head) if is_heading else _TICKET.match(head)
    return found[0] if found else None


def section_of(item: Item) -> tuple[str, ...]:
    """The titles down to the section that it is in, or that it opens."""
    return (*item.headings, item.body) if item.shape is Shape.HEADING else item.headings


def children(items: Sequence[Item], position: int) -> Sequence[Item]:
    """What stands under a heading, or is indented under a bullet."""
    parent, end = items[position], position + 1
    while end < len(items) and _is_under(parent, items[end]):
        end += 1
    return items[position + 1 : end]


def _is_under(parent: Item, item: Item) -> bool:
    if item.shape is Shape.HEADING:
        return parent.shape is Shape.HEADING and item.depth > parent.depth
    return parent.shape is Shape.HEADING or (parent.shape is Shape.BULLET and item.depth > parent.depth)
