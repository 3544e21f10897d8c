"""Judge a task whose box was ticked. It is done, however it was reworded, unless the words show otherwise."""

import re
from fractions import Fraction

from trimreview.judging.altered import VALUE_SCORE
from trimreview.judging.changes import what_changed
from trimreview.judging.closure import unchecked
from trimreview.judging.context import TrimContext
from trimreview.judging.details import Aspect, clause_around, phrases, plain
from trimreview.judging.entry import Entry
from trimreview.judging.explain import survives_as
from trimreview.judging.likeness import is_alike
from trimreview.judging.matching import GIST, Match
from trimreview.judging.verdict import Change, Fate, Kind, Verdict
from trimreview.judging.word_changes import names_another, reversal, swaps_a_word
from trimreview.judging.words import Terms, terms
from trimreview.record.items import Item, fold, own_ticket, tickets
from trimreview.wording import one_line

_JOINT = re.compile(
    r",? (?:and then|and|then|plus|und|et|puis|y|e|en|oraz|и|그리고) |; "
    r"|[，、；](?:并且?|然后)?|并且?|然后|(?<=하고) "
)
_REMARK = re.compile(r"\s[(\[—–]|\s--?\s|[(（—]")
_NUMBERED = re.compile(r"\W*([A-Z]{1,4}[.\d]*\d)\b")  # such as "T2.5"
_SAME_TASK = 0.5  # the share of its words that a ticked line keeps, if nothing else shows it to be the same task
_HELD = 0.34  # a half of which less is left has gone


def ticked_verdict(match: Match, context: TrimContext) -> Verdict | None:
    item = match.item
    ticked = _ticked_version(match, context) if item.ticked is False else None
    if not ticked:
        return None

    def doubted(why: str, words: str = item.body, source: Entry | None = None) -> Verdict:
        evidence = context.evidence([ticked, source])
        return survives_as(Change.TICKED, Kind.OBLIGATION, VALUE_SCORE, why, evidence, [words])

    if remark := _denial(ticked.item.body, item.body):
        return doubted(f'It was ticked, but its own line says "{one_line(remark, 80)}".')
    if source := _contradiction(item, context):
        return doubted(f'It was ticked, but {source.path} says "{one_line(source.item.body, 80)}".', source=source)
    if half := _missing_half(match, ticked, context):
        return doubted(f'It was ticked, and "{one_line(half, 80)}" was cut from it.', half)
    if lowered := _lowered_number(_without_remarks(item.body), _without_remarks(ticked.item.body)):
        return doubted(f"It was ticked, and {lowered}")
    if unchecked(match, ticked.item.body):
        return None
    return Verdict(match.kind, Fate.DONE, 0.0, f"It is ticked in {ticked.path}.", evidence=context.evidence([ticked]))


def is_open_again(match: Match, verdict: Verdict, entry: Entry) -> bool:
    """Whether a passage is the task with no tick, or has the words that were cut from it."""
    wanted = terms(verdict.vanished[0]) & match.terms
    cut = wanted - terms(verdict.evidence[0].text)
    if entry.item.ticked is False:
        return match.share(entry.terms, cut or wanted) >= GIST
    return match.share(entry.terms, cut) >= GIST


def _ticked_version(match: Match, context: TrimContext) -> Entry | None:
    item, ticket = match.item, own_ticket(match.item)
    for entry in (entry for entry in match.newest if entry.item.ticked):
        if ticket and own_ticket(entry.item):
            if own_ticket(entry.item) == ticket:
                return entry
        elif not (context.belongs_to_another(entry, match.terms) or _is_another_task(item, entry.item)):
            is_cut_short = len(entry.terms) > 1 and entry.terms <= match.terms
            if is_cut_short or match.share(entry.terms) >= _SAME_TASK or _is_in_its_place(item, entry, context):
                return entry
    return None


def _is_another_task(old: Item, new: Item) -> bool:
    ours, theirs = _NUMBERED.match(old.body), _NUMBERED.match(new.body)
    if ours and theirs:
        return ours[1] != theirs[1]
    text, other = old.body, _without_remarks(new.body)
    return names_another(text, other) or swaps_a_word(text, other) or bool(reversal(text, other))


def _without_remarks(line: str) -> str:
    return _REMARK.split(line)[0]


def _is_in_its_place(item: Item, entry: Entry, context: TrimContext) -> bool:
    """Whether a ticked line has the same place in a list of the same length."""
    if (entry.path, entry.item.headings) != (context.after.path, item.headings):
        return False
    old, new = (
        [other.key for other in document.items if other.headings == item.headings and other.ticked is not None]
        for document in (context.before, context.after)
    )
    return len(old) == len(new) and new[old.index(item.key)] == entry.item.key


def _denial(line: str, task: str) -> str | None:
    """The remark in a line which says that the task was not done. The task's own words say nothing of the sort."""
    line, task = plain(line), fold(plain(task))
    if phrases("ticks", "unwanted").search(line):
        return None
    for name in ("denied", "undone"):
        for found in phrases("ticks", name).finditer(line):
            remark = clause_around(line, found.start(), found.end())
            opens_it = remark.lstrip("[ ").removeprefix("but ").startswith(found[0])
            if fold(found[0]) not in task and (name == "denied" or opens_it):
                return remark
    return None


def _contradiction(item: Item, context: TrimContext) -> Entry | None:
    """A line of the same commit that opens with the task's id, and says that it is not done."""
    if not (ticket := own_ticket(item)):
        return None
    for entry in context.fresh.going_by(ticket):
        is_about_it_alone = entry.live and entry.item.ticked is None and set(tickets(entry.item.body)) == {ticket}
        if is_about_it_alone and _denial(entry.item.body, item.body):
            return entry
    return None


def _missing_half(match: Match, ticked: Entry, context: TrimContext) -> str | None:
    """A second thing that the task asked for, which is now nowhere, and in whose place nothing stands."""
    halves = [half.strip(" .。") for half in _JOINT.split(_without_remarks(match.item.body))]
    if len(halves) < 2:
        return None
    gained = terms(_without_remarks(ticked.item.body)) - match.terms
    others = (*match.newest, *match.nearest)
    for half in halves:
        wanted = terms(half) & match.terms - Terms().union(*(terms(other) for other in halves if other != half))
        places = (ticked.terms, context.claimed_terms, *(entry.terms for entry in others if entry.live))
        is_gone = all(match.share(held, wanted) < (_HELD if held is ticked.terms else GIST) for held in places)
        if len(wanted) > 1 and is_gone and 2 * len(gained) < len(wanted):
            return half
    return None


def _lowered_number(task: str, line: str) -> str | None:
    if not is_alike(task, line):
        return None
    for difference in what_changed(task, line):
        old, new = difference.old, difference.new
        if difference.aspect is Aspect.NUMBER and old and new and old.group == new.group in ("", "percent"):
            is_a_date = "-" in old.words or old.start == 0
            if Fraction(new.value) < Fraction(old.value) and not is_a_date:
                return str(difference)
    return None
