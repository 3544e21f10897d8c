"""Questions that the operator asks of the record: who wrote this, and where is that."""

import glob
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from rapidfuzz import fuzz

from trimreview.checkout.checkout import Checkout
from trimreview.config.model import Role
from trimreview.encoding import decode
from trimreview.errors import Unreadable
from trimreview.formats import read_document
from trimreview.git.grep import grep
from trimreview.git.history import Commit
from trimreview.git.repo import STORE
from trimreview.git.trees import read_file
from trimreview.history.documents import Documents
from trimreview.history.renames import Renames
from trimreview.judging.verdict import Evidence
from trimreview.judging.words import terms
from trimreview.model.decision import Target
from trimreview.record.document import Document
from trimreview.record.items import Item, fold

_REWORDED = 80  # how alike two wordings of one item are, at least
_MOST_HITS = 200


def origin(checkout: Checkout, commit: str, path: str, item: Item) -> Commit:
    """The commit that first wrote an item that `commit` has, through rewordings, moves and renames."""
    history, documents = checkout.history, checkout.documents
    while parents := history.parents[commit]:
        changes = {change.path: change for change in history.changes(commit)}
        if path not in changes:
            commit = parents[0]
            continue
        paths = [path, *(other for other in changes if other != path and checkout.config.is_live(other))]
        earlier = (
            (parent, other, version)
            for parent in parents
            for other in paths
            if (blob := documents.files(parent).get(other) if len(parents) > 1 else changes[other].old)
            if (before := documents.readable(other, blob))
            if (version := _earlier_version(item, before, documents.readable(other, changes[other].new), other == path))
        )
        if not (found := next(earlier, None)):
            break
        commit, path, item = found
    return history.commit(commit)


def _earlier_version(item: Item, before: Document, after: Document | None, same_file: bool) -> Item | None:
    if same_file and (item.text in before.text or item.key in before.keys):
        return item
    gone = before.missing_from(after or Document.empty(before.path))
    likeness = [(fuzz.ratio(fold(item.body[:500]), fold(other.body[:500])), other) for other in gone]
    score, closest = max(likeness, key=lambda pair: pair[0], default=(0, item))
    return closest if score >= _REWORDED else None


def decided_words(checkout: Checkout, target: Target) -> str:
    """Empty if a rebase has taken its trim away."""
    documents, parents = checkout.documents, checkout.history.parents.get(target.commit, ())
    parents += (target.commit,) if target.commit in checkout.history.age else ()  # where a live item was pinned
    with documents.overlooking_problems():
        return next((item.body for parent in parents if (item := decided_item(documents, parent, target))), "")


def path_today(checkout: Checkout, commit: str, path: str) -> str:
    """Follow a file through the renames since a commit."""
    history = checkout.history
    if path in checkout.files:
        return path
    for later in reversed(history.ids[: history.age.get(commit, 0)]):
        changes = history.changes(later)
        old = next((change.old for change in changes if change.path == path and not change.new), None)
        if old and (before := checkout.documents.readable(path, old)):
            path = Renames(checkout.documents, changes).of(before)[0]
    return path


def record_documents(checkout: Checkout) -> Iterator[tuple[Document, Role]]:
    """Today's record, live files first."""
    placed = [(path, blob, role) for path, blob in checkout.files.items() if (role := checkout.config.role(path))]
    for path, blob, role in sorted(placed, key=lambda file: (not file[2].live, list(Role).index(file[2]), file[0])):
        if document := checkout.documents.readable(path, blob):
            yield document, role
    for document in outside_memory(checkout.documents):
        yield document, Role.MEMORY


def search(texts: list[tuple[Document, Role]], query: str) -> list[Evidence]:
    """Items that hold the query as typed, then those that hold all its words in any form."""
    typed, wanted = " ".join(fold(query).split()), terms(query)
    if not typed:
        return []
    hints = [term[: max(3, len(term) - 1)] for term in wanted]
    exact: list[Evidence] = []
    inexact: list[Evidence] = []
    for document, role in texts:
        text = fold(document.text)
        if len(exact) < _MOST_HITS and (typed in text or all(hint in text for hint in hints)):
            for item in document.items:
                body = fold(item.body)
                if typed in body or (wanted and all(hint in body for hint in hints) and wanted <= terms(item.body)):
                    (exact if typed in body else inexact).append(
                        Evidence(document.path, item.start, role, item.text, item.key)
                    )
    return (exact + inexact)[:_MOST_HITS]


def search_outside(checkout: Checkout, query: str) -> list[Evidence]:
    """The lines of every other committed file that hold the query as typed."""
    hits = grep(checkout.repo, checkout.history.head, query.strip()) if checkout.history.head else []
    others = (hit for hit in hits if not (checkout.config.role(hit.path) or hit.path.startswith(f"{STORE}/")))
    return [Evidence(hit.path, hit.line, "outside", hit.text, "") for hit in islice(others, _MOST_HITS)]


def any_file(checkout: Checkout, path: str) -> Document:
    """As it is committed. The checkout itself lists only the files that may hold notes."""
    return checkout.documents.document(path, checkout.repo.blob_at(checkout.history.head or "HEAD", path))


def decided_item(documents: Documents, parent: str, target: Target) -> Item | None:
    """A decision's file has only a hash, so the item is read from a parent of its trim."""
    before = documents.readable(target.path, documents.files(parent).get(target.path))
    return next((item for item in (before.items if before else ()) if item.key == target.key), None)


def outside_memory(documents: Documents) -> Iterator[Document]:
    for pattern in documents.config.outside_memory:
        for name in sorted(glob.glob(pattern, recursive=True)):  # noqa: PTH207 - the pattern is absolute
            try:
                if Path(name).is_file():
                    yield read_document(name, decode(read_file(Path(name))))
            except Unreadable as error:
                documents.problems[name] = f"{name} cannot be read: {error}."
