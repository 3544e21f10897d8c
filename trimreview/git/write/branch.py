"""Move a branch that no work tree has checked out."""

from trimreview.errors import Refused
from trimreview.git.branches import is_in_use, local_branch
from trimreview.git.place import LOCAL, REMOTE, short_name
from trimreview.git.repo import Repo
from trimreview.git.write.refs import moving_branch
from trimreview.git.write.signals import uninterrupted


def free_tip(repo: Repo) -> str:
    """The branch's last commit, if it may be added to."""
    ref, name = repo.place.ref, short_name(repo.place.ref)
    if ref.startswith(REMOTE):
        local = short_name(local_branch(ref))
        raise Refused(
            f"Decisions on {name} need a local branch that has its commits. "
            f"Fast-forward {local}, pull {name} into it, or start another branch from {name}."
        )
    if not ref.startswith(LOCAL):
        raise Refused(f"{ref[:7]} is no branch, so it can only be read. Name a branch.")
    if is_in_use(repo, ref):
        raise Refused(
            f"A work tree has {name} checked out, or is rebasing it. Decide there or, if that work tree is gone, "
            "run `git worktree prune`."
        )
    if not (tip := repo.head()):
        raise Refused(f"The branch {name} has just been deleted.")
    return tip


def move_branch(repo: Repo, old: str, new: str) -> None:
    """A branch that only the remote has is made, to follow that one. Raises `BranchBusy` if it is not at `old`."""
    place = repo.place
    is_new = bool(place.start) and not repo.resolve(place.ref)
    with uninterrupted(), moving_branch(repo, place.ref, "0" * len(old) if is_new else old, new):
        free_tip(repo)  # again, under the lock: an index that lacks our commit would revert it
    if is_new:
        repo.attempt("branch", f"--set-upstream-to={place.start}", "--", short_name(place.ref))
