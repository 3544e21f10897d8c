"""The commits that lead to one head, newest first, read from git a page at a time."""

import codecs
import os
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from trimreview.cache import remembered
from trimreview.git.repo import Repo

_PAGE = 100

_Row = tuple[str, tuple[str, ...], int]  # a commit, its parents and its time


class Change(NamedTuple):
    """One file against the first parent. A side is None where there is no regular file."""

    path: str
    old: str | None
    new: str | None


@dataclass(frozen=True, slots=True)
class Commit:
    id: str
    parents: tuple[str, ...]
    time: int  # when it was committed
    authored: int  # when it was first made, which a rebase keeps
    author: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.strip().partition("\n")[0]


class History:
    def __init__(
        self, repo: Repo, head: str | None, earlier: "History | None" = None, also: Iterable[str] = ()
    ) -> None:
        """`earlier` lends what it has already read: a commit never changes. `also` adds other branches."""
        self.repo, self.head = repo, head
        tips = [head, *also] if head else []
        self._rows: list[_Row] = (earlier and earlier._extended_to(tips)) or _list_commits(repo, *tips)
        self._tips: list[str] = tips
        self.ids = [commit for commit, _, _ in self._rows]
        self.age = {commit: position for position, commit in enumerate(self.ids)}  # a parent is always older
        self.parents: Mapping[str, tuple[str, ...]] = {commit: parents for commit, parents, _ in self._rows}
        self.times = {commit: time for commit, _, time in self._rows}
        self._commits: dict[str, Commit] = earlier._commits if earlier else {}
        self._changes: dict[str, list[Change]] = earlier._changes if earlier else {}
        self._paging = threading.Lock()

    def _extended_to(self, tips: list[str]) -> "list[_Row] | None":
        """Its rows after a straight line of new commits, as an agent adds them. Anything else changes the order."""
        if len(tips) != 1 or self._tips != [self.head] or self.is_cut_off(self.ids[-1]):
            return None
        new = _list_commits(self.repo, *tips, f"^{self.head}")
        is_straight = new and all(len(parents) == 1 for _, parents, _ in new) and new[-1][1] == (self.head,)
        return new + self._rows if is_straight else None

    def commit(self, commit: str) -> Commit:
        if commit not in self._commits:
            self._commits[commit] = _parse_commit(commit, self.repo.read(commit))
        return self._commits[commit]

    def changes(self, commit: str) -> list[Change]:
        if commit not in self._changes:
            with self._paging:
                self._changes |= self._page_with(commit)
        return self._changes[commit]

    def _page_with(self, commit: str) -> dict[str, list[Change]]:
        """Pages count from the oldest commit, so a full one stays the same as the history grows, and is cached."""
        end = len(self.ids) - (len(self.ids) - 1 - self.age[commit]) // _PAGE * _PAGE
        if end < _PAGE:
            return self._read_changes([each for each in self.ids[:end] if each not in self._changes])
        page = self.ids[end - _PAGE : end]
        key = f"changes {self._with_first_parents(page)}"
        return remembered(self.repo.common_dir, key, dict[str, list[Change]], lambda: self._read_changes(page))

    def is_cut_off(self, commit: str) -> bool:
        """Whether a shallow clone lacks this commit's parents."""
        return not self.parents[commit] and bool(self.commit(commit).parents)

    def ancestors(self, commits: Iterable[str]) -> set[str]:
        """These commits, and all that came before them."""
        found: set[str] = set()
        waiting = [commit for commit in commits if commit in self.parents]
        while waiting:
            if (commit := waiting.pop()) not in found:
                found.add(commit)
                waiting += self.parents[commit]
        return found

    def leads_to(self, older: str, newer: str) -> bool:
        """Whether the one is an ancestor of the other."""
        reached = {newer}
        for commit in self.ids[self.age[newer] : self.age[older]]:
            if commit in reached:
                reached.update(self.parents[commit])
        return older in reached

    def _with_first_parents(self, commits: list[str]) -> str:
        return "".join(" ".join((commit, *self.parents[commit][:1])) + "\n" for commit in commits)

    def _read_changes(self, commits: list[str]) -> dict[str, list[Change]]:
        request = self._with_first_parents(commits)
        options = ("--stdin", "-r", "--root", "--raw", "-z", "--no-renames", "--no-abbrev")
        fields = iter(self.repo.run("diff-tree", *options, stdin=request.encode()).split(b"\0"))
        found: dict[str, list[Change]] = {commit: [] for commit in commits}
        changes: list[Change] = []
        for field in fields:
            if field.startswith(b":"):
                old_mode, new_mode, old, new, _ = field[1:].decode().split()
                changes.append(Change(os.fsdecode(next(fields)), _regular(old_mode, old), _regular(new_mode, new)))
            elif field:
                changes = found[field.decode()]
        return found


def _list_commits(repo: Repo, *revisions: str) -> list[_Row]:
    listed = repo.run("rev-list", "--date-order", "--parents", "--timestamp", *revisions, "--") if revisions else b""
    return [
        (commit, tuple(parents), int(time)) for time, commit, *parents in map(str.split, listed.decode().splitlines())
    ]


def _regular(mode: str, blob: str) -> str | None:
    return blob if mode.startswith("100") else None


def _parse_commit(commit: str, raw: bytes) -> Commit:
    head, _, message = raw.partition(b"\n\n")
    headers = [line.partition(b" ")[::2] for line in head.split(b"\n")]
    fields = dict(headers)
    try:
        encoding = codecs.lookup(fields.get(b"encoding", b"utf-8").decode()).name
        text = message.decode(encoding, errors="replace")
    except (LookupError, ValueError):
        encoding, text = "utf-8", message.decode(errors="replace")
    author = fields.get(b"author", b"")
    parents = tuple(value.decode() for name, value in headers if name == b"parent")
    name = author.partition(b" <")[0].decode(encoding, errors="replace")
    return Commit(commit, parents, _seconds(fields.get(b"committer", b"")), _seconds(author), name, text)


def _seconds(signature: bytes) -> int:
    stamp = signature.rpartition(b">")[2].split()[:1]
    return min(int(stamp[0]), 2**37) if stamp and stamp[0].isdigit() else 0
