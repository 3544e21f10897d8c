"""Which flags a morning shows one by one, so that it has an end."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from trimreview.model.finding import DECIDED, Alarm, Finding, Status
from trimreview.model.report import Report, by_score
from trimreview.status.cards import card_of

MOST_BY_WORDS = 10


class Queue(NamedTuple):
    cards: Sequence[Finding] = ()
    rest: Sequence[Finding] = ()  # which words alone raised, and which share one card


def queue_of(report: Report) -> Queue:
    """A decided flag keeps its place among the likeliest until the sign-off, so none moves up from the rest."""
    unsigned = (finding for reviewed in report.unsigned for finding in reviewed.findings or ())
    ranked = by_score(filter(_holds_a_place, unsigned))
    ranked += [flag for r in report.trims if r.signed_off for flag in r.open_flags if flag.alarm is Alarm.WORDS]
    likeliest = list(dict.fromkeys(map(_loss_of, ranked)))[:MOST_BY_WORDS]
    cards, rest = [], []
    for flag in report.open_flags:
        if flag.alarm is Alarm.WORDS and _loss_of(flag) not in likeliest:
            rest.append(flag)
        else:
            cards.append(flag)
    return Queue(cards, rest)


def _holds_a_place(finding: Finding) -> bool:
    if finding.alarm is Alarm.WORDS:
        return finding.status in (Status.OPEN, *DECIDED)
    return finding.alarm is Alarm.POSTPONED and finding.verdict.flagged


def _loss_of(flag: Finding) -> Hashable:
    """The same for all that one decision settles."""
    return card_of(flag) or (flag.trim.place, flag.item.key)
