"""Jujutsu keeps git's HEAD detached, and starts its working change anew on whatever is committed there."""

import subprocess

from trimreview.errors import Refused
from trimreview.git.repo import Repo

_IS_BLANK = "empty && !description && !bookmarks && parents.len() == 1"


def is_beside_jj(repo: Repo) -> bool:
    return (repo.root / ".jj" / "repo").exists()


def require_blank_change(repo: Repo) -> None:
    """Any other would be left behind as a second head. Edits that jj has not recorded yet move with the files."""
    command = ["jj", "log", "--ignore-working-copy", "--no-graph", "--color=never", "-r", "@::", "-T", _IS_BLANK]
    try:
        answer = subprocess.run(command, cwd=repo.root, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    except FileNotFoundError as error:
        raise Refused("jj manages this work tree, and was not found. Put it on PATH.") from error
    if answer.returncode:
        raise Refused("jj manages this work tree, and cannot read it. Run `jj status` to see why.")
    if answer.stdout != "true":
        raise Refused("jj has a change under way, which a commit would leave behind. Run `jj new`, then decide.")
