"""A push goes where git's would, past the same hooks, and a fetch says what it leaves out."""

from contextlib import closing

import pytest

from tests.support.commands import PROMISE, Operator, drop
from tests.support.places import begin, inbox, listed, on_branch, with_remote
from tests.support.workspace import Workspace
from trimreview.errors import GitError, Refused
from trimreview.git import remotes
from trimreview.git.branches import Branches
from trimreview.git.repo import Repo


@pytest.fixture
def decided(work):
    """One decision ahead of origin, and of a fork."""
    drop(work, PROMISE)
    with_remote(work)
    work.git("clone", "-q", "--bare", ".", "../fork.git")
    work.git("remote", "add", "-f", "fork", "../fork.git")
    Operator(work).restore(PROMISE)
    return work


def push(work):
    with closing(Repo(work.root)) as repo:
        remotes.push(repo, remotes.tracking(Branches(repo), repo.branch()))
        return remotes.tracking(Branches(repo), repo.branch())


def pushed_to(work):
    head = work.git("rev-parse", "HEAD")
    listed = ((remote, line.split()) for remote in ("origin", "fork") for line in refs_of(work, remote))
    return [f"{remote} {ref}" for remote, (commit, ref) in listed if commit == head]


def refs_of(work, remote):
    return work.git("ls-remote", "--refs", remote).splitlines()


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        ([], "origin refs/heads/main"),
        (["config remote.pushDefault fork"], "fork refs/heads/main"),
        (["config remote.pushDefault origin", "config branch.main.pushRemote fork"], "fork refs/heads/main"),
        (["config remote.origin.push refs/heads/*:refs/for/*"], "origin refs/for/main"),
        (["config push.default upstream", "branch -m mine"], "origin refs/heads/main"),
    ],
)
def test_a_push_goes_where_gits_would(decided, commands, expected):
    for command in commands:
        decided.git(*command.split())
    after = push(decided)
    assert pushed_to(decided) == [expected]
    assert not after.decisions or "refs/for" in expected


def test_a_branch_that_the_fork_lacks_is_made_there(decided):
    Workspace(decided.root.with_name("fork.git")).git("branch", "-m", "main", "other")
    decided.git("fetch", "-q", "--prune", "fork")
    decided.git("config", "remote.pushDefault", "fork")
    assert push(decided).decisions == () and pushed_to(decided) == ["fork refs/heads/main"]


def test_a_refspec_that_cannot_be_followed_is_left_to_git(decided):
    decided.git("config", "remote.origin.push", "HEAD:refs/for/main")
    with pytest.raises(Refused, match="git push"):
        push(decided)
    assert pushed_to(decided) == []


def test_a_hook_sees_what_it_would_under_git_push(decided, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    script = 'read ref rest; echo "$ref $LC_ALL $GIT_OPTIONAL_LOCKS$(git ls-files "HAND*")"; exit 1'
    decided.write({".git/hooks/pre-push": f"#!/bin/sh\n{script}\n"})
    (decided.root / ".git/hooks/pre-push").chmod(0o755)
    with pytest.raises(GitError, match=r"refs/heads/main C\.UTF-8 HANDOFF\.md"):
        push(decided)
    assert pushed_to(decided) == []


def test_a_clone_of_one_branch_names_those_that_it_does_not_fetch(work, tmp_path):
    clone = begin(work, PROMISE).clone(tmp_path / "clone", "--single-branch")
    operator = listed(clone)
    assert inbox(operator, "--fetch")["problems"] == []
    on_branch(work, "night")
    (problem,) = inbox(operator, "--fetch")["problems"]
    assert "not to fetch night" in problem and "git remote set-branches origin '*'" in problem
    clone.git("remote", "set-branches", "origin", "*")
    report = inbox(operator, "--fetch")
    assert report["problems"] == [] and sum(place["open"] for place in report["places"]) == 1
