"""Find the places: those that the operator listed, and each repository's branches with work of their own."""

import time
from collections.abc import Iterator
from dataclasses import replace

from trimreview.checkout.checkout import Checkout
from trimreview.config.agent_memory import belongs_to, memory_folders
from trimreview.config.detection.files import is_text
from trimreview.config.user import Listed, read_places
from trimreview.errors import GitError, NoPlaces
from trimreview.git.branches import Branches, WorkTree, local_branch, main_folder
from trimreview.git.history import History
from trimreview.git.place import LOCAL, REMOTE, Place
from trimreview.git.private import private_git_dir
from trimreview.git.repo import STORE, Repo
from trimreview.git.write.locks import lock_problem
from trimreview.review.scope import start_of

RECENT_DAYS = 14
Sides = dict[Place, tuple[str, ...]]  # each with the commits at which its own history begins


def listed_places() -> list[Place]:
    if not (listed := read_places()):
        raise NoPlaces("The inbox has no places yet. List one with `trimreview repos add PATH`.")
    return [Place(each.path, config=each.config) for each in listed]


def require_present(place: Place) -> None:
    if not place.folder.is_dir():
        raise GitError(
            f"{place.folder} is missing. Bring it back or, if it is listed, run `trimreview repos remove` on it."
        )


def place_problem(repo: Repo, patience: float = 0) -> str | None:
    """What keeps a place that can be read from being all clear."""
    if repo.has_work_tree and not repo.is_private and private_git_dir(repo.root).exists():
        return (
            "It has become a repository, so its private history is no longer read. To decide the flags there, move its "
            ".git aside. To go on without them, run `trimreview repos add` on it again."
        )
    return lock_problem(repo, patience)


def its_memory(repo: Repo) -> list[Place]:
    """The listed folders that are part of a repository's record."""
    main = main_folder(repo)
    return [Place(f.path, config=f.config) for f in read_places() if f.path != main and belongs_to(f, main)]


def memory_on_offer(repo: Repo) -> list[tuple[Listed, str]]:
    """The folders that its agents' tools may be using, and that are not listed, each with the tool's name."""
    main, listed = main_folder(repo), {place.path for place in read_places()}
    found = {} if repo.is_private else memory_folders(main)
    return [(Listed(folder, memory_of=main), tool) for folder, tool in found.items() if folder not in listed]


def side_places(checkout: Checkout, branches: Branches, trees: list[WorkTree]) -> Sides:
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
