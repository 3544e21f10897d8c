"""Search one commit's files for literal text."""

import os
import re
from typing import NamedTuple

from trimreview.errors import GitError
from trimreview.git.repo import Repo

_MOST_BYTES = 2_000_000
# The user's own settings must not change what is found, or how it is printed.
_OPTIONS = ("-FIinz", "--full-name", "--no-color", "--no-column", "--no-textconv", "--no-recurse-submodules")


class Hit(NamedTuple):
    path: str
    line: int
    text: str


def grep(repo: Repo, commit: str, text: str) -> list[Hit]:
    """In any letter case. A text that is everywhere gives only its first hits."""
    with repo.start("grep", *_OPTIONS, "-f", "-", commit, "--", env={"LC_ALL": "C.UTF-8"}) as git:
        assert git.stdin and git.stdout
        git.stdin.write(text.encode(errors="replace"))
        git.stdin.close()
        if len(found := git.stdout.read(_MOST_BYTES)) == _MOST_BYTES:
            git.kill()
        elif git.wait() > 1:
            raise GitError("git grep failed")
    rows = re.findall(rb"[0-9a-f]+:([^\0]*)\0(\d+)\0([^\n]*)\n", found)
    return [Hit(os.fsdecode(path), int(line), words.decode(errors="replace")) for path, line, words in rows]
