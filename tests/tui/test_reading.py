"""What the screen shows, and how the operator moves through it."""

import pytest
from rich.cells import cell_len

from tests.support.app_driver import open_app
from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, drop, handoff
from trimreview.tui.commands import BY_NAME

BARE_LESSON = "Never run the migration during business hours."
HOSTILE = "Must ask [/tmp/x] [bold]legal \x1b[31m\u202eabout\tthe 契約書 🎉 renewal."


def row_with(screen, *words):
    return next((line for line in screen.lines if all(each in line for each in words)), None)


async def test_the_diff_is_side_by_side_when_wide_and_stacked_when_narrow(work):
    filler = [f"Rack {number} is powered." for number in range(30)]
    born = work.commit({"HANDOFF.md": handoff(*filler, LESSON)})
    work.commit({"HANDOFF.md": handoff(*filler, BARE_LESSON)}, "Shorten\n\nIt was over the cap.")
    async with open_app(work.root) as screen:
        await screen.press("tab")
        assert row_with(screen, "~ 34 - Never run", f"+ 34 - {BARE_LESSON}")
        assert row_with(screen, "Survives", "Never run the migration during business hours.")
        assert "30 unchanged lines" in screen.text
        assert "It was over the cap." in screen.text
        await screen.sees(f"in {born[:7]} by Operator")
        await screen.press("fold")
        assert "Rack 20 is powered" in screen.text
        await screen.pilot.resize_terminal(80, 24)
        await screen.until(lambda: row_with(screen, "~ 34") not in (None, row_with(screen, "+ 34")))


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_repositorys_text_stays_text(work, size):
    work.git("config", "user.name", "[red]agent[/]")
    work.commit({"HANDOFF.md": handoff(HOSTILE, "Ask legal [/b] for the badge."), "TASKS.md": "# [/t]\n"})
    work.commit({"HANDOFF.md": handoff("Ask legal [/b] for the badge.")}, "[/x] trim \x1b]0;title\x07")
    async with open_app(work.root, size) as screen:
        assert "[/tmp/x] [bold]legal ␛[31m" in screen.text
        assert "[/x]" in screen.text
        for keys in (["c"], ["e"], ["v"], ["o"], ["batch"], ["l"], ["tab"], ["slash", *"legal"], ["i"], ["a"], ["s"]):
            await screen.press(*keys)
            assert not set(screen.text) & set("\x1b\x07\u202e\t")
            assert {cell_len(line) for line in screen.lines} == {size[0]}
            await screen.press("escape")


async def test_new_commits_appear_without_moving_the_cursor(work):
    drop(work, OTHER_PROMISE)
    async with open_app(work.root) as screen:
        drop(work, GOAL)
        await screen.sees("2 open")
        assert screen.item == OTHER_PROMISE
        await screen.press("n")
        assert screen.item == GOAL


async def test_uncommitted_trims_are_a_read_only_top_row(work):
    drop(work, PROMISE)
    head = work.commit({"HANDOFF.md": handoff(LESSON)})
    work.write({"HANDOFF.md": handoff()})
    async with open_app(work.root) as screen:
        await screen.press("tab")
        await screen.sees("Not committed yet")
        assert screen.item == PROMISE
        await screen.press("left")
        assert screen.item == LESSON
        await screen.press("s")
        assert "read-only" in screen.warning
    assert work.git("rev-parse", "HEAD") == head


async def test_flags_come_likeliest_first_and_skipped_ones_last(work):
    drop(work, GOAL)
    drop(work, LESSON)
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        seen = [screen.item]
        for key in "nnnpps":
            await screen.press(key)
            seen.append(screen.item)
    assert seen[:6] == [PROMISE, GOAL, LESSON, PROMISE, LESSON, GOAL]
    assert seen[6] == PROMISE


async def test_filters_and_ranges(demo):
    async with open_app(demo) as screen:
        everything = len(screen.state.rows)
        await screen.press("open_only")
        assert 0 < len(screen.state.rows) < everything
        assert all(row.open_flags for row in screen.state.rows)
        await screen.press("place")
        await screen.answer("2")
        assert {row.trim.seat for row in screen.state.rows} == {"billing"}
        await screen.press("escape", "range")
        await screen.answer("6")
        await screen.burst("HEAD~1\n")
        assert len(screen.state.rows) == 1
        await screen.press("range")
        await screen.answer("6")
        await screen.burst("whenever\n")
        assert "neither a commit nor a date" in screen.warning
        await screen.press("escape")
        assert len(screen.state.rows) == everything


async def test_notices_caps_and_the_next_to_fall_are_shown(demo):
    async with open_app(demo) as screen:
        await screen.press("tab")
        await screen.click("coupon")
        assert "memory 20/20 entries" in screen.text
        assert "near cap" in screen.text
        await screen.sees("21/20")
        await screen.press("i", "end")
        assert "Next to fall off its end (goal)" in screen.text
        await screen.press("escape", "N")
        assert "notice, needs no decision" in screen.text
        await screen.press("left", "right")
        assert screen.state.finding.is_notice


async def test_evidence_and_search_open_in_their_files(work):
    tasks = "# Tasks\n\n" + "".join(f"- [ ] Paint wall {n}.\n" for n in range(90)) + f"- [ ] {PROMISE}\n"
    work.commit({"HANDOFF.md": handoff(PROMISE), "ARCHIVE.md": "# Archive\n\n- Sent the zebra report.\n"})
    work.commit({"HANDOFF.md": handoff(), "TASKS.md": tasks})
    async with open_app(work.root) as screen:
        await screen.press("down", "v")
        assert row_with(screen, "▌93", PROMISE)
        await screen.press("escape", "slash", *"zebras")
        await screen.sees("ARCHIVE.md:3 (archive)")
        await screen.press("enter")
        assert row_with(screen, "▌3", "Sent the zebra report.")


async def test_the_mouse_picks_trims_and_items(work):
    work.commit({"HANDOFF.md": handoff("Build 412 is green.", LESSON)})
    work.commit({"HANDOFF.md": handoff()}, "The first trim")
    drop(work, GOAL)
    async with open_app(work.root) as screen:
        await screen.press("tab")
        await screen.click("The first trim")
        assert screen.item == LESSON
        await screen.click("Build 412")
        assert screen.item == "Build 412 is green."
        await screen.click("in place")
    assert "Build 412" in work.read("HANDOFF.md")


async def test_the_palette_runs_what_the_keys_do(work):
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("ctrl+p", *"stale")
        await screen.sees("Mark it stale")
        await screen.press("enter")
        await screen.sees("No open flags")


@pytest.mark.parametrize("opener", ["ctrl+p", "slash", "range"])
async def test_a_list_takes_keys_before_it_is_drawn(work, opener):
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        for keys in (["pageup", "pagedown"], ["x", "escape"], ["x", "pageup", "escape"]):
            await screen.press(opener)
            await screen.burst(keys)
            await screen.press("escape")
        assert screen.app.review.is_active


async def test_the_audit_opens_a_section_to_the_trim_that_ended_it(demo):
    async with open_app(demo) as screen:
        await screen.press("n")
        left_at = screen.item
        await screen.press("a")
        await screen.sees("an upper bound")
        await screen.click("TASKS.md ops")
        assert row_with(screen, "gone", "OPS-33")
        await screen.click("OPS-33")
        await screen.answer("1")
        assert screen.item.startswith("OPS-33")
        assert len(screen.state.rows) == 1
        assert "(esc)" in screen.lines[0]
        await screen.press("escape")
        assert (screen.item, "(esc)" in screen.lines[0]) == (left_at, False)
        jobs = screen.workers.submitted
        await screen.press("a")
        assert row_with(screen, "gone", "OPS-33")
        assert screen.workers.submitted == jobs


async def test_the_audit_can_be_left_at_once_and_catches_up_with_new_commits(work):
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.burst("aqa")
        await screen.sees("1 file · 1 trim")
        await screen.press("escape", "s")
        drop(work, GOAL)
        await screen.sees("1 open")
        await screen.press("a")
        await screen.sees("1 file · 2 trims")


async def test_the_cards_come_in_order_whatever_their_trim(work):
    drop(work, PROMISE, LESSON)
    drop(work, GOAL)
    async with open_app(work.root) as screen:
        for key in "ns":
            seen = []
            for _ in range(3):
                seen.append(screen.item)
                await screen.press(key)
            assert seen == [PROMISE, GOAL, LESSON]


async def test_the_cursor_keeps_its_item_through_a_rewrite_of_history(work):
    drop(work, GOAL, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("n")
        work.git("commit", "-q", "--amend", "-m", "Reworded")
        await screen.sees("Reworded")
        assert screen.item == GOAL


async def test_an_empty_filter_or_range_does_not_pass_for_a_finished_review(work):
    drop(work, "Build 412 is green.")
    async with open_app(work.root) as screen:
        await screen.press("open_only")
        assert "No trim matches the filter" in screen.text
        await screen.press("escape", "range", "6")
        await screen.burst("HEAD\n")
        assert "No trims since" in screen.text
        assert "Nothing to review" not in screen.text


async def test_a_refusal_goes_with_the_next_key(work):
    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("N")
        assert screen.warning == "There are no notices."
        await screen.press("n")
        assert not screen.warning


async def test_enter_waits_for_the_search_of_what_was_typed(work):
    work.commit({"HANDOFF.md": handoff("Feed the zebu.", "Sent the zebra report.")})
    async with open_app(work.root) as screen:
        await screen.press("slash", *"zeb")
        await screen.sees("2 passages")
        await screen.burst("ra\n")
        await screen.until(lambda: row_with(screen, "▌5", "Sent the zebra report."))


async def test_a_narrow_top_line_leaves_things_out_whole(demo):
    async with open_app(demo, (80, 24)) as screen:
        await screen.press("tab")
        assert "words alone miss about half" in screen.lines[0] and "lines" not in screen.lines[0]
        assert "…" not in screen.lines[0]
        await screen.pilot.resize_terminal(60, 20)
        await screen.until(lambda: len(screen.lines) == 20 and "r restore" in screen.lines[-1])


async def test_a_problem_never_looks_like_all_clear(work):
    drop(work, "Build 412 is green.")
    work.commit({".trimreview/decisions/broken.json": "{"})
    async with open_app(work.root) as screen:
        assert "Incomplete" in screen.text
        assert "broken.json" in screen.text
        assert "No open flags" not in screen.text
        await screen.press("o")
        assert "cannot be signed off" in screen.warning


@pytest.mark.parametrize("size", [(20, 6), (80, 24)])
async def test_every_key_is_safe_with_nothing_to_review(work, size):
    head = work.commit({"HANDOFF.md": handoff()})
    async with open_app(work.root, size) as screen:
        for key in list(BY_NAME.values())[:-1]:
            await screen.press(key.default.split(",")[0] or key.name, "escape")
        assert size[0] < 80 or "Nothing to review" in screen.text
    assert work.git("rev-parse", "HEAD") == head


async def test_themes_and_no_colour(work, monkeypatch):
    def colours(screen):
        strips = screen.app.screen._compositor.render_strips()
        return {s.style.bgcolor.triplet for strip in strips for s in strip if s.style and s.style.bgcolor} - {None}

    drop(work, PROMISE)
    async with open_app(work.root) as screen:
        dark = colours(screen)
        await screen.press("theme")
        assert not dark & colours(screen)
    monkeypatch.setenv("NO_COLOR", "1")
    async with open_app(work.root) as screen:
        assert not colours(screen)
        assert row_with(screen, " !", "Promised finance")


async def test_a_loss_that_is_only_in_the_work_tree_is_not_nothing_to_review(work):
    work.commit({"HANDOFF.md": handoff(PROMISE)})
    work.write({"HANDOFF.md": handoff()})
    async with open_app(work.root) as screen:
        await screen.sees("1 flag not committed yet")
        assert "Nothing to review" not in screen.text
        assert "can be restored" not in screen.text
