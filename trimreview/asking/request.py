"""The text that a model is sent. It depends only on the repository, so every clone makes the same."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from trimreview.judging.verdict import Evidence
from trimreview.model.finding import Finding
from trimreview.record.items import digest
from trimreview.record.secrets import mask_secrets


class Line(NamedTuple):
    """One line of data. Only the label is ours, so a repository's text cannot pass for the request's own."""

    label: str
    text: str = ""
    source: Evidence | None = None  # the passage that it is taken from
    is_proof: bool = False  # a quote from it can show that an item is harmless

    def __str__(self) -> str:
        return f"{self.label} {self.text}".rstrip()


class Subject(Struct, frozen=True):
    """An item to be asked about."""

    text: str
    refs: tuple[str, ...] = ()  # of the findings that it stands for. One that was planted has none.
    lines: tuple[Line, ...] = ()  # that follow it
    survivor: Evidence | None = None  # what it has become
    is_whole: bool = True
    is_card: bool = False  # it was read before, and is shown in case it has been settled or repeated


class Request(Struct, frozen=True):
    text: str
    head: str  # the commit whose record it shows
    subjects: dict[str, Subject]  # by the names that the text gives them
    proof: list[Line]
    is_look_up: bool = False
    passed_over: tuple[str, ...] = ()  # findings that have no words but those which stand, or are listed
    turn: int = 0  # a later one's answer counts for more

    @property
    def name(self) -> str:
        return digest(self.text)

    @property
    def refs(self) -> list[str]:
        return [ref for subject in self.subjects.values() if not subject.is_card for ref in subject.refs]


Part = Line | Subject


def ref_of(finding: Finding) -> str:
    """A name that is the same in every clone, config and release."""
    return f"{finding.trim.commit.id} {digest(finding.trim.path, 8)} {finding.item.key}"


def instruction(name: str) -> str:
    return Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")


def make_request(opening: str, parts: Iterable[Part], head: str) -> Request:
    subjects: dict[str, Subject] = {}
    lines: list[Line] = []
    for part in parts:
        if isinstance(part, Subject):
            subjects[name := f"i{len(subjects) + 1}"] = part
            lines += [Line(f"[{name}]", part.text), *part.lines]
        else:
            lines.append(part)
    text = "\n".join([opening, "DATA", *map(str, lines), "END OF DATA", ""])
    return Request(text, head, subjects, [line for line in lines if line.is_proof])


def size_of(parts: Iterable[Part]) -> int:
    """In characters, as a request has them."""
    return sum(
        len(part.text) + 9 + size_of(part.lines) if isinstance(part, Subject) else len(str(part)) + 1 for part in parts
    )


def quoted(text: str, most: int) -> str:
    """On one line, with no secret, and with no `@` that a tool could take for a file to attach."""
    line = " ".join(mask_secrets(text[: 2 * most + 1000]).split()).replace("@", "＠")
    line = line.encode(errors="replace").decode()  # a path need not be UTF-8
    return line if len(line) <= most else line[: most - 1] + "…"


def fitting(lines: Iterable[Line], room: int) -> Iterator[Line]:
    """The first lines that together take up to `room` characters."""
    for line in lines:
        room -= len(str(line)) + 1
        if room < 0:
            return
        yield line
