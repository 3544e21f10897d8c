"""The first run, with a script named `claude` on PATH."""

import asyncio
import os
import tomllib

import pytest

from tests.support.app_driver import open_app
from tests.support.commands import LESSON, Operator, drop
from tests.support.model import Model, right_answers
from tests.support.workspace import Workspace
from trimreview.config.user import user_config
from trimreview.tui import first_run

SMALL = (80, 24)
LOST = {LESSON: {"fate": "lost", "p": 90, "kind": "lesson"}}


@pytest.fixture(autouse=True)
def no_real_tool(monkeypatch):
    monkeypatch.setattr(first_run, "TOOLS", ())


@pytest.fixture
def model(tmp_path, monkeypatch):
    made = Model(tmp_path / "model", right_answers() | LOST)
    tool = made.folder / "claude"
    tool.write_text(f"#!/bin/sh\n{made.spec.removeprefix('command:')} | sed 's/.*/{{\"structured_output\": &}}/'\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{made.folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(first_run, "TOOLS", ("claude",))
    return made


def backlog(work, flags=first_run.LONG_BACKLOG + 1):
    promises = "".join(f"- Promised client{n}x the report{n}y by Friday.\n" for n in range(flags))
    work.commit({"HANDOFF.md": f"# Handoff\n\n- The build is green.\n{promises}"})
    work.commit({"HANDOFF.md": "# Handoff\n\n- The build is green.\n"})


async def read(screen, words="from last night"):
    await screen.sees(words)
    await asyncio.sleep(0.55)


async def accept(screen):
    await screen.press("enter")
    await screen.until(lambda: screen.app.review.is_active)
    await screen.idle()


async def is_asked(folder):
    async with open_app(folder, first_run=True) as screen:
        return not screen.app.review.is_active


async def test_with_nothing_to_ask_it_opens_on_the_flag(work):
    drop(work, LESSON)
    assert not await is_asked(work.root)
    assert not user_config().exists()


async def test_with_no_trim_a_tool_is_not_offered_yet(work, model):
    work.commit({"HANDOFF.md": "# Handoff\n\n- The build is green.\n"})
    assert not await is_asked(work.root)


async def test_only_an_enter_that_was_meant_sends_anything(work, model):
    drop(work, LESSON)
    head = work.git("rev-parse", "HEAD")
    async with open_app(work.root, SMALL, first_run=True) as screen:
        await read(screen, "Now: 1 request")
        assert all(words in screen.text for words in ("HANDOFF.md", "● claude", "rules to", "accepts it all"))
        await screen.burst("yes sir 3\n\n")
        await asyncio.sleep(0.3)
        assert not model.calls and not user_config().exists()
        await read(screen, "● claude")
        await accept(screen)
        await screen.until(lambda: screen.state.report.opinions and screen.state.report.opinions.answered)
    assert (work.git("rev-parse", "HEAD"), work.git("status", "--porcelain")) == (head, "")
    assert tomllib.loads(user_config().read_text())["ask"]["with"] == "claude"
    assert not await is_asked(work.root)


async def test_no_model_is_an_answer_and_can_be_changed_later(work, model):
    drop(work, LESSON)
    async with open_app(work.root, first_run=True) as screen:
        await read(screen)
        await screen.press("3")
        await accept(screen)
    async with open_app(work.root, first_run=True) as screen:
        assert screen.app.review.is_active and not model.calls
        await screen.app.run_action("press('second_opinion')")
        await read(screen, "Now: 1 request")
        await accept(screen)
        await screen.until(lambda: any(LESSON in request for request in model.requests))


async def test_escape_sends_and_saves_nothing(work, model):
    drop(work, LESSON)
    async with open_app(work.root, first_run=True) as screen:
        await read(screen)
        await screen.press("escape")
        assert screen.item == LESSON
    assert not model.calls and await is_asked(work.root)


async def test_a_tool_that_is_not_logged_in_says_so_and_leaves_the_cards(work, model):
    (model.folder / "claude").write_text('#!/bin/sh\necho \'{"is_error": true, "result": "Not logged in"}\'\n')
    drop(work, LESSON)
    async with open_app(work.root, first_run=True) as screen:
        await read(screen)
        await screen.press("enter")
        await read(screen, "Not logged in")
        await accept(screen)
        assert screen.item == LESSON and not screen.workers.ask


async def test_an_unfit_model_is_sent_nothing_of_the_repository(work, model):
    model.learn({})
    drop(work, LESSON)
    async with open_app(work.root, first_run=True) as screen:
        await read(screen)
        await screen.press("enter")
        await read(screen, "Not fit")
        await accept(screen)
    assert model.calls and not any(LESSON in request for request in model.requests)


@pytest.mark.parametrize(("keys", "is_named"), [((), True), (("2", "enter", "enter", "escape"), False)])
async def test_accepting_names_an_instruction_file_that_is_the_only_home(work, model, keys, is_named):
    work.commit({"AGENTS.md": "# Agents\n\n## Rules\n\n- Keep prices in cents.\n", "CLAUDE.md": "@AGENTS.md\n"})
    work.commit({"HANDOFF.md": f"# Handoff\n\n- The build is green.\n- {LESSON}\n"})
    work.commit({"HANDOFF.md": "# Handoff\n\n- The build is green.\n"})
    async with open_app(work.root, first_run=True) as screen:
        await read(screen, "rules to  AGENTS.md")
        for key in (*keys, "3"):
            await screen.answer(key)
        await accept(screen)
    Operator(work).restore(LESSON)
    assert (LESSON in work.read("AGENTS.md"), LESSON in work.read("HANDOFF.md")) == (is_named, not is_named)


async def test_a_file_can_be_given_another_role(work):
    backlog(work)
    async with open_app(work.root, first_run=True) as screen:
        await read(screen)
        for key in ("1", "enter", "escape"):
            await screen.answer(key)
        await accept(screen)
        assert screen.state.session().config.role("HANDOFF.md") == "tasks"
    assert work.git("status", "--porcelain") == ""


async def test_a_start_from_now_says_what_it_left_and_hides_nothing_later(work, model):
    backlog(work)
    work.git("switch", "--quiet", "--create", "side")
    work.commit({"HANDOFF.md": "# Handoff\n\n- Owe the bank a signed form.\n"})
    work.commit({"HANDOFF.md": "# Handoff\n"})
    work.git("switch", "--quiet", "main")
    async with open_app(work.root, first_run=True) as screen:
        await read(screen)
        await screen.press("4")
        assert "Leaves 3 trims unreviewed" in screen.text and "only a test" in screen.text
        await accept(screen)
        assert not screen.state.report.trims and "earlier trims were not reviewed" in screen.text
    assert not any("client1x" in request or "signed form" in request for request in model.requests)
    user_config().write_text(user_config().read_text().replace('"claude"', '"off"'))
    operator = Operator(work)
    assert operator.scan("--all")["cards"] and not operator.scan()["cards"]
    work.commit({"HANDOFF.md": f"# Handoff\n\n- The build is green.\n- {LESSON}\n"})
    work.commit({"HANDOFF.md": "# Handoff\n\n- The build is green.\n"})
    assert [item["status"] for item in operator.items()] == ["open"]
    operator.do("signoff", "--force")
    assert not operator.scan()["trims"] and len(operator.scan("--all")["cards"]) > 1


async def test_an_inbox_asks_about_its_backlog_once_on_one_small_screen(work, tmp_path, model):
    for number in range(6):
        backlog(place := Workspace.create(tmp_path / f"place{number}"), 6)
        Operator(work).do("repos", "add", str(place.root))
    async with open_app(None, SMALL, first_run=True) as screen:
        await read(screen, "36 flags")
        assert all(
            words in screen.text for words in ("place0", "and 2 more", "● claude", "Now: 6 requests", "accepts it all")
        )
        await screen.press("3")
        await accept(screen)
        assert len(screen.state.report.open_flags) == 36
    assert not await is_asked(None)


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ('roles = { "../outside.md" = "memory" }', "roles"),
        ('restore_to.main = { memory = "*.md" }', "restore_to.main.memory"),
        ('start = { time = "today", after = "abc" }', "start.time"),
    ],
)
def test_a_choice_that_was_edited_wrongly_is_named(work, line, key):
    drop(work, LESSON)
    user_config().parent.mkdir(parents=True)
    user_config().write_text(f'[repository."{work.root}"]\n{line}\n')
    assert f'".{key}: ' in Operator(work).refused("scan")
