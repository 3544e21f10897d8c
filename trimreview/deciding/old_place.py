"""Whether the place that an item was cut from still suits it."""

from trimreview.config.model import Role
from trimreview.formats.standalone import PASSING_TITLE, introduced_by
from trimreview.judging.classify import setting_of
from trimreview.judging.cues import Cue, Reader
from trimreview.judging.verdict import Kind
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, own_ticket, section_of


def own_heading_for_rules(item: Item, kind: Kind, source: Document, today: Document, reader: Reader) -> str | None:
    """The title that it stood under, if that is still there and is for rules or pitfalls, which outlast a day."""
    title = "".join(item.headings[-1:])
    is_unique = sum(other.shape is Shape.HEADING and other.body == title for other in today.items) == 1
    is_for_rules = reader.heading(title) & Cue.LESSON and not PASSING_TITLE.search(" ".join(item.headings[1:]))
    fits = kind is Kind.LESSON or (kind is Kind.OBLIGATION and reader.heading(title) & Cue.OBLIGATION)
    return title if is_unique and is_for_rules and fits and _has_section(today, source, item) else None


def is_still_its_place(finding: Finding, source: Document, today: Document, reader: Reader) -> bool:
    """Its section stands, is for its kind, tells of no one day, and holds most of what it held."""
    item = finding.item
    if finding.trim.role is Role.HANDOFF and PASSING_TITLE.search("".join(item.headings[-1:])):
        return False
    is_among_rules = setting_of(item._replace(body="", ticked=None), None, reader).kind is Kind.LESSON
    if is_among_rules and finding.assessment.kind is Kind.OBLIGATION:
        return False
    if any(below.key not in today.keys and below.start > item.end for below in introduced_by(item, source)):
        return False  # it would lead into nothing
    if item.shape is Shape.HEADING:
        is_a_record = finding.trim.role is not Role.HANDOFF or own_ticket(item)
        return bool(is_a_record) and item.key not in today.keys and _has_section(today, source, item)
    if item.shape in (Shape.CODE, Shape.FIELD) or not _has_section(today, source, item):
        return False
    old, new = ({other.key for other in _beside(item, document)} for document in (source, today))
    if item.lead and (item.depth or item.shape is Shape.ROW) and item.lead[:60] not in " ".join(today.text.split()):
        return False
    return 2 * len(new & old) >= len(new)


def _has_section(document: Document, source: Document, item: Item) -> bool:
    """By its title alone, unless another section had that title too."""
    own = item.headings
    is_ambiguous = any(path[-1:] == own[-1:] and path != own for path in map(section_of, source.items))
    today = map(section_of, document.items)
    return not own or any(path == own if is_ambiguous else path[-1:] == own[-1:] for path in today)


def _beside(item: Item, document: Document) -> list[Item]:
    return [o for o in document.items if o.headings[-1:] == item.headings[-1:] and o.shape is not Shape.HEADING]
