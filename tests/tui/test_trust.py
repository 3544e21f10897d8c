"""Neither a slip of the hand nor an agent can pass for the operator."""

from tests.support.app_driver import open_app
from tests.support.commands import LESSON, PROMISE, Operator, drop


async def test_typed_prose_decides_nothing(work):
    night = drop(work, PROMISE, LESSON)
    async with open_app(work.root) as screen:
        await screen.burst("two")
        assert "Sign off" not in screen.text
        await screen.burst("yes")
        assert "looked like typing" in screen.warning
    assert work.git("rev-parse", "HEAD") == night


async def test_a_letter_never_waives(work):
    night = drop(work, PROMISE)
    async with open_app(work.root) as screen:
        await screen.press("o")
        await screen.answer("w")
        assert "Press ctrl+y" in screen.text
    assert work.git("rev-parse", "HEAD") == night


async def test_what_an_agent_decided_is_shown_with_who_and_can_be_reopened(work):
    drop(work, PROMISE, LESSON)
    async with open_app(work.root) as screen:
        await screen.press("s")
    work.git("config", "user.name", "Agent")
    operator = Operator(work)
    operator.do("stale", operator.id("Never"))
    operator.do("signoff")
    assert [(each["action"], each["by"][:5]) for each in operator.scan()["decided_elsewhere"]] == [
        ("stale", "Agent"),
        ("signoff", "Agent"),
    ]
    assert "Decided away from your screen" in operator.do("scan")
    async with open_app(work.root) as screen:
        assert "2 decisions by Agent" in screen.text
        await screen.press("others")
        assert f"“{LESSON}”" in screen.text
        await screen.press("1")
        assert screen.item == LESSON
    assert (operator.statuses(), operator.scan()["decided_elsewhere"]) == (["stale", "open"], [])


async def test_decisions_that_were_let_stand_are_not_shown_again(work):
    drop(work, PROMISE)
    Operator(work).do("signoff", "--force")
    async with open_app(work.root) as screen:
        await screen.press("others", "2")
        assert "Decided elsewhere" not in screen.text
    assert (Operator(work).statuses(), Operator(work).scan()["decided_elsewhere"]) == (["waived"], [])
