"""Replace files of the work tree in one step each, while agents may be writing to them."""

import errno
import os
import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

from trimreview.errors import Refused, TrimreviewError
from trimreview.git.repo import MAX_FILE_BYTES, Repo, too_large
from trimreview.git.write.checks import require_inside
from trimreview.git.write.locks import GRACE, scratch_file
from trimreview.git.write.merge3 import Conflict, merge3

Rewrite = Callable[[bytes | None], bytes | None]

_TRIES = 50


class _Replaced(NamedTuple):
    path: str
    old_file: BinaryIO
    before: bytes
    after: bytes | None


class WorkFiles:
    """On leaving, waits out the grace, and saves what agents wrote to the replaced files meanwhile."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._replaced: list[_Replaced] = []
        self._open_files = ExitStack()
        self._used = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._open_files:
            time.sleep(GRACE if self._used else 0)
            while self._replaced:
                with suppress(OSError, TrimreviewError, Conflict):  # our own write stands, whatever happens
                    self._save_late_write(self._replaced.pop(0))

    def rewrite(self, path: str, rewrite: Rewrite) -> None:
        """Put `rewrite(content)` in the file's place, starting over if the file changes under us."""
        file, self._used = self._repo.root / path, True
        for _ in range(_TRIES):
            before = read(self._repo, path)
            after = rewrite(before)
            if after == before:
                return
            draft = scratch_file(self._repo, "file")
            if after is not None:
                _write_like(draft, after, file)
            with suppress(FileNotFoundError):  # an agent removed the file, or its folder
                if self._swap(path, before, after, draft):
                    return
        raise Refused(f"{path} keeps changing. Try again when its writer pauses.")

    def _swap(self, path: str, before: bytes | None, after: bytes | None, draft: Path) -> bool:
        file = self._repo.root / path
        if before is None:
            file.parent.mkdir(parents=True, exist_ok=True)
            if os.path.lexists(file):
                return False
        else:
            old_file = self._open_files.enter_context(file.open("rb"))
            if old_file.read() != before:
                return False
            self._replaced.append(_Replaced(path, old_file, before, after))
        if after is None:
            file.unlink()
            remove_empty_folders(self._repo, path)
        else:
            _move(draft, file)
        return True

    def _save_late_write(self, replaced: _Replaced) -> None:
        """An agent that had the old file open has written to something that no longer has a name."""
        replaced.old_file.seek(0)
        if (late := replaced.old_file.read()) != replaced.before:
            self.rewrite(replaced.path, partial(_with_late_write, replaced, late))


def read(repo: Repo, path: str) -> bytes | None:
    require_inside(repo, path)
    file = repo.root / path
    try:
        if (size := file.stat().st_size) > MAX_FILE_BYTES:
            raise Refused(f"{path} cannot be edited: {too_large(size)}.")
        return file.read_bytes()
    except FileNotFoundError:
        return None


def remove_empty_folders(repo: Repo, path: str) -> None:
    with suppress(OSError):
        for folder in Path(path).parents[:-1]:
            (repo.root / folder).rmdir()


def fallback_draft(file: Path) -> Path:
    """Where the new content waits when the git folder is on another file system."""
    return file.with_name(".trimreview-write")


def _with_late_write(replaced: _Replaced, late: bytes, current: bytes | None) -> bytes | None:
    try:
        return merge3(replaced.before, late, current)
    except Conflict:
        if current == replaced.after:
            return late  # the agent's words exist nowhere else
        raise


def _write_like(draft: Path, data: bytes, model: Path) -> None:
    draft.unlink(missing_ok=True)
    with draft.open("xb") as stream:
        with suppress(FileNotFoundError):
            status = model.stat()
            with suppress(OSError):  # only root may give a file away
                os.fchown(stream.fileno(), status.st_uid if os.geteuid() == 0 else -1, status.st_gid)
            shutil.copystat(model, draft)
        stream.write(data)
        stream.flush()
        os.utime(draft)
        os.fsync(stream.fileno())


def _move(draft: Path, file: Path) -> None:
    """The draft is made in the git folder, where no `git add -A` can pick it up."""
    try:
        draft.replace(file)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        try:
            _write_like(fallback_draft(file), draft.read_bytes(), draft)
            fallback_draft(file).replace(file)
        finally:
            fallback_draft(file).unlink(missing_ok=True)
