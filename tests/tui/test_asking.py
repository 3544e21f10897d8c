"""A second opinion, in the app."""

import os
from pathlib import Path

import pytest

from tests.support.app_driver import open_app
from tests.support.commands import LESSON, Operator, drop
from tests.support.model import Model, right_answers
from trimreview.config.user import user_config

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


@pytest.mark.parametrize("is_fit", [True, False])
async def test_setting_up_sends_the_record_only_to_a_model_that_passed(work, tmp_path, monkeypatch, is_fit):
    model = Model(tmp_path / "model", right_answers() if is_fit else {})
    tool = model.folder / "claude"
    tool.write_text(f"#!/bin/sh\n{model.spec.removeprefix('command:')} | sed 's/.*/{{\"structured_output\": &}}/'\n")
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", f"{model.folder}{os.pathsep}{os.environ['PATH']}")
    drop(work, LESSON)
    async with open_app(work.root) as screen:
        await screen.press("A")
        await screen.sees("would send 1 request")
        assert not model.calls
        await screen.answer("1")
        await screen.sees("1 cleared (x)" if is_fit else "Not fit")
    assert any(LESSON in call["request"] for call in model.calls) == user_config().exists() == is_fit
    assert Operator(work).statuses() == ["cleared" if is_fit else "open"]
