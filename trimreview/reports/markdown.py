"""Keep text from a repository as text in Markdown."""

import re
from collections.abc import Iterable, Sequence

from trimreview.record.secrets import mask_secrets
from trimreview.wording import visible

_ACTIVE = re.compile(r"[\\`*_\[\]<>|~&#!@$]|(?<=[A-Za-z]):(?=[/\w])|(?<=www)\.")


def inline(text: object) -> str:
    """Masked first, since an escaped secret is no longer known for one."""
    return _ACTIVE.sub(r"\\\g<0>", visible(" ".join(mask_secrets(str(text)).split())))


def block(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{visible(text)}\n{fence}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *([inline(cell) for cell in row] for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
