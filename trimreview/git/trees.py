"""Which files a commit, the index or the work tree holds."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from trimreview.errors import Unreadable
from trimreview.git.repo import MAX_FILE_BYTES, Repo, too_large

Files = Mapping[str, str]  # path: blob id
TREE = b"40000"


class Trees:
    """Lists the regular files that `wanted` accepts. A folder that did not change is not read again."""

    def __init__(self, repo: Repo, wanted: Callable[[str], bool]) -> None:
        self._repo, self._wanted = repo, lru_cache(maxsize=None)(wanted)
        self._folder = lru_cache(maxsize=4096)(self._read_folder)
        self.files = lru_cache(maxsize=32)(self._read_files)

    def forget(self) -> None:
        for remembered in (self._wanted, self._folder, self.files):
            remembered.cache_clear()

    def _read_files(self, commit: str) -> Files:
        return self._read_folder(tree_of(self._repo, commit), "")

    def _read_folder(self, tree: str, prefix: str) -> Files:
        files: dict[str, str] = {}
        for mode, name, target in tree_entries(self._repo, tree):
            path = prefix + name.decode(errors="surrogateescape")
            if mode == TREE:
                if path.count("/") < 100:
                    files |= self._folder(target, path + "/")
            elif mode.startswith(b"100") and self._wanted(path):
                files[path] = target
        return files


def tree_of(repo: Repo, commit: str) -> str:
    return repo.read(commit).split(None, 2)[1].decode()


def tree_entries(repo: Repo, tree: str) -> Iterator[tuple[bytes, bytes, str]]:
    """Each one's mode, name and object."""
    for mode, name, target in re.findall(rb"(?s)0*(\d+) ([^\0]+)\0(.{%d})" % (len(tree) // 2), repo.read(tree)):
        yield mode, name, target.hex()


def staged_files(repo: Repo) -> Files:
    """The index's regular files. An unmerged one is listed as our side has it. With no index, those of the tip."""
    if not repo.has_work_tree:
        return Trees(repo, lambda _: True).files(head) if (head := repo.head()) else {}
    listed = os.fsdecode(repo.run("ls-files", "--stage", "-z"))
    entries = re.findall(r"(\d+) (\w+) (\d)\t([^\0]+)\0", listed)
    return {path: blob for mode, blob, stage, path in entries if mode.startswith("100") and stage in "02"}


def paths_in(repo: Repo, commit: str) -> list[str]:
    return os.fsdecode(repo.run("ls-tree", "-r", "--name-only", "-z", commit)).split("\0")[:-1]


class Pointers(NamedTuple):
    links: list[str]
    submodules: dict[str, str]  # each with the commit that is recorded for it


def pointers_in(repo: Repo, commit: str) -> Pointers:
    """The entries that hold no text of their own."""
    listed = repo.run("ls-tree", "-r", "-z", commit)
    found = re.findall(rb"(?:^|\0)(1[26])0000 \w+ (\w+)\t([^\0]+)", listed)
    links = [os.fsdecode(path) for mode, _, path in found if mode == b"12"]
    return Pointers(links, {os.fsdecode(path): target.decode() for mode, target, path in found if mode == b"16"})


def untracked_paths(repo: Repo, *, ignored: bool) -> list[str]:
    """Untracked paths, or ignored ones. A wholly ignored folder is named once, with a slash at its end."""
    if not repo.has_work_tree or repo.place.untracked:
        return []
    options = ("--ignored", "--directory") if ignored else ()
    output = repo.run("ls-files", "--others", "--exclude-standard", "-z", *options)
    return [os.fsdecode(path) for path in output.split(b"\0")[:-1]]


def blob_id(content: bytes, like: str) -> str:
    """The id that git would give this content, in the hash that another id uses."""
    return hashlib.new("sha1" if len(like) == 40 else "sha256", b"blob %d\0%s" % (len(content), content)).hexdigest()


def read_work_file(repo: Repo, path: str) -> bytes | None:
    """A regular file of the work tree. Links are not followed, since one could lead outside."""
    file = repo.root / path
    if os.path.realpath(file) != str(repo.root.resolve() / path) or not file.is_file():
        return None
    return read_file(file)


def read_file(file: Path) -> bytes:
    try:
        if (size := file.stat().st_size) > MAX_FILE_BYTES:
            raise Unreadable(too_large(size))
        return file.read_bytes()
    except OSError as error:
        raise Unreadable(str(error.strerror)) from error
