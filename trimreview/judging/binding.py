"""Tell a changed detail that binds somebody from one that is meant to move, such as a count or a version."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from trimreview.judging.changes import Difference
from trimreview.judging.classify import LABEL, kind_of
from trimreview.judging.cues import Cue, Phrases, Sentence
from trimreview.judging.details import WORDS, Aspect, Detail, clause_around, details, phrases, plain
from trimreview.judging.likeness import gist
from trimreview.judging.matching import Match, Part
from trimreview.judging.verdict import Kind
from trimreview.judging.words import listed, terms, tokens
from trimreview.record.items import fold

_LONGEST_TITLE = 4  # terms: a longer heading may only mention rules
_RULE, _BINDS, _LIMIT, _DEADLINE, _NEGATION = (1 << bit for bit in range(5))
_PROGRESS = re.compile(r"\d ?(?:/|of|von|sur|de|из) ?\d")
_SLASHED_DATE = re.compile(r"\d/\d\d?/\d\d")


def may_matter(sentence: Sentence, wordings: Sequence[str], match: Match) -> bool:
    """Whether a sentence or its later wordings have any of the words that `matters` asks for. Few do."""
    old, later = tokens(sentence.text), tokens(" ".join(wordings))
    signs, later_signs = _signs().find(old), _signs().find(later)
    if signs & (_RULE | _BINDS) or later_signs & _RULE or _stands_as_a_rule(sentence, match):
        return True
    is_negated = (signs | later_signs) & _NEGATION or any(word.endswith("n't") for word in (*old, *later))
    if match.setting.kind is Kind.LESSON and is_negated:
        return True
    is_a_task = _is_a_task(sentence, match)
    return bool((signs & _LIMIT and (is_a_task or match.setting.kind)) or (signs & _DEADLINE and is_a_task))


@cache
def _signs() -> Phrases:
    binding, strength = WORDS["binding"], WORDS["strength"]
    lists = {
        _RULE: binding["rule"],
        _BINDS: ",".join([binding["promise"], strength["firm"], strength["doubt"]]),
        _LIMIT: binding["limit"],
        _DEADLINE: binding["deadline"],
        _NEGATION: WORDS["negation"],
    }
    return Phrases({sign: listed(entries) for sign, entries in lists.items()})


def matters(difference: Difference, part: Part, later: Sentence, match: Match) -> bool:
    old, new = plain(part.sentence.text), plain(later.text)
    clauses = [
        clause_around(text, detail.start, detail.end)
        for text, detail in ((old, difference.old), (new, difference.new))
        if detail
    ]
    is_now_done = later.cues & ~part.sentence.cues & Cue.DONE
    if is_now_done or any(map(phrases("binding", "passing").search, clauses)):
        return False
    is_a_rule = states_a_rule(clauses[0], part.sentence, match)
    is_promised = bool(phrases("binding", "promise").search(old))
    if difference.aspect is Aspect.NEGATION:
        binds = is_a_rule or is_promised or match.setting.kind is Kind.LESSON
        return binds and bool(gist(clauses[0])) and _is_turned_round(old, new)
    if difference.aspect is Aspect.STRENGTH:
        return _is_looser(difference, old, new, is_a_rule=states_a_rule(old, part.sentence, match))
    if not (difference.old and difference.new) or not _is_another_value(difference.old, difference.new, old):
        return False
    if difference.aspect is Aspect.NAME:
        return (is_a_rule or is_promised) and gist(old, with_names=False) == gist(new, with_names=False)
    is_a_task = _is_a_task(part.sentence, match)
    is_limited = phrases("binding", "limit").search(clauses[0]) and (is_a_task or match.setting.kind)
    return is_a_rule or is_promised or bool(is_limited) or (is_a_task and _is_a_deadline(difference.old, clauses[0]))


def _is_a_task(sentence: Sentence, match: Match) -> bool:
    return match.setting.kind is Kind.OBLIGATION or kind_of(sentence, match.setting) in (Kind.OBLIGATION, Kind.GOAL)


def states_a_rule(clause: str, sentence: Sentence, match: Match) -> bool:
    return bool(phrases("binding", "rule").search(clause)) or _stands_as_a_rule(sentence, match)


def _stands_as_a_rule(sentence: Sentence, match: Match) -> bool:
    """Among lessons and findings there are many counts and measurements, so there only an order or an aim is one."""
    cues, setting = sentence.cues, match.setting
    label = LABEL.match(match.item.body)
    titles = [*match.item.headings[-1:], label[0] if label else ""]
    if any(map(_names_rules, titles)):
        return not cues & (Cue.PAST | Cue.DONE)
    return setting.kind in (Kind.LESSON, Kind.GOAL) and bool(cues & (Cue.IMPERATIVE | Cue.GOAL))


@lru_cache(maxsize=2_000)
def _names_rules(title: str) -> bool:
    return len(terms(title)) <= _LONGEST_TITLE and bool(phrases("binding", "titles").search(title))


def _is_looser(difference: Difference, old: str, new: str, *, is_a_rule: bool) -> bool:
    """A duty became a choice, a rule gained an exception, or a guess is now told as a fact."""
    groups = tuple(detail and detail.group for detail in (difference.old, difference.new))
    if groups == (None, "exception"):
        return is_a_rule and gist(old) < gist(new) and not phrases("binding", "turning").search(old)
    if groups == ("doubt", None):
        return gist(old) == gist(new)
    return groups == ("firm", "optional")


def _is_turned_round(old: str, new: str) -> bool:
    """With any other new word, such as "keep" for "never delete", it may say the same."""
    turning = [{fold(word) for word in phrases("binding", "turning").findall(text)} for text in (old, new)]
    return gist(old) == gist(new) and turning[0] == turning[1]


def _is_another_value(old: Detail, new: Detail, text: str) -> bool:
    """Not so an id, a version, a count of progress, or "tomorrow" that has become "today"."""
    if old.aspect is Aspect.DATE:
        is_nearer = old.group == new.group == "relative" and float(new.value) < float(old.value)
        return new.group == "vague" or (old.group == new.group and not is_nearer)
    if old.aspect is Aspect.NAME:
        return True
    before = text[: old.start].rstrip()
    is_counted = any(word.end() == len(before) for word in phrases("binding", "counted").finditer(before))
    is_progress = _PROGRESS.search(text, max(old.start - 6, 0), old.end + 6) and not _SLASHED_DATE.search(text)
    return "label" not in (old.group, new.group) and (bool(old.group) or not (is_counted or is_progress))


def _is_a_deadline(detail: Detail, clause: str) -> bool:
    is_a_date = detail.aspect is Aspect.DATE or detail.words.count("-") == 2 or _names_a_month(clause)
    return is_a_date and bool(phrases("binding", "deadline").search(clause))


def _names_a_month(clause: str) -> bool:
    return any(detail.group == "month" for detail in details(clause))
