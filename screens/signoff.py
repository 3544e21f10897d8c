"""Sum up the review, and sign it off."""

from collections import Counter
from collections.abc import Iterator, Sequence

from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from trimreview.model.card import Waiting
from trimreview.model.decision import Decision
from trimreview.model.finding import DECIDED, Status
from trimreview.model.report import Report, Reviewed
from trimreview.screens.dialogs import Dialog
from trimreview.tui.snapshot import Snapshot
from trimreview.widgets import styles
from trimreview.widgets.detail import waiting_fields
from trimreview.widgets.field_list import Field, FieldList
from trimreview.widgets.trim_list import badge, when
from trimreview.wording import count, one_line

_LINE = 66  # columns: what a trim may take at 80x24


class SignOff(Dialog[bool]):
    """`y` signs off. Waiving takes a key that neither habit nor typed prose can press."""

    def __init__(
        self,
        places: Sequence[tuple[Snapshot, Report]],
        left_out: Sequence[str],
        only: str | None,
        decided_elsewhere: Sequence[Decision],
        waiting: Sequence[Waiting],
    ) -> None:
        """`left_out` says why other places cannot be signed off. `only` names the place or seat in view."""
        self._places, self._left_out, self._decided_elsewhere = places, left_out, decided_elsewhere
        report = Report.joined([own for _, own in places])
        waived = [
            count(len(group), noun)
            for group, noun in ((report.open_flags, "flag"), (report.unread, "problem"))
            if group
        ]
        self._waived = " and ".join(waived)
        confirm = ("ctrl+y", f"waive {self._waived} and sign off") if waived else ("y", "sign off")
        super().__init__(f"Sign off {only} only" if only else "Sign off", confirm, ("escape", "back to the review"))
        self._report, self._key, self._waiting = report, confirm[0], waiting
        self._notice = Static(classes="question")

    def body(self) -> ComposeResult:
        report = self._report
        statuses = Counter(finding.status for finding in report.findings())
        tally = [f"{statuses[status]} {status}" for status in Status if statuses[status] and status is not Status.CLEAR]
        if report.notices:
            tally.append(count(len(report.notices), "notice"))
        items = count(statuses.total(), "item") + " deleted or changed"
        items += f". Among them: {', '.join(tally)}." if tally else ", all harmless."
        is_several = len(self._places) > 1
        where = (
            f"{len(self._places)} places, with a commit in each"
            if is_several
            else f"{self._places[0][0].identity}, {report.span}"
        )
        heading = f"{count(len(report.trims), 'trim')} in {where}\n"
        yield Static(styles.line((heading, styles.STRONG), (items, styles.MUTED)), classes="question")
        flags = [
            Field.of(styles.mark(flag), one_line(flag.item.body, 140))
            for flag in (*report.open_flags, *report.postponed)
        ]
        trims = list(_by_place(self._places) if is_several else _table(report.trims))
        others = (
            *(f"Not signed off. {why}" for why in self._left_out),
            *report.unread,
            *report.narrowings,
            *self._decided_elsewhere,
        )
        flags += [Field.of(styles.text("!", styles.DOUBTFUL), str(other)) for other in others]
        waiting = waiting_fields(self._waiting)
        parts = (flags, trims, waiting) if is_several else (waiting, flags, trims)  # one place's trims may be many
        rows = [row for part in parts if part for row in (Field.of(""), *part)]
        yield FieldList(rows[1:], indent=5).with_arrow_keys()
        still_open = f"{self._waived} still open. Signing off now records them as waived."
        self._notice.update(
            styles.text(still_open, styles.DOUBTFUL)
            if self._waived
            else styles.text("No flag is open in those.", styles.DOUBTFUL)
            if self._left_out
            else styles.text("No flag is open.", styles.GOOD)
        )
        if report.opinions and report.opinions.pending:
            pending = f"{count(report.opinions.pending, 'item')} with no opinion yet, and judged by words alone."
            yield Static(styles.text(pending, styles.DOUBTFUL), classes="question")
        if report.left_unread:
            unread = f"{count(len(report.left_unread), 'flag')} let go unread. The sign-off records that."
            yield Static(styles.text(unread, styles.DOUBTFUL), classes="question")
        yield self._notice

    def on_key(self, key: events.Key) -> None:
        if key.key == self._key and not self.was_typed_blind(key):
            self.answer(True)
        elif key.key == self._key:
            self._notice.update(
                styles.text(f"That came before this summary did. Press {key.key} again.", styles.DOUBTFUL)
            )
        elif key.key in ("y", "w") and self._waived:
            refusal = f"Not signed off: {self._waived} still open. Press ctrl+y to waive them."
            self._notice.update(styles.text(refusal, styles.BAD))
        elif key.key in ("n", "q"):
            self.answer(False)


def _by_place(places: Sequence[tuple[Snapshot, Report]]) -> Iterator[Field]:
    width = min(44, max(len(str(place.identity)) for place, _ in places) + 2)
    for place, report in places:
        decided = sum(finding.status in DECIDED for finding in report.findings())
        mark = (
            styles.text(f"● {len(report.open_flags)}", styles.BAD)
            if report.open_flags
            else styles.text("✓", styles.GOOD)
        )
        tally = f"{count(len(report.trims), 'trim')}, {decided} decided"
        yield Field.of(mark, styles.fitted(styles.text(str(place.identity)), width), (tally, styles.MUTED))


def _table(trims: Sequence[Reviewed]) -> Iterator[Field]:
    rows = [
        (
            styles.text(when(trim.commit.time), styles.MUTED),
            styles.text(one_line(trim.seat, 14)),
            styles.text(one_line(trim.path.rpartition("/")[2], 20), styles.NAME),
        )
        for trim in (reviewed.trim for reviewed in trims)
    ]
    widths = [max(cell.cell_length for cell in column) + 2 for column in zip(*rows, strict=True)]
    for reviewed, row in zip(trims, rows, strict=True):
        subject = one_line(reviewed.trim.commit.subject, max(12, _LINE - sum(widths)))
        yield Field.of(badge(reviewed), *map(styles.fitted, row, widths), (subject, styles.MUTED))
