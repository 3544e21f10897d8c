"""Item ids: the seat, the content, and which deletion of that content this is.

Release 0.1.0 counted the earlier deletions from the start of the history. The first commits still do, and any item can
be found by such an id. A later commit counts only within the second in which it was authored, which a rebase keeps,
so that no history before it has to be read.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

from trimreview.errors import UnknownId
from trimreview.git.history import History
from trimreview.history.verdict_store import VerdictStore
from trimreview.model.finding import Finding, FindingRef
from trimreview.model.progress import Progress
from trimreview.model.trim import Trim
from trimreview.record.items import digest

_FIRST_COMMITS = 100


class _Stretch(NamedTuple):
    """Commits whose deletions are counted together."""

    label: str
    commits: Sequence[str]  # newest first


class _Counted(NamedTuple):
    trim: Trim
    label: str
    before: Counter[str]  # how often its seat had deleted each item

    def ids(self, keys: Iterable[str]) -> Iterator[str]:
        seen: Counter[str] = Counter()
        for key in keys:
            yield digest(f"{self.label}{self.trim.seat} {key} {self.before[key] + seen[key]}", 8)
            seen[key] += 1

    def named(self, findings: Sequence[Finding]) -> Iterator[tuple[str, Finding]]:
        return zip(self.ids(finding.item.key for finding in findings), findings, strict=True)


def ids_of(
    store: VerdictStore, history: History, findings: Iterable[Finding], progress: Progress
) -> dict[FindingRef, str]:
    wanted = {finding.trim.ref for finding in findings}
    commits = sorted({ref.commit for ref in wanted}, key=history.age.__getitem__)
    ids: dict[FindingRef, str] = {}
    with store.documents.overlooking_problems():
        for counted in _count(store, history, _stretches(history, commits, progress)):
            if counted.trim.ref in wanted:
                ids |= {finding.ref: name for name, finding in counted.named(store.as_committed(history, counted.trim))}
    return ids


def with_ids(store: VerdictStore, history: History, ids: Collection[str], progress: Progress) -> list[Finding]:
    """The findings with these ids, as their commits left them. The search begins with the newest."""
    wanted = dict.fromkeys(name.strip().lower() for name in ids)
    found: dict[str, Finding] = {}
    stretches = chain(_stretches(history, history.ids, progress), [_Stretch("", history.ids)])
    with store.documents.overlooking_problems():
        for counted in _count(store, history, stretches):
            if not wanted.keys().isdisjoint(counted.ids(counted.trim.keys)):
                found = dict(counted.named(store.as_committed(history, counted.trim))) | found
            if found.keys() >= wanted.keys():
                return [found[name] for name in wanted]
    unknown = next(name for name in wanted if name not in found)
    raise UnknownId(
        f"No item has the id {unknown!r}. `trimreview scan` lists the ids; those of another branch need --ref."
    )


def _stretches(history: History, commits: Sequence[str], progress: Progress) -> Iterator[_Stretch]:
    """Those that hold these commits, which come newest first."""
    first = max(0, len(history.ids) - _FIRST_COMMITS)
    latest = list(accumulate(map(history.times.__getitem__, reversed(history.ids)), max))  # oldest first
    covered: set[str] = set()
    for done, commit in enumerate(commits):
        progress("Numbering items", done, len(commits))
        if history.age[commit] >= first:
            yield _Stretch("", history.ids[history.age[commit] :])
            return
        if commit not in covered:
            authored = history.commit(commit).authored
            # Nothing was authored after it was committed, so the search ends where every older commit is too early.
            end = min(first, len(latest) - bisect_left(latest, authored))
            near = [other for other in history.ids[history.age[commit] + 1 : end] if history.times[other] >= authored]
            alike = [commit, *(other for other in near if history.commit(other).authored == authored)]
            covered.update(alike)
            yield _Stretch(f"{authored} ", alike)


def _count(store: VerdictStore, history: History, stretches: Iterable[_Stretch]) -> Iterator[_Counted]:
    for label, commits in stretches:
        deleted: dict[str, Counter[str]] = defaultdict(Counter)
        for trim in (trim for commit in reversed(commits) for trim in store.trims(history, commit)):
            yield _Counted(trim, label, deleted[trim.seat])
            deleted[trim.seat].update(trim.keys)
