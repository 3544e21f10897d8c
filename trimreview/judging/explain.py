"""Turn a score into a verdict: the item's fate, the reason in words, and the evidence."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from trimreview.config.model import Role
from trimreview.judging.classify import is_standing_rule, setting_of
from trimreview.judging.closure import is_closed
from trimreview.judging.context import TrimContext
from trimreview.judging.entry import Entry
from trimreview.judging.matching import COPY, GIST, Match
from trimreview.judging.signals import Observed
from trimreview.judging.verdict import Change, Evidence, Fate, Kind, Verdict
from trimreview.judging.weakening import vanished_runs
from trimreview.judging.words import terms, tokens
from trimreview.record.secrets import mask_secrets
from trimreview.wording import count, one_line

PASSING = "It reads as passing state, with nothing owed."
_PHRASE_END = re.compile(r"[,;:—–]\s|[()`*|\"，、]")
_TELLING = 0.2  # the share of a sentence that a missing phrase must be, to be worth quoting


def loss(seen: Observed, score: float) -> Verdict:
    match, context, weakening = seen.match, seen.context, seen.weakening
    kind = weakening.kind if weakening else seen.worst.kind
    if kind is Kind.STATE:
        kind = match.setting.kind or (Kind.OBLIGATION if context.cueless else Kind.LESSON)
    what = mask_secrets(weakening.what, match.item.text) if weakening else "some of what it said"
    if weakening and (task := weakening.task):
        evidence: tuple[Evidence, ...] = (Evidence(context.after.path, task.start, context.role, task.text, task.key),)
        fate, why = Fate.WEAKENED, f"Its task survives without {what}."
    elif seen.survivor and seen.is_weakened:
        evidence = context.evidence([seen.survivor.entry, *match.resembling[:2]])
        fate, why = Fate.WEAKENED, f"It survives in {seen.survivor.entry.path}, without {what}."
    else:
        evidence = context.evidence([match.look_alike, *match.resembling[:2]])
        fate, why = Fate.LOST, _why_lost(seen, evidence)
        if seen.trail:
            why, evidence = seen.trail.why, tuple(dict.fromkeys([*seen.trail.evidence, *evidence[:1]]))
    verdict = Verdict(
        kind, fate, score, why, True, evidence=evidence, vanished=seen.vanished, is_plain=seen.is_plain_loss
    )
    fell_off = fate is Fate.LOST and context.lost_its_tail(match.item)
    return prefaced(verdict, "It fell off the end of a full file") if fell_off else verdict


def survives_as(
    change: Change, kind: Kind, score: float, why: str, evidence: tuple[Evidence, ...], went: Iterable[str]
) -> Verdict:
    """A flag on a line that is still there, and no longer says the same."""
    return Verdict(kind, Fate.WEAKENED, score, why, True, evidence=evidence, vanished=tuple(went), change=change)


def prefaced(verdict: Verdict, clause: str) -> Verdict:
    return replace(verdict, why=f"{clause}, and {verdict.why[0].lower()}{verdict.why[1:]}")


def elsewhere(seen: Observed, score: float) -> Verdict:
    assert seen.trail
    trail, kind = seen.trail, seen.worst.kind
    needs_a_look = not trail.pointed and kind is not Kind.STATE
    return Verdict(kind, Fate.ELSEWHERE, score, trail.why, notice=needs_a_look, evidence=trail.evidence)


def harmless(seen: Observed, score: float, *, is_near_miss: bool) -> Verdict:
    match, context, kind = seen.match, seen.context, seen.worst.kind
    if seen.closure:
        return Verdict(match.kind, Fate.DONE, score, seen.closure.why, evidence=context.evidence([seen.closure.entry]))
    if seen.ticket_holders:
        return with_copies(match, match.kind, seen.ticket_holders, context, score, "Its id is still in {}.")
    parts = [part for part in match.parts if part.kind is not Kind.STATE] or match.parts
    whole = [entry for entry in match.nearest if match.share(entry.around) >= GIST]
    holders = whole or [part.entry for part in parts if part.entry]
    if holders and (min(part.covered for part in parts) >= GIST or match.covered >= COPY):
        verdict = with_copies(match, kind, holders, context, score, "It stands in {}, in other words.")
        return replace(verdict, notice=verdict.notice or is_near_miss)
    if is_near_miss:
        fate = Fate.STALE if kind is Kind.STATE else Fate.WEAKENED if match.covered >= 0.4 else Fate.LOST
        why = "Some of it is gone, but probably nothing that matters."
    elif kind is Kind.STATE:
        fate, why = Fate.STALE, PASSING
    elif kind is Kind.OBLIGATION and match.share(context.work_terms) > match.covered:
        fate, why = Fate.DONE, "The latest commits deal with its subject."
    elif match.resembling:
        fate, why = Fate.KEPT, "Its subject is still in the record, in other words."
    else:
        fate, why = Fate.STALE, "It is gone, but reads as a passing step."
    return Verdict(kind, fate, score, why, notice=is_near_miss, evidence=context.evidence(match.resembling[:1]))


def with_copies(
    match: Match, kind: Kind, holders: list[Entry], context: TrimContext, score: float, why: str
) -> Verdict:
    """What becomes of an item that has copies depends on where they are. `why` has a gap for the path."""
    best = next((entry for entry in holders if context.loads(entry)), holders[0])
    evidence, still_open = context.evidence([best]), kind is not Kind.STATE and not match.setting.finished
    if still_open and kind is Kind.OBLIGATION and _reports_it_finished(best, match):
        return Verdict(kind, Fate.DONE, score, f"{best.path} reports it as finished.", evidence=evidence)
    must_load = best.live or kind is not Kind.LESSON or is_standing_rule(match.reading, match.setting)
    is_in_place = best.path == context.after.path and context.role is Role.MEMORY  # where every entry is meant to load
    if (is_in_place or (still_open and must_load)) and not context.loads(best):
        live = [entry for entry in match.nearest if context.loads(entry) and match.share(entry.around) >= GIST]
        if not live:
            where = f"a part of {best.path} that" if best.live else f"{best.path}, which"
            why = f"Its only copy is in {where} agents do not load."
            return Verdict(kind, Fate.BURIED, score, why, notice=True, evidence=evidence)
    return Verdict(kind, Fate.KEPT, score, why.replace("{}", best.path), evidence=evidence)


def _reports_it_finished(entry: Entry, match: Match) -> bool:
    """An exact copy says nothing new, unless it has moved under a heading for finished work."""
    if entry.item.key == match.item.key:
        return entry.item.ticked is None and setting_of(entry.item, entry.role, match.reader).finished
    return is_closed(entry, match.reader)


def _why_lost(seen: Observed, evidence: tuple[Evidence, ...]) -> str:
    match, worst = seen.match, seen.worst.sentence
    files = count(len(seen.context.record.documents), "file")
    if seen.unchecked_claim:
        return f"{seen.unchecked_claim.path} says that it was done, but not that it was checked."
    if match.look_alike:
        return f"The nearest line in {files} is about something else."
    shown = "".join(tokens(" ".join(passage.text for passage in evidence)))
    runs = vanished_runs(worst.text, match.terms - match.absent)
    phrases = [_bare(phrase) for run in runs for phrase in _PHRASE_END.split(run.text)]
    unshown = [phrase for phrase in phrases if not any(word in shown for word in tokens(phrase) if terms(word))]
    phrase = max(unshown, key=lambda words: match.share(terms(words)), default="")
    is_a_common_word = phrase.isalpha() and phrase.isascii() and len(worst.terms) > 2
    if is_a_common_word or match.share(terms(phrase), worst.terms) < _TELLING:
        return f"No passage in {files} says {'all of ' if evidence else ''}this."
    return f'Nothing in {files} mentions "{one_line(mask_secrets(phrase, match.item.text), 60)}".'


def _bare(phrase: str) -> str:
    """Without the small words at either end."""
    words = phrase.split()
    telling = [at for at, word in enumerate(words) if terms(word)]
    return " ".join(words[telling[0] : telling[-1] + 1]) if telling else ""
