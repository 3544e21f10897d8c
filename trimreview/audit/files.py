"""What happened to each live file over the whole history."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import NamedTuple

from rapidfuzz.distance import Indel

from trimreview.audit.sections import (
    Destination,
    SectionHistories,
    SectionHistory,
    SectionIndex,
    SectionOutcome,
    sections_of,
)
from trimreview.checkout.checkout import Checkout
from trimreview.config.caps import Cap, Unit, measure
from trimreview.config.model import Role
from trimreview.formats import is_prose_file
from trimreview.git.history import Change, Commit
from trimreview.history.renames import Renames
from trimreview.model.progress import Progress
from trimreview.record.document import Document

_MOST_SEARCHED = 40  # of the files that one commit wrote; today's whole record is searched at the end


class Version(NamedTuple):
    commit: Commit
    size: int  # in the file's unit
    near: bool
    over: bool


@dataclass
class FileAudit:
    seat: str
    path: str  # its latest name
    role: Role
    cap: Cap | None
    histories: SectionHistories
    commits: int = 0
    versions: list[Version] = field(default_factory=list)
    deleted_lines: int = 0
    absent_word_for_word: int = 0
    longest: int = 0  # lines
    judged: Counter[tuple[str, str]] = field(default_factory=Counter)  # flags, by fate and kind
    names: set[str] = field(default_factory=set)

    @property
    def unit(self) -> Unit:
        """What its size is charted in."""
        units: tuple[Unit, ...] = ("lines", "entries", "bytes", "chars")
        return next((unit for unit in units if self.cap and getattr(self.cap, unit)), "lines")

    @property
    def limit(self) -> int | None:
        return getattr(self.cap, self.unit) if self.cap else None

    @property
    def sections(self) -> list[SectionHistory]:
        return list(self.histories.by_name.values())

    @property
    def outcomes(self) -> dict[SectionOutcome, int]:
        return {outcome: sum(history.outcome is outcome for history in self.sections) for outcome in SectionOutcome}

    @property
    def near_cap(self) -> int:
        return sum(version.near for version in self.versions)

    @property
    def over_cap(self) -> int:
        return sum(version.over for version in self.versions)

    @property
    def full_files(self) -> float:
        """How many times over the deleted lines would fill it."""
        return self.deleted_lines / ((self.cap and self.cap.lines) or self.longest or 1)


class _Walk:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout, self.documents = checkout, checkout.documents
        self.files: dict[str, FileAudit] = {}
        self._sections = lru_cache(maxsize=32)(sections_of)
        self._lines = lru_cache(maxsize=1024)(self._read_lines)
        self._section_index = lru_cache(maxsize=256)(self._read_section_index)

    def take(self, commit: Commit) -> None:
        changes = self._own_changes(commit)
        written = [(path, new) for path, _, new in changes if new and self.documents.wants(path)][:_MOST_SEARCHED]
        followed, renames = set(), self._renames(changes)
        for path, old, new in sorted(changes, key=lambda change: bool(change.new)):
            listing = self.checkout.config.listing(path)
            if path in followed or not (listing and listing.role.live and (old or new)):
                continue
            if not (before := self.documents.readable(path, old)):
                continue
            if not new and renames.of(before)[0] in followed:  # another file has just become that one
                renames = self._renames(changes)
            new_path, new = (path, new) if new else renames.of(before)
            followed.add(new_path)
            file = self._follow(path, new_path)
            if after := self.documents.readable(new_path, new):
                self._count(file, commit, before, after, exists=bool(new))
                destinations = partial(self._listings, file, written)
                file.histories.step(commit, self._sections(before), self._sections(after), destinations)

    def _renames(self, changes: Sequence[Change]) -> Renames:
        return Renames(self.documents, [change for change in changes if change.path not in self.files])

    def conclude(self) -> None:
        record = [(path, blob) for path, blob in self.checkout.files.items() if self.checkout.config.listing(path)]
        for file in self.files.values():
            today = self.checkout.readable(file.path)
            destinations = list(self._listings(file, record)) if file.outcomes[SectionOutcome.GONE] else []
            file.histories.conclude(sections_of(today) if today else {}, destinations)

    def _follow(self, path: str, new_path: str) -> FileAudit:
        """The audit of a file, filed under its new name."""
        config = self.checkout.config
        listing = config.listing(new_path)
        assert listing
        file = self.files.pop(path, None) or FileAudit(
            "", path, listing.role, None, SectionHistories(self.checkout.reader)
        )
        file.seat, file.path, file.role, file.cap = listing.seat.name, new_path, listing.role, config.cap(new_path)
        file.names |= {path, new_path}
        self.files[new_path] = file
        return file

    def _own_changes(self, commit: Commit) -> list[Change]:
        """A merge counts only for files that match none of its parents: the rest were counted on their branches."""
        history = self.checkout.history
        changes, parents = history.changes(commit.id), history.parents[commit.id]
        if len(parents) < 2:
            return changes
        return [c for c in changes if all(self.documents.files(parent).get(c.path) != c.new for parent in parents[1:])]

    def _count(self, file: FileAudit, commit: Commit, before: Document, after: Document, *, exists: bool) -> None:
        file.commits += 1
        if exists:
            uses = file.cap.uses(after) if file.cap else []
            over = any(use.over for use in uses)
            file.versions.append(
                Version(commit, measure(after, file.unit), not over and any(use.near for use in uses), over)
            )
            file.longest = max(file.longest, len(after.lines))
        if len(commit.parents) > 1:
            return  # as in `git log -p`
        deleted = [line for line in _deleted(before.lines, after.lines) if line]
        absent = set(deleted).difference(map(str.strip, after.lines))
        if absent:
            for path, blob in self._archives(commit):
                absent -= self._lines(path, blob)
        file.deleted_lines += len(deleted)
        file.absent_word_for_word += sum(line in absent for line in deleted)

    def _archives(self, commit: Commit) -> list[tuple[str, str]]:
        role = self.checkout.config.role
        return [(path, blob) for path, blob in self.documents.files(commit.id).items() if role(path) is Role.ARCHIVE]

    def _read_lines(self, path: str, blob: str) -> frozenset[str]:
        document = self.documents.readable(path, blob)
        return frozenset(map(str.strip, document.lines)) if document else frozenset()

    def _read_section_index(self, path: str, blob: str) -> SectionIndex:
        return SectionIndex(self.documents.readable(path, blob) or Document.empty(path))

    def _listings(self, file: FileAudit, candidates: Iterable[tuple[str, str]]) -> Iterator[Destination]:
        """Where a section of this file may have gone, archives first. A summary is no safe copy."""
        config = self.checkout.config
        for path, blob in sorted(candidates, key=lambda pair: config.role(pair[0]) is not Role.ARCHIVE):
            if (role := config.role(path)) is Role.ARCHIVE:
                yield Destination(
                    self._section_index(path, blob), SectionOutcome.ARCHIVED, config.seat(file.seat).lists(path)
                )
            elif path != file.path and role is not Role.SUMMARIES and (role or is_prose_file(path)):
                yield Destination(self._section_index(path, blob), SectionOutcome.PARKED, own_archive=False)


def _deleted(old: list[str], new: list[str]) -> list[str]:
    return [old[edit.src_pos].strip() for edit in Indel.editops(old, new) if edit.tag == "delete"]


def audit_files(checkout: Checkout, progress: Progress) -> list[FileAudit]:
    walk, history = _Walk(checkout), checkout.history
    for done, commit in enumerate(reversed(history.ids)):
        progress("Following sections", done, len(history.ids))
        if any(checkout.config.is_live(change.path) for change in history.changes(commit)):
            walk.take(history.commit(commit))
    walk.conclude()
    seats = [seat.name for seat in checkout.config.seats]
    return sorted(
        walk.files.values(), key=lambda f: (seats.index(f.seat), list(Role).index(f.role), -f.commits, f.path)
    )
