"""Resolve one conflict of a pull: both sides added lines at the same spot, and one side's were restored."""

import re
from itertools import filterfalse

from trimreview.encoding import decode, encode_like
from trimreview.formats import can_be_archive
from trimreview.formats.task import highest_number
from trimreview.git.write.merge import MARKER_SIZE
from trimreview.judging.words import terms
from trimreview.record.restored import HEADING, has_mark, is_ours, without_mark

_SAME = 0.8  # the share of their words
_OPEN, _BASE, _DIVIDE, _CLOSE = (re.escape(sign * MARKER_SIZE) for sign in "<|=>")
_CONFLICT = re.compile(
    rf"^{_OPEN} .*?\n(.*?)^{_BASE} .*?\n(.*?)^{_DIVIDE}\n(.*?)^{_CLOSE} .*?\n", re.MULTILINE | re.DOTALL
)
_ID = re.compile(r"^([^\w\n]*(?:\[[ xX]\]\W*)?)([A-Za-z][A-Za-z0-9]{0,9}-|)(\d{1,6})(?=[\]*`]*[\s:.)|])", re.MULTILINE)
_OWN_HEADING = re.compile(rf"\A\s*#* ?{HEADING}:?\n+")


def keep_both(path: str, marked: bytes) -> bytes | None:
    """What was pushed comes first, and keeps its ids. None if there is any other conflict."""
    if not can_be_archive(path):
        return None
    conflicted = decode(marked)
    conflicts = [conflict.groups() for conflict in _CONFLICT.finditer(conflicted)]
    if not conflicts or any(base or not has_mark(ours + theirs) for ours, base, theirs in conflicts):
        return None
    if any(_say_the_same(ours, theirs) for ours, _, theirs in conflicts):  # as with two owners for one task
        return None

    def both(conflict: re.Match[str]) -> str:
        first, second = conflict.group(3, 1)
        if HEADING in first:
            second = _OWN_HEADING.sub("", second)
        if has_mark(second):
            return first + _renumbered(second, first, conflicted)
        return _renumbered(first, second, conflicted) + second  # an agent's task is never renamed

    return encode_like(marked, _CONFLICT.sub(both, conflicted))


def _say_the_same(ours: str, theirs: str) -> bool:
    one, other = (terms(" ".join(filterfalse(is_ours, without_mark(side).split("\n")))) for side in (ours, theirs))
    return len(one & other) > _SAME * len(one | other)


def _renumbered(added: str, other: str, whole: str) -> str:
    """With a new id or list number wherever the other side took the same one."""
    taken = {found.group(2, 3) for found in _ID.finditer(other)}
    given = 0

    def free(found: re.Match[str]) -> str:
        nonlocal given
        if found.group(2, 3) not in taken:
            return found[0]
        given += 1
        in_use = [int(own[3]) for own in _ID.finditer(added + other) if own[2] == found[2]]
        highest = max(*in_use, highest_number(found[2], whole) if found[2] else 0)
        return found[1] + found[2] + str(highest + given).zfill(len(found[3]))

    return _ID.sub(free, added)
