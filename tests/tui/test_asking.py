"""A second opinion, in the app."""

from pathlib import Path

import pytest

from tests.support.app_driver import open_app
from tests.support.commands import LESSON, Operator, drop
from tests.support.model import Model

STATUS = "The queue depth is 14."


@pytest.fixture
def model(tmp_path, monkeypatch):
    made = Model(tmp_path / "model", {"queue": {"fate": "lost", "p": 95, "why": "[bold]It mattered.[/]"}})
    monkeypatch.setenv("TRIMREVIEW_ASK", made.spec)
    made.hold()
    return made


async def test_no_flag_is_shown_while_the_model_reads_and_then_its_first_card_opens(work, model):
    drop(work, STATUS)
    night = drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.sees("The model is reading 2 items")
        await screen.press("s")
        assert screen.item is None and "migration" not in screen.text and work.git("rev-parse", "HEAD") == night
        model.release()
        await screen.until(lambda: screen.item == STATUS)
        assert "[bold]It mattered.[/]" in screen.text and "words alone" not in screen.text


async def test_no_card_opens_on_a_suspect_that_the_look_ups_then_clear(work, model):
    suspect = {"fate": "lost", "p": 99, "search": ["orders table"], "then": {"fate": "stale", "p": 1}}
    model.learn({"migration": suspect, "queue": {"fate": "lost", "p": 50}})
    model.release()
    model.hold(only_look_ups=True)
    drop(work, STATUS)
    drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.until(lambda: len(screen.state.report.open_flags) == 2)
        assert screen.item is None and "The model is reading" in screen.text
        model.release()
        await screen.until(lambda: screen.item == STATUS)


async def test_a_reading_never_moves_the_card_of_one_who_went_on(work, model):
    drop(work, STATUS)
    drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.press("n")
        assert screen.item == LESSON
        model.release()
        await screen.until(lambda: screen.state.report.opinions.answered == 2)
        assert screen.item == LESSON and "1 cleared (l)" in screen.text and "The model sees no loss" in screen.text
        await screen.press("n")
        assert screen.item == STATUS
        await screen.press("o")
        assert "1 cleared" in screen.text
        await screen.press("escape", "l", "3", "enter", "r")
    assert Operator(work).statuses() == ["open", "restored"]


async def test_what_waits_on_the_operator_is_at_the_foot_and_in_the_summary(work, model):
    question = "The owner has to approve the new price list."
    model.learn({"migration": {"fate": "lost", "p": 90}, "*": {"waiting": [question]}})
    model.release()
    drop(work, LESSON, beside={"TASKS.md": f"# Tasks\n\n- [ ] {question}\n"})
    async with open_app(work.root) as screen:
        await screen.sees("1 waiting on you")
        assert question in screen.lines[-2]
        await screen.press("o")
        assert "Waiting on you" in screen.text and f"{question}  TASKS.md:3" in screen.text


async def test_when_the_model_fails_the_screen_says_why_and_shows_the_cards_of_words(work, monkeypatch):
    monkeypatch.setenv("TRIMREVIEW_ASK", "command:false")
    drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.until(lambda: screen.item == LESSON)
        assert "The model failed" in screen.text


async def test_quitting_ends_the_calls(work, model):
    drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.until(lambda: model.calls)
    state = Path(f"/proc/{model.calls[0]['pid']}/stat")
    assert not state.exists() or " Z " in state.read_text()
