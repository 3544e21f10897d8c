"""What a review covers, and how decisions travel."""

import pytest

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff
from trimreview import open_review

WEEK = 7 * 24 * 3600


def commits(operator: Operator, *arguments: str) -> list[str]:
    return [trim["commit"] for trim in operator.scan(*arguments)["trims"]]


def test_open_flags_are_waived_only_if_the_operator_insists(work):
    drop(work, PROMISE)
    operator = Operator(work)
    refusal = operator.run("signoff")
    assert (refusal.status, "1 flag still open" in refusal.err) == (1, True)
    operator.do("signoff", "--force")
    assert (operator.statuses(), operator.scan("--all")["trims"][0]["signed_off"]) == (["waived"], True)
    assert "Nothing to sign off" in operator.do("signoff")
    operator.restore("Promised")
    assert operator.statuses() == ["restored"]


def test_the_first_review_and_those_after_it(work):
    work.clock -= WEEK
    base = work.commit({"HANDOFF.md": handoff("Build 0 is green."), "TASKS.md": f"- Rotate logs\n- {PROMISE}\n"})
    work.git("switch", "-qc", "side")
    old_trim = work.commit({"TASKS.md": "- Rotate logs\n"})
    work.git("switch", "-q", "main")
    trims = [work.commit({"HANDOFF.md": handoff(f"Build {number} is green.")}) for number in range(1, 23)][::-1]
    operator = Operator(work)
    assert commits(operator) == trims[:20]
    assert commits(operator, "--since", base) == trims
    operator.do("signoff")
    assert commits(operator) == []
    work.git("merge", "-q", "side", "-m", "Merge")
    assert commits(operator) == [old_trim]


def test_the_first_review_has_the_whole_day(work):
    trims = [work.commit({"HANDOFF.md": handoff(f"Build {number} is green.")}) for number in range(23)]
    assert commits(Operator(work)) == trims[:0:-1]


def test_a_trim_that_was_not_shown_is_not_signed_off(work):
    drop(work, PROMISE)
    with open_review(work.root) as review:
        review.scan()
        unseen = drop(work, OTHER_PROMISE)
        review.sign_off(force=True)
    assert commits(Operator(work)) == [unseen]


def test_signing_off_one_seat_leaves_the_others(work):
    work.commit({"agents/a/HANDOFF.md": handoff(PROMISE), "agents/b/HANDOFF.md": handoff(GOAL)})
    work.commit({"agents/a/HANDOFF.md": handoff(), "agents/b/HANDOFF.md": handoff()})
    operator = Operator(work)
    operator.do("signoff", "--seat", "a", "--force")
    assert [trim["seat"] for trim in operator.scan()["trims"]] == ["b"]


@pytest.mark.parametrize("rewrite", ["rebase", "squash"])
def test_decisions_and_sign_offs_survive(work, rewrite):
    work.commit({"HANDOFF.md": handoff(PROMISE, LESSON, OTHER_PROMISE), "TASKS.md": "- [ ] Rotate logs\n"})
    work.git("switch", "-qc", "night")
    work.commit({"HANDOFF.md": handoff(LESSON, OTHER_PROMISE)})
    work.commit({"HANDOFF.md": handoff()})
    operator = Operator(work)
    operator.restore("Promised")
    operator.do("stale", operator.id("Never"))
    operator.do("signoff", "--force")
    ids = [item["id"] for item in operator.items("", "--all")]
    work.git("switch", "-q", "main")
    work.commit({"code.py": "pass\n"})
    if rewrite == "rebase":
        work.git("rebase", "-q", "main", "night")
    else:
        work.git("merge", "-q", "--squash", "night")
        work.commit({})
    after = [(item["id"], item["status"]) for item in operator.items("", "--all")]
    assert [status for _, status in after] == ["restored", "stale", "waived"]
    assert rewrite == "squash" or [name for name, _ in after] == ids  # a squash has a new date
    assert commits(operator) == []
    for _ in range(3):
        operator.do("undo")
    assert work.read("TASKS.md") == "- [ ] Rotate logs\n"
    assert operator.statuses().count("open") == 3


def test_two_clones_merge_and_each_operator_undoes_their_own(work, tmp_path):
    drop(work, GOAL, PROMISE)
    clone = work.clone(tmp_path / "clone")
    clone.git("config", "user.name", "Colleague")
    ours, theirs = Operator(work), Operator(clone)
    ours.restore("Goal")
    theirs.do("stale", theirs.id("Promised"))
    theirs.do("signoff", "--force")
    work.git("pull", "-q", "--no-rebase", "--no-edit", str(clone.root), "main")
    assert (ours.statuses(), commits(ours)) == (["restored", "stale"], [])
    ours.do("undo")
    assert work.read("HANDOFF.md") == handoff()
    assert ours.statuses() == ["waived", "stale"]
    assert len(commits(ours)) == 1
