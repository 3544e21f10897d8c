"""A refusal names its cause, and changes nothing."""

import errno
import itertools
import os
import subprocess

import pytest

from tests.git.test_commit import DECISION, NOTES, append, commit, decision, leftovers, script, versions
from trimreview.errors import NeedsConsent, Refused
from trimreview.git.repo import Repo
from trimreview.git.write import locks
from trimreview.git.write.commit import Edit, commit_planned, edit_work_tree, obstacle, recover, unwritable


@pytest.fixture
def work(work):
    work.commit({NOTES: "one\n", "docs/a.md": "a\n"})
    return work


def state(work):
    outside_git = (path for path in work.root.rglob("*") if ".git" not in path.parts)
    files = {path: path.is_file() and path.read_bytes() for path in outside_git}
    return files, work.git("ls-files", "--stage", "-v"), work.git("show-ref"), leftovers(work)


def refusal(work, edits=None):
    before = state(work)
    with pytest.raises(Refused) as caught:
        commit(work, edits)
    assert state(work) == before
    return str(caught.value)


def shell(work, command):
    subprocess.run(command, shell=True, cwd=work.root, capture_output=True)


DIVERGE = "git branch side; echo a >NOTES.md; git commit -am a; git switch side; date >NOTES.md; git commit -am b"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("git switch --detach", "detached"),
        ("git checkout --orphan new", "no commits"),
        (f"{DIVERGE}; git merge main", "git merge --abort"),
        (f"{DIVERGE}; git rebase main", "git rebase --abort"),
        (f"{DIVERGE}; git cherry-pick main", "git cherry-pick --abort"),
        (f"{DIVERGE}; git revert --no-edit main", "git revert --abort"),
        ("git bisect start", "git bisect reset"),
        ("git config --unset user.email", "no identity"),
        ("chmod a-w .git", "read-only"),
    ],
)
def test_obstacles(work, command, cause):
    repo = Repo(work.root)
    assert obstacle(repo) is None
    shell(work, command)
    assert cause in refusal(work) == obstacle(repo)


@pytest.mark.parametrize(
    ("command", "path", "cause"),
    [
        ("", "../outside.md", "outside"),
        ("", "{outside}/x.md", "outside"),
        ("", ".GiT/config", "git's own folder"),
        ("", "docs/.g\u200cit./config", "git's own folder"),
        ("", "docs", "not a regular file"),
        ("", "NOTES.md/x", "not a folder"),
        ("", "x" * 300, "too long"),
        ("rm -r docs", "docs", "a folder in git"),
        ("rm NOTES.md", "NOTES.md/x", "a file in git"),
        ("ln -s ../outside.md link", "link", "symlink"),
        ("ln -s .. up", "up/outside.md", "symlink"),
        ("git init sub", "sub/x.md", "submodule"),
        ("git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub", "sub/x.md", "submodule"),
        (f"{DIVERGE}; git merge --squash main", NOTES, "unmerged"),
        ("chmod a-w NOTES.md", NOTES, "read-only"),
        ("chmod a-w docs", "docs/new/x.md", "read-only"),
        ("echo '*.md filter=lfs' >.gitattributes", NOTES, "filter"),
        ("git sparse-checkout set other", "docs/a.md", "sparse"),
        ("git update-index --assume-unchanged NOTES.md", NOTES, "assume-unchanged"),
    ],
)
def test_unwritable_paths(work, tmp_path, command, path, cause):
    path = path.format(outside=tmp_path)
    shell(work, command)
    repo = Repo(work.root)
    assert cause in unwritable(repo, path)
    assert cause in refusal(work, decision(path))
    with pytest.raises(Refused, match=cause):
        edit_work_tree(repo, [append(path)])
    assert list(tmp_path.iterdir()) == [work.root]


def test_ordinary_paths_are_writable(work):
    assert [unwritable(Repo(work.root), path) for path in (NOTES, DECISION, ".github/x")] == [None] * 3


@pytest.mark.parametrize(
    ("command", "edit", "cause"),
    [
        ("echo x >new.md", append("new.md"), "not committed"),
        ("echo x >new.md; git add new.md; rm new.md", append("new.md"), "not committed"),
        ("rm NOTES.md", append(), "deleted from the work tree"),
        ("git rm --cached NOTES.md", append(), "deleted from the index"),
        ("echo x >>NOTES.md", Edit(NOTES, lambda _: None), "uncommitted edits"),
        ("head -c 9 /dev/zero >NOTES.md", append(), "binary"),
        ("", append(line=""), "nothing to commit"),
    ],
)
def test_an_agents_uncommitted_work_is_never_adopted_or_destroyed(work, command, edit, cause):
    shell(work, command)
    assert cause in refusal(work, [edit])


def test_a_changes_own_refusal_passes_through(work):
    def change(_):
        raise NeedsConsent("Over the cap.")

    with pytest.raises(NeedsConsent, match=r"^Over the cap\.$"):
        commit(work, [Edit(NOTES, change)])


@pytest.mark.parametrize("lock", ["index.lock", "refs/heads/main.lock"])
def test_another_programs_lock_is_left_alone(work, monkeypatch, lock):
    monkeypatch.setattr(locks, "PATIENCE", 0.05)
    work.write({f".git/{lock}": ""})
    assert lock in refusal(work)
    locks.scratch_folder(Repo(work.root)).mkdir()
    assert recover(Repo(work.root)) == []
    assert leftovers(work) == [work.root / ".git" / lock]


def test_a_failing_signing_key(work):
    work.git("config", "commit.gpgsign", "true")
    work.git("config", "gpg.program", "false")
    assert "could not be signed" in refusal(work)


def test_signing_does_not_wait_for_a_person_under_the_lock(work, tmp_path):
    signer = "cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature"
    work.git("config", "gpg.program", script(tmp_path / "sign", f"test -e .git/index.lock && sleep 60; {signer}"))
    work.git("config", "commit.gpgsign", "true")

    def plan(_):
        shell(work, "git commit --no-gpg-sign --allow-empty -m Agent")
        return decision(), "Restore"

    with pytest.raises(Refused, match="took too long"):
        commit_planned(Repo(work.root), plan)
    assert not leftovers(work)


def test_a_disk_that_fills_at_any_step(work, monkeypatch):
    replace, before = os.replace, state(work)
    for failing in itertools.count():
        calls = itertools.count()

        def replace_or_fail(source, target, failing=failing, calls=calls):
            if next(calls) == failing:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            replace(source, target)

        monkeypatch.setattr(os, "replace", replace_or_fail)
        try:
            commit(work)
            break
        except Refused as refused:
            assert "No space left" in str(refused)
            assert state(work) == before
    assert failing == 4  # the journal, two files and the index


def test_a_rollback_that_fails_too_is_finished_later(work, monkeypatch):
    replace, before, room = os.replace, state(work), [1, 2]

    def replace_while_there_is_room(source, target):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()
        replace(source, target)

    with monkeypatch.context() as patch, pytest.raises(Refused, match="still in the work tree"):
        patch.setattr(os, "replace", replace_while_there_is_room)
        commit(work)
    assert not (work.root / ".git/index.lock").exists()
    assert "rolled back" in recover(Repo(work.root))[0]
    assert state(work) == before


def test_a_git_folder_on_another_file_system_without_hard_links(work, monkeypatch):
    replace = os.replace

    def link(*_):
        raise OSError(errno.EPERM, os.strerror(errno.EPERM))

    def replace_within_one_side(source, target):
        if (".git" in source.parts) != (".git" in target.parts):
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        replace(source, target)

    monkeypatch.setattr(os, "link", link)
    monkeypatch.setattr(os, "replace", replace_within_one_side)
    commit(work)
    assert versions(work) == (b"one\nrestored\n",) * 3
    assert not work.git("status", "--porcelain")
    assert not leftovers(work)
