"""Write an item's fuller or earlier wording in the place of its surviving version."""

from trimreview.errors import Refused
from trimreview.formats.base import Deleted, Style
from trimreview.formats.markdown.put_back import put_back
from trimreview.formats.markdown.read import BOX, items_in
from trimreview.formats.markdown.write import as_lines, end_of, marker, own_width, remove, reworded, splice, wrap
from trimreview.formats.standalone import cells
from trimreview.judging.classify import setting_of
from trimreview.judging.verdict import Change
from trimreview.judging.words import terms
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape


def mend(document: Document, survivor: Item, deleted: Deleted, style: Style) -> str:
    """The operator's own text replaces the survivor's words."""
    if not _was_filed_elsewhere(document, survivor, deleted, style):
        return splice(document, survivor.start - 1, survivor.end, _mended(survivor, deleted, style))
    rest = Document(document.path, remove(document, [survivor]), document.parse)
    below = document.lines[survivor.end : end_of(document, survivor)]
    if deleted.change is Change.CHANGED:
        survivor = survivor._replace(text=marker(deleted.item) + survivor.body)
    return put_back(rest, deleted.source, deleted.item, [*_mended(survivor, deleted, style), *below])


def _mended(survivor: Item, deleted: Deleted, style: Style) -> list[str]:
    original, text = deleted.item, deleted.text
    if survivor.shape is Shape.ROW and text:
        return reworded(survivor, text, style.width)
    if (original.shape is Shape.ROW) != (survivor.shape is Shape.ROW) and not text:
        raise Refused("Its surviving version has another form.")
    if survivor.shape is Shape.ROW:
        words = _merged_row(survivor, deleted, style)
    else:
        words = text or deleted.merged(original.body, survivor.body, style.reader)
    lead = marker(survivor)
    if deleted.change is Change.TICKED and survivor.ticked:
        box = BOX.search(marker(original))
        lead = BOX.sub(box[0] if box else "[ ] ", lead, count=1)
    if words == survivor.body:
        return (lead + survivor.text[len(marker(survivor)) :]).split("\n")
    same_form = (marker(original), original.shape) == (lead, survivor.shape)
    if words == original.body and same_form and len(items_in(original.text)) == 1:
        return as_lines(original, style.width)
    if survivor.shape not in (Shape.BULLET, Shape.PARAGRAPH):
        return reworded(survivor, words, style.width)
    return wrap(lead, words, style.width or own_width(survivor) or own_width(original))


def _was_filed_elsewhere(document: Document, survivor: Item, deleted: Deleted, style: Style) -> bool:
    """Mended where it is now, it would still stand among finished work, or under a line such as "Optional:"."""
    item = deleted.item
    if document.path != deleted.source.path or survivor.headings == item.headings:
        return False
    if deleted.change is Change.TICKED:
        return setting_of(survivor._replace(body="", ticked=None), None, style.reader).finished
    has_another_lead = survivor.lead not in ("", item.lead) and survivor.shape is item.shape is Shape.BULLET
    return deleted.change is Change.CHANGED and has_another_lead


def _merged_row(survivor: Item, deleted: Deleted, style: Style) -> str:
    """Cell by cell. A short cell that has a new value keeps it, unless that change is what is wrong."""
    old, new = cells(deleted.item.body), cells(survivor.body)
    if len(old) != len(new):
        raise Refused("Its table now has other columns.")

    def mended(was: str, now: str) -> str:
        if len(was.split()) >= 4 or not terms(now):
            return deleted.merged(was, now, style.reader)
        return was if deleted.change else now

    merged = list(map(mended, old, new))
    return survivor.body if merged == new else " | ".join(merged)
