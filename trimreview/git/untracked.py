"""What a work tree holds beside the files that git tracks."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from trimreview.git.repo import STORE, Repo
from trimreview.git.trees import Files, untracked_paths

TRACKED_LIST = f"{STORE}/tracked"  # in the history of untracked files: those that are there only to be searched
_MOST_ENTRIES = 1000  # of an ignored folder that nothing speaks for
_TOOLS_OWN = ("pyvenv.cfg", "CACHEDIR.TAG")


def files_beside(repo: Repo, is_skipped: Callable[[str], bool], is_named: Callable[[str], bool]) -> list[str]:
    """Untracked and ignored files and links. A repository among them has a slash at its end, and is not entered.

    An ignored folder is read whole if it `is_named`, and else only near its top, or not at all if it `is_skipped`.
    """
    listed = set(untracked_paths(repo, ignored=False))
    for path in untracked_paths(repo, ignored=True):
        if not path.endswith("/"):
            listed.add(path)
        elif is_named(path):
            listed.update(_under(repo.root, path, lambda folder: is_skipped(folder) and not is_named(folder)))
        elif not is_skipped(path):
            listed.update(islice(_under(repo.root, path, is_skipped), _MOST_ENTRIES))
    return sorted(listed)


def _under(root: Path, top: str, is_skipped: Callable[[str], bool]) -> Iterator[str]:
    """The shallowest first."""
    waiting = deque([top])
    while waiting:
        folder = waiting.popleft()
        try:
            with os.scandir(root / folder) as entries:
                is_folder = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        except OSError:  # it has just gone, or belongs to another user
            continue
        if ".git" in is_folder:
            yield folder
        elif is_folder.keys().isdisjoint(_TOOLS_OWN):
            for name in sorted(is_folder):
                if not is_folder[name]:
                    yield folder + name
                elif not is_skipped(f"{folder}{name}/"):
                    waiting.append(f"{folder}{name}/")


def only_searched(repo: Repo, files: Files) -> set[str]:
    """The files of a snapshot that the repository tracked at the time, and so reviews itself."""
    if not repo.place.untracked or TRACKED_LIST not in files:
        return set()
    return set(os.fsdecode(repo.read(files[TRACKED_LIST])).split("\0"))


def is_tracked(repo: Repo, path: str) -> bool:
    """For the history of untracked files: whether this one is not its own."""
    listed = repo.place.untracked and repo.blob_at("HEAD", TRACKED_LIST)
    return bool(listed and path in only_searched(repo, {TRACKED_LIST: listed}))
