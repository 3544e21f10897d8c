"""A disk cache outside the work tree. It may be damaged or deleted at any time: that only costs speed."""

import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from platformdirs import user_cache_path

import trimreview
from trimreview.record.items import digest

_KEEP_SECONDS = 30 * 24 * 3600
_BATCH = 200
_T = TypeVar("_T")


def code_version(package: Path = Path(trimreview.__file__).parent) -> str:
    """Changes whenever any of the package's code or data does."""
    return repr([trimreview.__version__, *sorted(_times_of_change(package))])


def _times_of_change(folder: Path | str) -> Iterator[tuple[str, int]]:
    """`Path.rglob` would take five times as long, at every start."""
    for entry in list(os.scandir(folder)):
        if entry.name.endswith((".py", ".toml")):
            yield entry.name, entry.stat().st_mtime_ns
        elif entry.is_dir(follow_symlinks=False) and entry.name != "__pycache__":
            yield from _times_of_change(entry.path)


_running_version = cache(code_version)


def cache_folder() -> Path:
    return Path(os.environ.get("TRIMREVIEW_CACHE") or user_cache_path("trimreview"))


class Cache:
    """Typed values by key, for one repository, config and version."""

    def __init__(self, identity: str) -> None:
        folder = cache_folder()
        self._file = folder / f"{digest(identity + _running_version())}.sqlite"
        self._unsaved: dict[str, bytes] = {}
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds deleted text
            if not self._file.exists():
                self._forget_old_files()
        self.is_usable = True
        self._connected()

    def _connected(self) -> sqlite3.Connection | None:
        if self.is_usable and not self._database:
            try:
                self._database = sqlite3.connect(self._file, timeout=1, check_same_thread=False)
                self._database.execute("PRAGMA synchronous = OFF")
                self._database.execute("CREATE TABLE IF NOT EXISTS cache (key TEXT PRIMARY KEY, value BLOB)")
            except sqlite3.Error as error:
                self._give_up(error)
        return self._database

    def get(self, key: str, kind: type[_T]) -> _T | None:
        """zlib's checksum and the stored name catch a damaged row."""
        name = digest(key)
        with self._lock:
            try:
                database, query = self._connected(), "SELECT value FROM cache WHERE key = ?"
                if not (database and (row := database.execute(query, (name,)).fetchone())):
                    return None
                stored_name, _, value = zlib.decompress(row[0]).partition(b" ")
                return msgspec.msgpack.decode(value, type=kind) if stored_name == name.encode() else None
            except (sqlite3.Error, zlib.error, TypeError, msgspec.DecodeError) as error:
                self._give_up(error)
                return None

    def put(self, key: str, value: object) -> None:
        name = digest(key)
        with self._lock, suppress(UnicodeEncodeError):  # what holds a stray byte is worked out again
            self._unsaved[name] = zlib.compress(f"{name} ".encode() + msgspec.msgpack.encode(value), 1)
        if len(self._unsaved) >= _BATCH:
            self.save()

    def save(self) -> None:
        with self._lock:
            rows, self._unsaved = self._unsaved, {}
            if rows and (database := self._connected()):
                try:
                    with database:
                        database.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", rows.items())
                except sqlite3.Error as error:
                    self._give_up(error)

    def close(self) -> None:
        """Its next use opens it again."""
        self.save()
        with self._lock:
            if self._database:
                self._database.close()
            self._database = None

    def _give_up(self, error: Exception) -> None:
        """Go on without the cache. Unless it was merely busy, the next run starts a new one."""
        if self._database:
            self._database.close()
        self._database, self.is_usable = None, False
        if "locked" not in str(error):
            with suppress(OSError):
                self._file.unlink()

    def _forget_old_files(self) -> None:
        for file in self._file.parent.glob("?" * 16 + ".sqlite"):
            if file.stat().st_mtime < time.time() - _KEEP_SECONDS:
                file.unlink()


def remembered(repository: Path, key: str, kind: type[_T], work_out: Callable[[], _T]) -> _T:
    """For what follows from git's objects alone, whatever the config. No file is left open."""
    with closing(Cache(str(repository))) as stored:
        if (value := stored.get(key, kind)) is None:
            stored.put(key, value := work_out())
    return value
