"""Look for signs that an obligation was finished."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trimreview.judging.classify import setting_of
from trimreview.judging.context import ID_RANGE, TrimContext
from trimreview.judging.cues import Cue, Reader, Sentence
from trimreview.judging.entry import Entry
from trimreview.judging.matching import Match
from trimreview.judging.word_changes import names_another, reversal, swaps_a_word
from trimreview.judging.words import IS_CJK, terms, tokens
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, children, fold, own_ticket, tickets

_BARE_ID = re.compile(r"^\W*([a-oq-uw-z][a-z]?\d{1,4})[*:.)]*\s", re.ASCII)  # such as "C5", at the start of an item

_CLOSED = "(?:closed|done|resolved|completed?|fixed|shipped|cancell?ed|won'?t ?fix|完了|已完成|완료)"
_CLOSED_TITLE = re.compile(
    rf"(?:[(\[—–:]|\s-)[\s*]*{_CLOSED}\b(?![ ]?(?:when|if|once))"
    rf"|^\W*(?:{_CLOSED}\W*$|{_CLOSED}[:\]])|^~~|^\[x\]|[✅✓✔]",
    re.IGNORECASE,
)
_CLOSED_STATUS = re.compile(
    rf"\W*(?:(?:status|state)\W+{_CLOSED}\b|(?:closed|resolved|done)[*]*(?::(?!\W*no)|\s+(?:on|in|by|\d)))",
    re.IGNORECASE,
)
_CLOSED_CELL = re.compile(rf"\W*(?:{_CLOSED}|won'?t do|dropped)\W*(?:[,(:].*)?", re.IGNORECASE)
_STILL_OWED = re.compile(r"[(;,.—–-]\s*(?:but )?(?:\w+ )?still (?:owes?|needs? to|ha(?:ve|s) to|must)\b", re.IGNORECASE)
# Commit messages report finished work in the imperative.
FINISHES = re.compile(r"(?:\S+: )?(?:address|finish|complete|fix|resolve|apply|implement|ship|close)\b", re.IGNORECASE)
_LEFT_OVER = re.compile(r"\b(?:still|yet|todo|follow.?ups?|pending|outstanding|remain\w*|owed?|but|also)\b", re.I)
_AND_THEN = re.compile(r",? (?:and )?then |, and ")
_PUTS_IT_OFF = Cue.OBLIGATION | Cue.DEFERRED
_SAYS_SO = 0.6  # the share of an item that a closing sentence must repeat
_SAYS_SO_UNSPACED = 0.5  # pairs of characters break when words change places


class Closure(NamedTuple):
    why: str
    entry: Entry | None = None


def is_closed(entry: Entry, reader: Reader) -> bool:
    """Whether a passage says that its subject is finished."""
    item = entry.item
    if item.ticked is not None:
        return item.ticked
    sentences = reader.read(item.body).sentences
    says_so = any(reports_done(sentence) for sentence in (sentences[:1] if len(sentences) > 3 else sentences))
    return says_so or (setting_of(item, entry.role, reader).finished and not _is_left_open(item, reader))


def section_is_closed(items: Sequence[Item], position: int, reader: Reader) -> bool:
    """Whether a section is marked as finished, in its heading or a status line, with nothing open in it."""
    heading, below = items[position], children(items, position)
    marked = _CLOSED_TITLE.search(heading.body) or any(
        _CLOSED_STATUS.match(item.body) for item in below if item.headings[-1:] == (heading.body,)
    )
    if not (marked and 1 < heading.depth < 7):
        return False
    is_a_task = bool(own_ticket(heading)) or (len(terms(heading.body)) > 2 and not _CLOSED_TITLE.match(heading.body))
    return not any(_is_left_open(item, reader, describes_a_task=is_a_task) for item in below)


def is_closed_in(document: Document, task: Item, reader: Reader) -> bool:
    position = document.position(task)
    return bool(task.ticked) or (task.shape is Shape.HEADING and section_is_closed(document.items, position, reader))


def stands_closed(document: Document, item: Item, reader: Reader) -> bool:
    """Whether it is ticked, stands among finished work, or is part of a section that is marked as closed."""
    if is_struck_out(item) or setting_of(item._replace(body=""), None, reader).finished:
        return item.ticked is not False
    titles = (
        at for at, other in enumerate(document.items) if other.shape is Shape.HEADING and other.start <= item.start
    )
    nearest = max(titles, default=None)
    return nearest is not None and section_is_closed(document.items, nearest, reader)


def _is_left_open(item: Item, reader: Reader, *, describes_a_task: bool = False) -> bool:
    """What describes a closed task is worded as owed, so there only a plain leftover counts."""
    owed = [s for s in reader.read(item.body).sentences if s.cues & Cue.OBLIGATION and not s.cues & Cue.DONE]
    if describes_a_task:
        owed = [sentence for sentence in owed if _LEFT_OVER.search(sentence.text) or IS_CJK.search(sentence.text)]
    return item.ticked is False or (not item.ticked and any(s.words > 4 or not s.cues & Cue.DEADLINE for s in owed))


def is_struck_out(item: Item) -> bool:
    cells = item.body.split("|")[1:] if item.shape is Shape.ROW else ()
    if any(_CLOSED_CELL.fullmatch(cell) for cell in cells):
        return True
    is_ticked = bool(item.ticked) and not _STILL_OWED.search(item.body)
    return is_ticked or item.body.lstrip("*| ").startswith(("~~", "✅", "✓", "✔"))


def marks_as_closed(item: Item) -> bool:
    """A ticked box, a closed heading, or a status line that closes its task."""
    pattern = _CLOSED_TITLE.search if item.shape is Shape.HEADING else _CLOSED_STATUS.match
    return bool(item.ticked or pattern(item.body))


def are_closed(named: Sequence[str], context: TrimContext, reader: Reader) -> bool:
    """Whether the record has none of these tickets open."""
    holders = [entry for ticket in named for entry in context.record.going_by(ticket) if entry.live]
    return bool(named) and all(is_closed(entry, reader) or _has_closed_status(entry, context) for entry in holders)


def unchecked(match: Match, claim: str) -> bool:
    """Whether the item asks for a check of something that the claim only says was done."""
    asks = any(
        s.cues & Cue.CHECK and s.cues & Cue.OWED and match.reader.opens_with_check(s) for s in match.reading.sentences
    )
    return asks and not match.reader.read(claim).cues & Cue.CHECK


def find_closure(match: Match, context: TrimContext) -> Closure | None:
    item, reader = match.item, match.reader
    named = tickets(item.body) or _BARE_ID.findall(fold(item.body[:12]))
    ticket = own_ticket(item) or (named[0] if len(named) == 1 and len(match.parts) == 1 else None)
    if ticket and (closure := _closed_under(ticket, match, context)):
        return closure
    if row := next((entry for entry in match.newest if _is_its_closed_row(entry.item, item)), None):
        return Closure(f"Its row in {row.path} is closed.", row)
    if len(match.parts) > 2 and item.shape is not Shape.HEADING:
        return None  # one closing sentence cannot answer for a long paragraph
    for entry in match.newest:
        claim = entry.item.body
        if _is_ticked_in_short(entry, match):
            closes = not unchecked(match, claim)
        else:
            closes = answers(match, claim) and (is_closed(entry, reader) or _has_its_verb_in_the_past(claim, match))
        if closes and not context.belongs_to_another(entry, match.terms):
            return Closure(f"{entry.path} now reports it as finished.", entry)
    for message in (context.message, *context.earlier_messages):
        claims = _claims(message, reader) if message is context.message else message.split("\n")[:1]
        did_work = bool(context.changed_paths) or tokens(message[:40])[:1] == tokens(item.body[:40])[:1]
        if any(commit_answers(match, claim, did_work=did_work) for claim in claims):
            return Closure(f"{'This' if message is context.message else 'An earlier'} commit says that it was done.")
    return None


def _is_its_closed_row(new: Item, old: Item) -> bool:
    """The same cells up to the status. Those after it may now tell of the result."""
    cells = [cell.strip() for cell in new.body.split("|")] if new.shape is old.shape is Shape.ROW else []
    status = next((at for at, cell in enumerate(cells) if at and _CLOSED_CELL.fullmatch(cell)), 0)
    return bool(terms(" ".join(cells[:status]))) and cells[:status] == [c.strip() for c in old.body.split("|")][:status]


def _claims(message: str, reader: Reader) -> Iterator[str]:
    """A message's subject and bullets, but for those under a line such as "Removed for space:"."""
    subject, *body = message.split("\n")
    yield subject
    lead = subject
    for line in filter(str.strip, body[:40]):
        if not line.lstrip().startswith(("- ", "* ")):
            lead = line
        elif not reader.read(lead).cues & (Cue.PUT_OFF | _PUTS_IT_OFF):
            yield line.lstrip(" -*")


def _is_ticked_in_short(entry: Entry, match: Match) -> bool:
    """A task may lose words as it is ticked, but not a second half."""
    if not (entry.item.ticked and len(entry.terms) > 1 and entry.terms <= match.terms):
        return False
    return len(match.parts) == 1 and {"and", "then", "plus"}.isdisjoint(tokens(match.item.body))


def _has_its_verb_in_the_past(claim: str, match: Match) -> bool:
    """As when "to supply" has become "supplied"."""
    new_words = set(tokens(claim)).difference(tokens(match.item.body))
    past = any(word.endswith("ed") and terms(word) & match.terms for word in new_words)
    return past and not match.reader.read(claim).cues & (Cue.OWED | Cue.UNDONE | Cue.LESSON)


def answers(match: Match, claim: str) -> bool:
    said = terms(claim)
    share = match.share(said, match.subject)
    if share < _SAYS_SO_UNSPACED or (share < _SAYS_SO and not IS_CJK.search(claim)):
        return False
    owed = [part.sentence.terms for part in match.parts if part.sentence.cues & Cue.OBLIGATION]
    if any(match.share(said, wanted) < 0.4 for wanted in owed) or unchecked(match, claim):
        return False
    text = match.item.body
    return not (
        leaves_half(text, claim) or names_another(text, claim) or swaps_a_word(text, claim) or reversal(text, claim)
    )


def commit_answers(match: Match, claim: str, *, did_work: bool) -> bool:
    """Whether a commit's words say that an item was done. One that only edits the record must say so outright."""
    if not answers(match, claim):
        return False
    own_words = set(tokens(match.item.body))
    added = match.reader.sentence(" ".join(word for word in tokens(claim) if word not in own_words))
    if added.cues & (Cue.PUT_OFF | Cue.UNDONE | Cue.NEGATION | _PUTS_IT_OFF):
        return False
    return did_work or bool(added.cues & Cue.DONE or FINISHES.match(claim)) or _has_its_verb_in_the_past(claim, match)


def leaves_half(text: str, claim: str) -> bool:
    """Whether the text goes on to a second thing, of which the claim says nothing."""
    _, *halves = map(terms, _AND_THEN.split(text))
    return any(len(half) > ("then" not in text) and half.isdisjoint(terms(claim)) for half in halves)


def _closed_under(ticket: str, match: Match, context: TrimContext) -> Closure | None:
    def is_closed_by(claim: str) -> bool:
        """A ticket that is closed takes its checks with it. One that is only mentioned does not."""
        return bool(own_ticket(match.item)) or not unchecked(match, claim)

    name, reader = ticket.upper(), match.reader
    for entry in context.record.going_by(ticket):
        if (is_closed(entry, reader) or _has_closed_status(entry, context)) and is_closed_by(entry.item.body):
            return Closure(f"{name} is closed in {entry.path}.", entry)
    sources = [*context.fresh.mentioning(ticket), *context.added_ranges]
    for source in sources:
        for sentence in reader.read(source.item.body).sentences:
            finished = reports_done(sentence) or is_closed(source, reader)
            if finished and _names(sentence, ticket) and is_closed_by(sentence.text):
                return Closure(f"{source.path} reports {name} as finished.", source)
    messages = (message for message in (context.message, *context.earlier_messages) if ticket in fold(message))
    for sentence in (s for m in messages for claim in _claims(m, reader) for s in reader.read(claim).sentences):
        finishes = FINISHES.match(sentence.text) and not sentence.cues & (_PUTS_IT_OFF | Cue.UNDONE)
        finished = finishes or (reports_done(sentence) and not sentence.cues & Cue.PUT_OFF)
        if finished and _names(sentence, ticket) and is_closed_by(sentence.text):
            return Closure(f"A commit message reports {name} as finished.")
    return None


def _has_closed_status(entry: Entry, context: TrimContext) -> bool:
    """Whether a status line directly under a task's heading closes it."""
    return any(map(_CLOSED_STATUS.match, context.lines_under(entry)[:6]))


def reports_done(sentence: Sentence) -> bool:
    return bool(sentence.cues & Cue.DONE) and not sentence.cues & (Cue.OBLIGATION | Cue.IMPERATIVE | Cue.UNDONE)


def _names(sentence: Sentence, ticket: str) -> bool:
    if ticket in sentence.terms:
        return True
    return any(
        ticket.startswith(prefix)
        and ticket[len(prefix) :].isdigit()
        and int(low) <= int(ticket[len(prefix) :]) <= int(high)
        for prefix, low, high in ID_RANGE.findall(fold(sentence.text))
    )
