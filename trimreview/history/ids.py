"""Item ids: the seat, the content, the second in which its trim was authored, and which deletion in that second it is.

A rebase keeps that second, and no history before it has to be read.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from trimreview.errors import UnknownId
from trimreview.git.history import History
from trimreview.history.verdict_store import VerdictStore
from trimreview.model.finding import Finding, FindingRef
from trimreview.model.progress import Progress
from trimreview.model.trim import Trim, TrimRef
from trimreview.record.items import digest


class _Counted(NamedTuple):
    trim: Trim
    before: Counter[str]  # how often its seat had deleted each item in the same second

    def ids(self, keys: Iterable[str]) -> Iterator[str]:
        return map(_as_id, self.identities(keys))

    def identities(self, keys: Iterable[str]) -> Iterator[str]:
        seen, origin = dict(self.before), f"{self.trim.commit.authored} {self.trim.seat}"
        for key in keys:
            occurrence = seen.get(key, 0)
            yield f"{origin} {key} {occurrence}"
            seen[key] = occurrence + 1

    def named(self, findings: Sequence[Finding]) -> Iterator[tuple[str, Finding]]:
        return zip(self.ids(finding.item.key for finding in findings), findings, strict=True)


def _as_id(identity: str) -> str:
    return digest(identity, 8)


def ids_of(
    store: VerdictStore, history: History, findings: Iterable[Finding], progress: Progress
) -> dict[FindingRef, str]:
    findings = list(findings)
    wanted: dict[TrimRef, list[int]] = defaultdict(list)
    for finding in findings:
        if not finding.trim.is_gone:
            wanted[finding.trim.ref].append(finding.number)
    commits = sorted({ref.commit for ref in wanted}, key=history.age.__getitem__)
    ids: dict[FindingRef, str] = {}
    with store.documents.overlooking_problems():
        for counted in _count(store, history, commits, progress):
            if (ref := counted.trim.ref) in wanted:
                keys = [finding.item.key for finding in store.as_committed(history, counted.trim)]
                identities = list(counted.identities(keys))
                ids |= {FindingRef(ref, number): _as_id(identities[number]) for number in wanted[ref]}
    return ids | {finding.ref: id_of_gone(finding) for finding in findings if finding.trim.is_gone}


def id_of_gone(finding: Finding) -> str:
    """The id that it had, unless its seat deleted the same words twice in one second."""
    return next(_Counted(finding.trim, Counter()).ids([finding.item.key]))


def with_ids(
    store: VerdictStore, history: History, ids: Collection[str], progress: Progress, gone: Iterable[Finding]
) -> list[Finding]:
    """The findings with these ids. The search begins with those that are `gone`, and goes on with the newest."""
    wanted = dict.fromkeys(name.strip().lower() for name in ids)
    found = {id_of_gone(finding): finding for finding in gone}
    trims = _count(store, history, history.ids, progress)
    with store.documents.overlooking_problems():
        while not found.keys() >= wanted.keys() and (counted := next(trims, None)):
            if not wanted.keys().isdisjoint(counted.ids(counted.trim.keys)):
                found = dict(counted.named(store.as_committed(history, counted.trim))) | found
    if unknown := [name for name in wanted if name not in found]:
        raise UnknownId(
            f"No item has the id {unknown[0]!r}. `trimreview scan` lists the ids; those of another branch need --ref."
        )
    return [found[name] for name in wanted]


def _count(store: VerdictStore, history: History, commits: Sequence[str], progress: Progress) -> Iterator[_Counted]:
    for alike in _by_second(history, commits, progress):
        deleted: dict[str, Counter[str]] = defaultdict(Counter)
        for commit in reversed(alike):
            for trim in store.trims(history, commit):
                yield _Counted(trim, deleted[trim.seat])
                deleted[trim.seat].update(trim.keys)


def _by_second(history: History, commits: Sequence[str], progress: Progress) -> Iterator[list[str]]:
    """Each of these commits, which come newest first, with the older ones that were authored in its second."""
    latest = list(accumulate(map(history.times.__getitem__, reversed(history.ids)), max))  # oldest first
    covered: set[str] = set()
    for done, commit in enumerate(commits):
        progress("Numbering items", done, len(commits))
        if commit not in covered:
            authored = history.commit(commit).authored
            # Nothing was authored after it was committed, so the search ends where every older commit is too early.
            end = len(latest) - bisect_left(latest, authored)
            near = [other for other in history.ids[history.age[commit] + 1 : end] if history.times[other] >= authored]
            alike = [commit, *(other for other in near if history.commit(other).authored == authored)]
            covered.update(alike)
            yield alike
