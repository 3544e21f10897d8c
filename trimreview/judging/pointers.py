"""Follow "see FILE", links and ids, as a reader would. Only files of the repository are ever opened."""

import posixpath
import re
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import unquote

from trimreview.record.items import Item, fold, tickets

_FILE = r"(?<![\w/:.~$*<{-])(?:\.{0,2}/)?(?:[\w.-]{1,80}/){0,12}[\w-][\w.-]{0,80}\.(?:md|markdown|txt|rst|jsonl?)\b"
_LINK = re.compile(r"\]\(<?([^)#:>\s]{1,300})(?:#[^)]{0,200})?>?\)")
_ENDING = re.compile(r"\.(?:md|markdown|txt|rst|json)", re.IGNORECASE)  # quick to look for, as the others are not
_NAMED = re.compile(_FILE, re.IGNORECASE | re.ASCII)
_REFERS = re.compile(
    r"\b(?:see|moved|tracked|listed|parked|lives?|kept|recorded|details|refer|under|now in|are in|is in)\b"
    r"|→|->|见|参照|참조",
    re.IGNORECASE,
)


class Pointer(NamedTuple):
    name: str  # as written
    path: str | None  # None: it leads nowhere


def file_pointers(item: Item, path: str, documents: Collection[str]) -> list[Pointer]:
    """The text files that an item of `path` sends the reader to."""
    if not _ENDING.search(item.body):
        return []
    names = [unquote(link) for link in _LINK.findall(item.body) if _NAMED.search(link)]
    if refers := _REFERS.search(item.body):
        names += _NAMED.findall(_LINK.sub("]", item.body[refers.start() :]))
    return [Pointer(name, _resolve(name, path, documents)) for name in dict.fromkeys(names)]


def ticket_pointers(item: Item) -> list[str]:
    """The ids, other than `#41` (which is in a tracker), that an item sends the reader to."""
    refers = _REFERS.search(item.body)
    return [name for name in tickets(item.body[refers.start() :][:60]) if name[0] != "#"] if refers else []


def _resolve(name: str, source: str, documents: Collection[str]) -> str | None:
    tried = [posixpath.normpath(posixpath.join(base, name.lstrip("/"))) for base in (posixpath.dirname(source), "")]
    if found := next((path for path in tried if path in documents), None):
        return found
    ending = "/" + fold(tried[1])  # a reader would also find it by the end of its path, in any letter case
    return min((path for path in documents if ("/" + fold(path)).endswith(ending)), default=None)
