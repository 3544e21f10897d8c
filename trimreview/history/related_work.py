"""Was it done? Find the commits between an item's writing and its cutting that best match it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from trimreview.errors import Unreadable
from trimreview.git.history import Change, Commit, History
from trimreview.git.repo import STORE
from trimreview.history.documents import Documents
from trimreview.history.file_past import FilePast
from trimreview.judging.verdict import RelatedCommit
from trimreview.judging.words import Terms, terms
from trimreview.record.secrets import mask_secrets

if TYPE_CHECKING:
    from trimreview.judging.matching import Match


_IDENTIFIER = re.compile(r"(?a)\b(?:[A-Za-z]\w*_\w+|[A-Za-z][a-z0-9]+[A-Z]\w+|\w{4,}(?=\(\)))|(?<=`)--\w[\w-]{3,}")
_LEAST_SHARE = 0.25  # of the item's weight
_MOST_SHOWN = 3
_MOST_READ = 15  # commits whose files are searched for identifiers, and files of each
_MOST_PATHS = 50


class _Work(NamedTuple):
    commit: Commit
    changes: list[Change]  # outside the record
    terms: Terms  # of its message and paths
    is_ours: bool


class RelatedWork:
    def __init__(self, documents: Documents) -> None:
        self._documents = documents
        self._content = lru_cache(maxsize=256)(self._read)
        self._work = lru_cache(maxsize=500)(self._read_work)

    def forget(self) -> None:
        self._content.cache_clear()
        self._work.cache_clear()

    def commits(self, match: "Match", past: FilePast) -> tuple[RelatedCommit, ...]:
        """The best first. The trim's own commit counts only if it did more than edit the record."""
        history, trim = past.history, past.trim
        own = [self._work(history, trim.commit.id)] if trim.is_committed else []
        earlier = (self._work(history, commit) for commit in past.commits_since(match.item))
        since = [*(work for work in own if work.changes), *(work for work in earlier if not work.is_ours)]
        names = sorted(set(_IDENTIFIER.findall(mask_secrets(match.item.body)[:2000])))  # reports quote these
        found = (self._related(match, work, names if at < _MOST_READ else []) for at, work in enumerate(since))
        return tuple(sorted(filter(None, found), key=lambda related: -related.match)[:_MOST_SHOWN])

    def _related(self, match: "Match", work: _Work, names: list[str]) -> RelatedCommit | None:
        added = tuple(self._added(names, work.changes[:_MOST_READ]))
        if not added and match.share(work.terms) < _LEAST_SHARE:
            return None
        path = max((change.path for change in work.changes), key=lambda path: match.share(terms(path)), default="")
        said = terms(work.commit.subject).union(terms(path), *map(terms, added))
        # A long message has some of the words of almost any item.
        share = (match.share(said) + match.share(said | terms(work.commit.message))) / 2
        if not added and (share < _LEAST_SHARE or len(said & match.terms) < min(2, len(match.terms))):
            return None
        paths = (path,) if terms(path) & match.terms else ()
        return RelatedCommit(work.commit.id, work.commit.subject, round(share, 2), paths, added)

    def _read_work(self, history: History, commit_id: str) -> _Work:
        commit, changes = history.commit(commit_id), history.changes(commit_id)
        work = [change for change in changes[:_MOST_PATHS] if not self._documents.config.listing(change.path)]
        is_ours = any(change.path.startswith(f"{STORE}/") for change in changes)
        return _Work(commit, work, terms(commit.message).union(*(terms(change.path) for change in work)), is_ours)

    def _added(self, names: list[str], work: list[Change]) -> Iterator[str]:
        """The names that some file holds now, and did not before."""
        for name in names:
            wanted = name.encode()
            if any(wanted in self._content(new) and wanted not in self._content(old) for _, old, new in work):
                yield name

    def _read(self, blob: str | None) -> bytes:
        try:
            return self._documents.repo.read(blob)[:200_000] if blob else b""
        except Unreadable:
            return b""
