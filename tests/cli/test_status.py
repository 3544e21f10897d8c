"""A finding's id, and its status as of today."""

import pytest

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff


def test_stale_silences_repeats_until_it_is_undone(work):
    drop(work, PROMISE)
    operator = Operator(work)
    assert operator.run("scan").status == 1
    operator.do("stale", operator.id("Promised"))
    drop(work, PROMISE)
    assert operator.statuses() == ["stale", "stale"]
    assert operator.run("scan").status == 0
    operator.do("undo")
    assert operator.statuses().count("open") == 1


def test_a_second_loss_is_a_new_flag_with_an_id_that_every_range_and_clone_shares(work, tmp_path):
    drop(work, GOAL)
    operator = Operator(work)
    operator.restore("Goal")
    work.commit({"HANDOFF.md": handoff()})
    first, second = operator.items()
    assert (first["status"], second["status"]) == ("restored", "open")
    assert first["id"] != second["id"]
    assert operator.items("", "--commit", "HEAD") == operator.items("", "--since", "HEAD~") == [second]
    assert Operator(work.clone(tmp_path / "clone")).items() == [first, second]


def test_a_restored_task_that_goes_again_keeps_one_owner_and_its_origin(work):
    drop(work, PROMISE, beside={"TASKS.md": "- [ ] Rotate logs\n"})
    operator = Operator(work)
    operator.restore("Promised")
    restored = work.read("TASKS.md")
    work.commit({"TASKS.md": "- [ ] Rotate logs\n"})
    assert operator.statuses() == ["restored", "open"]
    operator.restore("Promised")
    assert work.read("TASKS.md") == restored


def test_an_item_that_an_agent_put_back_is_recovered(work):
    drop(work, PROMISE)
    work.commit({"TASKS.md": f"- [ ] {PROMISE}\n"})
    assert Operator(work).statuses() == ["recovered"]


def test_one_loss_from_two_files_is_one_flag(work):
    work.commit({"HANDOFF.md": handoff(PROMISE), "TASKS.md": f"- Rotate logs\n- {PROMISE}\n"})
    work.commit({"HANDOFF.md": handoff(), "TASKS.md": "- Rotate logs\n"})
    operator = Operator(work)
    assert sorted(operator.statuses()) == ["duplicate", "open"]
    operator.do("restore", next(item["id"] for item in operator.items() if item["status"] == "open"))
    assert sorted(operator.statuses()) == ["duplicate", "restored"]


def test_outside_memory_and_untracked_files_change_only_the_status(work, tmp_path):
    drop(work, LESSON, PROMISE, OTHER_PROMISE)
    (tmp_path / "memory.md").write_text(f"- {LESSON}\n")
    (tmp_path / "own.toml").write_text(
        f'[[seat]]\nname = "main"\nhandoff = ["HANDOFF.md"]\nmemory = ["{tmp_path}/memory.md"]'
    )
    work.write({"scratch.md": f"- {PROMISE}\n", "HANDOFF.old.md": handoff(OTHER_PROMISE)})
    items = Operator(work, "--config", str(tmp_path / "own.toml")).items()
    assert [(item["flagged"], item["status"]) for item in items] == [(True, "recovered")] * 2 + [(True, "open")]


@pytest.mark.parametrize("signed_off", [False, True])
def test_a_decision_that_an_agent_reverts_is_open_again(work, signed_off):
    drop(work, GOAL)
    operator = Operator(work)
    operator.restore("Goal")
    restore = work.git("rev-parse", "HEAD")
    if signed_off:
        operator.do("signoff")
    work.git("revert", "--no-edit", restore)
    assert [item["status"] for item in operator.items()] == ["open"]
    assert "reverted a decision" in operator.run("scan").out
    operator.restore("Goal")
    operator.do("signoff")
    assert "reverted a decision" not in operator.do("scan")
    assert operator.items() == []


def test_a_merge_is_a_trim_only_for_what_it_dropped_itself(work):
    work.commit({"HANDOFF.md": handoff(GOAL)})
    work.git("switch", "-qc", "side")
    work.commit({"HANDOFF.md": handoff(GOAL, PROMISE)})
    work.git("switch", "-q", "main")
    work.commit({"HANDOFF.md": handoff()})
    work.git("merge", "-q", "-s", "ours", "side", "-m", "Merge")
    assert [(item["text"][2:], item["status"]) for item in Operator(work).items()] == [
        (GOAL, "open"),
        (PROMISE, "open"),
    ]


@pytest.mark.parametrize(
    ("heading", "note", "is_closed"),
    [
        ("Done", PROMISE, False),
        ("Done", "Sent the export.", True),
        ("T-4: Send the export (done)", PROMISE, True),
        ("T-4: Send the export (done)", "Still need to tell support about it.", False),
    ],
)
def test_a_closed_section_may_describe_its_task_but_hold_nothing_left_over(work, heading, note, is_closed):
    work.commit({"HANDOFF.md": handoff(), "TASKS.md": f"# Tasks\n\n## {heading}\n\n- {note}\n"})
    Operator(work).do("tidy")
    assert (note not in work.read("TASKS.md")) is is_closed
