"""Find the fences that enclose no code: around the whole file, never closed, or under a title."""

import re
from typing import NamedTuple

FENCE = re.compile(r"\s*(`{3,}+|~{3,}+)([^`]*)$")
_HOLDS_MARKDOWN = ("markdown", "md", "mdx")


class _Fence(NamedTuple):
    start: int  # of its line, in the text
    end: int
    marks: str
    language: str


def without_stray_fences(text: str) -> str:
    """With as many lines as before."""
    fences = _fences(text)
    strays, underlines = [], []
    if _is_wrapped(text, fences):
        strays, fences = [fences[0], fences[-1]], fences[1:-1]
    opened = None
    for fence in fences:
        if not opened and not fence.language and _is_underline(text, fence):
            underlines.append(fence)
        elif not opened:
            opened = fence
        elif fence.marks == opened.marks and fence.language:  # the next block opens, so this one was left open
            strays.append(opened)
            opened = fence
        elif fence.marks.startswith(opened.marks):
            opened = None
    changes = {fence: "-" * len(fence.marks) for fence in underlines}
    for fence in filter(None, [*strays, opened]):
        if len(text[fence.start : fence.end].lstrip("`~> ").split()) <= 1:  # more than a language's name may be a note
            changes[fence] = ""
    pieces, done = [], 0
    for fence, line in sorted(changes.items()):
        pieces += [text[done : fence.start], line]
        done = fence.end
    return "".join([*pieces, text[done:]])


def _fences(text: str) -> list[_Fence]:
    """Only the lines with marks are looked at, since a long file comes in many versions."""
    found = set()
    for marks in ("```", "~~~"):
        end = 0
        while (at := text.find(marks, end)) >= 0:
            start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
            end = len(text) if end < 0 else end
            if fence := FENCE.match(text[start:end].lstrip("> ")):
                found.add(_Fence(start, end, fence[1], fence[2].strip().lower()))
    return sorted(found)


def _is_wrapped(text: str, fences: list[_Fence]) -> bool:
    if len(fences) < 2 or text[: fences[0].start].strip() or text[fences[-1].end :].strip():
        return False
    language = fences[0].language
    return language in _HOLDS_MARKDOWN or (len(fences) == 2 and language in ("", "text", "txt"))


def _is_underline(text: str, fence: _Fence) -> bool:
    if not (fence.start and text.startswith("~~~~", fence.start)):
        return False
    title = text[text.rfind("\n", 0, fence.start - 1) + 1 : fence.start].strip()
    return bool(title) and not title.endswith(":") and len(title) < 80
