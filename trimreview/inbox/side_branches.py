"""Find a repository's other work trees, and its branches with work of their own."""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

from trimreview.checkout.beside import live_among
from trimreview.checkout.checkout import Checkout
from trimreview.config.detection.files import is_text
from trimreview.git.branches import Branches, WorkTree, local_branch
from trimreview.git.history import History
from trimreview.git.place import LOCAL, REMOTE, Place, short_name
from trimreview.git.repo import STORE
from trimreview.review.scope import start_of

_RECENT = 14 * 24 * 3600  # seconds
MOST_OLD = 20  # branches that nobody has touched since then


def side_branches(
    checkout: Checkout, branches: Branches, trees: list[WorkTree]
) -> tuple[dict[Place, tuple[str, ...]], list[str]]:
    """Each with the commits at which its own history begins, and the names of old ones past the limit.

    A commit that several have belongs to the first.
    """
    trees = [tree for tree in trees if tree.folder.is_dir() and tree.commit.strip("0")]
    taken, cutoff = set(checkout.history.age), time.time() - _RECENT
    tips = [(place, tip) for place, tip in _tips(checkout, branches, trees) if tip not in taken]
    history = checkout.including(tip for _, tip in tips).history
    merged = cache(partial(_versions_in, checkout))
    sides: dict[Place, tuple[str, ...]] = {}
    old, unread = 0, []
    for place, tip in tips:
        own = _own_commits(history, tip, taken)
        if place in sides or not any(_may_matter(checkout, history, commit, cutoff) for commit in own):
            continue
        if place.ref and history.times[tip] < cutoff:
            if _last_versions(checkout, history, own) <= merged():  # it was squashed into this branch
                continue
            if (old := old + 1) > MOST_OLD:
                unread.append(short_name(place.start or place.ref))
                continue
        sides[place] = start_of(history, own).after
        taken.update(own)
    for remote in [place.ref for place in sides if place.ref.startswith(REMOTE)]:
        local = local_branch(remote)  # it takes the decisions, so it must be there to be fast-forwarded
        if local != checkout.repo.branch() and local in branches.by_ref:
            sides.setdefault(branches.place_of(local, trees), (branches.by_ref[local].commit,))
    for tree in trees:  # it may have edits that are not committed
        if tree.folder != checkout.repo.root and _shares_the_record(checkout, history, tree.commit):
            sides.setdefault(replace(checkout.repo.place, folder=tree.folder, ref="", start=""), (tree.commit,))
    return sides, unread


def _tips(checkout: Checkout, branches: Branches, trees: list[WorkTree]) -> Iterator[tuple[Place, str]]:
    """The remote's version of this branch, then the work trees, the local branches and the remotes' branches."""
    repo, cutoff = checkout.repo, time.time() - _RECENT
    upstream, checked_out = branches.upstream(repo.branch()), {tree.ref for tree in trees}
    usual = (f"{LOCAL}main", f"{LOCAL}master")

    def rank(ref: str) -> tuple[float, ...]:
        age = max(0, cutoff - branches.by_ref[ref].time)
        return ref != upstream, ref not in usual, ref not in checked_out, not ref.startswith(LOCAL), age

    for ref in sorted(branches.by_ref, key=rank):
        yield branches.place_of(ref, trees), branches.by_ref[ref].commit
    for tree in trees:
        if not tree.ref:
            yield replace(repo.place, folder=tree.folder), tree.commit


def _own_commits(history: History, tip: str, taken: set[str]) -> list[str]:
    found: set[str] = set()
    waiting = [tip]
    while waiting:
        if (commit := waiting.pop()) not in found and commit not in taken:
            found.add(commit)
            waiting += history.parents[commit]
    return sorted(found, key=history.age.__getitem__)


def _may_matter(checkout: Checkout, history: History, commit: str, cutoff: float) -> bool:
    """Whether it edits a live file, a decision, the config, or a note that only its own branch may know of.

    A merge can drop what only its second parent had.
    """
    config, changes = checkout.config, history.changes(commit)
    if len(history.parents[commit]) > 1 or any(change.path.startswith(STORE) for change in changes):
        return True
    edited = [change.path for change in changes if change.old]
    is_new_text = any(is_text(path) and path not in checkout.files for path in edited)
    return bool(live_among(config, edited)) or (is_new_text and not config.source and history.times[commit] >= cutoff)


def _last_versions(checkout: Checkout, history: History, own: list[str]) -> set[tuple[str, str | None]]:
    """Of the live files that these commits, which come newest first, have changed."""
    commits = (commit for commit in own if len(history.parents[commit]) == 1)
    changed = sorted({change.path for commit in commits for change in history.changes(commit)})
    files = checkout.documents.files(own[0])
    return {(path, files.get(path)) for path in live_among(checkout.config, changed)}


def _versions_in(checkout: Checkout) -> set[tuple[str, str | None]]:
    history = checkout.history
    return {(change.path, change.new) for commit in history.ids for change in history.changes(commit)}


def _shares_the_record(checkout: Checkout, history: History, tip: str) -> bool:
    """Not so the work tree of a published site, or one from before there were notes."""
    if any(map(checkout.config.is_live, checkout.files)):
        return any(map(checkout.config.is_live, checkout.documents.files(tip)))
    return bool(checkout.history.head and history.repo.merge_base(checkout.history.head, tip))
