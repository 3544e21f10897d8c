"""What was decided away from the operator's screen is in the digest until they have seen it."""

import json
import time

import pytest

from tests.support.commands import PROMISE, Operator, drop, handoff


@pytest.fixture
def operator(work):
    work.commit({"HANDOFF.md": handoff()})
    Operator(work).do("repos", "add", str(work.root))
    return Operator(work)


def digest(operator):
    return operator.run("inbox", "--format", "markdown")


def test_a_waiver_keeps_the_digest_from_being_silent_however_long_it_waits(work, operator, monkeypatch):
    drop(work, PROMISE)
    operator.do("signoff", "--force")
    ran = digest(operator)
    assert (ran.status, "waiving 1 flag" in ran.out, "agent" in ran.out) == (1, True, False)
    next_month = time.time() + 30 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: next_month)
    assert digest(operator).status == 1


@pytest.mark.parametrize("is_on_a_branch", [False, True])
def test_the_digest_says_that_an_agents_shell_decided(work, operator, monkeypatch, is_on_a_branch):
    work.git("switch", "-qC", "side" if is_on_a_branch else "main")
    drop(work, PROMISE)
    with monkeypatch.context() as shell:
        shell.setenv("CODEX_THREAD_ID", "7")
        operator.do("stale", operator.id(PROMISE))
        operator.type("signoff")
    work.git("switch", "-q", "main")
    ran = operator.run("inbox", "--format", "text")
    assert (ran.status, ran.out.count("in an agent's shell (Codex)")) == (1, 2)
    places = json.loads(operator.run("inbox", "--format", "json").out)["places"]
    assert [each["agent"] for place in places for each in place["decided_elsewhere"]] == ["Codex"] * 2


def test_what_the_operator_typed_at_a_terminal_is_no_news(work, operator):
    drop(work, PROMISE)
    operator.type("signoff", "--force")
    assert (digest(operator).status, operator.scan()["decided_elsewhere"]) == (0, [])


@pytest.mark.parametrize(("author", "status"), [("Operator", 0), ("Robot", 1)])
def test_a_sign_off_that_waives_nothing_is_listed_and_needs_attention_unless_it_is_the_operators(
    work, operator, monkeypatch, author, status
):
    drop(work, "Build 412 is green.")
    with monkeypatch.context() as shell:
        shell.setenv("GIT_AUTHOR_NAME", author)
        operator.do("signoff")
    ran = digest(operator)
    assert (ran.status, "signed off 1 trim" in ran.out) == (status, True)
