"""Build a merge commit without touching the index or the work tree. No branch points to it yet."""

import os
from collections import defaultdict
from collections.abc import Callable

from trimreview.errors import GitError, Refused
from trimreview.git.repo import Repo, error_text
from trimreview.git.write import index
from trimreview.git.write.draft import SECONDS_FOR_A_PERSON, commit_tree
from trimreview.git.write.journal import writing
from trimreview.git.write.locks import scratch_file
from trimreview.git.write.objects import FileEntry, write_tree
from trimreview.wording import first_few

MARKER_SIZE = 40  # so that no line of the text is taken for one
_OURS_BASE_THEIRS = ("2", "1", "3")  # git's stages, in the order that `merge-file` takes

Resolve = Callable[[str, bytes], bytes | None]  # a path and its text with conflict markers: the merged text, or None


def build_merge(repo: Repo, ours: str, theirs: str, message: str, resolve: Resolve) -> str:
    """Raises `Refused` at a conflict that `resolve` leaves."""
    merged = repo.attempt("merge-tree", "--write-tree", "--no-messages", "-z", ours, theirs)
    tree, *records = os.fsdecode(merged.stdout).rstrip("\0").split("\0")
    if not tree:
        raise GitError(f"git merge-tree, of git 2.38 or later, failed ({error_text(merged.stderr)}). Run `git pull`.")
    conflicts: dict[str, dict[str, FileEntry]] = defaultdict(dict)
    for record in records:
        details, _, path = record.partition("\t")
        mode, blob, stage = details.split()
        conflicts[path][stage] = FileEntry(mode, blob)
    with writing(repo):
        entries = {path: _resolved(repo, path, stages, resolve) for path, stages in conflicts.items()}
        left = [path for path, entry in entries.items() if not entry]
        if left or (merged.returncode and not conflicts):
            raise Refused(f"Both sides changed {first_few(left) or 'a folder'}. Run `git pull`, and resolve it.")
        return commit_tree(repo, write_tree(repo, tree, entries), [ours, theirs], message, SECONDS_FOR_A_PERSON)


def _resolved(repo: Repo, path: str, stages: dict[str, FileEntry], resolve: Resolve) -> FileEntry | None:
    if len(stages) < len(_OURS_BASE_THEIRS):  # one side added or deleted the file
        return None
    files = [scratch_file(repo, f"stage-{stage}") for stage in _OURS_BASE_THEIRS]
    for file, stage in zip(files, _OURS_BASE_THEIRS, strict=True):
        file.write_bytes(repo.read(stages[stage].blob))
    marked = repo.attempt("merge-file", "-p", "--diff3", f"--marker-size={MARKER_SIZE}", "--", *map(str, files))
    return index.store(repo, resolve(path, marked.stdout), stages["3"])
