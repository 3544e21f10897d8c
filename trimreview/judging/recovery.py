"""Tell whether later text puts a flagged item back, or closes it."""

from typing import NamedTuple

from trimreview.judging import closure
from trimreview.judging.altered import has_it_as_before
from trimreview.judging.classify import Setting
from trimreview.judging.cues import Cue, Reader
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.matching import COPY, Match
from trimreview.judging.ticks import is_open_again
from trimreview.judging.verdict import Change, Fate, Kind, Verdict
from trimreview.judging.words import terms
from trimreview.record.items import Item, own_ticket

_NOTHING_NEW = Index()


class Recovery(NamedTuple):
    entry: Entry
    closed: bool


def find_recovery(item: Item, verdict: Verdict, later: Index, reader: Reader) -> Recovery | None:
    """`later` holds passages of the record, and commit subjects as entries with no role."""
    match = Match(item, reader.read(item.body), Setting(), later, _NOTHING_NEW, reader)
    for entry in (*later.copies(item), *match.nearest):
        if entry.live and _says_it_again(match, verdict, entry):
            return Recovery(entry, closure.is_closed(entry, reader) and entry.item.key != item.key)
    if verdict.kind is not Kind.OBLIGATION or verdict.change in (Change.CHANGED, Change.TICKED):
        return None
    if ticket := own_ticket(item):
        for entry in later.mentioning(ticket):
            sentences = reader.read(entry.item.body).sentences
            if entry.item.ticked or any(closure.reports_done(s) and ticket in s.terms for s in sentences):
                return Recovery(entry, closed=True)
    for entry in match.nearest:
        if entry.role:
            closes = closure.is_closed(entry, reader) and closure.answers(match, entry.item.body)
        else:
            closes = closure.commit_answers(match, entry.item.body, did_work=True)
        if closes:
            return Recovery(entry, closed=True)
    return None


def _says_it_again(match: Match, verdict: Verdict, entry: Entry) -> bool:
    if entry.item.key == match.item.key:
        return True
    if verdict.change is Change.CHANGED:
        return has_it_as_before(verdict, entry, match.reader)
    if verdict.change is Change.TICKED:
        return is_open_again(match, verdict, entry)
    cues = match.reader.read(entry.item.body).cues
    if match.reading.cues & ~cues & Cue.NEGATION and verdict.kind is Kind.LESSON:
        return False
    if closure.unchecked(match, entry.item.body):
        return False
    if verdict.fate is Fate.WEAKENED:
        vanished = terms(" ".join(verdict.vanished)) & match.terms - terms(verdict.evidence[0].text)
        return bool(vanished) and match.share(entry.around, vanished) >= COPY and match.share(entry.around) >= 0.4
    return match.share(entry.around) >= 0.7
