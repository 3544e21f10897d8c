"""What is unsafe in the record as it stands today."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import unquote

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.lookups import record_documents
from trimreview.config.model import Role
from trimreview.git.trees import staged_files
from trimreview.judging.classify import Setting, kinds_in, setting_of
from trimreview.judging.closure import is_closed, section_is_closed
from trimreview.judging.cues import Cue, Reader
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.matching import Match
from trimreview.judging.pointers import file_pointers, ticket_pointers
from trimreview.judging.verdict import Kind
from trimreview.judging.words import terms
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, children, fold, own_ticket

_OWNED = re.compile(
    r"""(?:owner|assignee)[*_"]*:[\s*_"]*(?!none|null|nobody|tbd|unassigned)\w|(?<!\w)@\w""", re.IGNORECASE
)
_OWNER_COLUMNS = ("owner", "assignee", "who")
_TASK_COLUMNS = re.compile(r"\b(?:owner|assignee|who|task|status|due|priority)\b")
_DONE_CELL = re.compile(r"(?:^|\|)[\s*]*(?:done\b|closed\b|completed?\b|[✅✓✔])", re.IGNORECASE)
_FINISHED_FOLDER = re.compile(r"(?:^|/)(?:done|completed|closed)/", re.IGNORECASE)
# The words right before a name that send the reader there, rather than merely mention it.
_DIRECTS = r"(?:\b(?:see(?: also)?|(?:moved|refer) to|in|under|at)\b:?|→|->|\]\(|见|参照|참조)[\s`*\[(<]*"
_PLACEHOLDER = re.compile(r"^[-/]|\bv?X\.Y\b|NN|XX|YYYY|[a-z-]N\.")


class Hazard(NamedTuple):
    seat: str
    path: str
    line: int
    text: str
    detail: str = ""


class Shared(NamedTuple):
    text: str
    seats: list[str]


@dataclass(frozen=True)
class Hazards:
    shared_items: list[Shared]
    ownerless: list[Hazard]
    summary_only: list[Hazard]
    dead_pointers: list[Hazard]


def find_hazards(checkout: Checkout) -> Hazards:
    files = [
        (d, role, listing.seat.name)
        for d, role in record_documents(checkout)
        if (listing := checkout.config.listing(d.path))
    ]
    reader, paths = checkout.reader, staged_files(checkout.repo).keys()
    ids = {ticket for document, _, _ in files for item in document.items if (ticket := own_ticket(item))}
    owed: dict[Entry, str] = {}
    hazards = Hazards(shared_items=[], ownerless=[], summary_only=list(_summary_only(files, reader)), dead_pointers=[])
    for document, role, seat in files:
        path = document.path
        if not role.live or _FINISHED_FOLDER.search(path):
            continue
        for item in document.items:
            dead = _dead_pointers(checkout, path, item, paths, ids)
            hazards.dead_pointers.extend(Hazard(seat, path, item.start, item.body, name) for name in dead)
            if role is Role.HANDOFF and _is_owed(item, role, reader):
                owed[Entry(path, role, item)] = seat
        if role is not Role.TASKS:
            continue
        for task, has_owner in _open_tasks(document, reader):
            owed[Entry(path, role, task)] = seat
            if not has_owner:
                hazards.ownerless.append(Hazard(seat, path, task.start, task.body))
    hazards.shared_items.extend(_shared(owed))
    return hazards


def _summary_only(files: list[tuple[Document, Role, str]], reader: Reader) -> Iterator[Hazard]:
    """Obligations that a summary holds, and no other file. Each file comes with its role and seat."""
    record = Index()
    for document, role, _ in files:
        if role is not Role.SUMMARIES:
            record.put(document, role)
    for document, role, seat in files:
        for item in document.items:
            if role is Role.SUMMARIES and _is_owed(item, None, reader) and not _is_held(item, record, reader):
                yield Hazard(seat, document.path, item.start, item.body)


def _dead_pointers(checkout: Checkout, path: str, item: Item, paths: Collection[str], ids: set[str]) -> Iterator[str]:
    if item.shape is Shape.CODE or item.ticked:
        return
    for name, target in file_pointers(item, path, paths):
        directs = not target and re.search(_DIRECTS + re.escape(name), unquote(item.body), re.IGNORECASE)
        # A file that git ignores still leads somewhere.
        if directs and not _PLACEHOLDER.search(name) and not os.path.lexists(checkout.repo.root / name):
            yield name
    for name in ticket_pointers(item):
        # An id of a series that the record does not use belongs to some tracker.
        if name not in ids and any(own.startswith(name[: name.index("-") + 1]) for own in ids):
            yield name.upper()


def _is_owed(item: Item, role: Role | None, reader: Reader) -> bool:
    listed = item.shape is not Shape.HEADING or own_ticket(item)
    closed = is_closed(Entry("", role, item), reader) and not any(
        sentence.cues & Cue.OBLIGATION for sentence in reader.read(item.body).sentences
    )
    return bool(listed) and Kind.OBLIGATION in kinds_in(item, role, reader) and not closed


def _is_held(item: Item, record: Index, reader: Reader) -> bool:
    match = Match(item, reader.read(item.body), Setting(), record, Index(), reader)
    return any(match.share(entry.around) >= 0.6 and (entry.live or is_closed(entry, reader)) for entry in match.nearest)


def _open_tasks(document: Document, reader: Reader) -> Iterator[tuple[Item, bool]]:
    """Each open task, and whether it has an owner."""
    items, tasks = document.items, list(_tasks(document.items))
    # Where a file marks its tasks, its other lists are instructions and remarks.
    if any(_is_marked(items[at]) for at in tasks):
        tasks = [at for at in tasks if _is_marked(items[at]) or _is_stated_as_owed(items[at], reader)]
    by_ticket = defaultdict(list)
    for at in tasks:
        by_ticket[own_ticket(items[at])].append(at)
    finished = {at for at in tasks if not _is_open(items, at, reader)}
    seen = {own_ticket(items[at]) for at in finished}  # an index table and a section may describe one task
    for at in tasks:
        if at not in finished and not ((ticket := own_ticket(items[at])) and ticket in seen):
            seen.add(ticket)
            parts = by_ticket[ticket] if ticket else [at]
            lines = (item for part in parts for item in (items[part], *children(items, part)))
            yield items[at], any(_names_owner(item, document) for item in lines)


def _tasks(items: Sequence[Item]) -> Iterator[int]:
    """The positions of the sections that have an id or an owner, and of the top-level entries outside them."""
    inside = 0
    for at, item in enumerate(items):
        if item.start > inside and _is_task(item, below := children(items, at)):
            inside = below[-1].end if below else 0
            yield at


def _is_task(item: Item, below: Sequence[Item]) -> bool:
    if item.shape is Shape.HEADING:
        fields = (other for other in below[:3] if other.headings[-1:] == (item.body,) and not other.depth)
        return bool(own_ticket(item)) or (item.depth > 1 and any(_OWNED.match(f.body.lstrip("*")) for f in fields))
    if item.shape is Shape.ROW:
        return bool(own_ticket(item) or _TASK_COLUMNS.search(fold(item.lead)))
    return item.shape in (Shape.BULLET, Shape.NOTE) and not item.depth


def _is_marked(task: Item) -> bool:
    return task.shape is Shape.HEADING or task.ticked is not None or bool(own_ticket(task))


def _is_stated_as_owed(item: Item, reader: Reader) -> bool:
    setting = setting_of(item, Role.TASKS, reader)
    return setting.stated and setting.kind is Kind.OBLIGATION


def _is_open(items: Sequence[Item], at: int, reader: Reader) -> bool:
    task = items[at]
    if task.shape is Shape.HEADING:
        return not section_is_closed(items, at, reader)
    if task.ticked is not None:
        return not task.ticked
    return not (task.shape is Shape.ROW and _DONE_CELL.search(task.body)) and _is_owed(task, Role.TASKS, reader)


def _names_owner(item: Item, document: Document) -> bool:
    if item.shape is Shape.ROW:
        cells = zip(fold(item.lead).split("|"), item.body.split("|"), strict=False)
        return any(title.strip("* ") in _OWNER_COLUMNS and cell.strip(" —-?") for title, cell in cells)
    text = " ".join(document.lines[item.start - 1 : item.end]) if item.shape is Shape.NOTE else item.body
    return bool(_OWNED.search(text))


def _shared(owed: dict[Entry, str]) -> Iterator[Shared]:
    if len(set(owed.values())) < 2:
        return
    index, grouped = Index(), set()
    index.add(owed)
    for entry, seat in owed.items():
        if entry not in grouped:
            same = [
                other for other in index.candidates(entry.terms, 20) if owed[other] != seat and _is_same(entry, other)
            ]
            grouped.update(same)
            if same:
                yield Shared(entry.item.body, sorted({seat, *(owed[other] for other in same)}))


def _is_same(one: Entry, other: Entry) -> bool:
    """Each seat may have given it an id of its own."""
    ours, theirs = (entry.terms - terms(own_ticket(entry.item) or "") for entry in (one, other))
    fewer, more = sorted((len(ours), len(theirs)))
    return len(ours & theirs) >= max(2, 0.8 * fewer, 0.55 * more)
