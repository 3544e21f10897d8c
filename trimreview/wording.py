"""Small helpers for text that people read."""

from collections.abc import Sequence
from datetime import datetime

from trimreview.record.secrets import mask_secrets

_BIDI = (0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_INVISIBLE = (*range(0x80, 0xA0), 0x200B, 0x2028, 0x2029, 0xFEFF, *range(0xE0000, 0xE0080))
_SURROGATES = range(0xD800, 0xE000)  # what is left of a path or a byte that is not UTF-8
_VISIBLE = {
    **{code: 0x2400 + code for code in range(0x20) if chr(code) not in "\t\n"},
    0x7F: 0x2421,
    **dict.fromkeys((*_BIDI, *_INVISIBLE, *_SURROGATES), 0xFFFD),
}


def visible(text: str) -> str:
    """Text from a repository, with each control character swapped for a symbol that a terminal only shows."""
    return text if text.isprintable() else text.translate(_VISIBLE).expandtabs(4)


def one_line(text: str, length: int = 100) -> str:
    """Masked first, since half a secret is no longer known for one."""
    line = visible(" ".join(mask_secrets(text).split(maxsplit=length)[:length])[: length + 1])
    return line if len(line) <= length else line[: length - 1] + "…"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 3 else f"{', '.join(names[:3])} and {len(names) - 3} more"


def local_time(seconds: int, pattern: str = "%a %d %b %Y %H:%M") -> str:
    return datetime.fromtimestamp(seconds).strftime(pattern)
