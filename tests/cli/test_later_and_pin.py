"""Keeping a flag for the next review, pinning an item, and the brief."""

import io
import json
import re

import pytest

from tests.support.commands import LESSON, OTHER_PROMISE, PROMISE, RECORD, Operator, drop, handoff
from trimreview.cli import run

PLAIN = "The harbour ferry currently runs from the green north pier."
REWORDED = "From the green north pier, the harbour ferry currently runs."


@pytest.fixture
def operator(work):
    return Operator(work)


def test_later_passes_each_sign_off_and_is_open_after_it(work, operator):
    drop(work, PROMISE, LESSON)
    operator.do("stale", operator.id(LESSON))
    for _ in range(2):
        operator.do("later", operator.id(PROMISE))
        assert (operator.statuses(PROMISE), operator.run("scan").status) == (["later"], 0)
        assert "keeping 1 flag for the next review" in operator.do("signoff")
        assert [item["status"] for item in operator.items()] == ["open", "stale"]
    operator.restore(PROMISE)
    assert operator.scan()["trims"] == []


def test_later_outlasts_a_rebase_and_can_be_undone(work, operator):
    drop(work, PROMISE)
    operator.do("later", operator.id(PROMISE))
    assert "already kept" in operator.refused("later", operator.id(PROMISE))
    operator.do("undo")
    assert operator.statuses() == ["open"]
    operator.do("later", operator.id(PROMISE))
    operator.do("signoff")
    work.git("rebase", "-q", "--force-rebase", "--root")
    assert [item["status"] for item in operator.items()] == ["open"]


def test_every_decision_is_stored_with_the_format_version(work, operator):
    drop(work, PROMISE, LESSON)
    operator.do("later", operator.id(PROMISE))
    operator.do("stale", operator.id(LESSON))
    stored = (json.loads(file.read_text()) for file in (work.root / ".trimreview" / "decisions").iterdir())
    assert {decision["action"]: decision["version"] for decision in stored} == {"later": 3, "stale": 3}


@pytest.fixture
def pinned(work, operator):
    """A plain fact, whose cut would be no flag."""
    work.commit({"HANDOFF.md": handoff(PLAIN.replace("runs", "is running"))})
    work.commit({"HANDOFF.md": handoff(PLAIN)})
    operator.do("pin", operator.id("ferry"))


@pytest.mark.parametrize(
    ("files", "fate"),
    [
        ({"HANDOFF.md": handoff()}, "lost"),
        ({"HANDOFF.md": handoff("The harbour ferry currently runs from the pier.")}, "weakened"),
        ({"HANDOFF.md": handoff(), "docs/old.md": f"- {PLAIN}\n"}, "lost"),
    ],
)
def test_any_loss_of_a_pinned_item_blocks_the_guard_and_is_a_flag(work, operator, pinned, files, fate):
    work.write(files)
    ran = operator.run("guard")
    assert ran.status == 1 and "Operator pinned it" in ran.out
    work.commit({})
    item = operator.items("ferry")[-1]
    assert (item["status"], item["fate"], item["pinned"]) == ("open", fate, True)


def test_a_pin_follows_its_item_through_rewordings_and_sign_offs(work, operator, pinned):
    work.commit({"HANDOFF.md": handoff(REWORDED)})
    operator.do("signoff")
    work.commit({"HANDOFF.md": handoff()})
    assert [item["status"] for item in operator.items()] == ["open"]


def test_without_its_pin_the_same_cut_is_harmless(work, operator, pinned):
    operator.do("undo")
    work.commit({"HANDOFF.md": handoff()})
    assert operator.statuses("ferry") == ["clear", "clear"]


def test_a_restored_item_is_pinned_even_in_an_ignored_section(work, operator):
    config = '[[seat]]\nhandoff = ["HANDOFF.md"]\ntasks = ["TASKS.md"]\n[judging]\nignore_sections = ["Tasks"]\n'
    drop(work, PROMISE, beside=RECORD | {".trimreview.toml": config})
    operator.restore(PROMISE)
    work.write({"TASKS.md": "# Tasks\n"})
    ran = operator.run("guard")
    assert ran.status == 1 and "Operator restored it" in ran.out and "badges" not in ran.out


SECTIONS = "# Tasks\n\n## T-1: Order new badges\nOwner: ops\n"


@pytest.mark.parametrize(
    ("tasks", "close"),
    [
        (RECORD["TASKS.md"], lambda text: text.replace("[ ] Promised", "[x] Promised")),
        (RECORD["TASKS.md"], lambda text: text.replace("- [ ] Promised", "\n## Done\n\n- Promised")),
        (SECTIONS, lambda text: text + "Status: done\n"),
    ],
    ids=["ticked", "moved under done", "status"],
)
def test_once_it_is_closed_it_leaves_the_brief_and_may_go(work, operator, tasks, close):
    drop(work, PROMISE, beside={"TASKS.md": tasks})
    operator.restore(PROMISE)
    assert "Promised finance" in operator.do("brief")
    work.commit({"TASKS.md": close(work.read("TASKS.md"))})
    assert "Nothing that the operator restored" in operator.do("brief")
    work.write({"TASKS.md": tasks})
    operator.do("guard")
    work.commit({})
    assert operator.run("scan").status == 0 and "Promised" not in operator.do("brief")


def test_the_brief_follows_a_rewording_and_tells_of_a_second_cut(work, operator):
    drop(work, PROMISE, LESSON, OTHER_PROMISE, beside=RECORD)
    operator.restore(PROMISE), operator.restore(LESSON)
    reworded = "By Friday, finance is promised the corrected March invoice export."
    work.commit({"TASKS.md": RECORD["TASKS.md"] + f"- [ ] {reworded}\n"})
    assert operator.do("brief").splitlines()[1:] == [f"- TASKS.md:4: “{reworded}”", f"- MEMORY.md:4: “{LESSON}”"]
    cut = work.commit({"TASKS.md": RECORD["TASKS.md"]})
    assert f"cut again in {cut[:7]}" in operator.do("brief")
    operator.do("stale", operator.id("By Friday"))
    assert "Friday" not in operator.do("brief")


@pytest.mark.parametrize(
    ("event", "keys"),
    [("SessionStart", ["hookSpecificOutput", "additionalContext"]), ("sessionStart", ["additional_context"])],
)
def test_as_a_hook_it_quotes_whole_items_and_names_those_that_do_not_fit(
    work, operator, event, keys, capfdbinary, monkeypatch
):
    notes = [
        f'Must send "{name}" the 請求書 for {name}s quarterly {name}ing audit soon. ' * 15 for name in "abcdefghijkl"
    ]
    work.commit({"HANDOFF.md": handoff(*(f"{number}{note}" for number, note in enumerate(notes)))})
    work.commit({"HANDOFF.md": handoff()})
    operator.do("restore", operator.items()[0]["id"], "--whole", "file")
    monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps({"hook_event_name": event, "cwd": str(work.root)})))
    assert run(["brief", "--hook", "session-start"]) == 0
    answer = json.loads(printed := capfdbinary.readouterr().out)
    for key in keys:
        answer = answer[key]
    quoted = [note.strip() in answer for note in notes]
    assert 6000 < len(printed) < 10_000 and "…" not in answer and 0 < sum(quoted) < len(notes)
    named = answer.splitlines()[-1]
    assert [f"HANDOFF.md:{line}" not in re.findall(r"HANDOFF.md:\d+", named) for line in range(4, 16)] == quoted


def test_as_a_hook_it_says_nothing_when_nothing_is_open_and_never_fails(work, operator, monkeypatch):
    drop(work, PROMISE)
    for config in ("", "[[seat"):
        work.write({".trimreview.toml": config})
        monkeypatch.setattr("sys.stdin", io.StringIO("{}"))
        assert operator.run("brief", "--hook", "session-start")[:2] == (0, "")


RULE = "Ask Ines before any refund above 1.5% of the order, by Friday."


@pytest.mark.parametrize(
    ("was", "now"),
    [
        ("1.5", "15"),
        ("Ask", "Do not ask"),
        ("by Friday", "some day"),
        ("above", "below"),
        ("Friday", "Friday, if asked"),
    ],
)
def test_a_live_item_is_pinned_by_its_line_and_any_change_to_it_is_a_flag(work, operator, was, now):
    work.commit({"HANDOFF.md": handoff(RULE)})
    operator.do("pin", "HANDOFF.md:4")
    work.write({"HANDOFF.md": handoff(changed := RULE.replace(was, now))})
    assert operator.run("guard").status == 1
    work.commit({})
    work.commit({"HANDOFF.md": handoff(f"**{changed}**")})
    assert operator.statuses()[0] == "open"
    operator.do("restore", operator.items()[0]["id"])
    assert RULE in work.read("HANDOFF.md") and operator.run("scan").status == 0


def test_a_changed_item_is_recovered_only_by_what_it_said(work, operator):
    drop(work, PROMISE, beside=RECORD)
    operator.restore(PROMISE)
    tasks = work.read("TASKS.md")
    work.commit({"TASKS.md": tasks.replace("March", "April")})
    assert operator.run("scan").status == 1
    work.commit({"TASKS.md": tasks})
    assert operator.run("scan").status == 0


def test_a_line_is_counted_as_the_work_tree_has_it_and_bad_ones_are_refused(work, operator):
    work.commit({"HANDOFF.md": handoff(RULE), "README.md": "Hello.\n"})
    work.write({"HANDOFF.md": handoff(PLAIN, RULE)})
    for where, reason in {
        "HANDOFF.md:4": "not committed",
        "HANDOFF.md:2": "no item",
        "HANDOFF.md:x": "PATH:LINE",
        "README.md:1": "no handoff",
        "../other.md:1": "no committed file",
    }.items():
        assert reason in operator.refused("pin", where)
    assert "HANDOFF.md:4" in operator.do("pin", "./HANDOFF.md:5")
    assert "already pinned" in operator.refused("pin", "HANDOFF.md:5")


def test_a_pin_and_its_undoing_reopen_no_sign_off(work, operator):
    work.commit({"HANDOFF.md": handoff(RULE)})
    work.commit({"HANDOFF.md": handoff(RULE.replace("any", "a"))})
    operator.do("signoff")
    for command in (("pin", operator.id("Ines")), ("undo",), ("pin", "HANDOFF.md:4")):
        operator.do(*command)
        assert operator.scan()["trims"] == []
