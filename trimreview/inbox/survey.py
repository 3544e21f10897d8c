"""Survey a place: how it stands with its remote, which other places belong to it, and what none of them covers."""

import time
from collections.abc import Collection
from typing import NamedTuple

from trimreview.checkout.beside import untracked_files
from trimreview.checkout.checkout import Checkout
from trimreview.checkout.identity import Identity
from trimreview.checkout.load import config_stamp
from trimreview.errors import TrimreviewError
from trimreview.git.branches import Branches, work_trees
from trimreview.git.place import Place
from trimreview.git.remotes import Tracking, tracking
from trimreview.git.trees import Pointers, pointers_in, staged_files
from trimreview.inbox.gaps import gaps_behind_links, gaps_in_files, gaps_outside
from trimreview.inbox.inner import gaps_of_removed_work_trees, inner_repository, untracked_place
from trimreview.inbox.side_branches import side_branches
from trimreview.wording import first_few

_SECONDS_KEPT = 60  # for what no quick look shows, such as a submodule that has been checked out
Sides = dict[Place, tuple[str, ...] | None]  # each with the commits at which its own history begins, if it shares any


class Survey(NamedTuple):
    identity: Identity
    tracking: Tracking | None
    sides: Sides
    gaps: tuple[str, ...]
    basis: tuple[object, ...]  # all that it depends on


def survey(checkout: Checkout, *, is_side: bool = False, earlier: Survey | None = None) -> Survey:
    """A side leaves the branches to the place that found it. An `earlier` survey is returned while it holds."""
    repo, config, head = checkout.repo, checkout.config, checkout.history.head
    branches, identity = Branches(repo), Identity.of(repo)
    trees = [] if is_side or repo.is_private else work_trees(repo)
    untracked = [] if repo.is_private else untracked_files(repo, config)
    period = time.monotonic() // _SECONDS_KEPT
    basis = (branches.by_ref, trees, identity, head, config, config_stamp(repo), untracked, period)
    if earlier and earlier.basis == basis:
        return earlier
    pointers = pointers_in(repo, head) if head and not is_side else Pointers([], {})
    inner, gaps = _inner_places(checkout, untracked, pointers, is_side=is_side)
    if is_side:
        return Survey(identity, tracking(branches, identity.ref), inner, tuple(gaps), basis)
    links = [*pointers.links, *(path for path in untracked if (repo.root / path).is_symlink())]
    gaps += gaps_behind_links(checkout, links)
    if not repo.is_private:
        gaps += [*gaps_outside(checkout), *gaps_of_removed_work_trees(repo)]
    folders = [*pointers.submodules, *links, *(path.rstrip("/") for path in untracked if path.endswith("/"))]
    gaps += gaps_in_files(checkout, [*untracked, *staged_files(repo)], folders)
    sides, unread = side_branches(checkout, branches, trees)
    if unread:
        gaps.append(f"Old branches with trims were not read: {first_few(unread)}. Use `scan --ref`, or delete them.")
    return Survey(identity, tracking(branches, identity.ref), inner | sides, tuple(gaps), basis)


def _inner_places(
    checkout: Checkout, untracked: Collection[str], pointers: Pointers, *, is_side: bool
) -> tuple[Sides, list[str]]:
    repo, sides, gaps = checkout.repo, Sides(), list[str]()
    if repo.is_private or not repo.has_work_tree:
        return sides, gaps
    try:
        if place := untracked_place(checkout, untracked):
            sides[place] = ()
    except (OSError, TrimreviewError) as error:
        gaps.append(f"Its untracked files were not read, since their history cannot be kept: {error}")
    clones = [] if is_side else [path.rstrip("/") for path in untracked if path.endswith("/")]
    for folder in (*pointers.submodules, *clones):
        inner, unread = inner_repository(checkout, folder, pointers.submodules.get(folder))
        gaps += unread
        if inner:
            sides[inner] = None
    return sides, gaps
