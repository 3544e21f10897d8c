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


async def test_opinions_arrive_without_moving_the_cursor(work, model):
    drop(work, STATUS)
    drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.sees("2 opinions to come")
        assert screen.item == LESSON
        model.release()
        await screen.until(lambda: screen.state.report.opinions.answered == 2)
        assert screen.item == LESSON and "1 cleared (x)" in screen.text
        await screen.press("n")
        assert screen.item == STATUS and "[bold]It mattered.[/]" in screen.text
        await screen.press("o")
        assert "1 cleared" in screen.text
        await screen.press("escape", "x", "1", "r")
    assert Operator(work).statuses() == ["open", "restored"]


async def test_quitting_ends_the_calls(work, model):
    drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.until(lambda: model.calls)
    state = Path(f"/proc/{model.calls[0]['pid']}/stat")
    assert not state.exists() or " Z " in state.read_text()
