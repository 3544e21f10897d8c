"""Write blobs and trees through processes that are already running, since git's lock may be held meanwhile."""

import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trimreview.errors import GitError
from trimreview.git.repo import Repo, error_text
from trimreview.git.trees import TREE, tree_entries
from trimreview.git.write.locks import scratch_file

REGULAR = "100644"
_writers: dict[tuple[Repo, str], subprocess.Popen[bytes]] = {}


class FileEntry(NamedTuple):
    mode: str
    blob: str
    tag: str = "H"  # as `git ls-files -v` prints it: H is plain, M is unmerged, the rest are hidden from git


FileEntries = Mapping[str, FileEntry | None]  # None: no such file


@contextmanager
def writing_objects(repo: Repo) -> Iterator[None]:
    """For the only writer."""
    try:
        yield
    finally:
        for git in filter(None, (_writers.pop((repo, kind), None) for kind in ("blob", "tree"))):
            with suppress(BrokenPipeError), git:
                pass


def write_object(repo: Repo, kind: str, data: bytes) -> str:
    file = scratch_file(repo, "object")
    file.write_bytes(data)
    if (repo, kind) not in _writers:
        _writers[repo, kind] = repo.start("hash-object", "-w", "-t", kind, "--no-filters", "--stdin-paths")
    git = _writers[repo, kind]
    assert git.stdin and git.stdout and git.stderr
    with suppress(BrokenPipeError):
        os.write(git.stdin.fileno(), os.fsencode(file) + b"\n")
    if not (name := git.stdout.readline().decode().strip()):
        raise GitError(f"git hash-object failed: {error_text(git.stderr.read())}")
    return name


def write_tree(repo: Repo, tree: str, entries: FileEntries) -> str:
    """A tree with these entries. Nothing that an agent staged can get in."""
    return _with_entries(repo, tree, entries) or write_object(repo, "tree", b"")


def _with_entries(repo: Repo, tree: str | None, entries: FileEntries) -> str | None:
    """None for a folder that is left empty."""
    members = {name: (mode, target) for mode, name, target in tree_entries(repo, tree)} if tree else {}
    below: dict[bytes, dict[str, FileEntry | None]] = {}
    for path, entry in entries.items():
        name, _, rest = path.partition("/")
        if rest:
            below.setdefault(os.fsencode(name), {})[rest] = entry
        elif entry:
            members[os.fsencode(name)] = entry.mode.encode(), entry.blob
        else:
            members.pop(os.fsencode(name), None)
    for folder, own in below.items():
        if new := _with_entries(repo, members.pop(folder)[1] if folder in members else None, own):
            members[folder] = TREE, new
    ordered = sorted(members, key=lambda name: name + b"/" if members[name][0] == TREE else name)  # as git sorts
    data = b"".join(b"%s %s\0%s" % (members[name][0], name, bytes.fromhex(members[name][1])) for name in ordered)
    return write_object(repo, "tree", data) if data else None
