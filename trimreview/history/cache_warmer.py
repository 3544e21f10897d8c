"""A second process for long scans. It judges from the oldest commit while the scan judges from the newest.

It speaks only through the disk cache, and the scan never waits for it. If it fails, the scan is merely slower.
"""

import gc
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Self

from trimreview.config.model import Config, Seat
from trimreview.git.history import History
from trimreview.git.repo import Repo
from trimreview.history.documents import Documents
from trimreview.history.verdict_store import VerdictStore

_SAMPLE = 10  # trims that the cache did not have
_WORTH_IT = 150  # trims still to judge, going by that sample


class CacheWarmer:
    def __init__(self, store: VerdictStore, history: History, commits: Sequence[str], seat: Seat | None = None) -> None:
        self._store, self._history, self._commits, self._seat = store, history, commits, seat
        self._judged_before = store.judged
        self._undecided = True
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()  # SQLite takes back a write that this cuts short
            self._process.wait()

    def consider(self, done: int) -> None:
        """Start it if, after this many commits, the scan looks to be a long one."""
        judged = self._store.judged - self._judged_before
        if self._undecided and judged >= _SAMPLE:
            self._undecided = False
            if judged * (len(self._commits) - done) >= _WORTH_IT * done:
                self.start()

    def start(self) -> None:
        if _processors() > 1 and self._store.cache.is_usable:
            with suppress(OSError):
                self._spawn()

    def _spawn(self) -> None:
        documents, head = self._store.documents, self._history.head
        with tempfile.TemporaryFile() as request:
            pickle.dump((os.getpid(), documents.repo.root, documents.config, head, self._commits, self._seat), request)
            request.seek(0)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],  # -P: never import from the folder under review
                stdin=request,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C goes to the scan, which stops it
            )


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def fill_cache(scan: int, root: Path, config: Config, head: str, commits: Sequence[str], seat: Seat | None) -> None:
    """Judge these commits, the last first, for as long as the process `scan` lives."""
    with closing(Repo(root)) as repo:
        history = History(repo, head)
        store = VerdictStore(Documents(repo, config), history)
        with closing(store.cache) as cache:
            for commit in reversed(commits):
                if os.getppid() != scan or not cache.is_usable or store.documents.problems:
                    break
                if commit not in history.age:
                    continue
                for trim in store.trims(history, commit):
                    if not seat or seat.lists(trim.path):
                        store.verdicts(history, trim)
                store.written(history, commit)  # or the scan would read every version again, to look for recoveries
                cache.save()


if __name__ == "__main__":
    os.nice(10)  # the screen and the agents come first
    gc.set_threshold(5_000_000)  # as in the command line
    fill_cache(*pickle.load(sys.stdin.buffer))
