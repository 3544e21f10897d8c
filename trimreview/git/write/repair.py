"""Put our commits back into an index that an agent overwrote with an older one.

`git commit` reads the index before it locks it. An agent that stalls in between writes the old index
back, and its next commit would revert ours.
"""

import os
import time
from collections.abc import Iterator
from typing import NamedTuple

from trimreview.errors import Refused
from trimreview.git.repo import Repo
from trimreview.git.write import index
from trimreview.git.write.checks import idle_head
from trimreview.git.write.journal import writing
from trimreview.git.write.locks import GRACE, index_lock
from trimreview.git.write.merge3 import Conflict, has_change, merge_entry
from trimreview.git.write.objects import FileEntry

_RAW = ("-r", "--raw", "-z", "--no-renames", "--no-abbrev", "--ignore-submodules")


class _EntryChange(NamedTuple):
    path: str
    before: FileEntry | None
    after: FileEntry | None


def repair_index(repo: Repo, folder: str) -> list[str]:
    """Restage the commits that added the files under `folder` which the index has lost, and say so."""
    if not (repo.has_work_tree and (lost := _lost(repo, folder))):
        return []
    try:
        idle_head(repo)
    except Refused:
        return []  # a merge or a rebase has its own reasons for what is in the index
    try:
        with writing(repo):
            changes = _changes_made_with(repo, lost)
            with index_lock(repo):
                return _restage(repo, [path for path in _lost(repo, folder) if path in lost], changes)
    except Refused as refusal:
        return [f"An agent wrote back an old index, so its next commit may revert a decision. {refusal}"]


def _lost(repo: Repo, folder: str) -> list[str]:
    """A file that left the work tree too was removed on purpose, or by a checkout that is still running."""
    missing = (change.path for change in _staged_changes(repo, folder) if not change.after)
    return [path for path in missing if os.path.lexists(repo.root / path)]


def _restage(repo: Repo, lost: list[str], changes: list[_EntryChange]) -> list[str]:
    differing = {change.path: change for change in _staged_changes(repo)}
    entries = {path: differing[path].before for path in lost if path in differing}
    if not entries:
        return []
    notes = ["An agent wrote back an old index. The decisions that it dropped are staged again."]
    for path, before, after in changes:
        if path in lost or path not in differing:
            continue
        _, in_head, staged = differing[path]
        staged = entries.get(path, staged)
        try:
            if staged == before or has_change(repo, before, after, in_head):
                entries[path] = merge_entry(repo, before, after, staged)
        except Conflict:
            notes.append(f"What the agent staged in {path} clashes with a decision. Check `git diff --cached`.")
    index.updated_copy(repo, entries).replace(index.index_file(repo))
    time.sleep(GRACE)
    return list(dict.fromkeys(notes))


def _staged_changes(repo: Repo, *folders: str) -> list[_EntryChange]:
    env = {"GIT_INDEX_FILE": str(index.index_file(repo))}
    command = ("diff-index", "--cached", "--diff-filter=ADMT", *_RAW, "HEAD", "--", *folders)
    return list(_parse(repo.attempt(*command, env=env).stdout))  # with no HEAD, nothing is lost


def _changes_made_with(repo: Repo, paths: list[str]) -> list[_EntryChange]:
    commits = repo.run("rev-list", "--topo-order", "--reverse", "--no-merges", "HEAD", "--", *paths)
    return list(_parse(repo.run("diff-tree", "--stdin", "--no-commit-id", *_RAW, stdin=commits)))


def _parse(raw: bytes) -> Iterator[_EntryChange]:
    fields = os.fsdecode(raw).split("\0")
    for details, path in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, _ = details[1:].split()
        yield _EntryChange(path, _entry(old_mode, old), _entry(new_mode, new))


def _entry(mode: str, blob: str) -> FileEntry | None:
    return FileEntry(mode, blob) if int(mode) else None
