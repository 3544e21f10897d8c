"""Previewing, editing and placing a restore, on the screen."""

import json

import pytest

from tests.support.app_driver import open_app
from tests.support.commands import GOAL, LESSON, PROMISE, RECORD, drop, handoff, subjects
from trimreview.record.restored import without_mark

CAPPED = """[[seat]]
name = "main"
handoff = ["HANDOFF.md"]
tasks = ["TASKS.md"]
archive = ["ARCHIVE.md"]
[seat.caps]
handoff = { lines = 4 }
"""


async def test_a_harmless_line_can_be_restored_but_no_stray_key_does_it(work):
    night = drop(work, "Build 412 is green.")
    async with open_app(work.root) as screen:
        await screen.press("r")
        assert "No item is under the cursor" in screen.warning
        assert subjects(work, night) == []
        await screen.press("down", "r")
    assert without_mark(work.read("HANDOFF.md")) == handoff("Build 412 is green.")


async def test_the_destination_owner_and_words_can_be_chosen(work):
    drop(work, LESSON, beside=RECORD)
    async with open_app(work.root) as screen:
        await screen.press("e", "down", "end", *" Ever.", "tab")
        await screen.sees("where it was")
        await screen.press("down", "down", "tab", *"dba")
        await screen.sees("adds it to TASKS.md, owner dba")
        await screen.press("enter")
    assert f"- [ ] {LESSON} Ever. (owner: dba, from commit " in work.read("TASKS.md")


@pytest.mark.parametrize(
    ("key", "holder", "archived"), [("1", "TASKS.md", False), ("2", "HANDOFF.md", True), ("4", "HANDOFF.md", False)]
)
async def test_a_restore_over_a_hard_cap_asks_where_to_go(work, key, holder, archived):
    work.commit({"HANDOFF.md": handoff(PROMISE), ".trimreview.toml": CAPPED, **RECORD})
    night = work.commit({"HANDOFF.md": handoff("Build 412 is green.")})
    async with open_app(work.root) as screen:
        await screen.press("R")
        await screen.sees("over its cap, to 5/4 lines")
        assert "2 Move line 3 to ARCHIVE.md: The staging cluster has three nodes." in screen.text
        assert subjects(work, night) == []
        await screen.answer(key)
    assert PROMISE in work.read(holder)
    assert ("three nodes" not in work.read("HANDOFF.md")) is archived
    assert (work.root / "ARCHIVE.md").exists() is archived


async def test_agreeing_to_a_secret_is_not_agreeing_to_break_a_cap(work):
    work.commit(
        {"HANDOFF.md": handoff("Must rotate the gateway password: hunter2-Xk29fLq0"), ".trimreview.toml": CAPPED}
    )
    night = work.commit({"HANDOFF.md": handoff("Build 412 is green.")})
    async with open_app(work.root) as screen:
        await screen.press("r")
        await screen.sees("looks like a password")
        await screen.answer("1")
        await screen.sees("over its cap")
        await screen.press("escape")
        assert screen.state.finding.is_open
    assert subjects(work, night) == []


async def test_the_first_restore_of_the_demo_asks_nothing(demo):
    async with open_app(demo) as screen:
        await screen.press("r")
        assert "1 decided" in screen.text


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_the_preview_is_a_diff_with_the_line_above(work, size):
    drop(work, PROMISE, beside={"TASKS.md": "- [ ] Rotate logs\n"})
    async with open_app(work.root, size) as screen:
        await screen.press("tab")
        await screen.sees("- [ ] Promised finance")
        assert "- [ ] Rotate logs" in screen.text


async def test_single_sentences_can_be_picked_and_edited_in_an_editor(work, monkeypatch):
    monkeypatch.setenv("VISUAL", "sed -i s/March/April/")
    drop(work, f"The desk moved. {PROMISE} The lift is slow.", beside=RECORD)
    async with open_app(work.root) as screen:
        await screen.press("e", "tab", "space", "down", "down", "space", "ctrl+o", "enter")
    assert f"- [ ] {PROMISE.replace('March', 'April')} (owner" in work.read("TASKS.md")


async def test_a_wiped_file_is_put_back_with_two_keys(work):
    drop(work, GOAL, PROMISE, LESSON)
    async with open_app(work.root) as screen:
        await screen.press("whole", "enter")
        assert "No open flags" in screen.text
    assert work.read("HANDOFF.md") == handoff(GOAL, PROMISE, LESSON)


async def test_an_edit_that_would_be_refused_keeps_its_dialog(work):
    night = drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.press("e", "ctrl+k")
        await screen.sees("The text is empty")
        await screen.press("enter")
        assert "Edit, then restore" in screen.text
    assert subjects(work, night) == []


async def test_a_refused_batch_names_the_item_in_its_way(work):
    work.commit({"HANDOFF.md": handoff(), "CLAUDE.md": f"# Rules\n\n- {LESSON}\n- {PROMISE}\n"})
    work.commit({"CLAUDE.md": "# Rules\n", "HANDOFF.md": None})
    async with open_app(work.root) as screen:
        await screen.press("batch", "1")
        assert "Nothing was restored, because of line" in screen.warning


async def test_a_restore_says_when_it_creates_a_file(work):
    work.commit({"HANDOFF.md": handoff(), "MEMORY.md": f"# Memory\n\n- {LESSON}\n"})
    work.commit({"MEMORY.md": None})
    async with open_app(work.root) as screen:
        await screen.sees("MEMORY.md, creating the file")


async def test_a_memo_on_one_line_keeps_its_spacing(work):
    memo = json.dumps({"goals": ["Goal: halve the checkout time.", GOAL]})
    work.commit({"HANDOFF.md": handoff(), "memo.json": memo})
    work.commit({"memo.json": json.dumps({"goals": ["Goal: halve the checkout time."]})})
    async with open_app(work.root) as screen:
        await screen.press("r")
    assert work.read("memo.json") == memo
