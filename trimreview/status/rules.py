"""The rules of a status, in order. The first alarm raises a flag, and the first answer settles it."""

from trimreview.judging.verdict import Fate
from trimreview.model.decision import Action, Decision
from trimreview.model.facts import Applied, Bearing
from trimreview.model.finding import Alarm, Answer, Decided, Finding, HeldOutside, Repeat


def pinned(finding: Finding) -> Alarm | None:
    return Alarm.PINNED if finding.facts.pinned and finding.facts.pinned.verdict.flagged else None


def postponed(finding: Finding) -> Alarm | None:
    """It stays a flag, even if only a model raised it."""
    return Alarm.POSTPONED if finding.facts.latest(Action.LATER) else None


def by_model(finding: Finding) -> Alarm | None:
    return Alarm.MODEL if finding.opinion and finding.opinion.is_loss and not finding.facts.pinned else None


def by_words(finding: Finding) -> Alarm | None:
    return Alarm.WORDS if finding.assessment.flagged else None


def copy_gone(finding: Finding) -> Alarm | None:
    return Alarm.COPY_GONE if finding.facts.gone_copy else None


def lapsed(finding: Finding) -> Alarm | None:
    return Alarm.LAPSED if finding.facts.lapsed_restores else None


def raised_before(finding: Finding) -> Alarm | None:
    """A config that judges less takes no flag away. A copy, a close or a model may."""
    is_missing = finding.verdict.fate in (Fate.LOST, Fate.WEAKENED, Fate.STALE)
    is_rejudged = finding.opinion or finding.facts.pinned
    return Alarm.RAISED if finding.facts.was_flagged and is_missing and not is_rejudged else None


def decided(finding: Finding, _: Finding | None) -> Answer | None:
    """Even an item that was never flagged may be decided. Waiving it, or leaving it unread, yields to any other."""
    own = [each.decision for each in settling(finding) if each.bearing is Bearing.ITSELF]
    if own:
        return Decided(min(own, key=lambda decision: decision.action in (Action.SIGNOFF, Action.UNREAD)))
    return None


def let_go(finding: Finding, _: Finding | None) -> Answer | None:
    """Words that were once marked stale stay so, until they are pinned."""
    for decision in (each.decision for each in settling(finding) if each.decision.action is Action.STALE):
        if finding.alarm and not (finding.pin and finding.pin.sequence > decision.sequence):
            return Decided(decision)
    return None


def recovered(finding: Finding, _: Finding | None) -> Answer | None:
    return None if finding.facts.recovery_lapsed else finding.facts.recovery


def repeated(finding: Finding, first: Finding | None) -> Answer | None:
    was_decided = decided_with_its_card(finding)
    return Repeat(first.trim if first else None) if finding.alarm and (first or was_decided) else None


def held_outside(finding: Finding, _: Finding | None) -> Answer | None:
    return HeldOutside(finding.facts.held_in) if finding.facts.held_in else None


def kept_for_later(finding: Finding, _: Finding | None) -> Answer | None:
    later = finding.facts.latest(Action.LATER)
    return Decided(later.decision) if later and not later.has_lapsed else None


ALARMS = (pinned, postponed, by_model, by_words, copy_gone, lapsed, raised_before)
ANSWERS = (decided, let_go, recovered, repeated, held_outside, kept_for_later)


def alarm_for(finding: Finding) -> Alarm | None:
    return next(filter(None, (rule(finding) for rule in ALARMS)), None)


def answer_for(finding: Finding, first: Finding | None) -> Answer | None:
    """`first` is an earlier flag for the same loss."""
    return next(filter(None, (rule(finding, first) for rule in ANSWERS)), None)


def decided_with_its_card(finding: Finding) -> Decision | None:
    return next((each.decision for each in settling(finding) if each.bearing is Bearing.REPEAT), None)


def settling(finding: Finding) -> list[Applied]:
    return [
        each for each in finding.facts.decisions if each.decision.action is not Action.LATER and not each.has_lapsed
    ]
