"""Shorten a text to a number of words, around what matters in it."""

import re
from bisect import bisect_right

from textual.content import Content

from trimreview.widgets import styles

_WORD = re.compile(r"[\u2e80-\ud7ff]{1,3}|[^\s\u2e80-\ud7ff]{1,40}")  # some scripts have no spaces
_LEAD = 5  # words kept before the first marked one


def word_count(text: str) -> int:
    return len(_WORD.findall(text))


def abridged(content: Content, most: int) -> Content:
    """From a little before its first marked words, if it has any."""
    words = [word.span() for word in _WORD.finditer(content.plain)]
    if len(words) <= most:
        return content
    marked = min((span.start for span in content.spans), default=0)
    first = bisect_right(words, marked, key=lambda word: word[1]) - min(_LEAD, most // 3)
    first = max(0, min(first, len(words) - most))
    kept = content[words[first][0] : words[first + most - 1][1]]
    return styles.line("…" if first else "", kept, "…" if first + most < len(words) else "")


def first_words(text: str, most: int) -> str:
    return abridged(styles.text(" ".join(text.split(maxsplit=most + 1)[: most + 1])), most).plain
