"""The words that mark an item as restored, and say where it came from."""

import re

HEADING = "Restored by the operator"
SOURCE = r"commit\s+[0-9a-f]{10}(?:\s+of\s+[\d-]{10},\s+restored\s+by\s+the\s+operator)?"
_MARK = re.compile(rf"\s*\((?:owner: [^,()]{{1,80}}, )?from {SOURCE}\)|\bOrigin:[*_]* {SOURCE}")
_FIELD = re.compile(r"\W*(?:owner|assignee|origin)\W*:", re.IGNORECASE)


def source(commit: str, day: str) -> str:
    """Of the commit that first wrote the item."""
    return f"commit {commit[:10]} of {day}, restored by the operator"


def without_mark(text: str) -> str:
    return _MARK.sub("", text) if "commit" in text else text


def has_mark(text: str) -> bool:
    return bool(re.search(SOURCE, text))


def is_ours(text: str) -> bool:
    """Whether it is a heading or a field that only goes with a restored item."""
    return text == HEADING or bool(_FIELD.match(text)) or not without_mark(text).strip()
