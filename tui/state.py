"""What the operator is looking at: the filters, the cursor, and decisions that are still being committed."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from msgspec import structs

from trimreview.config.model import Seat
from trimreview.errors import Refused
from trimreview.model.finding import Answer, Finding, FindingRef
from trimreview.model.report import Report, Reviewed
from trimreview.model.trim import Trim, TrimRef
from trimreview.review.scope import Scope
from trimreview.session import Session
from trimreview.tui.snapshot import Combined, Snapshot

_SECONDS_FOR_THE_LIKELIEST = 1.0  # then any flag will do, since moving the cursor later could misdirect a key
_SECONDS_TO_READ = 1.5  # no flag is decided sooner, so until then a place that ends may bring a likelier one


class ViewState:
    def __init__(self) -> None:
        self.snapshot = Combined()
        self.place: str | None = None  # the key of the only place in view
        self.seat: Seat | None = None  # of that place
        self.signed_past: set[FindingRef] = set()  # flags that this morning's sign-off kept for the next review
        self.open_only = False
        self.report = Report()  # of what is in view, as it will be once the queue is empty
        self.rows: list[Reviewed] = []
        self._positions: dict[TrimRef | None, int] = {}  # among the rows
        self._trim: TrimRef | None = None
        self._number: int | None = None
        self._moved_by_operator = False  # from then on, no update moves the cursor
        self._looking_since = 0.0
        self._first_flag_at: float | None = None
        self._left_at: dict[Scope | None, tuple[TrimRef | None, int | None, bool]] = {}
        self._skipped: set[FindingRef] = set()
        self._expected: dict[FindingRef, tuple[int, Answer | None]] = {}  # with the job that brings it
        self._wanted: tuple[int, Callable[[Finding], bool]] | None = None

    @property
    def position(self) -> int | None:
        return self._positions.get(self._trim)

    @property
    def reviewed(self) -> Reviewed | None:
        return None if (at := self.position) is None else self.rows[at]

    @property
    def finding(self) -> Finding | None:
        findings = (self.reviewed and self.reviewed.findings) or ()
        return findings[self._number] if self._number is not None and self._number < len(findings) else None

    @property
    def here(self) -> Snapshot | None:
        """The place under the cursor, or else the first in view."""
        places, key = self.snapshot.places, self._trim.place if self._trim else self.place
        return places.get(key or "") or next(iter(places.values()), None)

    def session(self, trim: Trim | None = None) -> Session:
        """Of a trim's place, or else of the one under the cursor."""
        place = self.snapshot.places.get(trim.place) if trim else self.here
        if not (place and place.session):
            raise Refused(place.failure if place and place.failure else "That place is still being opened.")
        return place.session

    def reports_in_view(self) -> list[tuple[Snapshot, Report]]:
        """Each place with its own part of `report`."""
        return [
            (place, replace(place.report, trims=tuple(r for r in self.report.trims if r.trim.place == key)))
            for key, place in self.snapshot.places.items()
            if self.place in (None, key)
        ]

    @property
    def has_unsigned(self) -> bool:
        return self.report.needs_sign_off

    @property
    def filter_name(self) -> str | None:
        """Of the only place or seat in view, whether the filter or the command line chose it."""
        place = self.snapshot.places.get(self.place or "") if self.snapshot.has_several else None
        seat = self.seat.name if self.seat else (self.snapshot.scope or Scope()).seat
        return " · ".join(str(name) for name in (place and place.identity, seat) if name) or None

    def take(self, snapshot: Combined) -> None:
        earlier, here, self.snapshot = self.snapshot, self.finding, snapshot
        if self.place not in snapshot.places and snapshot.scope:
            self.place = self.seat = None
        if snapshot.scope != earlier.scope:
            self._left_at[earlier.scope] = self._trim, self._number, self._moved_by_operator
            self._trim, self._number, self._moved_by_operator = self._left_at.get(snapshot.scope, (None, None, False))
            self._looking_since = time.monotonic()
        elif here:
            self._follow(here)
        # Once the whole review has been shown, no opinion may move the cursor.
        if snapshot.scope == earlier.scope and snapshot.report.opinions != earlier.report.opinions:
            self._moved_by_operator |= not earlier.report.unjudged and bool(earlier.report.trims)
        self._expected = {ref: due for ref, due in self._expected.items() if due[0] > snapshot.jobs_done}
        self.arrange()

    def filter(self, place: str | None = None, seat: Seat | None = None, *, open_only: bool = False) -> None:
        self.place, self.seat, self.open_only = place, seat, open_only
        if open_only and self.reviewed and not self.reviewed.open_flags:
            self._trim = None
        self.arrange()

    def arrange(self) -> None:
        """Apply the filters and expectations, and find the cursor a place if it has none."""
        touched = {ref.trim for ref in self._expected}
        in_view = (r for r in self._in_view(self.snapshot.report.trims) if not self._is_for_the_next_review(r))
        trims = [self._as_expected(r) if r.trim.ref in touched else r for r in in_view]
        self.report = replace(self.snapshot.report, trims=tuple(trims))
        self.rows = [
            reviewed
            for reviewed in (*self._in_view(self.snapshot.uncommitted), *trims)
            if not self.open_only or reviewed.open_flags or reviewed.trim.ref == self._trim
        ]
        self._positions = {row.trim.ref: at for at, row in enumerate(self.rows)}
        self._find_wanted()
        now, several = time.monotonic(), self.snapshot.has_several
        is_unread = several and now < (self._first_flag_at or now) + _SECONDS_TO_READ
        is_settled = self.finding and self.finding.is_open and not is_unread
        if not self.reviewed or not (self._moved_by_operator or is_settled):
            self._trim = next((row.trim.ref for row in self.rows), None)
            self._number, self._moved_by_operator = None, False
            is_early = (
                self.snapshot.is_scanning and not several and now < self._looking_since + _SECONDS_FOR_THE_LIKELIEST
            )
            if self.report.open_flags and not is_early:
                flag = self.report.open_flags[0]
                self._trim, self._number = flag.trim.ref, flag.number
                self._first_flag_at = self._first_flag_at or now

    def expect(self, job: int, answers: Iterable[tuple[Finding, Answer | None]]) -> None:
        self._expected |= {finding.ref: (job, answer) for finding, answer in answers}
        self._moved_by_operator = True
        self.arrange()

    def forget(self, job: int) -> None:
        """The job failed."""
        self._expected = {ref: due for ref, due in self._expected.items() if due[0] != job}
        self.arrange()

    def want(self, job: int, is_it: Callable[[Finding], bool]) -> None:
        """Go to a finding as soon as a report reflects this job, unless the operator moves first."""
        self._wanted = (job, is_it)

    def go_to(self, finding: Finding) -> None:
        if not self._is_in_view(finding.trim):  # an undo can lead to another seat or place
            self.place = self.seat = None
        self._place(finding.trim.ref, finding.number)

    def step_trim(self, step: int) -> bool:
        """To a neighbouring trim, and its likeliest loss or else its first notice."""
        if (at := self.position) is None or not 0 <= at + step < len(self.rows):
            return False
        self.go_to_row(at + step)
        return True

    def go_to_row(self, row: int) -> None:
        reviewed = self.rows[row]
        notices = (finding for finding in reviewed.findings or () if finding.is_notice)
        self.go_to_item(reviewed, next((finding.number for finding in reviewed.open_flags or notices), None))

    def go_to_item(self, reviewed: Reviewed, number: int | None) -> None:
        self._place(reviewed.trim.ref, number)

    def step_through(self, findings: Sequence[Finding], step: int) -> bool:
        """To the next or previous of these findings, trim by trim, going round at the ends."""
        by_trim = defaultdict(list)
        for finding in findings:
            by_trim[finding.trim.ref].append(finding)
        if not (queue := [finding for group in by_trim.values() for finding in group]):
            return False
        here = self.finding and self.finding.ref
        self._skipped |= {here} if here else set()
        at = next((at for at, finding in enumerate(queue) if finding.ref == here), None)
        own = [finding for finding in queue if finding.trim.ref == self._trim]
        self.go_to((own or queue)[min(step, 0)] if at is None else queue[(at + step) % len(queue)])
        return True

    def flag_after(self, decided: Sequence[Finding]) -> Finding | None:
        """The likeliest loss that is left in this trim, or else in any. Skipped ones come last."""
        gone = {finding.ref for finding in decided}
        return min(
            (flag for flag in self.report.open_flags if flag.ref not in gone),
            key=lambda flag: (flag.ref in self._skipped, flag.trim.ref != self._trim),
            default=None,
        )

    def _place(self, trim: TrimRef, number: int | None) -> None:
        self._trim, self._number, self._moved_by_operator, self._wanted = trim, number, True, None
        if self.open_only or not self.reviewed:
            self.arrange()

    def _follow(self, here: Finding) -> None:
        """Stay on an item that has been renumbered, committed, rebased into another commit, or merged."""
        trims = sorted(
            (*self.snapshot.uncommitted, *self.snapshot.report.trims), key=lambda r: r.trim.place != here.trim.place
        )
        if here.trim.is_committed and any(reviewed.trim.ref == self._trim for reviewed in trims):
            return
        same_file = (f for reviewed in trims if reviewed.trim.path == here.trim.path for f in reviewed.findings or ())
        found = next((finding for finding in same_file if finding.item.key == here.item.key), None)
        self._trim, self._number = (found.trim.ref, found.number) if found else (self._trim, None)

    def _in_view(self, trims: Iterable[Reviewed]) -> list[Reviewed]:
        return [reviewed for reviewed in trims if self._is_in_view(reviewed.trim)]

    def _is_in_view(self, trim: Trim) -> bool:
        return self.place in (None, trim.place) and (not self.seat or self.seat.lists(trim.path))

    def _is_for_the_next_review(self, reviewed: Reviewed) -> bool:
        """Its flags opened again with the sign-off, but the next review begins with the next start."""
        flags = {flag.ref for flag in reviewed.open_flags} if reviewed.came_back else None
        return bool(flags and flags <= self.signed_past and self.snapshot.scope and self.snapshot.scope.is_default)

    def _as_expected(self, reviewed: Reviewed) -> Reviewed:
        findings = reviewed.findings and tuple(
            structs.replace(finding, answer=self._expected[finding.ref][1])
            if finding.ref in self._expected
            else finding
            for finding in reviewed.findings
        )
        return replace(reviewed, findings=findings)

    def _find_wanted(self) -> None:
        if self._wanted and self.snapshot.jobs_done >= self._wanted[0]:
            if found := next(filter(self._wanted[1], self.snapshot.report.findings()), None):
                self.go_to(found)
            elif not self.snapshot.is_scanning:
                self._wanted = None
