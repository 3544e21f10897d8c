"""How a branch stands to its remote. Fetching, pulling and pushing happen only when the operator asks."""

import os
from fnmatch import fnmatchcase
from typing import NamedTuple

from trimreview.errors import GitError, Refused
from trimreview.git.branches import Branches, Destination
from trimreview.git.place import LOCAL, REMOTE, short_name
from trimreview.git.repo import OUR_SUBJECT, STORE, Repo
from trimreview.git.write.branch import move_branch
from trimreview.git.write.checks import idle_head, require_ready
from trimreview.git.write.merge import Resolve, build_merge
from trimreview.git.write.signals import uninterrupted
from trimreview.wording import first_few

_OUR_MERGE = f"{OUR_SUBJECT}Merge "


class Tracking(NamedTuple):
    branch: str
    upstream: str
    commit: str
    upstream_commit: str
    destination: Destination
    behind: int = 0
    ahead: int = 0
    decisions: tuple[str, ...] = ()  # the subjects of our commits that are not pushed
    others: tuple[str, ...] = ()  # and of the rest, but for our own merges

    def __str__(self) -> str:
        return " ".join(f"{arrow}{number}" for arrow, number in (("↑", self.ahead), ("↓", self.behind)) if number)


def tracking(branches: Branches, branch: str) -> Tracking | None:
    """As of the last fetch. None for a branch that no remote has."""
    if branch not in branches.by_ref or not branch.startswith(LOCAL):
        return None
    repo, ours, destination = branches.repo, branches.by_ref[branch].commit, branches.destination(branch)
    upstream = branches.upstream(branch) or destination.copy
    if upstream not in branches.by_ref:
        return None
    theirs = branches.by_ref[upstream].commit
    seen = Tracking(branch, upstream, ours, theirs, destination)
    if ours == theirs:
        return seen
    unpushed = (ours, "--not", theirs, destination.commit or theirs, "--")
    with_decisions = repo.run("rev-list", "--full-history", *unpushed, STORE).decode().split()
    listed = repo.run("rev-list", "--no-commit-header", "--format=%H %s", *unpushed)
    lines = listed.decode(errors="replace").split("\n")[:-1]
    decisions, others = list[str](), list[str]()
    for line in lines:
        commit, _, subject = line.partition(" ")
        if not (subject.startswith(OUR_SUBJECT) and commit in with_decisions):
            others.append(subject.removeprefix(OUR_SUBJECT))
        elif not subject.startswith(_OUR_MERGE):
            decisions.append(subject.removeprefix(OUR_SUBJECT))
    behind = len(repo.commits_between(ours, theirs))
    return seen._replace(behind=behind, ahead=len(lines), decisions=tuple(decisions), others=tuple(others))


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
            if remote == "origin" or len(remotes) == 1:  # another is often followed in part on purpose
                failures += _left_unfetched(repo, remote, refspecs)
        except GitError as error:
            failures.append(
                f"{remote} was not fetched: {error}. No password is asked for here, so try `git fetch` in a shell."
            )
    if failures:
        raise GitError(" ".join(failures))
    return bool(remotes)


def _left_unfetched(repo: Repo, remote: str, refspecs: list[str]) -> list[str]:
    """As by a clone that was made with `--single-branch` or `--depth`."""
    patterns = [refspec.removeprefix("+").partition(":")[0] for refspec in refspecs]
    if f"{LOCAL}*" in patterns:
        return []
    branches = os.fsdecode(repo.run_online("ls-remote", "--heads", "--", remote)).split()[1::2]
    names = [short_name(ref) for ref in branches if not any(fnmatchcase(ref, pattern) for pattern in patterns)]
    if not names:
        return []
    return [
        f"This clone is set not to fetch {first_few(names)} from {remote}, so any trims there are not reviewed. "
        f"Run `git remote set-branches {remote} '*'`, and fetch again."
    ]


def pull(repo: Repo, seen: Tracking, resolve: Resolve) -> None:
    """Fast-forward, or merge where only decisions are in the way. Git refuses to overwrite an uncommitted edit."""
    if repo.has_work_tree and idle_head(repo).branch != seen.branch:
        raise Refused(f"{short_name(seen.branch)} is no longer checked out there. Look again.")
    new = seen.upstream_commit
    if repo.merge_base(seen.commit, new) != seen.commit:
        if seen.others or not seen.decisions or _wants_no_merge(repo, seen.branch):
            raise _diverged(seen.branch, seen.upstream)
        require_ready(repo)
        new = build_merge(repo, seen.commit, new, _OUR_MERGE + short_name(seen.upstream), resolve)
    if not repo.has_work_tree:
        move_branch(repo, seen.commit, new)
        return
    options = ("--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", "--no-stat")
    with uninterrupted():
        repo.run_online("merge", *options, new)


def _wants_no_merge(repo: Repo, branch: str) -> bool:
    rebase = _config(repo, f"branch.{short_name(branch)}.rebase") or _config(repo, "pull.rebase")
    return rebase.lower() not in ("", "false", "no", "off", "0") or _config(repo, "pull.ff") == "only"


def push(repo: Repo, seen: Tracking) -> None:
    """The commits that were seen. The pre-push hook runs: it may scan for secrets, or upload large files."""
    remote, ref, copy, commit = seen.destination
    if commit and repo.merge_base(seen.commit, commit) != commit:
        raise _diverged(seen.branch, copy)
    if _config(repo, f"remote.{remote}.push") and not Branches(repo).by_ref[seen.branch].push_ref:
        raise Refused(f"remote.{remote}.push does not name {short_name(seen.branch)}. Run `git push` yourself.")
    if ref.startswith(LOCAL) and _tip_on_remote(repo, remote, ref) != commit:
        # After a rewind or a deletion, a push would bring back commits that somebody took away.
        raise Refused(f"{short_name(copy)} has changed since the last fetch. Fetch, and look again.")
    source = seen.branch if repo.resolve(seen.branch) == seen.commit else seen.commit  # a hook may go by the name
    options = ("--quiet", "--no-follow-tags", "--recurse-submodules=check")
    repo.run_online("push", *options, "--", remote, f"{source}:{ref}", with_hooks=True)


def _tip_on_remote(repo: Repo, remote: str, ref: str) -> str:
    listed = os.fsdecode(repo.run_online("ls-remote", "--", remote, ref)).split()
    return dict(zip(listed[1::2], listed[::2], strict=True)).get(ref, "")


def _config(repo: Repo, key: str) -> str:
    return os.fsdecode(repo.attempt("config", "--get", key).stdout).strip()


def _diverged(branch: str, other: str) -> Refused:
    names = f"{short_name(branch)} and {short_name(other)}"
    return Refused(f"{names} each have commits that the other lacks. Run `git pull` on that branch first.")
