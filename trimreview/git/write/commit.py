"""Commit our edits, and nothing else, in a work tree where agents are committing too."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from trimreview.errors import Refused
from trimreview.git.repo import Repo
from trimreview.git.write.apply import apply_draft, rehearse
from trimreview.git.write.branch import free_tip, move_branch
from trimreview.git.write.checks import (
    identity,
    idle_head,
    obstacle,
    refusing,
    require_ready,
    unwritable,
)
from trimreview.git.write.draft import SECONDS_FOR_A_PERSON, Plan, build
from trimreview.git.write.edits import Edit
from trimreview.git.write.journal import recover, writing
from trimreview.git.write.locks import index_lock
from trimreview.git.write.refs import BranchBusy
from trimreview.git.write.repair import repair_index
from trimreview.git.write.signals import finish_before_exit
from trimreview.git.write.work_tree import edit_work_tree

__all__ = [
    "Edit",
    "commit_edits",
    "commit_planned",
    "edit_work_tree",
    "finish_before_exit",
    "identity",
    "obstacle",
    "recover",
    "repair_index",
    "unwritable",
]

_TRIES_UNLOCKED, _TRIES_LOCKED = 2, 5
_SECONDS_FOR_AN_UNLOCKED_KEY = 1.0


def commit_edits(repo: Repo, edits: Sequence[Edit], message: str) -> str:
    """Commit the edits and return the commit's id, or raise `Refused` with nothing changed."""
    return commit_planned(repo, lambda _: (edits, message))


def commit_planned(repo: Repo, plan: Plan) -> str:
    """The same, with the edits and the message that `plan` gives for the commit that becomes the parent.

    `plan` is called again if HEAD moves, at last under the lock, so it should be quick.
    """
    with refusing():
        require_ready(repo)
    with writing(repo):
        try:
            return _commit_in_work_tree(repo, plan) if repo.has_work_tree else _commit_on_branch(repo, plan)
        except BranchBusy as error:
            raise Refused(
                f"Another program is moving the branch, or has locked it. Try again. Git said: {error}."
            ) from error


def _commit_in_work_tree(repo: Repo, plan: Plan) -> str:
    head = idle_head(repo)
    for _ in range(_TRIES_UNLOCKED):
        draft = build(repo, plan, head.commit, SECONDS_FOR_A_PERSON)
        if (head := idle_head(repo)).commit == draft.parent:
            break

    def attempt() -> str:
        nonlocal draft
        if (head := idle_head(repo)).commit != draft.parent:
            # An agent in a tight loop would outrun us for ever, were it not locked out.
            draft = build(repo, plan, head.commit, _SECONDS_FOR_AN_UNLOCKED_KEY)
        apply_draft(repo, draft, head.branch)
        return draft.commit

    rehearse(repo, draft)
    with index_lock(repo):
        return _until_the_branch_is_free(attempt)


def _commit_on_branch(repo: Repo, plan: Plan) -> str:
    def attempt() -> str:
        draft = build(repo, plan, free_tip(repo), SECONDS_FOR_A_PERSON)
        move_branch(repo, draft.parent, draft.commit)
        return draft.commit

    return _until_the_branch_is_free(attempt)


def _until_the_branch_is_free(attempt: Callable[[], str]) -> str:
    for _ in range(_TRIES_LOCKED - 1):
        with suppress(BranchBusy):
            return attempt()
    return attempt()
