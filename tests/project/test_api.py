"""The public Python interface, used as an outside program would."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff
from trimreview import NeedsConsent, open_review
from trimreview.record.restored import without_mark


def test_a_scan_has_the_fields_of_the_json_report(work):
    drop(work, PROMISE, LESSON, GOAL)
    with open_review(str(work.root)) as review:
        report = review.scan()
    assert json.loads(report.as_json()) == Operator(work).scan()
    scores = [flag.score for flag in report.open_flags]
    assert len(scores) == 3 and scores == sorted(scores, reverse=True)


def test_deciding_every_flag_and_signing_off(work):
    drop(work, PROMISE, LESSON, GOAL)
    with open_review(work.root) as review:
        ids = {flag.text.removeprefix("- "): flag.id for flag in review.scan().open_flags}
        with pytest.raises(NeedsConsent, match="3 flags still open"):
            review.sign_off()
        review.restore(ids[GOAL])
        review.stale(ids[LESSON])
        review.close(ids[PROMISE], "Sent on Thursday.")
        assert review.sign_off().commit == work.git("rev-parse", "HEAD")
        assert review.scan().trims == ()
    assert Operator(work).statuses() == ["closed", "stale", "restored"]
    assert without_mark(work.read("HANDOFF.md")) == handoff(GOAL)


def test_undo_reopens_the_flag(work):
    drop(work, GOAL)
    with open_review(work.root) as review:
        (flag,) = review.scan().open_flags
        review.restore(flag.id)
        review.undo()
        assert [again.id for again in review.scan().open_flags] == [flag.id]
    assert without_mark(work.read("HANDOFF.md")) == handoff()


def test_reading_a_side_branch_does_not_change_where_a_shared_loss_is_restored(work):
    drop(work, GOAL)
    work.git("switch", "-qc", "side")
    side = drop(work, OTHER_PROMISE)
    work.git("switch", "-q", "main")
    with open_review(work.root) as review:
        ids = {flag.text.removeprefix("- "): flag.id for flag in review.scan(ref="side").open_flags}
        review.restore(ids[GOAL])
    assert (without_mark(work.read("HANDOFF.md")), work.git("rev-parse", "side")) == (handoff(GOAL), side)


def test_it_works_outside_the_main_thread(work):
    def mark_stale():
        with open_review(work.root) as review:
            review.stale(review.scan().open_flags[0].id)

    drop(work, PROMISE)
    with ThreadPoolExecutor() as pool:
        pool.submit(mark_stale).result()
    assert Operator(work).statuses() == ["stale"]


def test_importing_the_package_loads_no_core():
    script = "import sys, trimreview; print(sorted(name for name in sys.modules if name.startswith('trimreview.')))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['trimreview.errors']\n"
