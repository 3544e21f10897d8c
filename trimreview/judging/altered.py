"""Flag a rule or promise that survives with another number, date, name, negation or strength."""

from collections.abc import Sequence

from trimreview.judging.binding import matters, may_matter, states_a_rule
from trimreview.judging.changes import Difference, what_changed
from trimreview.judging.context import TrimContext
from trimreview.judging.cues import Reader, Sentence
from trimreview.judging.details import Aspect, details, phrases, plain
from trimreview.judging.entry import Entry
from trimreview.judging.explain import survives_as
from trimreview.judging.likeness import is_alike, may_be_alike
from trimreview.judging.matching import GONE, Match, Part
from trimreview.judging.verdict import Change, Kind, Verdict
from trimreview.judging.words import numbers, term_sequence, tokens
from trimreview.record.items import Shape, fold, own_ticket

# The guard stops a rule that was turned round. A new value may well be wanted, so that is left to the review.
_TURNED_SCORE, VALUE_SCORE = 0.5, 0.3
_LONGEST = 600  # characters in a sentence
_MOST_SENTENCES = 40
_SENSE = (Aspect.NEGATION, Aspect.STRENGTH)


def altered_verdict(match: Match, context: TrimContext) -> Verdict | None:
    item = match.item
    if match.setting.finished or item.shape in (Shape.CODE, Shape.FIELD) or item.text.lstrip().startswith("<!--"):
        return None
    successors = [entry for entry in match.newest if _may_succeed(entry, match)]
    if not successors:
        return None
    for at, old in enumerate(match.sentences[:_MOST_SENTENCES]):
        near = [(entry, new) for entry in successors for new in _near(old, entry.item.body, match.reader)]
        wordings = [new.text for _, new in near]
        if not near or old.text in wordings or not may_matter(old, wordings, match):
            continue
        versions = [(entry, new) for entry, new in near if is_alike(old.text, new.text)]
        if not versions:
            continue
        entry, new = min(versions, key=lambda version: len(what_changed(old.text, version[1].text)))
        part = match.parts[at]
        alteration = _alteration(part, new, match, context)
        if alteration and not context.goes_back_to(item, entry.item):
            why, score = alteration
            went = [old.text, *_also_gone(match, part)]
            return survives_as(Change.CHANGED, _kind(part), score, why, context.evidence([entry]), went)
    return None


def repointed_verdict(match: Match, copies: Sequence[Entry], context: TrimContext) -> Verdict | None:
    """A key leaves out punctuation, so "1.5%" and "15%" pass for copies of each other."""
    body = match.item.body
    if any(copy.item.body == body or numbers(copy.item.body) == numbers(body) for copy in copies):
        return None
    entry = copies[0]
    for part, new in zip(match.parts, match.reader.read(entry.item.body).sentences, strict=False):
        if numbers(part.sentence.text) != numbers(new.text) and (alteration := _alteration(part, new, match, context)):
            why, score = alteration
            return survives_as(Change.CHANGED, _kind(part), score, why, context.evidence([entry]), [part.sentence.text])
    return None


def _also_gone(match: Match, altered: Part) -> list[str]:
    others = (part for part in match.parts if part is not altered and part.kind is not Kind.STATE)
    return [part.sentence.text for part in others if part.covered < GONE]


def _alteration(part: Part, new: Sentence, match: Match, context: TrimContext) -> tuple[str, float] | None:
    """What changed, in words, and its score."""
    old = part.sentence.text
    told = [d for d in what_changed(old, new.text) if matters(d, part, new, match) and not _was_announced(d, context)]
    if told:
        is_turned = any(difference.aspect is Aspect.NEGATION or difference.group == "firm" for difference in told)
        return " ".join(map(str, told[:3])), _TURNED_SCORE if is_turned else VALUE_SCORE
    if states_a_rule(old, part.sentence, match) and (swap := _swap(old, new.text)):
        return swap, _TURNED_SCORE
    return None


def _swap(old: str, new: str) -> str | None:
    """As when "from A to B" has become "from B to A", with no other change."""
    if sorted(tokens(old)) != sorted(tokens(new)):
        return None
    ours, theirs = _after_directions(old), _after_directions(new)
    moved = [word for word in ours if theirs.get(word) != ours[word]]
    if len(moved) == 2 and (ours[moved[0]], ours[moved[1]]) == (theirs.get(moved[1]), theirs.get(moved[0])):
        return f'What follows "{moved[0]}" and what follows "{moved[1]}" changed places.'
    return None


def _after_directions(text: str) -> dict[str, tuple[str, ...]]:
    found = phrases("binding", "direction").finditer(text)
    return {fold(word[0]): term_sequence(text[word.end() :])[:1] for word in found}


def has_it_as_before(verdict: Verdict, entry: Entry, reader: Reader) -> bool:
    """Whether a passage has each sentence that went, with every detail that it had, and in its old sense."""
    return all(_holds(entry, reader.sentence(text), reader) for text in verdict.vanished)


def _holds(entry: Entry, old: Sentence, reader: Reader) -> bool:
    for new in _near(old, entry.item.body, reader):
        if new is not old and not is_alike(old.text, new.text):
            continue
        differences = what_changed(old.text, new.text)
        if not (any(d.old or d.aspect in _SENSE for d in differences) or _swap(old.text, new.text)):
            return True
    return False


def _may_succeed(entry: Entry, match: Match) -> bool:
    if not entry.live or entry.item.ticked:
        return False
    is_in_its_section = entry.item.headings[-1:] == match.item.headings[-1:]
    is_close = is_in_its_section or 2 * len(entry.terms & match.terms) > len(entry.terms)
    return is_close and own_ticket(entry.item) == own_ticket(match.item)


def _near(old: Sentence, text: str, reader: Reader) -> list[Sentence]:
    """The sentence itself, if the text has it, or else those that may be its later version."""
    sentences = reader.read(text).sentences
    if old.text in text and any(sentence.text == old.text for sentence in sentences):
        return [old]
    if len(old.text) > _LONGEST:
        return []
    return [new for new in sentences[:_MOST_SENTENCES] if len(new.text) <= _LONGEST and may_be_alike(old, new)]


def _was_announced(difference: Difference, context: TrimContext) -> bool:
    """Whether the commit's message names both values, or names the new one and comes with other work."""
    if difference.group == "doubt":
        return bool(context.changed_paths or phrases("binding", "checked").search(context.message))
    if difference.aspect in _SENSE or not (difference.old and difference.new):
        return False
    said = {detail.value for detail in details(plain(context.message[:_LONGEST]))}
    return difference.new.value in said and (difference.old.value in said or bool(context.changed_paths))


def _kind(part: Part) -> Kind:
    if phrases("binding", "promise").search(part.sentence.text):
        return Kind.OBLIGATION
    return Kind.LESSON if part.kind is Kind.STATE else part.kind
