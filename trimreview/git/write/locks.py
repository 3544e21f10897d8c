"""Two locks: one that trimreview processes share, and git's own lock on the index."""

import fcntl
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from trimreview.errors import Refused
from trimreview.git.repo import Repo
from trimreview.git.write.signals import uninterrupted

GRACE = 0.1  # seconds for an agent that read the index, or opened a file, just before we replaced it
PATIENCE = 2.0  # seconds that we wait for another program's lock

_MARK = b"trimreview holds this lock. If it was killed, start it again: it will clean up.\n"


def scratch_folder(repo: Repo) -> Path:
    """It exists only during a write, or after one was killed."""
    return repo.git_dir / "trimreview-write"


def scratch_file(repo: Repo, name: str) -> Path:
    # A killed writer's git may still be running, so no two writers share a name.
    return scratch_folder(repo) / f"{name}-{os.getpid()}"


def wait_for(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.002)  # a busy agent leaves only short gaps
    return True


@contextmanager
def only_writer(repo: Repo, patience: float) -> Iterator[bool]:
    """Whether we are the one trimreview that writes here. The kernel frees a dead writer's turn."""
    folder = os.open(repo.git_dir, os.O_RDONLY)

    def take_turn() -> bool:
        with suppress(BlockingIOError):
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
        return False

    try:
        yield wait_for(take_turn, patience)
    finally:
        os.close(folder)


@contextmanager
def index_lock(repo: Repo) -> Iterator[None]:
    """Hold `index.lock`, which makes the agents' git commands fail. The only writer inherits a dead one's."""
    lock, marked = repo.git_dir / "index.lock", scratch_file(repo, "lock")
    with uninterrupted():
        try:
            marked.unlink(missing_ok=True)
            marked.write_bytes(_MARK)
            if not (_is_ours(lock) or wait_for(lambda: _create(lock, marked), PATIENCE)):
                raise Refused(f"Another program holds {lock}. Try again, or delete that file if no git is running.")
            yield
        finally:
            release_own_lock(repo)


def lock_problem(repo: Repo, patience: float = 0) -> str | None:
    """Names an `index.lock` that has stood for longer than any quick command would hold it."""
    lock = repo.git_dir / "index.lock"

    def age() -> float | None:
        with suppress(FileNotFoundError):
            return time.time() - lock.stat().st_mtime
        return None

    if not repo.has_work_tree or wait_for(lambda: age() is None, patience) or (age() or 0) < PATIENCE - patience:
        return None
    return f"It is locked by {lock}. If no git is running there, delete that file."


def release_own_lock(repo: Repo) -> bool:
    """Remove `index.lock` if it bears our mark. For the only writer, so it is never a live one's."""
    lock = repo.git_dir / "index.lock"
    if ours := _is_ours(lock):
        lock.unlink(missing_ok=True)
    return ours


def _is_ours(lock: Path) -> bool:
    with suppress(FileNotFoundError):
        return lock.stat().st_size == len(_MARK) and lock.read_bytes() == _MARK
    return False


def _create(lock: Path, marked: Path) -> bool:
    try:
        os.link(marked, lock)  # one step, so no kill can leave the lock without its mark
    except FileExistsError:
        return False
    except OSError:  # a file system without hard links
        try:
            lock.touch(exist_ok=False)
        except FileExistsError:
            return False
        marked.replace(lock)
    return True
