"""Give a restored task one owner, and its origin."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from trimreview.judging.verdict import Change
from trimreview.record.restored import SOURCE

_MARKUP, _NAME = r"[*_]{0,2}", r"[^\s,;()|]{1,40}?"
OWNER = re.compile(
    rf"{_MARKUP}\b(?:owner|assignee){_MARKUP}:{_MARKUP}\s{{0,9}}(?P<value>{_NAME}(?: {_NAME}){{0,2}}?)"
    r"(?=[,;)]|\.?\s*$|\.\s|\s+[(|—·])",
    re.IGNORECASE | re.MULTILINE,
)
ORIGIN = re.compile(
    rf"{_MARKUP}\b(?:from|origin{_MARKUP}:{_MARKUP})\s+(?P<value>{SOURCE})(?=[).]|$)",
    re.IGNORECASE | re.MULTILINE,
)
_CLOSES = re.compile(r"status|state|done|passes|completed?", re.IGNORECASE)
_BOOKKEEPING = re.compile(r"id$|updated|modified|created", re.IGNORECASE)


@dataclass(frozen=True)
class Task:
    text: str
    owner: str
    origin: str  # as `restored.source` words it

    @classmethod
    def of(cls, words: str, chosen_owner: str | None, seat: str, origin: str) -> Self:
        """Words that already name an owner or an origin give them up, so that each is written once."""
        words, owner = _take(OWNER, words)
        words, known = _take(ORIGIN, words)
        return cls(words, chosen_owner or owner or seat, " ".join(known.split()) if known else origin)

    @property
    def provenance(self) -> dict[str, str]:
        return {"owner": f"owner: {self.owner}", "origin": f"from {self.origin}"}

    @property
    def inline(self) -> str:
        """On its first line. A note has no owner."""
        first, line_break, rest = self.text.partition("\n")
        marks = self.provenance.values() if self.owner else [self.provenance["origin"]]
        return f"{first} ({', '.join(marks)}){line_break}{rest}"


def highest_number(prefix: str, text: str) -> int:
    return max(map(int, re.findall(rf"{re.escape(prefix)}(?<!\w.{{{len(prefix)}}})(\d{{1,6}})\b", text)), default=0)


def free_id(note: Mapping[str, object], others: Iterable[object]) -> int | str | None:
    """The next id after the highest, if another note has taken this one's."""
    own, taken = note.get("id"), [other["id"] for other in others if isinstance(other, dict) and "id" in other]
    if own is None or str(own) not in map(str, taken):  # Task Master reads 2 and "2" as one id
        return None
    prefix = str(own).rstrip("0123456789")
    numbers = [str(other).removeprefix(prefix) for other in taken]
    number = 1 + max((int(number) for number in numbers if number.isdecimal()), default=1)
    is_a_number = isinstance(own, int) and any(isinstance(other, int) for other in taken)
    return number if is_a_number else prefix + str(number).zfill(len(str(own)) - len(prefix))


def is_taken_back(field: str, was: object, change: Change | None) -> bool:
    """Whether a field gets its old value again: the one that closed a task, or a changed value that is no text."""
    if _CLOSES.fullmatch(field):
        return change is Change.TICKED or was is False  # with what it lost, it has not passed
    is_a_value = isinstance(was, int | float) or (isinstance(was, str) and len(was.split()) < 2)
    return change is Change.CHANGED and is_a_value and not _BOOKKEEPING.match(field)


def _take(field: re.Pattern[str], words: str) -> tuple[str, str | None]:
    """The words without a field and the punctuation that set it off, and the field's value."""
    if not (found := field.search(words)):
        return words, None
    head, tail = words[: found.start()].rstrip().removesuffix("\n-"), words[found.end() :]
    if head.endswith("("):
        rest = head[:-1].rstrip() + tail[1:] if tail.startswith(")") else head + tail.lstrip(",; ")
    else:
        rest = head.rstrip(",;—· ") + (tail.lstrip(".,;") if head.endswith(".") or not head else tail)
    return rest.strip() or words, found["value"]
