"""Gather from the repository what judging needs to know of a trim."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache, partial

from cachetools import LRUCache, cached

from trimreview.cache import Cache
from trimreview.config.model import Role
from trimreview.git.history import Change, History
from trimreview.git.repo import STORE
from trimreview.git.trees import Files
from trimreview.history.documents import Documents
from trimreview.history.file_past import FilePast
from trimreview.history.trims import differences
from trimreview.history.unloaded import is_unlisted, unloaded_lines
from trimreview.history.written import added_entries
from trimreview.judging.context import TrimContext
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.packed import Packed, PackedFile, pack
from trimreview.judging.vocabulary import Vocabulary
from trimreview.judging.words import Terms, vocabulary
from trimreview.model.trim import Trim
from trimreview.record.document import Document, line_hashes
from trimreview.record.pieces import Pieces

_PARAGRAPH_END = re.compile(r"\n(?=\n)")
_EARLIER_COMMITS = 30
_MOST_PATHS = 300
_MOST_LINES = 3_000_000  # of earlier versions, kept as hashes
_MOST_OUTSIDE_FILES = 2000


class ContextBuilder:
    """Keeps one index of the record, and moves it to whichever commit is being judged."""

    def __init__(self, documents: Documents, stored: Cache) -> None:
        self.documents, self.index, self._cache = documents, Index(), stored
        self._files: Files = {}
        self._others: dict[str, str] = {}  # documents outside the record
        self._written = lru_cache(maxsize=1)(self._read_written)  # the trims of one commit share it
        self._lines = cached(LRUCache(_MOST_LINES, lambda lines: len(lines) + 10_000))(self._read_lines)
        self._paragraphs = Pieces(_PARAGRAPH_END, line_hashes)
        self._vocabulary = lru_cache(maxsize=_MOST_OUTSIDE_FILES)(self._read_vocabulary)
        self._vocabulary_of_file = lru_cache(maxsize=16)(lambda _: Vocabulary())
        self._first_files: Files = {}

    def forget(self) -> None:
        self.index, self._files, self._first_files, self._others = Index(), {}, {}, {}
        for remembered in (self._written, self._lines, self._vocabulary, self._vocabulary_of_file):
            remembered.cache_clear()
        self._paragraphs.forget()

    def move_to(self, files: Files, changing: Collection[str] = ()) -> None:
        """The first move takes the record from the cache, apart from the files that are `changing`."""
        config = self.documents.config
        if not self._files:
            self._first_files = {path: blob for path, blob in files.items() if path not in changing}
            self._files = self._take_packed()
        for path, _, blob in differences(self._files, files):
            if (role := config.role(path)) and role is not Role.SUMMARIES:
                if blob and (document := self.documents.readable(path, blob)):
                    self.index.put(document, role)
                elif path in self.index.documents:
                    self.index.remove(path)
            elif blob and not path.startswith(STORE):
                self._others[path] = blob
            else:
                self._others.pop(path, None)
        self._files = files

    def _take_packed(self) -> Files:
        """Returns the files that the index now has."""
        taken = {}
        for path, blob in self._first_files.items():
            role = self.documents.config.role(path)
            if role and role is not Role.SUMMARIES and (packed := self._packed(path, blob)):
                self.index.put_packed(PackedFile(path, role, packed), partial(self._read, self._first_files, path))
                taken[path] = blob
        return taken

    def _packed(self, path: str, blob: str) -> Packed | None:
        """The cache has one version of each file, so that it does not grow with the history."""
        if (known := self._cache.get(f"index {path}", tuple[str, Packed])) and known[0] == blob:
            return known[1]
        if not (document := self.documents.readable(path, blob)):
            return None
        self._cache.put(f"index {path}", (blob, packed := pack(document)))
        return packed

    def build(self, history: History, trim: Trim, old: Files, new: Files) -> TrimContext:
        """The context holds until the builder moves to another commit."""
        edits = tuple(differences(old, new))
        self.move_to(new, {edit.path for edit in edits})
        earlier, past = _commits_since_last_change(history, trim), self.past(history, trim)
        added, fresh = self._written(edits)
        own = history.changes(trim.commit.id) if trim.is_committed else edits
        changes = [*own, *(change for commit in earlier for change in history.changes(commit))]
        config = self.documents.config
        before, cap = self.documents.document(trim.path, trim.old), config.cap(trim.path)
        return TrimContext(
            role=trim.role,
            before=before,
            after=self.documents.document(trim.new_path, trim.new),
            record=self.index,
            added=added,
            fresh=fresh,
            message=trim.commit.message if trim.is_committed else "",
            earlier_messages=[history.commit(commit).message for commit in earlier],
            changed_paths=[change.path for change in changes[:_MOST_PATHS] if not config.listing(change.path)],
            created_paths={change.path for change in changes[:_MOST_PATHS] if change.new and not change.old},
            documents=new.keys(),
            read=partial(self._read, new),
            outside=self._outside,
            unloaded=cache(lambda path: unloaded_lines(config, self.index.documents[path])),
            is_unlisted=partial(is_unlisted, self.index.documents),
            earlier_lines=past.versions(TrimContext.MOST_VERSIONS),
            vocabulary=self._vocabulary_of_file(trim.new_path),
            full=bool(cap and any(use.near or use.over for use in cap.uses(before))),
        )

    def past(self, history: History, trim: Trim) -> FilePast:
        return FilePast(history, trim, self._lines)

    def _read_lines(self, blob: str) -> frozenset[int]:
        return frozenset[int]().union(*self._paragraphs.of(self.documents.text_if_readable(blob)))

    def _read_written(self, changes: tuple[Change, ...]) -> tuple[list[Entry], Index]:
        added, fresh = added_entries(self.documents, changes), Index()
        fresh.add(added)
        return added, fresh

    def _read(self, files: Files, path: str) -> Document:
        return self.documents.readable(path, files[path]) or Document.empty(path)

    def _outside(self, wanted: Terms) -> Sequence[Document]:
        """The few documents beyond the record that hold most of these terms."""
        others = sorted(self._others.items())[:_MOST_OUTSIDE_FILES]
        held = [(-len(wanted & self._vocabulary(path, blob)), path) for path, blob in others]
        return [self._read(self._others, path) for count, path in sorted(held)[:3] if -count >= 0.75 * len(wanted)]

    def _read_vocabulary(self, path: str, blob: str) -> Terms:
        is_first = self._first_files.get(path) == blob
        if is_first and (known := self._cache.get(f"words {path}", tuple[str, Terms])) and known[0] == blob:
            return known[1]
        words = vocabulary(self.documents.text_if_readable(blob))
        if is_first and words:
            self._cache.put(f"words {path}", (blob, words))
        return words


def _commits_since_last_change(history: History, trim: Trim) -> list[str]:
    """Agents often do the work in some commits, and trim the handoff in the next."""
    found: list[str] = []
    waiting = [trim.parent] if trim.parent else []
    while waiting and len(found) < _EARLIER_COMMITS:
        commit = waiting.pop(0)
        if commit not in found and all(change.path != trim.path for change in history.changes(commit)):
            found.append(commit)
            waiting += history.parents[commit]
    return found
