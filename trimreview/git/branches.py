"""A repository's branches and work trees, and the place that a name leads to."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from trimreview.errors import TrimreviewError
from trimreview.git.place import LOCAL, REMOTE, Place
from trimreview.git.repo import Repo

_HELD_BY = ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START")  # while HEAD is detached from it


class Branch(NamedTuple):
    commit: str
    time: int
    remote: str  # that a local branch follows
    push_remote: str
    push_ref: str  # on that remote, where a refspec names it
    push_copy: str  # our copy of the branch that it is pushed to, where git can tell


class Destination(NamedTuple):
    """Where `git push` would send a branch."""

    remote: str
    ref: str  # on the remote
    copy: str  # ours, under refs/remotes/
    commit: str  # as of the last fetch. Empty if the remote had no such branch.


class WorkTree(NamedTuple):
    folder: Path
    commit: str
    ref: str  # none for a detached HEAD


class Branches:
    """As they stand at one moment."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        fields = "%(refname) %(symref) %(objectname) %(committerdate:unix) %(upstream:remotename)"
        fields += " %(push:remotename) %(push:remoteref) %(push)"
        listed = repo.run("for-each-ref", f"--format={fields.replace(' ', '%00')}", LOCAL, REMOTE)
        rows = (line.split("\0") for line in os.fsdecode(listed).split("\n")[:-1])
        self.by_ref = {
            ref: Branch(commit, int(time or 0), *remotes) for ref, link, commit, time, *remotes in rows if not link
        }

    def upstream(self, ref: str) -> str | None:
        """The remote's branch of the same name."""
        remote = self.by_ref[ref].remote if ref in self.by_ref else ""
        named = f"{REMOTE}{remote or 'origin'}/{ref.removeprefix(LOCAL)}"
        return named if ref.startswith(LOCAL) and named in self.by_ref else None

    def destination(self, ref: str) -> Destination:
        branch = self.by_ref[ref]
        remote = branch.push_remote if branch.push_remote not in ("", ".") else "origin"
        copies = f"{REMOTE}{remote}/"
        copy = branch.push_copy if branch.push_copy.startswith(copies) else copies + ref.removeprefix(LOCAL)
        commit = self.by_ref[copy].commit if copy in self.by_ref else ""
        return Destination(remote, branch.push_ref or LOCAL + copy.removeprefix(copies), copy, commit)

    def place_of(self, ref: str, trees: list[WorkTree]) -> Place:
        """A remote's branch that has no local one is written to by making that."""
        own = self.repo.place
        if tree := next((tree for tree in trees if tree.ref == ref and tree.folder.is_dir()), None):
            return replace(own, folder=tree.folder, ref="", start="")
        if ref.startswith(REMOTE) and (local := local_branch(ref)) not in self.by_ref and self._first_for(local) == ref:
            return replace(own, folder=self.repo.root, ref=local, start=ref)
        return replace(own, folder=self.repo.root, ref=ref, start="")

    def _first_for(self, local: str) -> str:
        """Of the remotes' branches with this one's name, the one that it would be made from."""
        namesakes = (ref for ref in self.by_ref if ref.startswith(REMOTE) and local_branch(ref) == local)
        return min(namesakes, key=lambda ref: not ref.startswith(f"{REMOTE}origin/"))


def local_branch(remote_ref: str) -> str:
    return LOCAL + remote_ref.removeprefix(REMOTE).partition("/")[2]


def work_trees(repo: Repo) -> list[WorkTree]:
    """The main one first. A folder may be missing."""
    found = []
    for block in os.fsdecode(repo.run("worktree", "list", "--porcelain")).split("\n\n")[:-1]:
        fields = dict(line.partition(" ")[::2] for line in block.split("\n"))
        if "HEAD" in fields:  # a bare repository has none
            found.append(WorkTree(Path(fields["worktree"]), fields["HEAD"], fields.get("branch", "")))
    return found


def main_folder(repo: Repo) -> Path:
    """That of the first work tree, which linked ones share their outside memory with."""
    is_linked = repo.git_dir != repo.common_dir and repo.common_dir.name == ".git"
    return repo.common_dir.parent if is_linked else repo.root


def is_in_use(repo: Repo, ref: str) -> bool:
    """Whether a work tree has this branch checked out, or is rebasing or bisecting it."""
    for git_dir in (repo.common_dir, *repo.common_dir.glob("worktrees/*")):
        for name in _HELD_BY:
            with suppress(OSError):
                if os.fsdecode((git_dir / name).read_bytes()).strip() in (ref, ref.removeprefix(LOCAL)):
                    return True
    return any(tree.ref == ref for tree in work_trees(repo))


def place_named(repo: Repo, name: str, *, to_write: bool) -> Place:
    """A revision that is no branch can only be read. A remote's branch is written through a local one that has it."""
    if not (commit := repo.resolve(name)):
        raise TrimreviewError(f"{name!r} names no branch or commit. See `git branch --all` for those that exist.")
    branches, trees = Branches(repo), work_trees(repo)
    found = repo.run("rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", name)
    ref = os.fsdecode(found).strip()
    if ref.startswith(REMOTE) and (local := branches.by_ref.get(local_branch(ref))):
        ref = local_branch(ref) if to_write and repo.merge_base(commit, local.commit) == commit else ref
    return branches.place_of(ref if ref in branches.by_ref else commit, trees)
