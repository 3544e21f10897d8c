"""Survey a place: which branch it is, how it stands with its remote, and which other branches have work."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.identity import Identity
from trimreview.config.detection.files import is_text
from trimreview.git.branches import Branches, WorkTree, local_branch, work_trees
from trimreview.git.history import History
from trimreview.git.place import LOCAL, REMOTE, Place
from trimreview.git.remotes import Tracking, tracking
from trimreview.git.repo import STORE
from trimreview.review.scope import start_of

RECENT_DAYS = 14
Sides = dict[Place, tuple[str, ...]]  # each with the commits at which its own history begins


class Survey(NamedTuple):
    identity: Identity
    tracking: Tracking | None
    sides: Sides
    basis: tuple[object, ...]  # all that it depends on


def survey(checkout: Checkout, *, is_side: bool = False, earlier: Survey | None = None) -> Survey:
    """A side branch has no sides of its own. An `earlier` survey is returned for as long as it holds."""
    branches, identity = Branches(checkout.repo), Identity.of(checkout.repo)
    trees = [] if is_side else work_trees(checkout.repo)
    basis = (branches.by_ref, trees, identity, checkout.history.head, checkout.config)
    if earlier and earlier.basis == basis:
        return earlier
    sides = {} if is_side else _side_places(checkout, branches, trees)
    return Survey(identity, tracking(branches, identity.ref), sides, basis)


def _side_places(checkout: Checkout, branches: Branches, trees: list[WorkTree]) -> Sides:
    """A commit that several have belongs to the first."""
    taken, cutoff = set(checkout.history.age), _cutoff(checkout, branches)
    tips = [(place, tip) for place, tip in _tips(checkout, branches, trees, cutoff) if tip not in taken]
    history, sides = checkout.including(tip for _, tip in tips).history, {}
    for place, tip in tips:
        own = _recent_commits(history, tip, taken, cutoff)
        if place not in sides and any(_may_matter(checkout, history, commit) for commit in own):
            sides[place] = start_of(history, own).after
            taken.update(own)
    for remote in [place.ref for place in sides if place.ref.startswith(REMOTE)]:
        local = local_branch(remote)  # it takes the decisions, so it must be there to be fast-forwarded
        if local != checkout.repo.branch() and local in branches.by_ref:
            sides.setdefault(branches.place_of(local, trees), (branches.by_ref[local].commit,))
    return sides


def _cutoff(checkout: Checkout, branches: Branches) -> float:
    """It stops moving at the first decision on any branch, so that no flag expires once reviews have begun."""
    times = [time.time(), *(decision.seconds for decision in checkout.ledger.decisions)]
    if any(branch.commit not in checkout.history.age for branch in branches.by_ref.values()):
        others = ("--branches", "--remotes", "--not", *checkout.history.ids[:1])
        times += map(int, checkout.repo.run("rev-list", "--timestamp", *others, "--", f"{STORE}/").split()[::2])
    return min(times) - RECENT_DAYS * 24 * 3600


def _tips(checkout: Checkout, branches: Branches, trees: list[WorkTree], cutoff: float) -> Iterator[tuple[Place, str]]:
    """The remote's version of this branch, then the work trees, the local branches and the remotes' branches."""
    repo, recent = checkout.repo, {ref: branch for ref, branch in branches.by_ref.items() if branch.time >= cutoff}
    trees = [tree for tree in trees if tree.folder.is_dir()]
    upstream, checked_out = branches.upstream(repo.branch()), {tree.ref for tree in trees}
    usual = (f"{LOCAL}main", f"{LOCAL}master")

    def rank(ref: str) -> tuple[bool, ...]:
        return ref != upstream, ref not in usual, ref not in checked_out, not ref.startswith(LOCAL)

    for ref in sorted(recent, key=rank):
        yield branches.place_of(ref, trees), recent[ref].commit
    for tree in trees:
        if not tree.ref and tree.commit.strip("0"):
            yield replace(repo.place, folder=tree.folder), tree.commit


def _recent_commits(history: History, tip: str, taken: set[str], cutoff: float) -> list[str]:
    found: set[str] = set()
    waiting = [tip]
    while waiting:
        commit = waiting.pop()
        if commit not in found and commit not in taken and history.times[commit] >= cutoff:
            found.add(commit)
            waiting += history.parents[commit]
    return sorted(found, key=history.age.__getitem__)


def _may_matter(checkout: Checkout, history: History, commit: str) -> bool:
    """Whether it edits a live file, a decision, the config, or a note that only its own branch may know of.

    A merge can drop what only its second parent had.
    """
    config = checkout.config
    return len(history.parents[commit]) > 1 or any(
        path.startswith(STORE)
        or (old and (config.is_live(path) or (not config.source and is_text(path) and path not in checkout.files)))
        for path, old, _ in history.changes(commit)
    )
