"""Tell which words went from an item that survives, and whether they were ones that a successor needs."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from trimreview.judging.closure import are_closed
from trimreview.judging.context import TrimContext
from trimreview.judging.cues import Cue, Reader, Sentence
from trimreview.judging.entry import Entry
from trimreview.judging.matching import COPY, GIST, GONE, Match
from trimreview.judging.verdict import Kind
from trimreview.judging.word_changes import reversal
from trimreview.judging.words import CJK, IS_CJK, Terms, term_sequence, terms, tokens
from trimreview.record.items import Item, Shape, tickets

_WORD = re.compile(rf"[{CJK}]|[^\W_{CJK}]+(?:['’][^\W_]+)?")
_BREAK = re.compile(r"[,.;:!，。；：、(—–]\s|[，。；、(]")
_NEW_CLAUSE = re.compile(r"(?:[.;:!。；：(（—–]|\s--?|=>|->|→)[\s*_]*(?:\w{1,6}\s+)?$")
_AND = "(?:and|or|und|oder|y|et|ou|и|или)"
_LIST_EDGE = re.compile(rf"\s*(?:[,，、+&/]|{_AND}\b)", re.IGNORECASE)
_LIST_START = re.compile(rf"(?:[,，、+&:：]|\s/|\b{_AND})[\s`*]*(?:the\s+|an?\s+)?$", re.IGNORECASE)
_NAMED_OWNER = re.compile(
    r"@\w|\(\s*[A-Z][a-z]+\s*\)"
    r"|^\W*(?!You|We|They|It|This)[A-Z][a-z]+(?: (?:in|from|of|at) \w+)? (?:to|will|must|should|has to|needs to) [a-z]"
)
_DATE = re.compile(
    r"\b\d{4}-\d\d-\d\d\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|\d+[月日]"
    r"|(?:\d\s|\b(?=\w+\s\d))(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ch|il|e|y|ust|ber))?\b",
    re.IGNORECASE,
)
_BY_CUE = (
    (Cue.REASON, "its reason"),
    (Cue.OWNER, "its owner"),
    (Cue.DEADLINE, "its deadline"),
    (Cue.BLOCKER, "its blocker"),
    (Cue.OBLIGATION | Cue.IMPERATIVE, "something that is still to be done"),
    (Cue.CONDITION, "a condition or exception"),
)
_QUALIFIES = Cue.REASON | Cue.CONDITION
_EXCLUDES = frozenset(["only", "out", "off", "away", "instead", "rather", "refrain", "banned", "prohibited", "skip"])
_EXPLAINS = re.compile(r"\w(?::|;|\s[—–-]|—)\s*\w+\W+\w|\w\.\s+\w+\W+\w+\W+\w")
_BLANK = re.compile(r"[\s?—–-]*(?:tbd|n/a|none|nobody|unassigned)?\s*", re.IGNORECASE)
_COLUMNS = {"who": Cue.OWNER, "when": Cue.DEADLINE, "by": Cue.DEADLINE}
_CLAUSE_END = re.compile(r"[,.;:!?](?=[\s*_]|$)|[，。；：、()|]|\s[—–-]\s|—")
_VALUE = re.compile(r"`([^`]{1,200})`")
_SHORT = 22  # terms: in a longer item, a rewording cannot be told from a cut by rule


class Run(NamedTuple):
    """Neighbouring words that went, with their offsets in the item's body."""

    text: str
    begin: int
    stop: int


class Weakening(NamedTuple):
    what: str
    kind: Kind
    is_exact: bool = False  # one word, value or field tells it, which no rewording explains
    task: Item | None = None  # where the item was a field of a task that survives


@dataclass
class Survivor:
    """An item's later version."""

    match: Match
    entry: Entry
    new: bool  # the trim's own commit wrote it

    @property
    def gained(self) -> int:
        return len(self.entry.terms - self.match.terms)

    @cached_property
    def runs(self) -> list[Run]:
        """The words that neither it holds, nor another passage with the rest of their sentence."""
        match, entry = self.match, self.entry
        split_off = [other.terms for other in match.newest if len(other.terms & match.terms) > 1]
        moved = [
            p.sentence.terms for p in match.parts if p.covered >= COPY and p.entry and p.entry.wording != entry.wording
        ]
        runs = vanished_runs(match.item.body, entry.around.union(*split_off, *moved), entry.item.body)
        # A long passage may have all of a sentence's words, scattered.
        gone = [part.sentence.text for part in match.parts if part.covered < GONE and len(match.parts) > 1]
        starts = ((text, match.item.body.find(text)) for text in gone)
        return runs or [Run(text, at, at + len(text)) for text, at in starts]

    @cached_property
    def clauses(self) -> tuple[str, ...]:
        """The whole clauses that lost most of their words or, failing that, any."""
        body = self.match.item.body
        edges = [
            0,
            *(end.end() for end in _CLAUSE_END.finditer(_VALUE.sub(lambda m: "_" * len(m[0]), body))),
            len(body),
        ]
        gone = dict.fromkeys(pairwise(edges), 0)  # characters, by clause
        for run in self.runs:
            for at in range(bisect_right(edges, run.begin), bisect_left(edges, run.stop) + 1):
                gone[edges[at - 1], edges[at]] += min(edges[at], run.stop) - max(edges[at - 1], run.begin)
        mostly = [(begin, stop) for (begin, stop), size in gone.items() if size and size >= 0.4 * (stop - begin)]
        spans: list[tuple[int, int]] = []
        for begin, stop in mostly or [span for span, size in gone.items() if size] or [(0, len(body))]:
            spans.append((spans.pop()[0] if spans and spans[-1][1] == begin else begin, stop))
        return tuple(_balanced(body[begin:stop].strip(" ,.;:(|—–-，。；：、")) for begin, stop in spans)


def _balanced(clause: str) -> str:
    return clause.removesuffix(")") if clause.count(")") > clause.count("(") else clause


def find_survivor(match: Match, context: TrimContext) -> Survivor | None:
    """The passage that is made mostly of this item's words."""
    for entry in (*match.newest[:2], *match.nearest[:1]):
        shared, share = len(entry.terms & match.terms), match.share(entry.terms)
        if shared >= 0.55 * len(entry.terms):
            new = context.is_new(entry)
            if (shared >= 3 and share >= 0.35) or (new and share >= (0.15 if shared > 1 else 0.3)):
                return Survivor(match, entry, new)
    return None


def vanished_runs(body: str, held: Terms, survivor: str = "") -> list[Run]:
    """The runs of words whose terms are not held, with the small words among them."""
    kept_tokens = set(tokens(survivor))
    spans: list[list[int]] = []
    held_since = 2
    for word in _WORD.finditer(body):
        own = terms(body[max(word.start() - 1, 0) : word.end() + 1] if IS_CJK.match(word[0]) else word[0])
        if own & held:
            held_since += 1
        elif own or kept_tokens.isdisjoint(tokens(word[0])):
            # A clause that went may well repeat one word of what stayed.
            repeats = held_since == 1 and survivor and not _BREAK.search(body, spans[-1][1], word.start())
            if held_since == 0 or repeats:
                spans[-1][1] = word.end()
            else:
                spans.append([word.start(), word.end()])
            held_since = 0
    return [Run(body[begin:stop], begin, stop) for begin, stop in spans]


def find_weakening(survivor: Survivor, context: TrimContext) -> Weakening | None:
    """Only the plain cases: a short item, or one that was merely cut."""
    match, item = survivor.match, survivor.entry.item
    is_plain = survivor.gained <= 1 or (survivor.new and len(match.terms) <= _SHORT)
    new_cues = match.reader.read(item.body).cues & ~match.reading.cues
    is_now_done = item.ticked or new_cues & (Cue.DONE | Cue.UNDONE) == Cue.DONE
    if not is_plain or is_now_done or not (survivor.new or survivor.entry.live):
        return None
    exact = _emptied_cell(match.item, item, match.reader) or _changed_sense(survivor, context)
    return exact or _cut(survivor, context) or _clipped(match, item.body)


def _clipped(match: Match, survivor: str) -> Weakening | None:
    """As a cap on its length leaves it: broken off in a sentence that matters."""
    body, kept = match.item.body, survivor.removesuffix("…").removesuffix("...")
    if not (body.startswith(kept) and kept[-1:].isalnum() and terms(body[len(kept) :])):
        return None
    is_broken_off = kept != survivor or body[len(kept)].isalnum()
    kind = next((p.kind for p in match.parts if p.kind is not Kind.STATE and p.sentence.text not in kept), None)
    return Weakening("its end", kind, is_exact=True) if kind and is_broken_off else None


def _changed_sense(survivor: Survivor, context: TrimContext) -> Weakening | None:
    """One word or value that makes a surviving sentence say something else."""
    match, entry = survivor.match, survivor.entry
    if match.kind is Kind.STATE:
        return None
    if survivor.new and (word := reversal(match.item.body, entry.item.body)):
        return Weakening(f'the meaning that "{word}" gave it', match.kind, is_exact=True)
    said = " ".join([entry.item.body, context.message, *context.changed_paths])
    is_replaced = set(_VALUE.findall(entry.item.body)).difference(_VALUE.findall(match.item.body))
    for sentence, kind, *_ in match.parts:
        if kind is Kind.STATE or match.share(entry.terms, terms(_VALUE.sub(" ", sentence.text))) < GIST:
            continue
        forbids = sentence.cues & Cue.NEGATION and not sentence.cues & Cue.OBLIGATION
        if (
            forbids
            and not _later_cues(survivor) & Cue.NEGATION
            and _negated(sentence.text, match.reader) <= entry.terms
        ):
            return Weakening("the word that said no", kind, is_exact=True)
        gone = [
            value for value in _VALUE.findall(sentence.text) if not re.search(rf"{re.escape(value)}(?![\w=])", said)
        ]
        if gone and survivor.new and len(match.terms) <= _SHORT and (kind is Kind.LESSON or not is_replaced):
            return Weakening(f"its `{gone[0]}`", kind, is_exact=True)
    return None


def _negated(text: str, reader: Reader) -> Terms:
    """The term that follows a sentence's first negation."""
    words = tokens(text)
    at = next((at for at, word in enumerate(words) if reader.sentence(word).cues & Cue.NEGATION), len(words))
    return Terms(term_sequence(" ".join(words[at + 1 :]))[:1])


def _cut(survivor: Survivor, context: TrimContext) -> Weakening | None:
    match = survivor.match
    is_passing = survivor.gained or match.reading.cues & (Cue.STATE | Cue.PAST | Cue.DONE)
    if match.kind is Kind.STATE and is_passing and not match.reader.read(match.item.body).cues & Cue.BLOCKER:
        return None
    for run in survivor.runs:
        kind, words = _kind_around(match, run.text), match.reader.sentence(_without_a_bare_joint(run.text))
        if kind is Kind.STATE and not is_passing:
            # With no cue to go by, the cut itself tells: nobody trims a condition from passing state.
            kind = Kind.OBLIGATION if context.cueless else Kind.LESSON if words.cues & _QUALIFIES else kind
        if words.cues & Cue.BLOCKER:
            kind = Kind.OBLIGATION
        matters = kind is not Kind.STATE and not _is_accounted_for(words, match, context)
        if matters and (what := _name(run, words, kind, survivor, _later_cues(survivor))):
            return Weakening(what, kind)
    return None


def is_reworded(survivor: Survivor) -> bool:
    """Whether a short item traded words for about as many others, and still forbids, explains and qualifies."""
    match = survivor.match
    traded = survivor.gained >= 0.5 * len(match.terms - survivor.entry.terms) and match.covered >= 0.4
    if not (survivor.new and traded and len(match.terms) <= _SHORT):
        return False
    needed = match.reading.cues & (Cue.REASON | Cue.NEGATION)
    return not (needed and needed & ~_later_cues(survivor))


def _later_cues(survivor: Survivor) -> int:
    item, read = survivor.entry.item, survivor.match.reader.read
    above = read(" ".join((*item.headings[-1:], item.lead))).cues & Cue.NEGATION
    return read(item.body).cues | above | _said_otherwise(survivor.match.item.body, item.body, survivor.gained)


def _said_otherwise(old: str, new: str, gained: int) -> int:
    """The cues that a rewording carries without their usual words."""
    came = set(tokens(new)).difference(tokens(old))
    forbids = came & _EXCLUDES or (came & {"after", "once", "when", "first"} and {"until", "before"} & set(tokens(old)))
    explains = gained > 1 and _EXPLAINS.search(new) and not _EXPLAINS.search(old)
    return (Cue.NEGATION | Cue.CONDITION if forbids else 0) | (Cue.REASON if explains else 0)


def _emptied_cell(old: Item, new: Item, reader: Reader) -> Weakening | None:
    """A row that lost its owner or its deadline, going by the table's header."""
    rows = [text.strip().strip("|").split("|") for text in (old.lead, old.text, new.text)]
    if old.shape is Shape.ROW and len(set(map(len, rows))) == 1:
        for column, was, cell in zip(*rows, strict=True):
            if _BLANK.fullmatch(cell) and not _BLANK.fullmatch(was):
                cues = reader.read(column).cues | _COLUMNS.get(column.strip(" *").lower(), 0)
                if what := next((what for cue, what in _BY_CUE[:3] if cues & cue), None):
                    return Weakening(what, Kind.LESSON if cues & Cue.REASON else Kind.OBLIGATION)
    return None


def _without_a_bare_joint(run: str) -> str:
    """A run that ends in ", because" took only the joint, and left the clause that it led to."""
    head, comma, tail = run.rpartition(", ")
    return head if comma and not terms(tail) and not any(map(str.isdigit, tail)) else run


def _name(run: Run, words: Sentence, kind: Kind, survivor: Survivor, later: int) -> str | None:
    """What a run of vanished words was to the item, if it was anything."""
    body, size, gained = survivor.match.item.body, len(words.terms - survivor.entry.terms), survivor.gained
    if IS_CJK.search(run.text):  # its terms are overlapping pairs of characters
        size, gained = -(-size // 2), -(-gained // 2)
    reworded = 2 * gained >= size and gained > 0
    opens_clause = not run.begin or _NEW_CLAUSE.search(body[max(run.begin - 12, 0) : run.begin])
    cues = words.cues & ~(0 if run.begin and opens_clause else Cue.IMPERATIVE)
    if size < 4 and not _CLAUSE_END.match(body[run.stop :].lstrip("`*_") or "."):
        cues &= ~(Cue.OWED | _QUALIFIES)  # the rest of its clause survives, so it was only put more briefly
    for cue, what in _BY_CUE:
        # "Still need to" may go from the front of a task without anything being lost.
        least = (2 if run.begin else 4) if cue & Cue.OWED else 1
        enough = size >= least or (cue == Cue.DEADLINE and words.numbers)
        if cues & cue and enough and not (reworded and (later & cue or gained >= size + 2)):
            return what
    if kind is Kind.OBLIGATION and size <= 2 and _DATE.search(run.text) and not _DATE.search(survivor.entry.item.body):
        return None if gained else "its deadline"
    if reworded or not size:
        return None
    if size <= 2 and _NAMED_OWNER.search(body[max(run.begin - 1, 0) : run.stop + 12]):
        return "its owner"
    if kind is Kind.LESSON and size > 1 and run.begin and opens_clause:
        return "its reason"
    return "one of the things that it listed" if _is_list_member(body, run) else None


def _kind_around(match: Match, words: str) -> Kind:
    """The kind of the sentence that held these words. What follows a rule belongs to it."""
    own = [p.kind for p in match.parts if words[:40] in p.sentence.text or p.sentence.text[:40] in words]
    first = match.parts[0]
    standing_order = first.sentence.cues & (Cue.OWED | Cue.DEADLINE) == Cue.IMPERATIVE and not match.setting.kind
    rule = [Kind.LESSON] if first.kind is Kind.LESSON or (standing_order and first.kind is not Kind.STATE) else []
    return next((kind for kind in own + rule if kind is not Kind.STATE), Kind.STATE)


def _is_accounted_for(words: Sentence, match: Match, context: TrimContext) -> bool:
    """Whether these words told of finished work, or the commit's message or another passage holds them."""
    if words.cues & Cue.DONE and not words.cues & (Cue.REASON | Cue.OBLIGATION | Cue.CONDITION):
        return True
    if are_closed(tickets(words.text), context, match.reader) and words.cues & (Cue.BLOCKER | Cue.CONDITION):
        return True
    wanted = words.terms & match.terms
    passages = context.fresh.candidates(wanted, 3) + (context.record.candidates(wanted, 3) if len(wanted) > 1 else [])
    return any(match.share(held, wanted) >= 0.7 for held in (context.claimed_terms, *(e.terms for e in passages)))


def _is_list_member(body: str, run: Run) -> bool:
    before, after = body[max(run.begin - 12, 0) : run.begin], body[run.stop : run.stop + 12].lstrip("`*)")
    opens, closes = _LIST_START.search(before) or _LIST_EDGE.match(run.text), _LIST_EDGE.match(after)
    closes = closes or re.search(rf"\b{_AND}$", run.text)
    if closes and len(re.findall("[,，、]| and | / ", body)) > 1:
        return True
    return bool(opens and (closes or not after.strip(".。 ")))
