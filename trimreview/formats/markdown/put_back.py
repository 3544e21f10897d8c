"""Find where a deleted item belongs in a file that has changed since."""

from collections.abc import Sequence

from rapidfuzz import fuzz

from trimreview.formats.markdown.front_matter import end_of_front_matter, put_field_back
from trimreview.formats.markdown.write import ENTRY_MARK, append, end_of, has_entry_marks, insert, splice
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, fold, section_of

_RETITLED = 75  # how alike two wordings of a heading or parent bullet are, at least


def put_back(document: Document, before: Document, item: Item, new: Sequence[str]) -> str:
    """Insert lines where `item` stood in `before`, beside whichever of its neighbours are still there."""
    if item.shape is Shape.FIELD:
        return put_field_back(document, before, item, new)
    items = _not_in_like_sections(document, before, item)
    here = {(other.key, other.headings[-1:]): other for other in reversed(items)}
    for old in reversed([other for other in before.items if other.end < item.start]):
        holds = _holds(old, item)
        if found := here.get((old.key, old.headings[-1:])) or (holds and _reworded(items, before, old)):
            at = _past_replacements(document, before, _after(document, found, old, item), item, old)
            return _insert(document, before, at, item, new)
        if holds:  # its heading, table or parent bullet went too, and has to come back with it
            frame = before.lines[old.start - 1 : old.end + 1 if old.shape is Shape.COLUMNS else old.end]
            spaced = [] if before.lines[old.start - 1 + len(frame)].strip() else [""]
            return put_back(document, before, old._replace(end=item.end), [*frame, *spaced, *new])
    return _at_the_top(document, before, item, new)


def _not_in_like_sections(document: Document, before: Document, item: Item) -> list[Item]:
    """Today's items, but for those of another section that had the same title as the item's own."""
    own = section_of(item)
    others = {path for path in map(section_of, before.items) if path[-1:] == own[-1:] and path != own}
    return [other for other in document.items if section_of(other) not in others]


def _holds(old: Item, item: Item) -> bool:
    match old.shape:
        case Shape.HEADING:
            return item.headings[-1:] == (old.body,)
        case Shape.COLUMNS:
            return item.shape is Shape.ROW
        case _:
            return old.shape is Shape.BULLET and old.depth < item.depth and old.body[:100] == item.lead[:100]


def _reworded(items: Sequence[Item], before: Document, old: Item) -> Item | None:
    """The same line in another place or with a few words changed, or the file's title however it now reads."""
    peers = [other for other in items if other.shape is old.shape]
    if same := next((other for other in peers if other.key == old.key), None):
        return same
    fresh = [other for other in peers if other.depth == old.depth and other.key not in before.keys]
    likeness = {other: fuzz.ratio(fold(other.body[:300]), fold(old.body[:300])) for other in fresh}
    closest = max(fresh, key=likeness.__getitem__, default=None)
    is_title = old.shape is Shape.HEADING and old.depth == 1
    return closest if closest and (is_title or likeness[closest] >= _RETITLED) else None


def _after(document: Document, found: Item, old: Item, item: Item) -> int:
    """The line after which the item follows a neighbour that is still there."""
    if found.shape is Shape.FIELD:
        return end_of_front_matter(document)
    if item.shape is Shape.HEADING:
        later = (other for other in document.items if other.start > found.end and other.shape is Shape.HEADING)
        line = next((other.start - 1 for other in later if other.depth <= item.depth), len(document.lines))
        while line and not document.lines[line - 1].strip():
            line -= 1
        return line
    if found.shape is Shape.BULLET and item.depth <= old.depth:
        return end_of(document, found)
    underlined = found.shape is Shape.HEADING and set("".join(document.lines[found.end :][:1])) in ({"="}, {"-"}, {"~"})
    return found.end + (found.shape is Shape.COLUMNS or underlined)


def _past_replacements(document: Document, before: Document, at: int, item: Item, old: Item) -> int:
    """Step over as many new items as went between the neighbour and the item: they took those places."""
    went = sum(old.end < other.start < item.start for other in before.items)
    for other in [other for other in document.items if other.start > at][:went]:
        if other.key in before.keys or other.shape is not item.shape or item.shape is Shape.HEADING:
            break
        at = max(at, end_of(document, other))
    return at


def _at_the_top(document: Document, before: Document, item: Item, new: Sequence[str]) -> str:
    at = end_of_front_matter(document)
    first = next((other for other in document.items if other.start > at), None)
    if item.shape is Shape.HEADING and item.depth > 1:
        if first and first.shape is not Shape.HEADING:  # it must not take what follows under itself
            return append(document, new, gap=True)
        if first and first.depth < item.depth:
            return _insert(document, before, _after(document, first, first, item), item, new)
    elif item.shape is not Shape.HEADING and first and (first.shape, first.depth) == (Shape.HEADING, 1):
        at = _after(document, first, first, item)
    return _insert(document, before, at, item, new)


def _insert(document: Document, before: Document, at: int, item: Item, new: Sequence[str]) -> str:
    """Space the lines as they were spaced, but never split a list or table, nor run into a paragraph."""
    if has_entry_marks(before) and document.items and not has_entry_marks(document):
        return splice(document, at, at, [ENTRY_MARK, *new] if at else [*new, ENTRY_MARK])
    above = next((other for other in reversed(document.items) if other.end <= at), None)
    below = next((other for other in document.items if other.start > at), None)
    was_above = next((other for other in reversed(before.items) if other.end < item.start), None)
    was_below = next((other for other in before.items if other.start > item.end), None)
    gap_above = _needs_gap(item, above, was_above, item.start > 1 and _is_blank(before, item.start - 1))
    gap_below = _needs_gap(item, below, was_below, item.end < len(before.lines) and _is_blank(before, item.end + 1))
    if below and gap_above and not gap_below and below.start == at + 2 and _is_blank(document, at + 1):
        at += 1
    return insert(document, at, new, gap_above=gap_above, gap_below=gap_below)


def _needs_gap(item: Item, neighbour: Item | None, earlier: Item | None, had_gap: bool) -> bool:
    if not neighbour:
        return had_gap
    if earlier and earlier.shape is neighbour.shape:
        return had_gap
    listed = item.shape in (Shape.BULLET, Shape.ROW) and neighbour.shape is item.shape
    return not (listed or (item.shape, neighbour.shape) == (Shape.ROW, Shape.COLUMNS))


def _is_blank(document: Document, line: int) -> bool:
    return not document.lines[line - 1].strip("> \t")
