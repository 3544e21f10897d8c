"""Until a restore is pushed, have this clone's git merge it with whatever another clone added at the same spot."""

import glob
import json
import shlex
import sys
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from trimreview.errors import GitError
from trimreview.git.repo import STORE, Repo

_SECTION, _ATTRIBUTE = "merge.trimreview", b" merge=trimreview"
# Git's own merge does all the rest, and everything once trimreview is uninstalled.
_COMMAND = (
    "{} -P -m trimreview.deciding.both_added %O %A %B 2>/dev/null "
    "|| git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B"
)


def add_merge_driver(repo: Repo, paths: Collection[str]) -> None:
    """Only in a clone with a remote, and only for files that have no merge setting. A failure costs a conflict."""
    with suppress(OSError, GitError, UnicodeError):
        for path in paths if repo.run("remote") else ():
            if repo.run("check-attr", "merge", "--", path).endswith(b": unspecified\n"):
                repo.run(
                    "config", f"{_SECTION}.driver", _COMMAND.format(shlex.quote(sys.executable).replace("%", "%%"))
                )
                pattern = json.dumps(f"/{glob.escape(path)}", ensure_ascii=False).encode()
                _save(repo, [*_lines(repo), pattern + _ATTRIBUTE])


def remove_merge_driver_if_idle(repo: Repo) -> None:
    with suppress(OSError, GitError):
        lines = _lines(repo)
        others = [line for line in lines if not line.endswith(_ATTRIBUTE)]
        if others != lines and not repo.run("rev-list", "-1", "--branches", "--not", "--remotes", "--", STORE):
            _save(repo, others)
            repo.run("config", "--remove-section", _SECTION)


def _file(repo: Repo) -> Path:
    return repo.common_dir / "info" / "attributes"


def _lines(repo: Repo) -> list[bytes]:
    return _file(repo).read_bytes().splitlines() if _file(repo).exists() else []


def _save(repo: Repo, lines: list[bytes]) -> None:
    _file(repo).parent.mkdir(exist_ok=True)
    _file(repo).write_bytes(b"".join(line + b"\n" for line in lines))
