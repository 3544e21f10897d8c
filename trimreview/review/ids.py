"""Item ids: the seat, the content, and how often the seat has deleted that content before."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from trimreview.errors import UnknownId
from trimreview.git.history import History
from trimreview.record.items import digest
from trimreview.review.findings import Finding, FindingRef
from trimreview.review.progress import Progress
from trimreview.review.trims import Trim
from trimreview.review.verdict_store import VerdictStore


def ids_of(
    store: VerdictStore, history: History, findings: Iterable[Finding], progress: Progress
) -> dict[FindingRef, str]:
    """The first call reads the whole history."""
    wanted = {finding.trim.ref for finding in findings}
    ids: dict[FindingRef, str] = {}
    if not wanted:
        return ids
    with store.documents.overlooking_problems():
        for trim, before in _oldest_first(store, history, progress):
            if trim.ref in wanted:
                ids |= {finding.ref: name for name, finding in _named(store, history, trim, before)}
                wanted.remove(trim.ref)
            if not wanted:
                break
    return ids


def with_ids(store: VerdictStore, history: History, ids: Collection[str], progress: Progress) -> list[Finding]:
    """The findings with these ids, as their commits left them."""
    wanted = dict.fromkeys(name.strip().lower() for name in ids)
    found: dict[str, Finding] = {}
    with store.documents.overlooking_problems():
        for trim, before in _oldest_first(store, history, progress):
            if not wanted.keys().isdisjoint(_ids(trim.seat, trim.keys, before)):
                found.update(_named(store, history, trim, before))
    if unknown := [name for name in wanted if name not in found]:
        raise UnknownId(
            f"No item has the id {unknown[0]!r}. `trimreview scan` lists the ids; those of another branch need --ref."
        )
    return [found[name] for name in wanted]


def _oldest_first(store: VerdictStore, history: History, progress: Progress) -> Iterator[tuple[Trim, Counter[str]]]:
    """Every trim, with how often its seat had deleted each item before."""
    deleted: dict[str, Counter[str]] = defaultdict(Counter)
    for done, commit in enumerate(reversed(history.ids)):
        progress("Numbering items", done, len(history.ids))
        for trim in store.trims(history, commit):
            yield trim, deleted[trim.seat]
            deleted[trim.seat].update(trim.keys)


def _named(store: VerdictStore, history: History, trim: Trim, before: Counter[str]) -> Iterator[tuple[str, Finding]]:
    findings = store.as_committed(history, trim)
    return zip(_ids(trim.seat, [finding.item.key for finding in findings], before), findings, strict=True)


def _ids(seat: str, keys: Iterable[str], before: Counter[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for key in keys:
        yield digest(f"{seat} {key} {before[key] + seen[key]}", 8)
        seen[key] += 1
