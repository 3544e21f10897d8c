"""Copies that have no history: memory outside the repository, and files that git does not track."""

from collections.abc import Iterator
from functools import cached_property

from trimreview.checkout.beside import holds_notes, live_among
from trimreview.checkout.checkout import Checkout
from trimreview.checkout.lookups import outside_memory
from trimreview.config.model import Role
from trimreview.encoding import decode
from trimreview.errors import Unreadable
from trimreview.formats import is_prose_file, read_document
from trimreview.git.trees import pointers_in, read_work_file, untracked_paths
from trimreview.history.documents import Documents
from trimreview.judging.index import Index
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import fold

_MOST_UNTRACKED_FILES = 200


class UntrackedFiles:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout

    @cached_property
    def _index(self) -> Index:
        """They are read only if a flag is open."""
        index, documents = Index(), self._checkout.documents
        for document in (*outside_memory(documents), *_untracked(documents)):
            index.put(document, Role.MEMORY)
        return index

    def holding(self, flag: Finding) -> str | None:
        """The path of a file that holds the item."""
        if not self._index.documents:
            return None
        from trimreview.judging.recovery import find_recovery

        recovery = find_recovery(flag.item, flag.assessment, self._index, self._checkout.reader)
        return recovery.entry.path if recovery else None


def _untracked(documents: Documents) -> Iterator[Document]:
    repo, config = documents.repo, documents.config
    listed = [*untracked_paths(repo, ignored=False), *untracked_paths(repo, ignored=True)]
    paths = [path for path in listed if is_prose_file(path) or config.listing(path)]
    for folder in (path for path in listed if path.endswith("/") and config.listing(f"{path}any.md")):
        paths += [file.relative_to(repo.root).as_posix() for file in (repo.root / folder).rglob("*.md")]
    paths += _in_submodules(documents)
    names = {_stem(pattern) for seat in config.seats for pattern in seat.patterns.get(Role.HANDOFF, ())}
    for path in sorted(paths, key=lambda path: not config.listing(path))[:_MOST_UNTRACKED_FILES]:
        try:
            text = decode(read_work_file(repo, path) or b"")
        except Unreadable:
            continue  # it cannot hide a flag, so it is no problem
        # A backup of the handoff, or a saved report of ours, repeats every loss without keeping any.
        is_a_copy = any(name in _stem(path) for name in names) or "trimreview" in text[:200]
        if config.is_live(path) or not is_a_copy:
            yield read_document(path, text)


def _in_submodules(documents: Documents) -> Iterator[str]:
    """Their notes are reviewed as places of their own."""
    repo, config = documents.repo, documents.config
    if repo.has_work_tree and (repo.root / ".gitmodules").is_file():
        for folder in pointers_in(repo, "HEAD").submodules:
            if holds_notes(config, folder):
                files = (file.relative_to(repo.root).as_posix() for file in (repo.root / folder).rglob("*.md"))
                yield from live_among(config, list(files))


def _stem(path: str) -> str:
    return fold(path.rpartition("/")[2].partition(".")[0])
