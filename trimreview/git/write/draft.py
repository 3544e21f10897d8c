"""Build and sign a commit that holds only our edits. No branch points to it yet."""

import os
import signal
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from trimreview.errors import GitError, Refused, Unreadable
from trimreview.git.repo import Repo, error_text
from trimreview.git.trees import tree_of
from trimreview.git.write import index
from trimreview.git.write.checks import require_plain, require_writable
from trimreview.git.write.edits import Edit, one_per_file
from trimreview.git.write.objects import FileEntries, write_tree

SECONDS_FOR_A_PERSON = 120.0  # to unlock a signing key

Plan = Callable[[str], tuple[Sequence[Edit], str]]  # the parent's id: the edits and the message


@dataclass(frozen=True)
class Draft:
    parent: str
    commit: str
    edits: list[Edit]
    before: FileEntries
    after: FileEntries
    encodings: dict[str, str]


def build(repo: Repo, plan: Plan, parent: str, seconds_to_sign: float) -> Draft:
    planned, message = plan(parent)
    edits = one_per_file(planned)
    paths = [edit.path for edit in edits]
    encodings = require_writable(repo, paths)
    before = index.committed(repo, parent, paths)
    after = {}
    for edit in edits:
        require_plain(before, edit.path)
        old = before.get(edit.path)
        try:
            data = index.content(repo, old)
        except Unreadable as error:
            raise Refused(f"{edit.path} cannot be edited: {error}.") from error
        after[edit.path] = index.store(repo, edit.apply(data), old)
    if all(entry == before.get(path) for path, entry in after.items()):
        raise Refused("There is nothing to commit: the last commit already reads that way.")
    commit = commit_tree(repo, write_tree(repo, tree_of(repo, parent), after), [parent], message, seconds_to_sign)
    return Draft(parent, commit, edits, before, after, encodings)


def commit_tree(repo: Repo, tree: str, parents: Sequence[str], message: str, seconds_to_sign: float) -> str:
    signed = repo.setting("config", "--type=bool", "--default=false", "commit.gpgsign").strip() == b"true"
    command = (
        "commit-tree",
        *(["-S"] if signed else []),
        *(word for parent in parents for word in ("-p", parent)),
        tree,
    )
    text = (message.rstrip("\n") + "\n").encode(errors="replace")
    with repo.start(*command, env=index.with_config({"i18n.commitEncoding": "UTF-8"})) as git:
        try:
            commit, errors = git.communicate(text, timeout=seconds_to_sign if signed else None)
        except BaseException as error:
            if git.poll() is None:
                os.killpg(git.pid, signal.SIGTERM)  # git leads its own group, with the signing program in it
            if isinstance(error, subprocess.TimeoutExpired):
                raise Refused("Signing the commit took too long. Unlock the signing key, and try again.") from error
            raise
    if git.returncode and signed:
        raise Refused(
            f"The commit could not be signed ({error_text(errors)}). "
            "Unlock or fix the signing key, or unset commit.gpgsign."
        )
    if git.returncode:
        raise GitError(f"git commit-tree failed: {error_text(errors)}")
    return commit.decode().strip()
