"""The rules of a status, with no repository."""

import pytest

from tests.support.commands import LESSON, PROMISE
from trimreview.config.model import Role
from trimreview.git.history import Commit
from trimreview.judging.verdict import Evidence, Fate, Kind, Verdict
from trimreview.model.decision import Action, Decision
from trimreview.model.facts import NO_FACTS, Applied, Bearing, Facts, Opinion, Pinned, Recovered
from trimreview.model.finding import Finding
from trimreview.model.report import Reviewed
from trimreview.model.trim import Trim
from trimreview.record.items import Item, Shape, content_key
from trimreview.status.resolve import resolve

STALE, RESTORE, LATER, PIN, WAIVER = (
    Decision(action, sequence=at)
    for at, action in enumerate((Action.STALE, Action.RESTORE, Action.LATER, Action.PIN, Action.SIGNOFF))
)
LOST = Verdict(Kind.OBLIGATION, Fate.LOST, 0.9, "It is gone.", flagged=True)
KEPT = Verdict(Kind.OBLIGATION, Fate.KEPT, 0.0, "It stands.")
COPY = Evidence("ARCHIVE.md", 1, "archive", "", "")
PUT_BACK = Recovered("c9", "TASKS.md", closed=False)


def itself(decision, lapsed=False):
    return Applied(decision, Bearing.ITSELF, lapsed)


def says(p, doubt=""):
    return Opinion("model", p, Fate.LOST if p > 50 else Fate.STALE, "", "", doubt)


def trim(number, *findings, path="HANDOFF.md", signed_off=False):
    """Each finding is its words, its verdict and its facts."""
    commit = Commit(f"c{number}", (), number, number, "", "")
    made = Trim(commit, "main", Role.HANDOFF, path, path, "old", "new", "", (), "")
    items = [Item(1, 1, words, words, content_key(words), Shape.BULLET) for words, _, _ in findings]
    found = (Finding(made, at, item, *findings[at][1:]) for at, item in enumerate(items))
    return Reviewed(made, tuple(found), signed_off)


def statuses(*oldest_first, came_after=False):
    resolved = resolve(oldest_first[::-1], lambda *_: came_after)
    return [finding.status for reviewed in reversed(resolved) for finding in reviewed.findings]


@pytest.mark.parametrize(
    ("verdict", "facts", "status"),
    [
        (KEPT, NO_FACTS, "clear"),
        (LOST, NO_FACTS, "open"),
        (KEPT, Facts(opinion=says(80)), "open"),
        (LOST, Facts(opinion=says(2)), "cleared"),
        (LOST, Facts(opinion=says(2, "no quote")), "open"),
        (KEPT, Facts(pinned=Pinned(PIN, LOST), opinion=says(2)), "open"),
        (LOST, Facts(pinned=Pinned(PIN, KEPT), opinion=says(80)), "clear"),
        (KEPT, Facts(gone_copy=COPY), "open"),
        (KEPT, Facts((itself(STALE),)), "stale"),
        (LOST, Facts((itself(WAIVER),)), "waived"),
        (LOST, Facts((itself(WAIVER), itself(RESTORE))), "restored"),
        (KEPT, Facts((itself(RESTORE, lapsed=True),)), "open"),
        (LOST, Facts((Applied(RESTORE, Bearing.REPEAT),)), "duplicate"),
        (LOST, Facts((Applied(RESTORE, Bearing.EARLIER),)), "open"),
        (LOST, Facts((Applied(STALE, Bearing.EARLIER),)), "stale"),
        (LOST, Facts((Applied(STALE, Bearing.EARLIER),), Pinned(PIN, LOST)), "open"),
        (LOST, Facts((itself(LATER),), opinion=says(2)), "later"),
        (KEPT, Facts((itself(LATER, lapsed=True),)), "open"),
        (LOST, Facts(recovery=PUT_BACK), "recovered"),
        (LOST, Facts(recovery=PUT_BACK, recovery_lapsed=True), "open"),
        (LOST, Facts((itself(STALE),), recovery=PUT_BACK), "stale"),
        (LOST, Facts(held_in="/notes/MEMORY.md"), "recovered"),
    ],
)
def test_one_item(verdict, facts, status):
    (reviewed,) = resolve([trim(1, (PROMISE, verdict, facts))], lambda *_: False)
    assert (reviewed.findings[0].status, reviewed.findings[0].verdict) == (status, verdict)


def test_the_first_loss_is_open_and_knows_its_repeats():
    trims = [trim(2, (f"{PROMISE} Soon.", LOST, NO_FACTS), path="TASKS.md"), trim(1, (PROMISE, LOST, NO_FACTS))]
    (repeat,), (first,) = (reviewed.findings for reviewed in resolve(trims, lambda *_: False))
    assert (first.status, repeat.status, first.repeats) == ("open", "duplicate", (repeat,))


@pytest.mark.parametrize(("came_after", "status"), [(False, "duplicate"), (True, "open")])
def test_a_loss_after_the_decision_is_a_new_one(came_after, status):
    decided, again = trim(1, (PROMISE, LOST, Facts((itself(RESTORE),)))), trim(2, (PROMISE, LOST, NO_FACTS))
    assert statuses(decided, again, came_after=came_after) == ["restored", status]


def test_a_signed_off_trim_comes_back_for_the_item_that_is_due():
    signed = trim(1, (PROMISE, KEPT, Facts(gone_copy=COPY, is_due=True)), (LESSON, LOST, NO_FACTS), signed_off=True)
    (reviewed,) = resolve([signed], lambda *_: False)
    assert (reviewed.came_back, reviewed.signed_off) == (True, False)
    assert [finding.status for finding in reviewed.findings] == ["open", "clear"]
