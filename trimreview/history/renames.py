"""Tell which new file of a commit a deleted one became."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from trimreview.git.history import Change
from trimreview.history.documents import Documents
from trimreview.record.document import Document

_LEAST_OVERLAP = 0.3
_MOST_HOLDERS = 20  # an item that more new files hold, such as a title, suggests none of them


class Renames:
    def __init__(self, documents: Documents, changes: Iterable[Change]) -> None:
        self._documents, self._changes = documents, changes

    def of(self, before: Document) -> tuple[str, str | None]:
        """The new path and blob, or else its own path and None."""
        holders = sorted(filter(None, map(self._holders.get, sorted(before.keys))), key=len)
        telling = [files for files in holders if len(files) <= _MOST_HOLDERS] or holders[:1]
        suggested = Counter(chain.from_iterable(telling)).most_common(_MOST_HOLDERS)
        overlaps = ((len(before.keys & self._added[file]), *file) for file, _ in suggested)
        shared, path, blob = max(overlaps, default=(0, "", None))
        return (path, blob) if shared > _LEAST_OVERLAP * len(before.keys) else (before.path, None)

    @cached_property
    def _added(self) -> dict[tuple[str, str], frozenset[str]]:
        documents = self._documents
        added = [(path, new) for path, old, new in self._changes if new and not old and documents.config.is_live(path)]
        return {file: document.keys for file in added if (document := documents.readable(*file))}

    @cached_property
    def _holders(self) -> dict[str, list[tuple[str, str]]]:
        holders = defaultdict(list)
        for file, keys in self._added.items():
            for key in keys:
                holders[key].append(file)
        return holders
