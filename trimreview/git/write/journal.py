"""A note of each write, made before its first visible step, from which it can be rolled back."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

from trimreview.errors import Refused
from trimreview.git.repo import Repo
from trimreview.git.write import index
from trimreview.git.write.checks import refusing, require_inside
from trimreview.git.write.locks import index_lock, only_writer, release_own_lock, scratch_folder
from trimreview.git.write.merge3 import Conflict, has_change, merge3, merge_entry
from trimreview.git.write.objects import FileEntry, writing_objects
from trimreview.git.write.refs import release_branch
from trimreview.git.write.work_files import WorkFiles, fallback_draft, remove_empty_folders

_WAIT_FOR_TURN = 10.0


@dataclass(frozen=True)
class Step:
    """One file in the index and in the work tree, each as before and after."""

    path: str
    staged: tuple[FileEntry | None, FileEntry | None]
    work: tuple[bytes | None, bytes | None]


@dataclass(frozen=True)
class Journal:
    branch: str
    parent: str
    commit: str
    steps: list[Step]

    def save(self, repo: Repo) -> None:
        unfinished = _file(repo).with_suffix(".new")
        unfinished.write_text(json.dumps(astuple(self), default=bytes.hex))
        unfinished.replace(_file(repo))

    @classmethod
    def load(cls, repo: Repo) -> "Journal | None":
        try:
            branch, parent, commit, rows = json.loads(_file(repo).read_bytes())
            steps = [
                Step(path, (_entry(staged[0]), _entry(staged[1])), (_bytes(work[0]), _bytes(work[1])))
                for path, staged, work in rows
            ]
        except (FileNotFoundError, ValueError, TypeError, LookupError):
            return None
        return cls(branch, parent, commit, steps)


def forget(repo: Repo) -> None:
    _file(repo).unlink(missing_ok=True)


def recover(repo: Repo) -> list[str]:
    """Clear up after a writer that was killed, and say what was done."""
    if not scratch_folder(repo).exists():
        return []
    try:
        with refusing(), only_writer(repo, patience=0) as alone, writing_objects(repo):
            return _clear_up(repo) if alone else []
    except Refused as refusal:
        return [f"An interrupted decision could not be rolled back yet. {refusal}"]


@contextmanager
def writing(repo: Repo) -> Iterator[None]:
    """Our turn to write, with a clean scratch folder. Whatever fails inside is a refusal."""
    with refusing(), only_writer(repo, _WAIT_FOR_TURN) as alone, writing_objects(repo), repo.remembering_settings():
        if not alone:
            raise Refused("Another trimreview is writing in this work tree. Try again when it is done.")
        _clear_up(repo)
        scratch_folder(repo).mkdir(exist_ok=True)
        try:
            yield
        finally:
            if not _file(repo).exists():
                shutil.rmtree(scratch_folder(repo), ignore_errors=True)


def roll_back(repo: Repo, journal: Journal) -> list[str]:
    """Take our edit out of the index and the work tree, and keep all others. Hold the index lock."""
    paths = [step.path for step in journal.steps]
    parent, ours, head = (
        index.committed(repo, at, paths) for at in (journal.parent, journal.commit, repo.head() or journal.parent)
    )
    staged = index.staged(repo, paths)
    entries, notes = {}, []
    with WorkFiles(repo) as files:
        for step in journal.steps:
            path = step.path
            if has_change(repo, parent.get(path), ours.get(path), head.get(path)):
                notes.append(f"Its edit to {path} stays, because a later commit holds it.")
                continue
            try:
                entry = merge_entry(repo, step.staged[1], step.staged[0], staged.get(path))
                if entry != staged.get(path):
                    entries[path] = entry
                undo_in_work_tree(repo, files, path, *step.work)
            except (Conflict, Refused):
                notes.append(f"{path} has changed since, and was left as it is. Check it with `git diff HEAD`.")
        if entries:
            index.updated_copy(repo, entries).replace(index.index_file(repo))
    forget(repo)
    return notes


def undo_in_work_tree(repo: Repo, files: WorkFiles, path: str, before: bytes | None, after: bytes | None) -> None:
    require_inside(repo, path)
    fallback_draft(repo.root / path).unlink(missing_ok=True)
    files.rewrite(path, partial(merge3, after, before))
    remove_empty_folders(repo, path)


def _clear_up(repo: Repo) -> list[str]:
    if not scratch_folder(repo).exists():
        return []
    journal = Journal.load(repo)
    if journal:
        release_branch(repo, journal.branch, journal.commit)
    if journal and not _has_landed(repo, journal):
        with index_lock(repo):
            notes = [
                "A decision was interrupted, and is rolled back. Make it again.",
                *roll_back(repo, journal),
            ]
    elif release_own_lock(repo):
        notes = ["Removed the lock that an interrupted trimreview left. No decision is half made."]
    else:
        notes = []
    shutil.rmtree(scratch_folder(repo), ignore_errors=True)
    return notes


def _has_landed(repo: Repo, journal: Journal) -> bool:
    """The branch moves last, so a commit that is on it lacks nothing."""
    check = ("merge-base", "--is-ancestor", "--end-of-options", journal.commit, journal.branch)
    return repo.attempt(*check).returncode == 0


def _file(repo: Repo) -> Path:
    return scratch_folder(repo) / "journal.json"


def _entry(fields: list[str] | None) -> FileEntry | None:
    return FileEntry(*fields) if fields else None


def _bytes(digits: str | None) -> bytes | None:
    return None if digits is None else bytes.fromhex(digits)
