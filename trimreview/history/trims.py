"""Find the trims in a commit: which live files lost or reworded which items."""

from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import islice, product

from msgspec import structs

from trimreview.git.history import Change, Commit, History
from trimreview.git.trees import Files
from trimreview.git.untracked import only_searched
from trimreview.history.documents import Documents
from trimreview.history.renames import Renames
from trimreview.history.unloaded import stopped_loading
from trimreview.judging.words import Terms, terms
from trimreview.ledger.files import decisions_among, keys_edited
from trimreview.model.trim import Trim
from trimreview.record.document import Document
from trimreview.record.items import Item

_MOST_COMPARED = 300  # items of each side of a merge


def differences(old: Files, new: Files) -> list[Change]:
    paths = {path for path, _ in old.items() ^ new.items()}
    return [Change(path, old.get(path), new.get(path)) for path in sorted(paths)]


def find_trims(documents: Documents, commit: Commit, parent: str, changes: Collection[Change]) -> list[Trim]:
    """The trims among one set of changes, leaving out what a decision of ours took away."""
    trims, renames, decisions = [], Renames(documents, changes), decisions_among(changes)
    searched = only_searched(documents.repo, documents.files(parent)) if documents.repo.place.untracked else ()
    for path, old, new in changes:
        listing = None if path in searched else documents.config.listing(path)
        if not (old and old != new and listing and listing.role.live and (before := documents.readable(path, old))):
            continue
        new_path, new = (path, new) if new else renames.of(before)
        if after := documents.readable(new_path, new):
            ours = keys_edited(documents.repo, decisions, path).dropped
            if keys := tuple(item.key for item in _gone(documents, before, after) if item.key not in ours):
                seat, place = listing.seat.name, documents.repo.place.key
                trims.append(Trim(commit, seat, listing.role, path, new_path, old, new, parent, keys, place))
    return trims


def deleted_items(documents: Documents, trim: Trim) -> list[Item]:
    """The items that a trim deleted, changed or put out of sight."""
    before, after = documents.document(trim.path, trim.old), documents.document(trim.new_path, trim.new)
    keys = set(trim.keys)
    return [item for item in _gone(documents, before, after) if item.key in keys]


def _gone(documents: Documents, before: Document, after: Document) -> list[Item]:
    missing = before.missing_from(after)
    hidden = stopped_loading(documents.config, before, after)
    return sorted({*missing, *hidden}, key=lambda item: (item.start, item.text)) if hidden else missing


def may_have_trims(documents: Documents, history: History, commit: str) -> bool:
    return len(history.parents[commit]) > 1 or _touch_live_files(documents, history.changes(commit))


def trims_of(documents: Documents, history: History, commit: str) -> list[Trim]:
    parents = history.parents[commit]
    if len(parents) > 1:
        merge = replace(history.commit(commit), parents=parents)  # a graft or a shallow clone may change them
        return own_trims(documents, history, merge, documents.files(commit))
    if not may_have_trims(documents, history, commit):
        return []
    bridged = [_from_last_readable(documents, history, parents[0], change) for change in history.changes(commit)]
    return find_trims(documents, history.commit(commit), parents[0], bridged)


def _from_last_readable(documents: Documents, history: History, parent: str, change: Change) -> Change:
    """The commit that mends an unreadable file answers for all that went while it could not be read."""
    while change.old and documents.config.is_live(change.path) and not documents.readable(change.path, change.old):
        if not history.parents[parent]:
            break
        parent = history.parents[parent][0]
        change = change._replace(old=documents.files(parent).get(change.path))
    return change


def _touch_live_files(documents: Documents, changes: Collection[Change]) -> bool:
    return any(change.old and documents.config.is_live(change.path) for change in changes)


def own_trims(
    documents: Documents,
    history: History,
    commit: Commit,
    files: Files,
    compare: Callable[[Files, Files], list[Change]] = differences,
) -> list[Trim]:
    """What a commit with these files drops itself: a parent had it and, in a merge, no other side had deleted it."""
    trims: list[Trim] = []
    for parent in commit.parents:
        changes = compare(documents.files(parent), files)
        if not _touch_live_files(documents, changes):
            continue
        excused = {key for trim in trims for key in trim.keys}
        for other in set(commit.parents) - {parent}:
            base = documents.files(history.repo.merge_base(parent, other))
            ours, theirs = (
                find_trims(documents, commit, side, compare(base, documents.files(side))) for side in (parent, other)
            )
            excused |= {key for trim in theirs for key in trim.keys} - _lost_only_by_merging(documents, ours, theirs)
        for trim in find_trims(documents, commit, parent, changes):
            if keys := tuple(key for key in trim.keys if key not in excused):
                trims.append(structs.replace(trim, keys=keys))
    return trims


def _lost_only_by_merging(documents: Documents, ours: list[Trim], theirs: list[Trim]) -> set[str]:
    """Each side may have deleted a different file's copy of one item, so that only the merge loses it."""

    def deleted(trims: list[Trim]) -> list[tuple[str, str, Terms]]:
        items = ((trim.path, item) for trim in trims for item in deleted_items(documents, trim))
        return [(path, item.key, terms(item.body)) for path, item in islice(items, _MOST_COMPARED)]

    pairs = product(deleted(ours), deleted(theirs)) if ours and theirs else ()
    return {
        key
        for (our_path, _, our_terms), (path, key, own) in pairs
        if path != our_path and len(own & our_terms) >= max(3, 0.6 * len(own | our_terms))
    }
