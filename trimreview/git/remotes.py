"""How a branch stands to its remote. Fetching, fast-forwarding and pushing happen only when the operator asks."""

import os
from typing import NamedTuple

from trimreview.errors import GitError, Refused
from trimreview.git.branches import Branches
from trimreview.git.place import LOCAL, REMOTE, short_name
from trimreview.git.repo import OUR_SUBJECT, STORE, Repo
from trimreview.git.write.branch import move_branch
from trimreview.git.write.checks import idle_head
from trimreview.git.write.signals import uninterrupted


class Tracking(NamedTuple):
    branch: str
    upstream: str
    commit: str
    upstream_commit: str
    behind: int = 0
    decisions: tuple[str, ...] = ()  # the subjects of our commits that the remote lacks
    others: tuple[str, ...] = ()  # and of the rest

    @property
    def ahead(self) -> int:
        return len(self.decisions) + len(self.others)

    def __str__(self) -> str:
        return " ".join(f"{arrow}{number}" for arrow, number in (("↑", self.ahead), ("↓", self.behind)) if number)


def tracking(branches: Branches, branch: str) -> Tracking | None:
    """As of the last fetch. None for a branch that no remote has."""
    if branch not in branches.by_ref or not (upstream := branches.upstream(branch)):
        return None
    repo, ours, theirs = branches.repo, branches.by_ref[branch].commit, branches.by_ref[upstream].commit
    if ours == theirs:
        return Tracking(branch, upstream, ours, theirs)
    with_decisions = repo.run("rev-list", "--full-history", f"{theirs}..{ours}", "--", STORE).decode().split()
    listed = repo.run("rev-list", "--no-commit-header", "--format=%H %s", f"{theirs}..{ours}", "--")
    decisions, others = list[str](), list[str]()
    for line in listed.decode(errors="replace").split("\n")[:-1]:
        commit, _, subject = line.partition(" ")
        is_ours = subject.startswith(OUR_SUBJECT) and commit in with_decisions
        (decisions if is_ours else others).append(subject.removeprefix(OUR_SUBJECT))
    behind = len(repo.commits_between(ours, theirs))
    return Tracking(branch, upstream, ours, theirs, behind, tuple(decisions), tuple(others))


def fetch(repo: Repo) -> bool:
    """Says whether there is a remote. FETCH_HEAD is left alone, since an agent's `git pull` may be reading it."""
    remotes = os.fsdecode(repo.run("remote")).split()
    options = ("--quiet", "--no-prune-tags", "--no-tags", "--no-write-fetch-head", "--no-auto-gc")
    failures = []
    for remote in remotes:
        try:
            refspecs = os.fsdecode(repo.attempt("config", "--get-all", f"remote.{remote}.fetch").stdout).split()
            # With a refspec for tags or local branches, pruning would delete the operator's own.
            prune = "--prune" if all(f":{REMOTE}" in refspec for refspec in refspecs) else "--no-prune"
            repo.run_online("fetch", prune, *options, "--no-recurse-submodules", "--", remote)
        except GitError as error:
            failures.append(f"{remote} was not fetched: {error}.")
    if failures:
        raise GitError(" ".join([*failures, "No password is asked for here, so try `git fetch` in a shell."]))
    return bool(remotes)


def fast_forward(repo: Repo, seen: Tracking) -> None:
    """Git refuses if that would overwrite an uncommitted edit."""
    _require_in_line(seen)
    if not repo.has_work_tree:
        move_branch(repo, seen.commit, seen.upstream_commit)
        return
    if idle_head(repo).branch != seen.branch:
        raise Refused(f"{short_name(seen.branch)} is no longer checked out there. Look again.")
    options = ("--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", "--no-stat")
    with uninterrupted():
        repo.run_online("merge", *options, seen.upstream_commit)


def push(repo: Repo, seen: Tracking) -> None:
    """Exactly the commits that were seen. The pre-push hook runs: it may scan for secrets, or upload large files."""
    _require_in_line(seen)
    remote = seen.upstream.removeprefix(REMOTE).removesuffix(f"/{seen.branch.removeprefix(LOCAL)}")
    if (
        f"{seen.upstream_commit}\t{seen.branch}"
        not in os.fsdecode(repo.run_online("ls-remote", "--", remote, seen.branch)).splitlines()
    ):
        # After a rewind or a deletion, a push would bring back commits that somebody took away.
        raise Refused(f"{short_name(seen.upstream)} has changed since the last fetch. Fetch, and look again.")
    options = ("--quiet", "--no-follow-tags", "--recurse-submodules=check")
    repo.run_online("push", *options, "--", remote, f"{seen.commit}:{seen.branch}", with_hooks=True)


def _require_in_line(seen: Tracking) -> None:
    if seen.ahead and seen.behind:
        names = f"{short_name(seen.branch)} and {short_name(seen.upstream)}"
        raise Refused(f"{names} each have commits that the other lacks. Run `git pull` on that branch first.")
