"""What the operator is looking at: the filters, the cursor, and decisions that are still being committed."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from msgspec import structs

from trimreview.config.model import Seat
from trimreview.errors import Refused
from trimreview.model.finding import Alarm, Answer, Finding, FindingRef
from trimreview.model.report import Report, Reviewed
from trimreview.model.trim import Trim, TrimRef
from trimreview.review.scope import Scope
from trimreview.session import Session
from trimreview.status.queue import Queue, queue_of
from trimreview.tui.snapshot import Combined, Snapshot

_SECONDS_FOR_THE_LIKELIEST = 1.0  # of one place's whole history: then the likeliest so far will do


class View(Enum):
    CARD = auto()
    REST = auto()  # one card for the less likely flags
    WAITING = auto()  # for the scan, or the model
    DONE = auto()  # the last card has been decided
    COMMITS = auto()


class _Cursor(NamedTuple):
    trim: TrimRef | None = None
    number: int | None = None
    chosen: View | None = None


class ViewState:
    def __init__(self) -> None:
        self.has_model = False
        self.snapshot = Combined()
        self.place: str | None = None  # the key of the only place in view
        self.seat: Seat | None = None  # of that place
        self.signed_past: set[FindingRef] = set()  # flags that this morning's sign-off kept for the next review
        self.open_only = False
        self.report = Report()  # of what is in view, as it will be once the queue is empty
        self.queue = Queue()
        self.rows: list[Reviewed] = []
        self._positions: dict[TrimRef | None, int] = {}  # among the rows
        self._trim: TrimRef | None = None
        self._number: int | None = None
        self._chosen: View | None = None  # while there is one, no update moves the cursor
        self._goes_on = False  # without waiting for the model
        self._has_shown_a_card = False
        self._looking_since = 0.0
        self._left_at: dict[Scope | None, _Cursor] = {}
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
    def view(self) -> View:
        if self._chosen is View.CARD and not self.finding:  # its trim is being judged again
            return View.WAITING
        if self._chosen:
            return self._chosen
        if self.is_waiting:
            return View.WAITING
        if self.queue.rest:
            return View.REST
        return View.DONE if self.finding else View.COMMITS

    @property
    def is_reading(self) -> bool:
        """Whether the model still is, in any place in view."""
        return bool(self._places_being_read())

    @property
    def is_waiting(self) -> bool:
        """Whether more cards may be on their way."""
        return (self.snapshot.is_scanning and not self.finding) or (self.is_reading and not self._goes_on)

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

    def owners(self, trim: Trim) -> list[str]:
        """Its place and its seat, where there are several."""
        snapshot, names = self.snapshot, []
        place = snapshot.places.get(trim.place)
        if place and snapshot.has_several and not self.place:
            names.append(place.identity.branch if place.is_side else place.identity.name)
        if place and place.session and place.session.config.seats[1:]:
            names.append(trim.seat)
        return names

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
            self._left_at[earlier.scope] = _Cursor(self._trim, self._number, self._chosen)
            self._trim, self._number, self._chosen = self._left_at.get(snapshot.scope, _Cursor())
            self._looking_since, self._has_shown_a_card = time.monotonic(), False
        elif here:
            self._follow(here)
        self._expected = {ref: due for ref, due in self._expected.items() if due[0] > snapshot.jobs_done}
        self.arrange()

    def wait_for_the_model(self) -> None:
        """The operator has turned one on, so the card that words chose gives way to its first."""
        self.has_model, self._has_shown_a_card = True, False
        if self._chosen is not View.COMMITS:
            self._chosen = self._number = None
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
        self.queue = self._queue()
        self._find_wanted()
        self._settle_cursor()

    def _queue(self) -> Queue:
        """Without the flags that the model may be about to clear."""
        queue, unread = queue_of(self.report), {flag.ref for flag in self._awaiting_the_model()}
        return Queue(*([flag for flag in flags if flag.ref not in unread] for flags in queue))

    def _places_being_read(self) -> list[str]:
        def is_being_read(place: Snapshot) -> bool:
            if opinions := place.report.opinions:
                return opinions.is_reading
            return self.has_model and bool(place.report.trims) and not place.failure  # it is about to be

        return [
            key for key, place in self.snapshot.places.items() if self.place in (None, key) and is_being_read(place)
        ]

    def _awaiting_the_model(self) -> list[Finding]:
        """Those that it has not read, and the suspects that its look-ups may yet clear."""
        places = [] if self._goes_on else self._places_being_read()
        flags = (flag for flag in self.report.open_flags if flag.trim.place in places)
        return [flag for flag in flags if (flag.opinion.searches if flag.opinion else flag.alarm is Alarm.WORDS)]

    def _may_find_a_likelier_card(self) -> bool:
        """The first card waits for that, since a card that is on screen never gives way to another."""
        if self._has_shown_a_card:
            return False
        if self.snapshot.is_scanning:
            is_early = time.monotonic() < self._looking_since + _SECONDS_FOR_THE_LIKELIEST
            is_long = self.snapshot.scope and self.snapshot.scope.everything
            return is_early or not is_long or self.snapshot.has_several or self.has_model
        reports = (self.snapshot.places[key].report for key in self._places_being_read())
        return bool(self._awaiting_the_model()) or not all(any(f.opinion for f in r.findings()) for r in reports)

    def _has_what_was_chosen(self) -> bool:
        if self._chosen is View.COMMITS:
            return bool(self.rows or self.snapshot.report.trims)
        if self._chosen is View.REST:
            return bool(self.queue.rest)
        return bool(self.finding or (self.reviewed and self.reviewed.findings is None))

    def _settle_cursor(self) -> None:
        if not self.reviewed:
            self._trim, self._number = next((row.trim.ref for row in self.rows), None), None
            if self._chosen is View.COMMITS and self.report.open_flags:
                self._trim, self._number = self.report.open_flags[0].ref
        if not self._has_what_was_chosen():
            self._chosen = None
        if self._chosen:
            return
        if self.queue.cards and not self._may_find_a_likelier_card():
            self._trim, self._number = self.queue.cards[0].ref
            self._chosen, self._has_shown_a_card = View.CARD, True
        elif self.view is not View.DONE:
            self._number = None

    def expect(self, job: int, answers: Iterable[tuple[Finding, Answer | None]]) -> None:
        self._expected |= {finding.ref: (job, answer) for finding, answer in answers}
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
        has_a_card = (finding.alarm or finding.is_cleared) and self._chosen is not View.COMMITS
        self._place(finding.trim.ref, finding.number, View.CARD if has_a_card else View.COMMITS)

    def go_back_to(self, reopened: Sequence[Finding]) -> None:
        """The rest come back as the one card that they were."""
        if len(reopened) > 1 and {f.ref for f in reopened} <= {f.ref for f in self.queue.rest}:
            self._chosen, self._number = View.REST, None
        else:
            self.go_to(reopened[0])

    def browse(self, is_wanted: bool) -> None:
        """To the commits, or back to the cards."""
        if is_wanted:
            self._chosen = View.COMMITS
        elif self._chosen is View.COMMITS:
            is_on_a_flag = self.finding and self.finding.is_open and self.finding.trim.is_committed
            self._chosen, self._number = (View.CARD, self._number) if is_on_a_flag else (None, None)
            self.arrange()

    def step_card(self, step: int) -> None:
        """The card for the rest comes last. While waiting, it goes on with what there is."""
        if self.view is View.WAITING and not self.queue.cards and self.report.open_flags:
            self._goes_on = True
            self.queue = self._queue()
        flags, here = self._flags_around(), self.finding
        ends_in_the_rest = self.queue.rest and flags is self.queue.cards
        is_at_the_end = here and flags and here.ref == flags[-1 if step > 0 else 0].ref
        if ends_in_the_rest and (is_at_the_end or not flags):
            self._skipped |= {here.ref} if here else set()
            self._chosen, self._number = View.REST, None
        else:
            self.step_through(flags, step)

    def _flags_around(self) -> Sequence[Finding]:
        """Whoever has gone to one of the rest, or to the commits, has chosen to read on."""
        if self._chosen is View.COMMITS:
            return self.report.open_flags
        is_among_the_rest = self.finding and any(flag.ref == self.finding.ref for flag in self.queue.rest)
        return self.queue.rest if is_among_the_rest else self.queue.cards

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
        self._place(reviewed.trim.ref, number, View.COMMITS)

    def step_through(self, findings: Sequence[Finding], step: int) -> None:
        """To the next or previous of these findings, going round at the ends."""
        if not findings:
            return
        here = self.finding and self.finding.ref
        self._skipped |= {here} if here else set()
        at = next((at for at, finding in enumerate(findings) if finding.ref == here), None)
        self.go_to(findings[min(step, 0) if at is None else (at + step) % len(findings)])

    def move_past(self, job: int, answers: Sequence[tuple[Finding, Answer]], decided: Sequence[Finding]) -> None:
        """Expect these answers. From one of their items, go to the likeliest that is left, and skipped ones last."""
        gone = {finding.ref for finding in decided}
        left = [flag for flag in self._flags_around() if flag.ref not in gone]
        is_here = self.finding and any(self.finding.ref == finding.ref for finding, _ in answers)
        if is_here and left:
            self.go_to(min(left, key=lambda flag: flag.ref in self._skipped))
        elif is_here and self._chosen is View.CARD:
            self._chosen = None
        self.expect(job, answers)

    def _place(self, trim: TrimRef, number: int | None, view: View) -> None:
        self._trim, self._number, self._chosen, self._wanted = trim, number, view, None
        self._has_shown_a_card |= view is View.CARD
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
