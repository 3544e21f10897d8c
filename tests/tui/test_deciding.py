"""Deciding and signing off, on the screen."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios

import pytest
from textual import events

from tests.support.app_driver import open_app
from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, RECORD, Operator, drop, handoff, subjects
from trimreview.git.place import Place
from trimreview.review.scope import Scope
from trimreview.tui.app import TrimReviewApp
from trimreview.tui.workers import Workers


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_whole_morning(work, size):
    night = drop(work, GOAL, PROMISE, LESSON, beside=RECORD)
    async with open_app(work.root, size) as screen:
        assert screen.item == PROMISE
        assert "3 open" in screen.text
        await screen.sees("adds it to TASKS.md, owner main")
        await screen.press("r")
        assert screen.item == GOAL
        await screen.press("s")
        assert screen.item == LESSON
        await screen.press("s", "u")
        assert screen.item == LESSON
        await screen.press("r")
        assert "No open flags" in screen.text
        await screen.press("o")
        await screen.answer("y")
        assert "Nothing to review" in screen.text
    assert subjects(work, night) == [
        "Restore 1 obligation to TASKS.md",
        "Mark 1 goal stale",
        "Mark 1 lesson stale",
        "Undo marking 1 lesson stale",
        "Restore 1 lesson to MEMORY.md",
        "Sign off 1 trim",
    ]
    assert PROMISE in work.read("TASKS.md")
    assert LESSON in work.read("MEMORY.md")
    assert (work.read("HANDOFF.md"), work.git("status", "--porcelain")) == (handoff(), "")


async def test_fast_keys_each_decide_the_item_that_they_were_pressed_on(work):
    drop(work, PROMISE, GOAL, LESSON, beside=RECORD)
    async with open_app(work.root) as screen:
        await screen.burst("sRucsent on Monday\n")
        await screen.press("r")
    assert Operator(work).statuses() == ["stale", "closed", "restored"]
    assert "sent on Monday" in work.git("grep", "evidence", "--", ".trimreview")
    assert GOAL not in work.read("HANDOFF.md")


async def test_quitting_waits_for_queued_decisions(work):
    drop(work, GOAL, PROMISE, LESSON)
    with Workers.around(Place(work.root), Scope(), None) as workers:
        async with TrimReviewApp(workers).run_test() as pilot:
            while not pilot.app.review.state.finding:
                await pilot.pause(0.01)
            for key in "sssq":
                pilot.app.post_message(events.Key(key, key))
            while pilot.app.return_code is None:
                await pilot.pause(0.01)
    assert Operator(work).statuses() == ["stale"] * 3
    assert workers.unseen_failures() == []


async def test_undo_after_a_restart_returns_to_the_flag(work):
    drop(work, GOAL, PROMISE, beside=RECORD)
    Operator(work).restore(PROMISE)
    async with open_app(work.root) as screen:
        assert screen.item == GOAL
        await screen.press("u")
        assert screen.item == PROMISE
        await screen.press("u")
        assert "no decision to undo" in screen.warning
    assert work.read("TASKS.md") == RECORD["TASKS.md"]


async def test_a_refused_decision_reopens_its_flag_and_its_undo_takes_no_other(work):
    drop(work, PROMISE, GOAL)
    async with open_app(work.root) as screen:
        await screen.press("s")
        work.git("checkout", "-q", "--detach")
        await screen.burst("su")
        assert "HEAD is detached" in screen.warning
        assert screen.state.finding.is_open
        await screen.sees("Read-only HEAD is detached")
    assert Operator(work).statuses() == ["stale", "open"]


async def test_a_decided_item_is_not_decided_twice(work):
    night = drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.burst("ssr")
        assert "already stale" in screen.warning
    assert len(subjects(work, night)) == 1


async def test_a_section_is_decided_in_one_commit(work):
    work.commit({"HANDOFF.md": f"{handoff(LESSON)}\n## Owed\n\n- {PROMISE}\n- {OTHER_PROMISE}\n", **RECORD})
    night = work.commit({"HANDOFF.md": f"{handoff()}\n## Owed\n"})
    async with open_app(work.root) as screen:
        await screen.press("batch")
        assert "Restore the 2 open flags under “Owed”" in screen.text
        await screen.answer("1")
        assert screen.item == LESSON
    assert subjects(work, night) == ["Restore 2 obligations to TASKS.md"]


async def test_open_flags_are_waived_only_on_insisting(work):
    night = drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("o")
        await screen.answer("y")
        await screen.answer("y")
        assert "Not signed off: 1 flag still open" in screen.text
        assert subjects(work, night) == []
        await screen.answer("ctrl+y")
    assert Operator(work).statuses() == ["waived"]


@pytest.mark.parametrize("keys", ["oo", "yy", "oy", "ooyy", "o\n\n"])
async def test_a_doubled_key_or_a_paste_cannot_sign_off(work, keys):
    night = drop(work, "Build 412 is green.")
    async with open_app(work.root) as screen:
        screen.app.post_message(events.Paste("oy"))
        await screen.burst(keys)
    assert subjects(work, night) == []


async def test_a_sign_off_covers_exactly_the_trims_shown(work):
    drop(work, "Build 412 is green.")
    async with open_app(work.root) as screen:
        await screen.press("o")
        late = drop(work, PROMISE)
        await screen.answer("y")
        assert screen.item == PROMISE
    assert [trim["commit"] for trim in Operator(work).scan()["trims"]] == [late]


async def test_a_sign_off_does_not_waive_a_flag_that_it_did_not_show(work):
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("s", "o")
        Operator(work).do("undo")
        await screen.answer("y")
        assert "Not signed off" in screen.warning
    assert Operator(work).statuses() == ["open"]


async def test_a_key_after_a_branch_switch_writes_nothing_to_the_other_branch(work):
    other = work.commit({"HANDOFF.md": handoff(), **RECORD})
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("c")
        work.git("checkout", "-q", "-b", "other", other)
        await screen.burst("paid\n")
        assert "no longer has that trim" in screen.warning
    assert work.git("rev-parse", "HEAD") == other


async def test_closing_with_the_offered_commit_takes_two_keys(work):
    work.commit({"HANDOFF.md": handoff("Teach the importer to cope with blank currency cells.")})
    done = work.commit({"importer.py": "1"}, "Allow blank cells")
    work.commit({"HANDOFF.md": handoff()})
    async with open_app(work.root) as screen:
        assert f"{done[:7]} Allow blank cells" in screen.text
        await screen.press("c", "enter")
    (item,) = Operator(work).items("importer")
    assert (item["status"], item["note"].endswith(f"{done[:7]} Allow blank cells")) == ("closed", True)


async def test_a_file_that_was_left_out_is_added_and_reviewed(work):
    work.write({".trimreview.toml": '[[seat]]\nhandoff = ["HANDOFF.md"]\n'})
    for notes in ("- One.\n", f"- One.\n- {PROMISE}\n", "- One.\n"):
        work.commit({"HANDOFF.md": handoff(), "TODO.md": notes})
    async with open_app(work.root) as screen:
        await screen.sees("1 file left out (ctrl+p › add)")
        await screen.press("add", "enter")
        await screen.until(lambda: screen.item == PROMISE)


async def test_a_late_refusal_names_its_item_and_leaves_the_cursor_alone(work):
    drop(work, GOAL, PROMISE)
    async with open_app(work.root) as screen:
        (work.root / ".git/index.lock").touch()
        await screen.press("s")
        assert "Not decided: “Promised finance" in screen.warning
        assert (screen.item, "2 open" in screen.text) == (GOAL, True)


async def test_an_undo_shows_its_flag_whatever_the_filter(demo):
    async with open_app(demo) as screen:
        first = screen.item
        await screen.press("s", "place", "2")
        assert {row.trim.seat for row in screen.state.rows} == {"billing"}
        await screen.press("u")
        assert screen.item == first


async def test_one_seat_is_signed_off_by_name(demo):
    async with open_app(demo, scope=Scope(seat="research")) as screen:
        await screen.press("s")
        assert "No open flags in research" in screen.text
        await screen.press("o")
        assert "Sign off research only" in screen.text
        await screen.answer("y")
        await screen.press("place", "1")
        assert {row.trim.seat for row in screen.state.rows} == {"billing", "ops"}


async def test_signing_off_one_old_commit_does_not_let_old_history_in(work):
    work.clock -= 30 * 24 * 3600
    oldest, *_ = [drop(work, f"Build {build} is green.") for build in range(24)]
    waiting = len(Operator(work).scan()["trims"])
    assert waiting < 23
    async with open_app(work.root, scope=Scope(commits=(oldest,))) as screen:
        await screen.press("o")
        await screen.answer("y")
        assert "Sign off 1 trim" in screen.text
    assert len(Operator(work).scan()["trims"]) == waiting


@pytest.mark.parametrize("ending", ["terminated", "window closed"])
def test_however_it_ends_the_queue_is_committed_and_the_process_goes(work, ending):
    drop(work, GOAL, PROMISE, LESSON)
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [sys.executable, "-m", "trimreview", "-C", str(work.root)]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)

        def read_until(words):
            seen = b""
            while words not in seen:
                assert select.select([ours], [], [], 30)[0], seen
                seen += os.read(ours, 1 << 16)

        try:
            read_until(b"3 open")
            os.write(ours, b"sss")
            read_until(b"No open flags")
            if ending == "terminated":
                process.terminate()
                read_until(b"\x1b[?1049l")  # it gives the terminal back
            os.close(ours)
            if ending == "window closed":
                process.send_signal(signal.SIGHUP)
            assert process.wait(30)
        finally:
            process.kill()
    assert Operator(work).statuses() == ["stale"] * 3
