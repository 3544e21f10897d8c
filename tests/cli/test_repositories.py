"""Unusual repositories work, or get a message that names the cause."""

import os

import pytest

from tests.support.commands import GOAL, Operator, drop, handoff
from tests.support.workspace import Workspace
from trimreview.record.restored import without_mark


def restores(work: Workspace, *options: str, path: str = "HANDOFF.md") -> bool:
    operator = Operator(work, *options)
    operator.restore("Goal")
    return without_mark(work.read(path)) == handoff(GOAL) and operator.run("scan").status == 0


def test_a_start_in_a_subfolder(work):
    drop(work, GOAL, beside={"src/code.py": "pass\n"})
    assert restores(work, "-C", str(work.root / "src"))


def test_a_linked_worktree(work, tmp_path):
    drop(work, GOAL)
    work.git("worktree", "add", "-q", str(tmp_path / "linked"))
    assert restores(Workspace(tmp_path / "linked"))
    assert work.read("HANDOFF.md") == handoff()


def test_sha256(tmp_path):
    work = Workspace.create(tmp_path / "work", "--object-format=sha256")
    drop(work, GOAL)
    assert restores(work)


def test_odd_paths(work):
    path = os.fsdecode(b"-my [notes] \xff/HANDOFF.md")
    work.commit({path: handoff(GOAL), ".trimreview.toml": '[[seat]]\nname = "a"\nhandoff = ["*/HANDOFF.md"]'})
    work.commit({path: handoff()})
    assert restores(work, path=path)
    Operator(work).do("undo")
    assert work.read(path) == handoff()


def test_a_detached_head_can_be_reviewed_but_not_decided(work):
    drop(work, GOAL)
    work.git("switch", "-q", "--detach")
    operator = Operator(work)
    assert operator.run("scan").status == 1
    assert "detached" in operator.refused("restore", operator.id("Goal"))


def test_a_shallow_clone(work, tmp_path):
    work.commit({"HANDOFF.md": handoff()})
    drop(work, GOAL)
    operator = Operator(work.clone(tmp_path / "clone", "--depth=2"))
    assert "shallow" in operator.refused("signoff", "--force")
    operator.restore("Goal")
    operator.do("signoff", "--since", "HEAD~2")
    assert operator.run("scan").status == 0


def test_a_partial_clone(work, tmp_path):
    drop(work, GOAL)
    work.git("config", "uploadpack.allowFilter", "true")
    operator = Operator(work.clone(tmp_path / "clone", "--filter=blob:none"))
    assert "partial clone" in operator.scan()["problems"][0]
    assert "incomplete" in operator.refused("signoff")


@pytest.mark.parametrize("revision", ["HEAD~:HANDOFF.md", "HEAD~^{tree}"])
def test_a_missing_object(work, revision):
    drop(work, GOAL)
    name = work.git("rev-parse", revision)
    (work.root / ".git/objects" / name[:2] / name[2:]).unlink()
    assert Operator(work).run("scan").status == 2
    assert name[:12] in Operator(work).scan()["problems"][0]


def test_a_binary_file(work):
    drop(work, GOAL)
    work.commit({"HANDOFF.md": bytes(range(256))})
    operator = Operator(work)
    assert "binary" in operator.scan()["problems"][0]
    assert "HANDOFF.md" in operator.refused("restore", operator.id("Goal"))


@pytest.mark.parametrize("command", ["scan", "undo", "signoff"])
def test_an_empty_repository(work, command):
    ran = Operator(work).run(command)
    assert (ran.status, "no commits" in ran.err) == (2, True)


def test_a_missing_git(work, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    ran = Operator(work).run("scan")
    assert (ran.status, "git was not found" in ran.err) == (2, True)
