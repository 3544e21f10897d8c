"""An item as the index holds it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from trimreview.config.model import LIVE_ROLES, Role
from trimreview.judging.words import Terms, terms
from trimreview.record.items import Block, Item, own_ticket


@dataclass(eq=False)
class Entry:
    """An item of the record. Its lines count from the top of its block, if it has one.

    Most entries are never looked at, so nothing is worked out at once.
    """

    path: str
    role: Role | None  # None: outside the record
    item: Item
    block: Block | None = None

    @cached_property
    def terms(self) -> Terms:
        return terms(self.item.body)

    @cached_property
    def around(self) -> Terms:
        """Its terms, with those of its heading and lead."""
        return self.terms.union(terms(self.item.lead), *map(terms, self.item.headings[-1:]))

    @cached_property
    def order(self) -> tuple[Any, ...]:
        """Live first, and then by content. The first member nearly always decides, which makes sorting quick."""
        item = self.item
        wording = f"{not self.live}{item.key}", self.path, item.headings, item.lead, item.body
        return *wording, bool(self.block), item.start, item.text

    @property
    def wording(self) -> tuple[Any, ...]:
        """The same for a passage in the record, and for that passage among those that a commit wrote."""
        return self.order[:-3]

    @property
    def live(self) -> bool:
        return self.role in LIVE_ROLES


def labels_of(item: Item) -> Terms:
    """What it is filed under, beside its key: its terms, and "=" with its own ticket."""
    ticket = own_ticket(item)
    return terms(item.body) | {f"={ticket}"} if ticket else terms(item.body)
