"""Deciding in a work tree that Jujutsu shares with git."""

import shutil
import subprocess

import pytest

from tests.support.commands import PROMISE, RECORD, Operator, drop

needs_jj = pytest.mark.skipif(not shutil.which("jj"), reason="needs jj on PATH")


@pytest.fixture
def jj(work, monkeypatch):
    def run(*arguments):
        return subprocess.run(["jj", *arguments], cwd=work.root, capture_output=True, text=True, check=True).stdout

    monkeypatch.setenv("JJ_USER", "Agent")
    monkeypatch.setenv("JJ_EMAIL", "agent@example.com")
    drop(work, PROMISE, beside=RECORD)
    run("git", "init", "--colocate")
    work.write({"main.py": "pass\n"})
    run("commit", "-m", "Start")
    return run


def heads(jj):
    return jj("log", "--no-graph", "-r", "heads(all())", "-T", r'current_working_copy ++ "\n"').split()


@needs_jj
def test_decisions_go_under_a_blank_change_and_unrecorded_edits_stay(work, jj):
    work.write({"later.py": "pass\n"})
    operator = Operator(work)
    operator.restore(PROMISE), operator.do("undo"), operator.restore(PROMISE), operator.do("signoff")
    assert heads(jj) == ["true"] and jj("diff", "--name-only").split() == ["later.py"]
    assert PROMISE in jj("file", "show", "-r", "@-", "TASKS.md") and operator.run("scan").status == 0


@needs_jj
@pytest.mark.parametrize("command", ["describe -m Halfway", "bookmark create mine", "status"])
def test_a_change_under_way_is_not_left_behind(work, jj, command):
    if command == "status":
        work.write({"main.py": "halfway\n"})
    jj(*command.split())
    operator = Operator(work)
    assert "`jj new`" in operator.refused("restore", operator.id(PROMISE))
    jj("new")
    operator.restore(PROMISE)
    assert heads(jj) == ["true"]


def test_a_work_tree_that_jj_cannot_vouch_for_is_not_written(work):
    drop(work, PROMISE, beside=RECORD)
    work.git("switch", "-q", "--detach")
    work.write({".jj/repo/broken": "", ".jj/.gitignore": "/*\n"})
    assert "jj manages" in Operator(work).refused("restore", Operator(work).id(PROMISE))
