"""Decisions and sign-offs are one immutable file each."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec

from trimreview.cache import remembered
from trimreview.errors import Unreadable
from trimreview.git.history import Change
from trimreview.git.repo import Repo
from trimreview.git.trees import Files
from trimreview.ledger.upgrade import FORMAT_VERSION, upgraded
from trimreview.model.decision import Decision, FileEdit, is_decision

_PAGE = 200  # decisions


def as_json(decision: Decision) -> str:
    return json.dumps({"version": FORMAT_VERSION, **msgspec.to_builtins(decision)}, indent=1) + "\n"


@lru_cache(maxsize=20_000)
def read_decision(repo: Repo, blob: str) -> Decision:
    try:
        return upgraded(json.loads(repo.read(blob)))  # msgspec's own JSON refuses a path that is not UTF-8
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise Unreadable(f"it is damaged ({error}). Bring back an earlier version from git, or delete it") from error


def read_decisions(repo: Repo, files: Files) -> tuple[list[Decision], list[str]]:
    """With a problem for each that cannot be read. Names begin with the time, so old pages stay as they were cached."""
    decisions, problems, paths = list[Decision](), [], sorted(filter(is_decision, files))
    for start in range(0, len(paths), _PAGE):
        page = paths[start : start + _PAGE]
        if len(page) == _PAGE:
            with suppress(Unreadable):
                decisions += _read_page(repo, tuple(files[path] for path in page))
                continue
        for path in page:
            try:
                decisions.append(read_decision(repo, files[path]))
            except Unreadable as error:
                problems.append(f"{path} cannot be read: {error}.")
    return decisions, problems


@lru_cache(maxsize=200)
def _read_page(repo: Repo, blobs: tuple[str, ...]) -> list[Decision]:
    key = f"decisions {blobs}"
    return remembered(repo.common_dir, key, list[Decision], lambda: [read_decision(repo, blob) for blob in blobs])


class EditedKeys(NamedTuple):
    wrote: set[str]
    dropped: set[str]


def decisions_among(changes: Iterable[Change]) -> list[Change]:
    """The decision files that were added or deleted."""
    return [change for change in changes if is_decision(change.path) and not (change.old and change.new)]


def keys_edited(repo: Repo, decisions: Iterable[Change], path: str) -> EditedKeys:
    """The items of one file that were written or dropped by adding, or reverting, these decisions."""
    keys = EditedKeys(set(), set())
    for change in decisions:
        for edit in _edits_of(repo, change.new or change.old):
            if edit.path == path:
                keys.wrote.update(edit.wrote if change.new else edit.dropped)
                keys.dropped.update(edit.dropped if change.new else edit.wrote)
    return keys


def _edits_of(repo: Repo, blob: str | None) -> Iterable[FileEdit]:
    try:
        return read_decision(repo, blob).edits if blob else ()
    except Unreadable:
        return ()  # the ledger reports it, for as long as it is there
