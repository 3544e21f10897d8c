"""Find the lines that stand inside HTML comments."""

import re

_CODE_OR_COMMENT = re.compile(
    r"^ *(```|~~~).*?^ *\1|`[^`\n]*`|(?P<comment><!--.*?(?:-->|\Z))", re.DOTALL | re.MULTILINE
)
_MARKS = " \t>-*+"


def commented_lines(text: str) -> set[int]:
    """Counted from 1. A line with words before its comment is not among them."""
    lines: set[int] = set()
    line, counted = 1, 0
    for found in _CODE_OR_COMMENT.finditer(text) if "<" in text and "<!--" in text else ():
        if found["comment"]:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            has_words_before = bool(text[text.rfind("\n", 0, counted) + 1 : counted].strip(_MARKS))
            has_words_after = bool(text[found.end() : found.end() + 80].partition("\n")[0].strip())
            lines.update(range(line + has_words_before, line + found[0].count("\n") + 1 - has_words_after))
    return lines
