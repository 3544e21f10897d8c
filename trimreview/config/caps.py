"""Size caps, and how much of one a file uses."""

from dataclasses import dataclass
from typing import Literal

from trimreview.record.document import Document
from trimreview.record.items import Item, Shape

Unit = Literal["lines", "width", "bytes", "chars", "entries"]
UNITS: tuple[Unit, ...] = ("lines", "width", "bytes", "chars", "entries")
_NEAR_LINES = 5


@dataclass(frozen=True)
class Use:
    """How much of one limit a file takes."""

    unit: Unit
    used: int
    limit: int

    @property
    def over(self) -> bool:
        return self.used > self.limit

    @property
    def near(self) -> bool:
        """Within five lines of the limit, or a tenth of it, and not over. Wide lines do not fill a file."""
        margin = _NEAR_LINES if self.unit == "lines" else self.limit / 10
        return self.unit != "width" and 0 <= self.limit - self.used <= margin

    def __str__(self) -> str:
        if self.unit == "bytes" and self.limit >= 1024:
            return f"{self.used / 1024:.1f}/{self.limit / 1024:.3g} KiB"
        return f"{self.used:,}/{self.limit:,} {'columns' if self.unit == 'width' else self.unit}"


@dataclass(frozen=True)
class Cap:
    lines: int | None = None
    width: int | None = None
    bytes: int | None = None
    chars: int | None = None
    entries: int | None = None
    soft: bool = False  # a target, which warns and never blocks
    loads: Literal["all", "start", "ends"] = "all"  # what the agent reads of a file that is over its cap

    def uses(self, document: Document) -> list[Use]:
        return [Use(unit, measure(document, unit), limit) for unit in UNITS if (limit := getattr(self, unit))]

    def tightest(self, document: Document) -> Use | None:
        """The limit that the file is over, or else nearest to."""
        uses = self.uses(document)
        return max(uses, key=lambda use: (use.over, use.unit != "width", use.used / use.limit), default=None)

    def unloaded(self, document: Document) -> range:
        """The line numbers that the agent never reads."""
        if self.loads == "all":
            return range(0)
        lines = document.lines
        if self._fitting(lines, 1) == len(lines):
            return range(0)
        if self.loads == "start":
            return range(self._fitting(lines, 1) + 1, len(lines) + 1)
        return range(self._fitting(lines, 0.75) + 1, len(lines) - self._fitting(lines[::-1], 0.25) + 1)

    def _fitting(self, lines: list[str], share: float) -> int:
        """How many of these lines fit in a share of the cap."""
        size = chars = 0
        for count, line in enumerate(lines):
            size, chars = size + len(line.encode(errors="replace")) + 1, chars + len(line) + 1
            taken = ((count + 1, self.lines), (size, self.bytes), (chars, self.chars))
            if any(limit and used > limit * share for used, limit in taken):
                return count
        return len(lines)


def broken_cap(cap: Cap | None, before: Document, after: Document) -> Use | None:
    """The hard limit that an edit takes a file over, or further over."""
    pairs = zip(cap.uses(before), cap.uses(after), strict=True) if cap and not cap.soft else ()
    return next((new for old, new in pairs if new.over and new.used > old.used), None)


def entries(document: Document) -> list[Item]:
    """The notes that a cap on entries counts."""
    shapes = (Shape.BULLET, Shape.PARAGRAPH, Shape.ROW, Shape.NOTE)
    return [item for item in document.items if item.shape in shapes and not item.depth]


def measure(document: Document, unit: Unit) -> int:
    match unit:
        case "lines":
            return document.line_count
        case "width":
            return max(map(len, document.lines), default=0)
        case "bytes":
            return len(document.text.encode(errors="replace"))
        case "chars":
            return len(document.text)
        case "entries":
            return len(entries(document))
