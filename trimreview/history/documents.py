"""The record as each commit left it."""

from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from threading import Lock

from cachetools import LRUCache, cached

from trimreview.config.model import Config
from trimreview.encoding import decode
from trimreview.errors import NotFetched, Unreadable
from trimreview.formats import format_of, is_prose_file, read_document
from trimreview.git.repo import STORE, Repo
from trimreview.git.trees import Files, Trees, blob_id
from trimreview.record.document import Document

_MAX_LENGTH = 360_000  # a file of so many items is judged in under 1 GB
_ROOM, _LEAST = 36 * 2**20, 50_000  # characters: two of the largest files, or some hundreds of small ones


class Documents:
    """Hands out documents by blob id, and notes each one that cannot be read."""

    def __init__(self, repo: Repo, config: Config) -> None:
        self.repo, self.config = repo, config
        self.problems: dict[str, str] = {}  # by path
        self.unreadable: dict[str, set[str]] = {}  # the blobs behind them
        self.waived: Set[str] = frozenset()  # blobs that a sign-off has let pass
        self._trees = Trees(repo, self.wants)
        self._held: dict[str, bytes] = {}
        self.document = cached(LRUCache(_ROOM, lambda document: len(document.text) + _LEAST), lock=Lock())(
            self._document
        )
        self.text = cached(LRUCache(_ROOM // 2, lambda text: len(text) + _LEAST), lock=Lock())(self._text)

    def forget(self) -> None:
        """Free what can be read again."""
        self.document.cache_clear()
        self.text.cache_clear()
        self._trees.forget()

    def wants(self, path: str) -> bool:
        return path.startswith(STORE) or is_prose_file(path) or bool(self.config.listing(path))

    def files(self, commit: str | None) -> Files:
        """The record's files, the decisions, the config, and the other documents of the repository."""
        return self._trees.files(commit) if commit else {}

    def hold(self, content: bytes) -> str:
        """Give content that git does not have an id, so that it can be read like a blob."""
        name = f"uncommitted-{blob_id(content, like='')}"
        self._held[name] = content
        return name

    def keep(self, blobs: Mapping[str, bytes]) -> None:
        """Stand in for blobs that git may have thrown away."""
        self._held |= blobs

    def _text(self, blob: str) -> str:
        return decode(self._held[blob] if blob in self._held else self.repo.read(blob))

    def text_if_readable(self, blob: str) -> str:
        try:
            return self.text(blob)
        except Unreadable:
            return ""

    def readable(self, path: str, blob: str | None) -> Document | None:
        """The document, or None with a problem noted if it belongs to the record."""
        try:
            return self.document(path, blob)
        except Unreadable as error:
            if self.config.listing(path) and blob not in self.waived:
                self.problems[path] = f"{path} cannot be read: {error}."
                if blob and not isinstance(error, NotFetched):
                    self.unreadable.setdefault(path, set()).add(blob)
            return None

    @contextmanager
    def overlooking_problems(self) -> Iterator[None]:
        """For reading old history, whose problems are not this review's."""
        known = dict(self.problems)
        yield
        self.problems = known

    def _document(self, path: str, blob: str | None) -> Document:
        document = read_document(path, self.text(blob) if blob else "")
        if len(document.text) > _MAX_LENGTH:
            length, unit = format_of(path).length(document)
            if length > _MAX_LENGTH:
                raise Unreadable(f"it has {length:,} {unit}, and the limit is {_MAX_LENGTH:,}. Split it")
        return document
