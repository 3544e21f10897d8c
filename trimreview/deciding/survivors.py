"""Find the line that a restore must mend, since adding the item beside it would double it."""

import re
from typing import NamedTuple

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.lookups import path_today
from trimreview.deciding.lost_words import to_mend_with
from trimreview.formats.merging import MENDABLE, find_current_version, is_superseded, merged
from trimreview.formats.standalone import PASSING_TITLE, cells
from trimreview.judging.cues import Reader
from trimreview.judging.verdict import Change, Fate
from trimreview.judging.words import numbers, terms
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, content_key, fold, own_ticket

_NAME = re.compile(r"(?:\*\*([^*]{3,80})\*\*|\[([^]]{3,80})\]\(|`([^`]{3,80})`(?= *[:—–-]))")


class Survivor(NamedTuple):
    path: str
    item: Item
    change: Change | None  # set where the old wording must take its place


def survivor_of(checkout: Checkout, finding: Finding, source: Document, home: str) -> Survivor | None:
    """The version that the verdict names, or else the same task with a tick, or an entry of the same name."""
    item, verdict = finding.item, finding.assessment
    is_changed = verdict.change in (Change.CHANGED, Change.TICKED)
    if item.shape not in MENDABLE and not is_changed:
        return None
    found = None
    if verdict.fate in (Fate.WEAKENED, Fate.DONE) and verdict.evidence:
        passage = verdict.evidence[0]
        today = checkout.readable(path_today(checkout, finding.trim.commit.id, passage.path))
        version = today and find_current_version(today, passage.key, passage.text)
        if today and version and (verdict.fate is Fate.WEAKENED or _is_ticked_version(item, version, source)):
            found = today.path, version
    if not found and (today := checkout.readable(home)):
        ticked = (other for other in today.items if _is_ticked_version(item, other, source))
        if (
            version := next(ticked, None)
            or _namesake(item, source, today)
            or _corrected(item, source, today, checkout.reader)
        ):
            found = home, version
    if not found:
        return None
    path, version = found
    if version.shape is not item.shape and not (item.shape in MENDABLE and version.shape in MENDABLE):
        return None
    if item.ticked is False and version.ticked:
        return Survivor(path, version, Change.TICKED)
    is_elsewhere = path != home or version.headings[-1:] != item.headings[-1:]
    if is_elsewhere and not is_changed and _only_mentions(version, finding, checkout.reader, is_at_home=path == home):
        return None
    return Survivor(path, version, verdict.change if is_changed else None)


def _only_mentions(other: Item, finding: Finding, reader: Reader, *, is_at_home: bool) -> bool:
    """It is part of one day's report, where the item would not last, or a mend would just join the two whole."""
    item = to_mend_with(finding, other.body, reader)
    was_passing, is_passing = (PASSING_TITLE.search(" ".join(each.headings[1:])) for each in (item, other))
    if is_passing and not (was_passing and is_at_home):
        return True
    words = merged(item.body, other.body, reader)
    return other.body in words and item.body in words[len(other.body) :]


def _is_ticked_version(item: Item, other: Item, source: Document) -> bool:
    if item.ticked is not False or not other.ticked or other.key in source.keys:
        return False
    own, theirs = (terms(body) | numbers(body) for body in (item.body, other.body))
    return other.key == content_key(item.body, True) or (len(own & theirs) > 2 and (theirs < own or own < theirs))


def _namesake(item: Item, source: Document, today: Document) -> Item | None:
    """The one entry of its section that has taken its name, and speaks of the same."""
    if not (name := _name(item)) or item.key in today.keys:
        return None
    was, now = (
        [o for o in document.items if (o.shape, o.headings) == (item.shape, item.headings) and _name(o) == name]
        for document in (source, today)
    )
    if len(was) != 1 or len(now) != 1 or was[0] != item:
        return None
    return now[0] if len(terms(item.body) & terms(now[0].body) - terms(name)) > 1 else None


def _corrected(item: Item, source: Document, today: Document, reader: Reader) -> Item | None:
    """A new line of its section that corrects the fact which it opens with."""
    sentences = reader.read(item.body).sentences
    if len(sentences) < 2:
        return None
    new = (o for o in today.items if o.headings == item.headings and o.shape in MENDABLE and o.key not in source.keys)
    return next((other for other in new if is_superseded(sentences[0].text, other.body, reader)), None)


def _name(item: Item) -> str:
    """Its id, its first cell, or the title that it opens with."""
    if ticket := own_ticket(item):
        return ticket
    if item.shape is Shape.NOTE:
        title, _, rest = item.text.partition("\n")
        return fold(title).strip(" .") if rest else ""
    if item.shape is Shape.ROW:
        first = fold(cells(item.body)[0]).strip("*` ")
        return first if any(map(str.isalpha, first)) else ""
    found = _NAME.match(item.body)
    return fold(found[found.lastindex or 0]).strip(" .:") if found else ""
