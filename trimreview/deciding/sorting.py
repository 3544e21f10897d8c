"""The sorting rule: which role's files an item belongs in, and which of them to write to."""

import re
from collections.abc import Iterable
from itertools import islice

from trimreview.checkout.checkout import Checkout
from trimreview.config.model import FINISHED, Config, Role, Seat
from trimreview.formats import is_default_destination
from trimreview.history.unloaded import is_daily_note
from trimreview.judging.cues import Cue, Reader
from trimreview.judging.verdict import Kind
from trimreview.model.finding import Finding
from trimreview.record.items import Shape, fold, own_ticket

# A user's profile, a file that its tool no longer reads, and one that is a single task or lesson.
_TAKES_NO_NOTES = re.compile(
    r"(?:^|/)(?:USER|HEARTBEAT)\.md$"
    r"|(?:^|/)(?:tasks|drafts|decisions)/[a-z]+-[\d.]+ - |^\.?backlog/[^/]+/[a-z]+-\d|/todos/pending/",
    re.IGNORECASE,
)
_READ_AS_ORDERS = re.compile(r"(?i)(?<![a-z])(?:inbox|orders|prompt|requests|directives?)(?![a-z])[^/]*$")
_SETTLED = re.compile(
    r"(?i)\b(?:left as.is|not part of|out of scope|by design|on purpose|won.t fix|known limit(?:ation)?)\b"
)
_LISTS_CAVEATS = re.compile(r"(?i)\W*(?:known (?:issues|problems|limit\w+)|risks|limitations|caveats)\W*")
_VERSIONS, _LEAST_VERSIONS, _RECENT_COMMITS = 8, 4, 300


def home_role(kind: Kind) -> Role | None:
    """None for a goal or state, which stays where it stood."""
    return {Kind.OBLIGATION: Role.TASKS, Kind.LESSON: Role.MEMORY}.get(kind)


def is_a_caveat(finding: Finding, reader: Reader) -> bool:
    """Words took it for an obligation, but it tells how things are and names nothing to do. A model is believed."""
    item, opinion = finding.item, finding.opinion
    is_a_task = (
        item.ticked is not None or finding.trim.role is Role.TASKS or (opinion and opinion.kind) or own_ticket(item)
    )
    if is_a_task or finding.assessment.kind is not Kind.OBLIGATION or item.shape not in (Shape.BULLET, Shape.PARAGRAPH):
        return False
    if reader.read(_SETTLED.sub("", item.body)).cues & (Cue.OWED | Cue.DEADLINE | Cue.PROMISE):
        return False
    return bool(_SETTLED.search(item.body) or _LISTS_CAVEATS.fullmatch("".join(item.headings[-1:])))


def destinations(config: Config, seat: Seat, role: Role, paths: Iterable[str]) -> list[str]:
    """The files that a restore may go to, the first choice first."""
    if role in seat.restore_to:
        named = seat.restore_to[role]
        spellings = [path for path in paths if fold(path) == fold(named)]
        return [named] if named in spellings or not spellings else spellings[:1]
    return [
        path
        for path in config.files_of(seat, role, paths)
        if is_default_destination(path, allow_plain_text=role is Role.HANDOFF)
        and not (seat.guards(path) or is_daily_note(path) or _TAKES_NO_NOTES.search(path))
        and FINISHED.isdisjoint(fold(path).split("/"))
    ]


def keeps(checkout: Checkout, path: str, kind: Kind) -> bool:
    """Whether such an item lasts there: agents do not write the file anew, nor take a rule in it for a new order."""
    if kind is Kind.LESSON and _READ_AS_ORDERS.search(path):
        return False
    history, read = checkout.history, checkout.documents.readable
    changes = (c for commit in history.ids[:_RECENT_COMMITS] for c in history.changes(commit) if c.path == path)
    rewrites = []
    with checkout.documents.overlooking_problems():
        for change in islice(changes, _VERSIONS):
            if change.old and (old := read(path, change.old)) and (new := read(path, change.new)):
                said = {item.key for item in old.items if item.shape is not Shape.HEADING}
                rewrites.append(2 * len(said & new.keys) < len(said))
    return len(rewrites) < _LEAST_VERSIONS or 2 * sum(rewrites) <= len(rewrites)
