"""The flags that reviews have raised, kept in the user's state folder. It holds deleted text, so it is private."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from trimreview.errors import Unreadable
from trimreview.folders import own_folder
from trimreview.git.repo import Repo
from trimreview.judging.verdict import Verdict
from trimreview.model.facts import Opinion
from trimreview.model.trim import Trim
from trimreview.record.items import Item, digest

FORMAT_VERSION = 1
_KEEP_SETTLED = 30 * 24 * 3600  # seconds in which an undo or a rebase may still reopen one
_TABLES = f"""
CREATE TABLE IF NOT EXISTS flags (name TEXT PRIMARY KEY, standing TEXT, settled_at REAL, flag TEXT, old TEXT, new TEXT);
CREATE TABLE IF NOT EXISTS versions (id TEXT PRIMARY KEY, content BLOB);
PRAGMA user_version = {FORMAT_VERSION};
"""
_FLAG = "SELECT flag FROM flags WHERE name = ?"
_VERSIONS_IN_USE = "SELECT old FROM flags UNION SELECT new FROM flags WHERE new IS NOT NULL"
_T = TypeVar("_T")


class FlagName(NamedTuple):
    commit: str
    path: str
    key: str


class Standing(Struct, frozen=True, omit_defaults=True):
    """Where a flag was raised, and what has settled it."""

    name: FlagName
    branch: str
    decision: str = ""
    is_restore: bool = False
    decided_on: str = ""  # a branch
    recovery: str = ""  # a commit
    was_gone: bool = False  # its commit, when it was decided


class StoredFlag(Struct, frozen=True):
    """With the two versions of its file, this is enough to show a flag and to restore its item."""

    trim: Trim
    item: Item
    verdict: Verdict
    by_words: bool
    opinion: Opinion | None
    earlier: tuple[str, ...]  # the decisions on its item that came before the trim


class RaisedFile:
    """One for each repository, which its work trees and branches share, and for each config that is named."""

    def __init__(self, repo: Repo, git_dir: Path | None = None) -> None:
        """`git_dir` is a private history to use in place of the repository's own."""
        self._repo, config = repo, repo.place.config and repo.place.config.resolve()
        self.path = own_folder("state") / "raised" / f"{digest(f'{git_dir or repo.common_dir} {config}')}.db"

    def standings(self) -> list[Standing]:
        if not os.path.exists(self.path):  # noqa: PTH110 - pathlib's may raise
            return []
        with self._open() as database:
            return [_decode(row, Standing) for (row,) in database.execute("SELECT standing FROM flags")]

    def flags(self, names: Iterable[FlagName]) -> dict[FlagName, StoredFlag]:
        if not (names := list(names)):
            return {}
        with self._open() as database:
            rows = {name: database.execute(_FLAG, [_encode(name)]).fetchone() for name in names}
            return {name: _decode(row[0], StoredFlag) for name, row in rows.items() if row}

    def versions(self, trim: Trim) -> dict[str, bytes]:
        with self._open() as database:
            rows = database.execute("SELECT id, content FROM versions WHERE id IN (?, ?)", [trim.old, trim.new])
            return {blob: zlib.decompress(content) for blob, content in rows}

    def save(
        self, standings: Iterable[Standing], flags: Mapping[FlagName, StoredFlag], forgotten: Iterable[FlagName] = ()
    ) -> None:
        """Each new flag needs a standing too."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.path.touch(0o600)
        with self._open() as database:
            for name, flag in flags.items():
                row = [_encode(name), _encode(flag), flag.trim.old, flag.trim.new]
                database.execute("INSERT OR REPLACE INTO flags (name, flag, old, new) VALUES (?, ?, ?, ?)", row)
            for blob in {blob for flag in flags.values() for blob in (flag.trim.old, flag.trim.new) if blob}:
                if not database.execute("SELECT 1 FROM versions WHERE id = ?", [blob]).fetchone():
                    content = zlib.compress(self._repo.read(blob), 1)
                    database.execute("INSERT INTO versions VALUES (?, ?)", [blob, content])
            for standing in standings:
                settled_at = time.time() if standing.decision or standing.recovery else None
                update = "UPDATE flags SET standing = ?, settled_at = ? WHERE name = ?"
                database.execute(update, [_encode(standing), settled_at, _encode(standing.name)])
            database.executemany("DELETE FROM flags WHERE name = ?", [[_encode(name)] for name in forgotten])
            database.execute("DELETE FROM flags WHERE settled_at < ?", [time.time() - _KEEP_SETTLED])
            database.execute(f"DELETE FROM versions WHERE id NOT IN ({_VERSIONS_IN_USE})")

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version > FORMAT_VERSION:
                    raise Unreadable(f"it has format {version}, which this release cannot read. Upgrade trimreview")
                database.executescript("PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;")
                if not version:
                    database.executescript(f"BEGIN IMMEDIATE; {_TABLES} COMMIT;")
                yield database
        except sqlite3.OperationalError as error:
            raise Unreadable(str(error)) from error
        except (sqlite3.Error, zlib.error, ValueError, msgspec.ValidationError) as error:
            raise Unreadable(f"it is damaged ({error}). Delete it, and check `trimreview scan --all`") from error


def _encode(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value))  # msgspec's own JSON refuses a byte that is not UTF-8


def _decode(text: str, kind: type[_T]) -> _T:
    return msgspec.convert(json.loads(text), kind)
