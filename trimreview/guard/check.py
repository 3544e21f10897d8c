"""Judge edits that are not committed yet, and the caps that they break."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from trimreview.checkout.checkout import Checkout
from trimreview.config.caps import Use, broken_cap
from trimreview.config.model import Role
from trimreview.deciding.sorting import destinations, home_role
from trimreview.git.trees import Files
from trimreview.history.renames import Renames
from trimreview.history.trims import differences
from trimreview.history.verdict_store import VerdictStore
from trimreview.history.written import added_entries
from trimreview.judging.classify import evictable
from trimreview.judging.index import Index
from trimreview.judging.judge import THRESHOLDS
from trimreview.judging.recovery import find_recovery
from trimreview.judging.verdict import Fate, Kind
from trimreview.model.finding import Alarm, Finding, Status
from trimreview.model.progress import quietly
from trimreview.model.report import Report, by_score
from trimreview.record.document import Document
from trimreview.record.items import Item
from trimreview.record.secrets import looks_secret, mask_secrets
from trimreview.review.health import entries_past_caps
from trimreview.review.scanner import Scanner
from trimreview.review.scope import Scope
from trimreview.review.uncommitted import Pending, judge_pending, staged, work_tree_files

BYPASS_ENV = "TRIMREVIEW_ALLOW"


class Overflow(NamedTuple):
    path: str
    role: Role
    use: Use
    blocks: bool
    safe_to_cut: list[Item]


@dataclass(frozen=True)
class GuardResult:
    flags: list[Finding]
    overflows: list[Overflow]
    problems: list[str]
    misplaced: list[Finding]  # whose only copy is where a successor will not look
    home_of: Callable[[Finding], str]  # the file that the sorting rule names
    warnings: list[str]

    @property
    def blocks(self) -> bool:
        return any(map(stops, self.flags)) or any(overflow.blocks for overflow in self.overflows)


def takes_a_secret(flag: Finding) -> bool:
    verdict, text = flag.assessment, flag.item.text
    if verdict.fate is Fate.WEAKENED and verdict.vanished:
        return any(mask_secrets(run, within=text) != run for run in verdict.vanished)
    return looks_secret(text)


def stops(flag: Finding) -> bool:
    if takes_a_secret(flag):  # nothing may stand in the way of removing one
        return False
    return flag.alarm is Alarm.COPY_GONE or flag.assessment.is_plain or flag.assessment.score >= THRESHOLDS["guard"]


def is_allowed() -> bool:
    """Whether the agent asks to bypass the guard."""
    return os.environ.get(BYPASS_ENV, "") not in ("", "0")


def guard(checkout: Checkout, store: VerdictStore, scope: Scope, *, only_staged: bool) -> GuardResult:
    """A scope with `since` takes in the commits after that, as well."""
    documents, seat = checkout.documents, scope.seat
    if seat:
        checkout.config.seat(seat)
    pending = judge_pending(checkout, store, staged(checkout) if only_staged else work_tree_files(checkout), seat)
    uncommitted = Report(tuple(pending.trims))
    (committed,) = Scanner(store).scan(checkout, scope, quietly) if scope.since else (Report(),)

    flags = uncommitted.open_flags + _not_put_back(checkout, committed.open_flags, checkout.files, pending)
    misplaced = list(filter(_is_misplaced, uncommitted.findings()))
    for reviewed in committed.trims:
        moved = [found for found in reviewed.findings or () if found.is_notice and _is_misplaced(found)]
        if moved:
            misplaced += _not_put_back(checkout, moved, documents.files(reviewed.trim.commit.id), pending)
    bases = committed.began.after if committed.began else pending.parents
    overflows = list(_overflows(checkout, list(map(documents.files, bases)) or [{}], pending.files, seat))
    problems = list(dict.fromkeys([*committed.problems, *documents.problems.values()]))
    edited = {
        path: blob for path, _, blob in differences(documents.files(next(iter(bases), None)), pending.files) if blob
    }
    narrowings = (str(narrowing) for narrowing in checkout.config.narrowings if not narrowing.commit)
    warnings = [*narrowings, *entries_past_caps(checkout, edited)]
    return GuardResult(by_score(flags), overflows, problems, misplaced, partial(_home, checkout), warnings)


def _home(checkout: Checkout, flag: Finding) -> str:
    role, config = home_role(flag.assessment.kind), checkout.config
    if not role or role is flag.trim.role:
        return flag.trim.path
    return next(iter(destinations(config, config.seat(flag.trim.seat), role, checkout.files)), flag.trim.path)


def _is_misplaced(found: Finding) -> bool:
    if found.status is Status.RECOVERED:  # by a file that git does not track, which is a fair home for a lesson
        return found.assessment.kind in (Kind.OBLIGATION, Kind.GOAL)
    return found.is_notice and found.assessment.fate in (Fate.BURIED, Fate.ELSEWHERE)


def _not_put_back(checkout: Checkout, flags: list[Finding], since: Files, pending: Pending) -> list[Finding]:
    if not flags:
        return []
    written = Index()
    written.add(added_entries(checkout.documents, differences(since, pending.files)))
    return [flag for flag in flags if not find_recovery(flag.item, flag.assessment, written, checkout.reader)]


def _overflows(checkout: Checkout, bases: list[Files], files: Files, seat: str | None) -> Iterator[Overflow]:
    """The edited files that are over a cap. One blocks if it is further over than in each version it comes from."""
    config = checkout.config
    for path, blob in sorted(files.items()):
        listing, cap = config.listing(path), config.cap(path)
        edited = all(base.get(path) != blob for base in bases)
        if not (listing and cap and edited) or (seat and not config.seat(seat).lists(path)):
            continue
        if (after := checkout.documents.readable(path, blob)) and (use := cap.tightest(after)) and use.over:
            broken = [broken_cap(cap, _earlier(checkout, path, base, files), after) for base in bases]
            use = broken[0] or use
            safe = evictable(after, listing.role, checkout.reader) if use.unit != "width" else []
            yield Overflow(path, listing.role, use, all(broken), safe)


def _earlier(checkout: Checkout, path: str, base: Files, files: Files) -> Document:
    """A file as it was, under whichever name it had."""
    documents = checkout.documents
    changes = [] if path in base else differences(base, files)
    renames = Renames(documents, changes)
    for old_path, old, new in changes:
        before = None if new or not checkout.config.is_live(old_path) else documents.readable(old_path, old)
        if before and renames.of(before)[0] == path:
            return before
    return documents.readable(path, base.get(path)) or Document.empty(path)
