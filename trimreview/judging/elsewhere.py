"""Look beyond the record for an item that is about to be flagged."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import fuzz

from trimreview.judging.context import TrimContext
from trimreview.judging.index import Index
from trimreview.judging.matching import Match
from trimreview.judging.pointers import file_pointers, ticket_pointers
from trimreview.judging.verdict import Evidence
from trimreview.judging.words import Terms
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape

_HOLDS = 0.75
_MOST_COMPARED = 1000  # items


class Trail(NamedTuple):
    """Where a pointer, or a search of the other documents, led."""

    found: bool
    why: str
    evidence: tuple[Evidence, ...] = ()
    pointed: bool = True


@lru_cache(maxsize=64)
def indexed(document: Document) -> Index:
    index = Index()
    index.put(document, None)
    return index


def find_copy(match: Match, wanted: Terms, documents: Iterable[Document]) -> tuple[Evidence, ...]:
    for document in documents if wanted else ():
        index = indexed(document)
        for entry in match.ranked(index.candidates(wanted, 6), wanted)[:1]:
            if match.share(entry.around, wanted) >= _HOLDS:
                return (index.evidence(entry),)
    return ()


def follow(match: Match, wanted: Terms, context: TrimContext) -> Trail | None:
    """`wanted` are the terms of the part of the item that the record lacks."""
    notes = context.added_notes.get(match.item.headings, [])
    pointers = [p for note in notes for p in file_pointers(note.item, note.path, context.documents)]
    targets = [context.read(pointer.path) for pointer in pointers if pointer.path]
    if copy := find_copy(match, wanted, [target for target in targets if target.path not in context.record.documents]):
        return Trail(True, f"A pointer leads to it in {copy[0].path}.", copy)
    if copy := find_copy(match, wanted, context.outside(wanted)):
        return Trail(True, f"Its only copy is in {copy[0].path}, which agents do not load.", copy, pointed=False)
    if broken := next((pointer.name for pointer in pointers if not pointer.path), None):
        return Trail(False, f"The pointer left in its place names {broken}, which does not exist.")
    if targets:
        why = f"The pointer left in its place names {targets[0].path}, which does not hold it in these words."
        return Trail(False, why, _counterpart(match.item, targets[0], context))
    for ticket in (ticket for note in notes for ticket in ticket_pointers(note.item)):
        holders = context.record.going_by(ticket)
        problem = "does not hold it in these words" if holders else "is in no file of the record"
        why = f"The pointer left in its place names {ticket.upper()}, which {problem}."
        return Trail(False, why, context.evidence(holders[:1]))
    return None


def _counterpart(item: Item, target: Document, context: TrimContext) -> tuple[Evidence, ...]:
    """The likeliest new name: of the entries that match no old item, the one in the same place, or the closest."""
    if len(target.items) + len(context.before.items) > _MOST_COMPARED:
        return ()
    old_keys, new_keys = context.before.keys, target.keys | context.after.keys
    unmatched = [other for other in target.items if other.key not in old_keys and other.shape is not Shape.HEADING]
    siblings = [
        o
        for o in context.before.items
        if o.headings == item.headings and o.key not in new_keys and o.shape is item.shape
    ]
    if not unmatched:
        return ()
    if len(unmatched) == len(siblings) and item in siblings:
        likely = unmatched[siblings.index(item)]
    else:
        likely = max(unmatched, key=lambda other: fuzz.token_set_ratio(item.body[:300], other.body[:300]))
        if fuzz.token_set_ratio(item.body[:300], likely.body[:300]) < 45:
            return ()
    role = next((entry.role for entry in context.record.copies(likely) if entry.path == target.path), None)
    return (Evidence(target.path, likely.start, role or "outside", likely.text, likely.key),)
