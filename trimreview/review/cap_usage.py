"""How full each seat's files are, and what the next line would push out of them."""

from itertools import product
from typing import NamedTuple

from trimreview.checkout.checkout import Checkout
from trimreview.config.caps import Cap, Use
from trimreview.config.model import LIVE_ROLES, Role
from trimreview.judging.classify import kinds_in, weightiest
from trimreview.judging.verdict import Kind
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape
from trimreview.wording import one_line


class CapUsage(NamedTuple):
    seat: str
    path: str
    role: Role
    use: Use
    last: Item | None  # what would fall off the end of a file that is near or over its cap
    kind: Kind

    @property
    def at_risk(self) -> bool:
        return self.kind in (Kind.GOAL, Kind.OBLIGATION)

    @property
    def next_to_fall(self) -> str:
        return f"Next to fall off its end ({self.kind}): {one_line(self.last.body, 160)}" if self.last else ""

    def __str__(self) -> str:
        return f"{self.path} is at {self.use}. {self.next_to_fall}".strip()


def cap_usage(checkout: Checkout) -> list[CapUsage]:
    """For each seat, and each of its roles that has a cap, the fullest file."""
    fullest = []
    for seat, role in product(checkout.config.seats, LIVE_ROLES):
        capped = [
            (use, cap, document)
            for path in checkout.config.files_of(seat, role, checkout.files)
            if (cap := seat.cap(path, role)) and (document := checkout.readable(path))
            if (use := cap.tightest(document))
        ]
        for use, cap, document in sorted(capped, key=lambda each: each[0].used / each[0].limit)[-1:]:
            last = _last_loaded(document, cap)
            kind = weightiest(kinds_in(last, role, checkout.reader) if last else ())
            fullest.append(CapUsage(seat.name, document.path, role, use, last, kind))
    return fullest


def _last_loaded(document: Document, cap: Cap) -> Item | None:
    """Only of a file that is full."""
    unloaded = cap.unloaded(document)
    is_full = any(use.near or (use.over and use.unit != "width") for use in cap.uses(document))
    items = [item for item in (document.items if is_full else ()) if item.shape is not Shape.HEADING]
    return next((item for item in reversed(items) if not unloaded or item.end < unloaded.start), None)
