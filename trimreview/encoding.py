"""Turn a file's bytes into text, and put an edit back without touching any other byte."""

import codecs
import re
from contextlib import suppress
from json import detect_encoding

from trimreview.errors import Refused, Unreadable

_LINE_END = re.compile(r"((?<!\r)\r*\n|\r)")  # the look-behind keeps a long run of returns linear
_BINARY = re.compile(r"[\0-\x06]")
_NOT_TEXT = "it is binary, or in a damaged encoding. Save it as UTF-8 text, or leave it out of the config"
_BIG_ENDIAN = (codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


def decode(data: bytes) -> str:
    """The file's text, with every line end as a line feed. A byte that is not UTF-8 is carried through unchanged."""
    try:
        text = data.decode(detect_encoding(data), "surrogateescape")
    except UnicodeError as error:
        raise Unreadable(_NOT_TEXT) from error
    if b"\0" in data and _BINARY.search(text):
        raise Unreadable(_NOT_TEXT)
    return _LINE_END.sub("\n", text) if "\r" in text else text


def encode_like(original: bytes, text: str) -> bytes:
    """Save `text`, an edit of `decode(original)`, as the original was saved.

    Lines that did not change keep their own line ends, and new ones take the commonest end.
    """
    encoding, lines = detect_encoding(original), _LINE_END.split(text)[::2]
    with suppress(Unreadable, UnicodeError):
        old_lines, exact = decode(original).split("\n"), _LINE_END.split(original.decode(encoding, "surrogateescape"))
        ends = _line_ends(lines, _kept(old_lines[:-1], lines[:-1]), exact[1::2])
        whole = "".join(map(str.__add__, lines, ends))
        if original.startswith(_BIG_ENDIAN):  # left to itself, Python would write this machine's byte order
            data = f"\ufeff{whole}".encode(f"{encoding}-be")
        else:
            data = whole.encode(encoding, "surrogateescape")
        if decode(data) == "\n".join(lines):
            return data
    raise Refused("the new text would not read back as it was written. Take out its unusual characters")


def _kept(old: list[str], new: list[str]) -> dict[int, int]:
    """The old place of each line that did not change, by its new one."""
    from rapidfuzz.distance import Indel

    blocks = Indel.opcodes(old, new).as_matching_blocks()
    return {same.b + step: same.a + step for same in blocks for step in range(same.size)}


def _line_ends(lines: list[str], kept: dict[int, int], old_ends: list[str]) -> list[str]:
    usual = max(dict.fromkeys(old_ends), key=old_ends.count, default="\n")
    # A lone return and then a blank line's feed would read as one line end, so the two must agree.
    ends: list[str] = []
    for at, line in enumerate(lines[:-1]):
        new_end = "\r" if not line and ends[-1:] == ["\r"] else usual
        ends.append(old_ends[kept[at]] if at in kept else new_end)
    for at in reversed(range(len(ends) - 1)):
        if ends[at] == "\r" and not lines[at + 1]:
            ends[at] = ends[at + 1]
    return [*ends, ""]
