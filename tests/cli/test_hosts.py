"""The stop hook as each host calls it, and installing it."""

import io
import json

import pytest

from tests.support.commands import OTHER_PROMISE, PROMISE, Operator, handoff
from tests.support.places import begin, work_tree
from tests.support.workspace import Workspace
from trimreview.cli import run

EVENTS = {
    "claude": {"hook_event_name": "Stop", "stop_hook_active": False},
    "codex": {"hook_event_name": "Stop", "stop_hook_active": False, "turn_id": "1"},
    "gemini": {"hook_event_name": "AfterAgent", "stop_hook_active": False},
    "cursor": {"hook_event_name": "stop", "status": "completed", "loop_count": 0},
}


@pytest.fixture
def stop(work, monkeypatch):
    def answer(event):
        monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps(event)))
        return json.loads(Operator(work).do("guard", "--hook", "claude-stop") or "{}")

    work.commit({"HANDOFF.md": handoff(PROMISE)})
    return answer


@pytest.mark.parametrize(
    ("host", "fields"),
    [
        ("claude", {"systemMessage", "hookSpecificOutput"}),
        ("codex", {"systemMessage"}),
        ("gemini", {"systemMessage"}),
        ("cursor", {"followup_message"}),
    ],
)
def test_a_warning_has_only_the_fields_that_its_host_takes(work, stop, host, fields):
    work.write({"HANDOFF.md": handoff(), "ARCHIVE.md": f"- {PROMISE}\n", "docs/a.md": f"- {PROMISE}\n"})
    answer = stop(EVENTS[host])
    assert set(answer) == fields and all(PROMISE in str(value) for value in answer.values())


def test_cursor_is_answered_once(work, stop):
    work.write({"HANDOFF.md": handoff()})
    assert PROMISE in stop(EVENTS["cursor"])["followup_message"]
    assert stop(EVENTS["cursor"] | {"loop_count": 1}) == {}


def test_gemini_is_stopped_once_in_a_conversation_for_each_loss(work, stop):
    def blocks(session):
        return "decision" in stop(EVENTS["gemini"] | {"session_id": session})

    work.commit({"HANDOFF.md": handoff(PROMISE, OTHER_PROMISE)})
    work.write({"HANDOFF.md": handoff(OTHER_PROMISE)})
    assert [blocks("one"), blocks("one"), blocks("two"), blocks("one")] == [True, False, True, False]
    work.write({"HANDOFF.md": handoff()})
    assert [blocks("one"), blocks("one")] == [True, False]


@pytest.mark.parametrize(
    ("where", "raised"),
    [
        ("no repository", [PROMISE]),
        ("a nested repository", [PROMISE]),
        ("one with a record", [PROMISE, OTHER_PROMISE]),
        ("a linked work tree", [OTHER_PROMISE]),
    ],
)
def test_claude_codes_project_is_guarded_wherever_the_agent_has_gone(work, monkeypatch, capsys, where, raised):
    begin(work, PROMISE)
    there = work_tree(work, "side") if where == "a linked work tree" else Workspace.create(work.root / "lib")
    if OTHER_PROMISE in raised:
        begin(there, PROMISE, OTHER_PROMISE).write({"HANDOFF.md": handoff(PROMISE)})
    work.write({"HANDOFF.md": handoff()})
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(work.root))
    folder = work.root.parent if where == "no repository" else there.root
    monkeypatch.setattr("sys.stdin", io.StringIO(json.dumps(EVENTS["claude"] | {"cwd": str(folder)})))
    assert run(["guard", "--hook", "claude-stop"]) == 0
    reason = json.loads(capsys.readouterr().out)["reason"]
    assert [promise for promise in (PROMISE, OTHER_PROMISE) if promise in reason] == raised


def test_installing_keeps_other_hooks_and_settings_and_can_be_repeated(work):
    theirs = {"hooks": [{"type": "command", "command": "make lint"}]}
    settings = json.dumps({"model": "x", "hooks": {"Stop": [theirs]}}, indent=4)
    work.commit({"HANDOFF.md": handoff(), ".claude/settings.json": settings})
    for _ in range(2):
        Operator(work).do("install-hook", *EVENTS)
    guard, brief = (
        {"command": f"trimreview {words}"} for words in ("guard --hook claude-stop", "brief --hook session-start")
    )
    stop, start = ([{"hooks": [{"type": "command", **ours}]}] for ours in (guard, brief))
    expected = {"model": "x", "hooks": {"Stop": [theirs, *stop], "SessionStart": start}}
    assert work.read(".claude/settings.json") == json.dumps(expected, indent=4) + "\n"
    assert json.loads(work.read(".codex/hooks.json")) == {"hooks": {"Stop": stop, "SessionStart": start}}
    assert json.loads(work.read(".gemini/settings.json")) == {"hooks": {"AfterAgent": stop, "SessionStart": start}}
    assert json.loads(work.read(".cursor/hooks.json")) == {
        "version": 1,
        "hooks": {"stop": [guard], "sessionStart": [brief]},
    }


def test_settings_that_are_not_plain_json_are_left_alone(work):
    work.commit({"HANDOFF.md": handoff(), ".gemini/settings.json": "// Ours\n{}"})
    assert "by hand" in Operator(work).refused("install-hook", "claude", "gemini")


@pytest.mark.parametrize("variable", ["GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"])
def test_a_decision_runs_no_hook_of_the_config_and_minds_no_pathspec_setting(work, monkeypatch, tmp_path, variable):
    work.commit({"HANDOFF.md": handoff(PROMISE)})
    work.commit({"HANDOFF.md": handoff()})
    work.git("config", "hook.log.command", f"touch {tmp_path}/ran; true")
    for event in ("reference-transaction", "post-index-change"):
        work.git("config", "--add", "hook.log.event", event)
    monkeypatch.setenv(variable, "1")
    Operator(work).restore("Promised")
    assert not (tmp_path / "ran").exists()


def test_a_dry_run_of_tidy_says_the_same_and_changes_nothing(work):
    work.commit({"HANDOFF.md": handoff(), "TASKS.md": "# Tasks\n\n## T-1 Rotate the keys (done)\nBoth.\n"})
    said = Operator(work).do("tidy", "--dry-run")
    assert work.git("status", "--porcelain") == ""
    assert "T-1" in said and said.startswith(Operator(work).do("tidy"))
