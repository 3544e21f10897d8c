"""One card at a time, a queue that ends, and few keys."""

import json
import threading

import pytest

from tests.support.app_driver import open_app
from tests.support.commands import GOAL, LESSON, PROMISE, RECORD, Operator, drop, handoff, subjects
from tests.support.places import listed
from tests.support.workspace import Workspace
from tests.tui.test_queue import set_keys
from trimreview.session import Session
from trimreview.tui.commands import BY_NAME
from trimreview.tui.state import View

THINGS = ["awl", "axe", "bit", "cog", "die", "hoe", "jig", "peg", "rod", "saw", "vat", "urn", "keg"]
CHORES = [f"Must mend the {thing}." for thing in THINGS]
LONG = " ".join(f"Never store crate {n} in room {n}, because its floor is damp." for n in range(40))


async def drawn(screen):
    await screen.until(lambda: screen.app.review.preview)


async def test_a_card_says_what_went_who_wrote_it_and_what_r_will_do(work):
    work.commit({"HANDOFF.md": handoff(PROMISE, "Build 412 is green."), **RECORD})
    work.commit({"HANDOFF.md": handoff()}, "Rewrite before reset\n\nSigned-off-by: Somebody")
    async with open_app(work.root, (140, 40)) as screen:
        await drawn(screen)
        for words in ("a promise is gone", f"“{PROMISE}”", "Written by Operator", "“Rewrite before reset”"):
            assert words in screen.text
        assert "r  adds it to TASKS.md" in screen.text and "words alone miss about half" in screen.lines[0]
        assert not any(words in screen.text for words in ("Signed-off-by", "score", "Nearest", "Build 412"))
        await screen.press("tab")
        assert "Build 412" in screen.text and "1 trim" in screen.text
        await screen.press("tab", "v")
        assert "restored by the operator)" in screen.text


@pytest.mark.parametrize(
    "after",
    [handoff(), handoff(LONG.replace(", because its floor is damp", "", 30)), None],
    ids=["cut", "weakened", "file"],
)
async def test_a_long_loss_fits_in_250_words_and_r_is_in_view_at_80x24(work, after):
    work.commit({"HANDOFF.md": handoff(LONG, *CHORES), **RECORD})
    work.commit({"HANDOFF.md": after}, "Tidy up all of the notes that the last ten sessions left behind " * 3)
    async with open_app(work.root, (140, 40)) as screen:
        screen.state.go_to(max(screen.state.report.open_flags, key=lambda flag: len(flag.item.text)))
        await screen.press("escape")
        await drawn(screen)
        assert screen.state.view is View.CARD and len(screen.text.replace("│", " ").split()) <= 250
        await screen.pilot.resize_terminal(80, 24)
        await screen.sees(f"│ r  {screen.app.review.preview.plan.action}")
        ways = screen.app.review.query_one("#ways")
        assert ways.virtual_size.height <= ways.size.height and ways.region.bottom < 23


async def test_places_and_a_long_warning_leave_the_first_screen_under_250_words(work, tmp_path):
    work.commit({"HANDOFF.md": handoff(LONG, *CHORES), **RECORD})
    work.commit({"HANDOFF.md": handoff(), ".trimreview/decisions/broken.json": "{"}, "Tidy all of the old notes " * 3)
    others = [Workspace.create(tmp_path / name) for name in ("api", "docs", "billing", "mobile")]
    for other in others:
        drop(other, "Build 412 is green.")
    listed(work, *others)
    async with open_app(size=(140, 40)) as screen:
        screen.state.go_to(max(screen.state.report.open_flags, key=lambda flag: len(flag.item.text)))
        await screen.press("escape")
        await drawn(screen)
        assert "broken.json" in screen.text and len(screen.text.replace("│", " ").split()) <= 250


async def test_the_queue_ends_and_the_rest_go_unread_in_one_decision(work):
    night = drop(work, *CHORES)
    operator = Operator(work)
    async with open_app(work.root) as screen:
        assert "10 open, 3 less likely" in screen.lines[0]
        await screen.burst("3ssss")
    async with open_app(work.root) as screen:
        assert "6 open, 3 less likely" in screen.lines[0]
        await screen.burst("sssssss")
        assert "Words alone raised 3 more flags" in screen.text and operator.statuses().count("open") == 3
        await screen.press("2")
        assert "3 flags · less likely" in screen.text
        await screen.press("escape", "3", "u")
        assert "Words alone raised 3 more flags" in screen.text and operator.statuses().count("open") == 3
        await screen.press("3", "o")
        assert "3 flags let go unread" in screen.text and "10 stale" in screen.text
        assert operator.statuses().count("unread") == 3
        await screen.answer("y")
    assert subjects(work, night)[-2:] == ["Let 3 flags go unread", "Sign off 1 trim, with 3 flags let go unread"]
    (signoff,) = work.root.glob(".trimreview/decisions/*-signoff-*")
    assert json.loads(signoff.read_text())["unread_flags"] == 3
    drop(work, *CHORES)
    assert sum(len(card["items"]) for card in operator.scan()["cards"]) == 3


async def test_a_flag_that_went_unread_can_still_be_restored(work):
    drop(work, *CHORES, beside=RECORD)
    async with open_app(work.root) as screen:
        await screen.press("let_go", "l", "3", "enter")
        chore = screen.item
        await screen.press("r")
    assert Operator(work).statuses(chore) == ["restored"] and chore in work.read("TASKS.md")


@pytest.mark.parametrize(("beside", "holder"), [(RECORD, "TASKS.md"), ({}, "HANDOFF.md")])
async def test_a_card_is_handed_to_the_agent_as_a_task_that_the_brief_names(work, beside, holder):
    bare = "Never run the migration during business hours."
    work.commit({"HANDOFF.md": handoff(LESSON), **beside})
    night = work.commit({"HANDOFF.md": handoff(bare)})
    async with open_app(work.root) as screen:
        await screen.press("h")
        task = f"Check whether this still applies: “{LESSON}”"
        assert task in work.read(holder) and task in Operator(work).do("brief")
        assert f"- {bare}\n" in work.read("HANDOFF.md") and "That was the last card" in screen.text
        await screen.press("u")
        assert screen.item == LESSON and "Check whether" not in work.read(holder)
    assert subjects(work, night)[0] == f"Hand 1 lesson to the agent, in {holder}"


async def test_a_deleted_file_is_one_card_that_lists_its_losses_and_one_task(work):
    work.commit({"HANDOFF.md": handoff(), **RECORD, "MEMORY.md": "".join(f"- {each}\n" for each in CHORES[:6])})
    work.commit({"MEMORY.md": None})
    async with open_app(work.root) as screen:
        assert screen.text.count("· Must mend") == 3 and "and 2 more" in screen.text
        await screen.press("h")
        assert not screen.state.report.open_flags
    assert work.read("TASKS.md").count("Check whether") == 1 and "5 other items" in work.read("TASKS.md")


async def test_the_inbox_opens_on_the_first_card_of_all_though_its_place_is_scanned_last(work, tmp_path, monkeypatch):
    slow, may_go_on, scan = Workspace.create(tmp_path / "slow"), threading.Event(), Session.scan
    drop(work, LESSON), drop(slow, PROMISE)
    listed(work, slow)

    def held_back(session, *arguments):
        if session.repo.place.folder == slow.root:
            may_go_on.wait(30)
        return scan(session, *arguments)

    monkeypatch.setattr(Session, "scan", held_back)
    async with open_app(wait=False) as screen:
        await screen.sees("Go on now, with the 1 card so far")
        assert screen.item is None
        may_go_on.set()
        await screen.until(lambda: screen.item)
        assert screen.item == PROMISE


async def test_a_search_finds_cards_and_any_file_of_the_repository(work):
    drop(work, PROMISE, LESSON, beside={"db/run.py": "import os\n\n# The Migration takes an hour\n"})
    async with open_app(work.root) as screen:
        await screen.press("slash", *"migration")
        await screen.until(lambda: "db/run.py:3" in screen.text and "Searching" not in screen.text)
        await screen.press("down", "enter")
        assert "import os" in screen.text
        await screen.press("escape", "up", "enter")
        assert screen.item == LESSON and screen.state.view is View.CARD


async def test_e_also_puts_back_a_whole_file(work):
    drop(work, GOAL, PROMISE, LESSON)
    async with open_app(work.root) as screen:
        await screen.press("e", "tab")
        await screen.sees("where it was")
        await screen.press("end", "enter")
        assert not screen.state.report.open_flags
    assert work.read("HANDOFF.md") == handoff(GOAL, PROMISE, LESSON)


async def test_the_palette_puts_the_action_whose_name_is_typed_first(work):
    night = drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("ctrl+p", *"place")
        await screen.until(lambda: "Show one place" in screen.text and "Undo the last" not in screen.text)
        await screen.press("enter")
        await screen.until(lambda: "only one seat" in screen.warning)
    assert subjects(work, night) == []


def test_there_are_at_most_25_keys():
    assert sum(bool(key.default) for key in BY_NAME.values()) <= 25


async def test_a_configured_key_works_for_a_folded_action_and_wins_over_a_new_default(work):
    set_keys('stale = "h"\npin = "tab"')
    night = drop(work, PROMISE)
    async with open_app(work.root) as screen:
        assert "h stale" in screen.lines[-1] and "hand" not in screen.lines[-1]
        await screen.press("tab", "h")
    assert subjects(work, night) == ["Pin 1 obligation", "Mark 1 obligation stale"]
