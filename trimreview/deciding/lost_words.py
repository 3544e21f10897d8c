"""Which of an item's words a restore writes, and whether its old place still suits it."""

import re

from trimreview.config.model import Role
from trimreview.formats.standalone import standing_alone
from trimreview.judging.classify import Setting, kind_of
from trimreview.judging.cues import Reader
from trimreview.judging.verdict import Fate, Kind
from trimreview.judging.words import terms
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, own_ticket, section_of

_LONG = 1200  # characters: such an item is mostly a report of its day
_PASSING_TITLE = re.compile(r"(?i)\d{4}-\d\d|\b(?:latest|last|this|previous|earlier|recent(?:ly)?|today|session \d+)\b")


def lost_words(finding: Finding, source: Document, reader: Reader) -> str:
    """Of a weakened or a long item, only the sentences that matter and went, led by the one that names its subject."""
    item, verdict = finding.item, finding.assessment
    if item.shape is Shape.CODE:
        lines = (line.strip() for line in item.text.split("\n") if not line.lstrip().startswith(("```", "~~~")))
        kept = "\n".join(passage.text for passage in verdict.evidence[:1])
        return standing_alone(item, source, reader, [line for line in lines if line not in kept])
    whole, sentences = standing_alone(item, source, reader), reader.read(item.body).sentences
    is_weakened = verdict.fate is Fate.WEAKENED
    if item.shape is Shape.ROW or len(sentences) < 2:
        return whole
    if not (is_weakened or (len(item.body) > _LONG and whole.endswith(item.body[-20:]))):
        return whole
    went = terms(" ".join(verdict.vanished))
    chosen = {at for at, sentence in enumerate(sentences) if 2 * len(sentence.terms & went) > len(sentence.terms)}
    chosen |= {at for at, sentence in enumerate(sentences) if any(text in sentence.text for text in verdict.vanished)}
    if not is_weakened:
        chosen |= {at for at, sentence in enumerate(sentences) if kind_of(sentence, Setting()) is not Kind.STATE}
    return (
        standing_alone(item, source, reader, [sentences[at].text for at in sorted({0, *chosen})]) if chosen else whole
    )


def is_still_its_place(finding: Finding, source: Document, today: Document) -> bool:
    """Its section stands, tells of no one day, and holds most of what it held."""
    item = finding.item
    if finding.trim.role is Role.HANDOFF and _PASSING_TITLE.search("".join(item.headings[-1:])):
        return False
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
