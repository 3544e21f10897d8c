"""A three-way merge: make a change, known only by its before and after, in a version that someone else has edited.

`git merge-file` will not do: two appended lines are a conflict to it, and UTF-16 is binary.
"""

import json
from collections import defaultdict

from trimreview.encoding import decode, encode_like
from trimreview.errors import Refused, Unreadable
from trimreview.git.repo import Repo
from trimreview.git.write.index import content, store
from trimreview.git.write.objects import FileEntry


class Conflict(Exception):
    """The change cannot be made without losing or mangling the other edit."""


def merge3(before: bytes | None, after: bytes | None, other: bytes | None) -> bytes | None:
    """`other` with the change made in it. A change that it already has is not made twice."""
    if other == before:
        return after
    if other == after or before == after:
        return other
    if before is None or after is None or other is None:
        raise Conflict
    try:
        base, ours, theirs = decode(before), decode(after), decode(other)
        merged = "\n".join(_merge(base.split("\n"), ours.split("\n"), theirs.split("\n")))
        if _is_json(ours) and not _is_json(merged):
            raise Conflict
        return encode_like(other, merged)
    except (Refused, Unreadable) as error:
        raise Conflict from error


def merge_entry(
    repo: Repo, before: FileEntry | None, after: FileEntry | None, other: FileEntry | None
) -> FileEntry | None:
    """The same, for entries of an index or a commit."""
    if other == before:
        return after
    if other == after or before == after:
        return other
    versions = (before, after, other)
    if not all(entry and entry.mode.startswith("100") and entry.tag == "H" for entry in versions):
        raise Conflict
    try:
        return store(repo, merge3(*(content(repo, entry) for entry in versions)), other)
    except Unreadable as error:
        raise Conflict from error


def has_change(repo: Repo, before: FileEntry | None, after: FileEntry | None, other: FileEntry | None) -> bool:
    try:
        return merge_entry(repo, before, after, other) == other
    except Conflict:
        return False


def _merge(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    we_cut, we_added = _difference(base, ours)
    they_cut, they_added = _difference(base, theirs)
    their_lines = {line for lines in they_added.values() for line in lines}
    we_added = {at: lines for at, lines in we_added.items() if not their_lines.issuperset(lines)}
    if we_added and we_cut & they_cut:
        raise Conflict
    merged = []
    for at in range(len(base) + 1):
        merged += we_added.get(at, []) + they_added.get(at, [])
        if at not in we_cut and at not in they_cut:
            merged += base[at : at + 1]
    return merged


def _difference(base: list[str], edited: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """Which lines of `base` were cut, and what was added before each."""
    from rapidfuzz.distance import Indel

    cut, added = set(), defaultdict(list)
    for step in Indel.editops(base, edited):
        if step.tag == "delete":
            cut.add(step.src_pos)
        else:
            added[step.src_pos].append(edited[step.dest_pos])
    return cut, added


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
