"""Turn two versions of a file into the rows of a diff. Items are paired, so rewrapping changes nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from trimreview.judging.verdict import Fate
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape

Span = tuple[int, int]
_TOKEN = re.compile(r"[\u2e80-\ud7ff]|[^\W\u2e80-\ud7ff]+|\S")
_ALIKE = 58  # of 100
_WINDOW = 30  # new items among which a successor is looked for
_MOST_TOKENS = 3000
_SHORT = 160  # characters
_GAP = 3  # characters: changed words this close together are one run


class Row(NamedTuple):
    old: Item | None = None
    new: Item | None = None
    changed: bool = False
    paired: bool = False  # `new` is what `old` became
    finding: int | None = None  # its number among the trim's findings
    folded: int = 0  # how many unchanged lines it stands for


def shown(item: Item) -> str:
    """Prose is reflowed, since its own line ends would only make a narrow column ragged."""
    first, *rest = item.text.split("\n")
    prose = item.shape in (Shape.BULLET, Shape.PARAGRAPH)
    return " ".join([first.rstrip(), *map(str.strip, rest)]) if prose else item.text


def diff_rows(before: Document, after: Document, findings: Sequence[Finding], *, fold: bool) -> list[Row]:
    gone, came = before.missing_from(after), after.missing_from(before)
    at_line = {
        line: f for f in findings if f.item.shape is not Shape.NOTE for line in range(f.item.start, f.item.end + 1)
    }
    exact = {f.item: f for f in findings}
    owners = {item: finding for item in gone if (finding := exact.get(item) or at_line.get(item.start))}
    respelt = Counter(item.key for item in gone if not _stands_out(owners.get(item))) & Counter(i.key for i in came)
    gone, came = _without(gone, respelt), _without(came, respelt)
    successors = _named_successors(after.path, gone, came, owners)
    rows = [
        row._replace(finding=owners[row.old].number) if row.changed and row.old in owners else row
        for row in _aligned(before.items, after.items, set(gone), set(came), successors)
    ]
    return list(_folded(rows)) if fold else rows


def changed_words(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """The runs of each text that the other lacks."""
    ours, theirs = list(_TOKEN.finditer(old, 0, 50_000)), list(_TOKEN.finditer(new, 0, 50_000))
    if max(len(ours), len(theirs)) > _MOST_TOKENS:
        return [], []
    edits = Indel.editops([token[0].lower() for token in ours], [token[0].lower() for token in theirs])
    return (
        _runs([ours[edit.src_pos].span() for edit in edits if edit.tag == "delete"]),
        _runs([theirs[edit.dest_pos].span() for edit in edits if edit.tag == "insert"]),
    )


def _runs(spans: list[Span]) -> list[Span]:
    runs: list[Span] = []
    for start, end in spans:
        runs.append((runs.pop()[0] if runs and start - runs[-1][1] <= _GAP else start, end))
    return runs


def _stands_out(finding: Finding | None) -> bool:
    return bool(finding and (finding.assessment.flagged or finding.is_cleared or finding.is_notice))


def _without(items: list[Item], keys: Counter[str]) -> list[Item]:
    left = keys.copy()
    kept = []
    for item in items:
        left[item.key] -= 1
        if left[item.key] < 0:
            kept.append(item)
    return kept


def _named_successors(
    path: str, gone: list[Item], came: list[Item], owners: Mapping[Item, Finding]
) -> dict[Item, Item]:
    """The new version of each weakened item, which judging has already found."""
    free, successors = {(item.start, item.key): item for item in came}, {}
    for item in gone:
        if item in owners and owners[item].verdict.fate is Fate.WEAKENED:
            for survivor in owners[item].verdict.evidence[:1]:
                if survivor.path == path and (survivor.line, survivor.key) in free:
                    successors[item] = free.pop((survivor.line, survivor.key))
    return successors


def _aligned(
    old: list[Item], new: list[Item], gone: set[Item], came: set[Item], successors: dict[Item, Item]
) -> Iterator[Row]:
    taken = set(successors.values())
    old_keys = [f"-{item.key}" if item in gone else item.key for item in old]
    new_keys = [f"+{item.key}" if item in came else item.key for item in new]
    at_old = at_new = 0
    for match in Indel.opcodes(old_keys, new_keys).as_matching_blocks():
        deleted, added = old[at_old : match.a], [item for item in new[at_new : match.b] if item not in taken]
        yield from _hunk([i for i in deleted if i in gone], [i for i in added if i in came], successors)
        yield from (Row(None, item) for item in added if item not in came)  # it only moved
        at_old, at_new = match.a + match.size, match.b + match.size
        yield from map(Row, old[match.a : at_old], new[match.b : at_new])


def _hunk(deleted: list[Item], added: list[Item], successors: dict[Item, Item]) -> Iterator[Row]:
    """Each deleted item beside its likeliest successor. The rest share rows, in their order."""
    bodies, waiting, done = [item.body[:300] for item in added], list[Item](), 0

    def unpaired(others: list[Item]) -> Iterator[Row]:
        return (Row(old, new, changed=True) for old, new in zip_longest(waiting, others))

    for item in deleted:
        successor, skipped = successors.get(item), []
        window = [] if successor else bodies[done : done + _WINDOW]
        if best := process.extractOne(item.body[:300], window, scorer=fuzz.ratio, score_cutoff=_ALIKE):
            *skipped, successor = added[done : done + best[2] + 1]
            done += best[2] + 1
        if successor:
            yield from unpaired(skipped)
            yield Row(item, successor, changed=True, paired=True)
            waiting = []
        else:
            waiting.append(item)
    yield from unpaired(added[done:])


def _folded(rows: list[Row]) -> Iterator[Row]:
    """Each change keeps its short neighbours in view, and the heading that it stands under."""
    kept, heading = set[int | None](), None
    for at, row in enumerate(rows):
        if row.changed:
            kept |= {at, heading, *(near for near in (at - 1, at + 1) if _is_short(rows[near : near + 1]))}
        if row.new and row.new.shape is Shape.HEADING:
            heading = at
    for is_kept, group in groupby(enumerate(rows), lambda placed: placed[0] in kept):
        stretch = [row for _, row in group]
        lines = sum(row.new.end - row.new.start + 1 for row in stretch if row.new)
        yield from stretch if is_kept or (lines == 1 and _is_short(stretch)) else [Row(folded=lines)]


def _is_short(rows: list[Row]) -> bool:
    return all(len(row.new.text) < _SHORT for row in rows if row.new)
