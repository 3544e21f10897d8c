"""What came before a trim: its file's earlier versions, and the commits between them."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from trimreview.git.history import History
from trimreview.model.trim import Trim
from trimreview.record.document import line_hashes
from trimreview.record.items import Item

_MOST_COMMITS = 100


class FilePast(NamedTuple):
    history: History
    trim: Trim
    read: Callable[[str], frozenset[int]]  # a blob's `line_hashes`

    def versions(self, most: int) -> list[frozenset[int]]:
        """The versions before the one that was trimmed, newest first."""
        return list(islice((lines for _, lines in self._steps() if lines is not None), most))

    def commits_since(self, item: Item) -> list[str]:
        """Those made after the item was written and before the trim, newest first."""
        found, own = [], line_hashes(item.text)
        for commit, lines_before in self._steps():
            if lines_before is not None and not own <= lines_before:
                break
            found.append(commit)
        return found

    def _steps(self) -> Iterator[tuple[str, frozenset[int] | None]]:
        """Each commit, going back, with the lines that it replaced if it changed the file."""
        history, commit = self.history, self.trim.parent
        for _ in range(_MOST_COMMITS):
            if not history.parents.get(commit):
                return
            change = next((change for change in history.changes(commit) if change.path == self.trim.path), None)
            if change and not change.old:
                return
            yield commit, self.read(change.old) if change and change.old else None
            commit = history.parents[commit][0]
