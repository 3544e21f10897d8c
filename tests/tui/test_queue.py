"""The list of flags, later, pins, ignoring a section, the details' room, and the keys."""

import pytest

from tests.support.app_driver import open_app
from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff, subjects
from tests.support.places import listed
from tests.support.workspace import Workspace
from trimreview.config.user import user_config
from trimreview.errors import ConfigError


def set_keys(text):
    user_config().parent.mkdir(parents=True)
    user_config().write_text(f"[keys]\n{text}\n", encoding="utf-8")


async def test_the_list_filters_and_decides_the_marked_flags_of_several_places_as_one(work, tmp_path):
    other = Workspace.create(tmp_path / "other")
    drop(work, PROMISE, LESSON), drop(other, OTHER_PROMISE, GOAL)
    listed(work, other)
    async with open_app() as screen:
        await screen.press("l", "1")
        assert "2 of 4 flags" in screen.text
        await screen.press("1", "1", "2", "2", "2", "a")
        assert "2 of 4 flags · obligation · 2 marked" in screen.text
        await screen.press("s")
        assert Operator(work).statuses() == Operator(other).statuses() == ["stale", "open"]
        await screen.press("u")
        assert Operator(work).statuses() == Operator(other).statuses() == ["open", "open"]
        await screen.press("2")
        assert "─ 4 flags ─" in screen.text


async def test_the_list_goes_to_a_flag_and_restores_the_marked_ones_in_one_commit(work):
    night = drop(work, PROMISE, LESSON, GOAL)
    async with open_app(work.root) as screen:
        last = screen.state.report.open_flags[-1].item.body
        await screen.press("l", "j", "j", "enter")
        assert screen.item == last
        await screen.press("l", "k", "k", "space", "space", "r")
    assert len(subjects(work, night)) == 1 and Operator(work).statuses().count("restored") == 2
    assert Operator(work).statuses(last) == ["open"]


async def test_prose_typed_into_the_list_decides_nothing(work):
    night = drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.burst("lists")
    assert work.git("rev-parse", "HEAD") == night


async def test_a_flag_kept_for_later_waits_for_the_next_start(work):
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("L", "o")
        await screen.answer("y")
        assert "1 flag kept for the next review" in screen.text and screen.item is None
    async with open_app(work.root) as screen:
        assert screen.item == PROMISE and "kept it for the next review" in screen.text


async def test_a_pin_keeps_the_cursor_and_the_flag(work):
    night = drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("pin")
        assert screen.state.finding.is_open
        await screen.press("u")
    assert subjects(work, night) == ["Pin 1 obligation", "Undo pinning 1 obligation"]


async def test_a_section_that_keeps_being_let_go_can_be_ignored(work):
    def notes(*lines):
        return {"HANDOFF.md": handoff() + "\n## Errands\n\n" + "".join(f"- {line}\n" for line in lines)}

    errands = [
        f"Must fetch the {thing} before noon." for thing in ("blue van", "spare keys", "old ledger", "wet paint")
    ]
    work.commit(notes(*errands, PROMISE, OTHER_PROMISE) | {".trimreview.toml": "# Ours\nversion = 1\n"})
    work.commit(notes(OTHER_PROMISE))
    async with open_app(work.root) as screen:
        await screen.press("s", "s")
        assert "You keep letting" not in screen.text
        await screen.press("s")
        assert "You keep letting “Errands” go" in screen.text
        await screen.press("ignore_section", "1")
        assert work.read(".trimreview.toml").startswith("# Ours") and "Errands" in work.read(".trimreview.toml")
        await screen.press("u")
        assert work.read(".trimreview.toml") == "# Ours\nversion = 1\n" and len(screen.state.report.open_flags) == 2
        await screen.press("ignore_section", "1", "o")
        await screen.answer("y")
    work.commit(notes())
    assert Operator(work).statuses(OTHER_PROMISE) == ["clear"] and Operator(work).scan()["warnings"] == []


async def test_a_long_item_opens_at_its_change_and_a_pane_zooms(work):
    filler = " ".join(f"Room {number} of the depot holds crate {number}." for number in range(150))
    work.commit({"HANDOFF.md": handoff(f"{filler} {LESSON}")})
    work.commit({"HANDOFF.md": handoff(f"{filler} Never run the migration during business hours.")})
    async with open_app(work.root, (80, 24)) as screen:
        await screen.press("tab")
        await screen.sees("mends it in")
        diff, details = screen.text.split("WEAKENED")
        assert "locks" in diff and "mends it in" in details
        await screen.press("zoom")
        assert "HANDOFF.md ·" not in screen.text and "Item " in screen.text
        await screen.press("zoom")
        assert "WEAKENED" not in screen.text and "locks" in screen.text
        await screen.press("escape")
        assert "1 trim" in screen.text and "WEAKENED" in screen.text


async def test_a_mend_that_grows_shows_the_old_line_first(work):
    wrapped = "- Never run the migration during business hours,\n  because it locks the orders\n  table all day.\n"
    work.commit({"HANDOFF.md": handoff() + wrapped})
    work.commit({"HANDOFF.md": handoff("Never run the migration during business hours.")})
    async with open_app(work.root) as screen:
        await screen.until(lambda: screen.app.review.preview)
        await screen.press("tab")
        signs = "".join(field.label.plain for field in screen.app.screen.query_one("#restore").fields[1:])
        assert signs.startswith("-++") and signs.count("-") == 1


async def test_a_rebound_key_works_and_is_the_one_that_is_named(work):
    set_keys('stale = ["ы", "f2"]\nsign_off = "!"')
    night = drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("f2")
        assert "! signs off" in screen.lines[0]
        await screen.press("u")
        assert "ы stale" in screen.lines[-1]
        await screen.press("ы", "u", "s")
    assert subjects(work, night) == ["Mark 1 obligation stale", "Undo marking 1 obligation stale"] * 2


@pytest.mark.parametrize(
    ("line", "named"),
    [('stale = "r"', "the key for restore"), ('stale = "ctrl-x"', "is no key"), ('drop = "x"', "no such key")],
)
async def test_a_bad_key_is_named(work, line, named):
    set_keys(line)
    drop(work, PROMISE)
    with pytest.raises(ConfigError, match=named):
        async with open_app(work.root):
            pass


async def test_a_letter_of_another_layout_gets_a_hint(work):
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("ы")
        assert "Latin keyboard layout" in screen.warning
