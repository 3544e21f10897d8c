"""All that judging may know of one trim."""

import re
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from typing import ClassVar

from trimreview.config.caps import entries
from trimreview.config.model import Role
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.verdict import Evidence
from trimreview.judging.vocabulary import Vocabulary
from trimreview.judging.words import Terms, has_no_cue_language, terms
from trimreview.record.document import Document, line_hashes
from trimreview.record.items import Item, Shape, fold

ID_RANGE = re.compile(r"([a-z]{1,10}-?|#)(\d{1,6})\s*(?:\.{2,3}|[–—〜~-]|to|through)\s*(?:\1)?(\d{1,6})", re.ASCII)
_SECTION_LINES = 20


@dataclass(frozen=True)
class TrimContext:
    MOST_VERSIONS: ClassVar[int] = 8

    role: Role
    before: Document
    after: Document
    record: Index  # as the commit left it
    added: Sequence[Entry]  # what the commit wrote anywhere in the record
    fresh: Index  # of `added`
    message: str = ""
    earlier_messages: Sequence[str] = ()  # of the commits since this file last changed
    changed_paths: Sequence[str] = ()  # by this commit and those
    created_paths: Collection[str] = ()  # among them
    documents: Collection[str] = ()  # the path of every text file
    read: Callable[[str], Document] = Document.empty
    outside: Callable[[Terms], Sequence[Document]] = lambda _: ()  # files beyond the record with these terms
    unloaded: Callable[[str], Container[int]] = lambda _: ()  # the lines of a file that agents never read
    is_unlisted: Callable[[str], bool] = lambda _: False  # a topic file that its index does not name
    full: bool = False  # the file was near or over its cap
    earlier_lines: Sequence[frozenset[int]] = ()  # of the file's versions before `before`, newest first
    vocabulary: Vocabulary = field(default_factory=Vocabulary)  # of some other version of the file

    def age(self, item: Item) -> int:
        """How many of the file's changes the item outlived."""
        return sum(1 for _ in takewhile(line_hashes(item.text).issubset, self.earlier_lines))

    def goes_back_to(self, item: Item, successor: Item) -> bool:
        """Whether the file had the successor's wording before it had the item's."""
        for lines in reversed(self.earlier_lines):
            if line_hashes(item.text) <= lines:
                return False
            if line_hashes(successor.text) <= lines:
                return True
        return False

    @cached_property
    def after_terms(self) -> Vocabulary:
        return self.vocabulary.moved_to(self.after)

    @cached_property
    def added_ranges(self) -> list[Entry]:
        """New passages that name ids in bulk, such as "T-1 to T-5"."""
        return [entry for entry in self.added if ID_RANGE.search(fold(entry.item.body[:2000]))][:50]

    @cached_property
    def added_notes(self) -> dict[tuple[str, ...], list[Entry]]:
        """The first few short passages that the trim wrote under each heading: a pointer would be one of them."""
        notes: dict[tuple[str, ...], list[Entry]] = {}
        for entry in self.added:
            if entry.path == self.after.path and len(entry.terms) <= 16:
                notes.setdefault(entry.item.headings, []).append(entry)
        return {headings: entries[:10] for headings, entries in notes.items()}

    @cached_property
    def claimed_terms(self) -> Terms:
        """Those of the message, if the commit did more than edit the record: to name a cut is not to excuse it."""
        return terms(self.message) if self.changed_paths else Terms()

    @cached_property
    def work_terms(self) -> Terms:
        """What was worked on since the file last changed."""
        return self.claimed_terms.union(*map(terms, (*self.earlier_messages, *self.changed_paths)))

    @cached_property
    def cueless(self) -> bool:
        return has_no_cue_language(self.before.text)

    def evidence(self, entries: Iterable[Entry | None]) -> tuple[Evidence, ...]:
        return tuple(dict.fromkeys([self.record.evidence(entry) for entry in entries if entry]))

    def lines_under(self, entry: Entry) -> list[str]:
        """The start of the text under a heading of the record."""
        if entry.item.shape is not Shape.HEADING:
            return []
        line = self.record.line(entry)
        below = self.record.documents[entry.path].lines[line : line + _SECTION_LINES]
        return list(takewhile(lambda text: not text.startswith("#"), below))

    def belongs_to_another(self, entry: Entry, own: Terms) -> bool:
        """Whether a new passage is about another item that went, which explains all that it shares with this one."""
        rivals = () if own <= entry.terms else self._gone.candidates(entry.terms, 3)
        return any(own & entry.terms < rival.terms & entry.terms for rival in rivals)

    @cached_property
    def _gone(self) -> Index:
        index = Index()
        index.add([Entry(self.before.path, self.role, item) for item in self.before.missing_from(self.after)])
        return index

    def is_new(self, entry: Entry) -> bool:
        return any(other.path == entry.path for other in self.fresh.copies(entry.item))

    def loads(self, entry: Entry) -> bool:
        """Whether an agent reads this passage."""
        return (
            entry.live and not self.is_unlisted(entry.path) and self.record.line(entry) not in self.unloaded(entry.path)
        )

    def lost_its_tail(self, item: Item) -> bool:
        """Whether the item was the file's last, and went as something new came in or the file met its cap."""
        if self.before.items[-1] != item:
            return False
        same_count = len(entries(self.before)) == len(entries(self.after)) > 2
        pushed_out = same_count and self.after.items[-1].key in self.before.keys
        return pushed_out or self.full
