"""Describe an edit by hashes of its lines, and take it back later from that description."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from trimreview.errors import Refused
from trimreview.formats import read_document
from trimreview.model.decision import FileEdit, Hunk
from trimreview.record.items import digest


def line_hash(line: str) -> str:
    return digest(line, 12)


def describe_edit(path: str, old: str | None, new: str | None) -> FileEdit:
    before, after = read_document(path, old or ""), read_document(path, new or "")
    old_hashes, new_hashes = _hashes(old), _hashes(new)
    hunks, old_at, new_at = [], 0, 0
    for same in Indel.opcodes(old_hashes, new_hashes).as_matching_blocks():
        if (same.a, same.b) != (old_at, new_at):
            above = new_hashes[new_at - 1] if new_at else ""
            hunks.append(Hunk(new_at, above, tuple(old_hashes[old_at : same.a]), tuple(new_hashes[new_at : same.b])))
        old_at, new_at = same.a + same.size, same.b + same.size
    wrote, dropped = after.missing_from(before), before.missing_from(after)
    return FileEdit(path, old is None, tuple(i.key for i in wrote), tuple(i.key for i in dropped), tuple(hunks))


def take_back(edit: FileEdit, text: str | None, earlier: Sequence[str]) -> str | None:
    """Reverse an edit in a text that may have changed since. `earlier` has the lines that it removed."""
    lines, known = (text or "").split("\n"), {line_hash(line): line for line in ("", *earlier)}
    for hunk in reversed(edit.hunks):
        hashes, size = [line_hash(line) for line in lines], len(hunk.added)
        starts = [at for at in range(len(lines) - size + 1) if tuple(hashes[at : at + size]) == hunk.added]
        in_place = [at for at in starts if (hashes[at - 1] if at else "") == hunk.above]
        distinct = any(known.get(added, "?").strip() for added in hunk.added)  # blank lines are everywhere
        if not (starts := in_place or (starts if distinct or not size else [])) or not known.keys() >= set(
            hunk.removed
        ):
            raise Refused(f"{edit.path} has changed where the decision wrote to it.")
        at = min(starts, key=lambda start: abs(start - hunk.line))
        lines[at : at + size] = [known[removed] for removed in hunk.removed]
    return None if edit.created and not any(lines) else "\n".join(lines)


def _hashes(text: str | None) -> list[str]:
    return [line_hash(line) for line in (text or "").split("\n")]
