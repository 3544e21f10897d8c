"""Gather from the repository what judging needs to know of a trim."""

from collections.abc import Collection, Sequence
from functools import lru_cache, partial

from trimreview.config.model import Role
from trimreview.errors import Unreadable
from trimreview.git.history import Change, History
from trimreview.git.repo import STORE
from trimreview.git.trees import Files
from trimreview.judging.context import TrimContext
from trimreview.judging.index import Entry, Index
from trimreview.judging.words import Terms, vocabulary
from trimreview.record.document import Document, line_hashes
from trimreview.review.documents import Documents
from trimreview.review.file_past import FilePast
from trimreview.review.ledger import keys_edited
from trimreview.review.trims import Trim, differences
from trimreview.review.unloaded import is_unlisted, unloaded_lines

_EARLIER_COMMITS = 30
_MOST_PATHS = 300
_MOST_OUTSIDE_FILES = 2000


class ContextBuilder:
    """Keeps one index of the record, and moves it to whichever commit is being judged."""

    def __init__(self, documents: Documents) -> None:
        self.documents, self.index = documents, Index()
        self._files: Files = {}
        self._unloaded = lru_cache(maxsize=4)(partial(unloaded_lines, documents.config))
        self._others: dict[str, str] = {}  # documents outside the record
        self._written = lru_cache(maxsize=1)(self._read_written)  # the trims of one commit share it
        self._lines = lru_cache(maxsize=128)(lambda blob: line_hashes(self._read_text(blob)))
        self._vocabulary = lru_cache(maxsize=_MOST_OUTSIDE_FILES)(self._read_vocabulary)

    def move_to(self, files: Files) -> None:
        config = self.documents.config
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

    def build(self, history: History, trim: Trim, old: Files, new: Files) -> TrimContext:
        """The context holds until the builder moves to another commit."""
        self.move_to(new)
        earlier, past = _commits_since_last_change(history, trim), self.past(history, trim)
        edits = tuple(differences(old, new))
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
            unloaded=lambda path: self._unloaded(self.index.documents[path]),
            is_unlisted=partial(is_unlisted, self.index.documents),
            earlier_lines=past.versions(TrimContext.MOST_VERSIONS),
            full=bool(cap and any(use.near or use.over for use in cap.uses(before))),
        )

    def past(self, history: History, trim: Trim) -> FilePast:
        return FilePast(history, trim, self._lines)

    def _read_text(self, blob: str) -> str:
        try:
            return self.documents.text(blob)
        except Unreadable:
            return ""

    def _read_written(self, changes: tuple[Change, ...]) -> tuple[list[Entry], Index]:
        added, fresh = added_entries(self.documents, changes), Index()
        fresh.add(added)
        return added, fresh

    def _read(self, files: Files, path: str) -> Document:
        return self.documents.readable(path, files[path]) or Document.empty(path)

    def _outside(self, wanted: Terms) -> Sequence[Document]:
        """The few documents beyond the record that hold most of these terms."""
        others = sorted(self._others.items())[:_MOST_OUTSIDE_FILES]
        held = [(-len(wanted & self._vocabulary(blob)), path) for path, blob in others]
        return [self._read(self._others, path) for count, path in sorted(held)[:3] if -count >= 0.75 * len(wanted)]

    def _read_vocabulary(self, blob: str) -> Terms:
        return vocabulary(self._read_text(blob))


def added_entries(documents: Documents, changes: Collection[Change]) -> list[Entry]:
    """The items that these changes wrote into the record, but for those only respelt, and our own."""
    added = []
    for path, old, new in changes:
        role = documents.config.role(path)
        if role and role is not Role.SUMMARIES and new and (after := documents.readable(path, new)):
            before = documents.readable(path, old) or Document.empty(path)
            respelt = {item.key for item in before.missing_from(after)} | keys_edited(documents, changes, path).wrote
            added += [Entry.of(path, role, item) for item in after.missing_from(before) if item.key not in respelt]
    return added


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
