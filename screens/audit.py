"""The audit: each file's size, figures and sections, and the hazards of the whole record."""

from collections.abc import Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static

from trimreview.audit.audit import Audit
from trimreview.audit.files import FileAudit
from trimreview.audit.sections import SectionHistory, SectionOutcome
from trimreview.errors import Interrupted, TrimreviewError
from trimreview.reports.audit import chart, figures, lists
from trimreview.screens.dialogs import Choose, Option
from trimreview.session import Session
from trimreview.tui.workers import Workers
from trimreview.widgets import styles
from trimreview.widgets.field_list import Field, FieldList
from trimreview.widgets.hints import hints
from trimreview.widgets.summary import SummaryBar, progress
from trimreview.wording import count, local_time, one_line

_ORDER = (
    SectionOutcome.GONE,
    SectionOutcome.PARKED,
    SectionOutcome.OPEN,
    SectionOutcome.RENAMED,
    SectionOutcome.ARCHIVED,
)
_STYLES = {SectionOutcome.GONE: styles.BAD, SectionOutcome.PARKED: styles.DOUBTFUL, SectionOutcome.OPEN: styles.NAME}
_LABELS = 11  # columns


class AuditScreen(Screen[tuple[str, str] | None]):
    """It may end with a commit and a section's title, for the review to open."""

    DEFAULT_CLASSES = "-empty"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab,right,left", "app.focus_next", "files or sections", priority=True, key_display="tab"),
        Binding("escape,a,q", "leave", "back to the review", priority=True, key_display="esc"),
    ]

    def __init__(self, workers: Workers, key: str, session: Session) -> None:
        super().__init__()
        self._places, self._key, self._worker, self._session = workers, key, workers[key], session
        self._audit: Audit | None = None
        self._head: str | None = None  # as far as the audit has read
        self._is_reading = False
        self._histories: list[SectionHistory] = []
        self._bar, self._subjects, self._sections = SummaryBar(), OptionList(id="subjects"), OptionList(id="sections")
        self._chart, self._figures = Static(id="chart"), FieldList(id="figures")
        self._details = Vertical(self._chart, self._figures, id="audit-details")

    def compose(self) -> ComposeResult:
        yield self._bar
        waiting = ("Following every section through the whole history…\n\n", styles.MUTED)
        yield Static(styles.line(waiting, hints(("escape", "stop"))), id="empty")
        with Horizontal(id="audit"):
            yield self._subjects
            yield Vertical(self._details, self._sections)
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self._subjects.border_title = "Audit"
        self.set_interval(0.1, self._show_progress)

    def on_screen_resume(self) -> None:
        """An earlier audit stays in view while a newer one is made."""
        if not self._is_reading and (not self._audit or self._head != self._session.head):
            self._is_reading, self._head = True, self._session.head
            self._places.submit(self._key, lambda session: session.audit(self._worker.progress), self._take, self._fail)
            self._show_progress()

    def action_leave(self, trim: tuple[str, str] | None = None) -> None:
        if self._is_reading:
            self._is_reading, self._head = False, None
            self._places.interrupt([self._worker])
        self.dismiss(trim)

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw_chart)

    def _show_progress(self) -> None:
        if self._is_reading:
            self._bar.show(progress(*self._worker.activity))

    def _fail(self, error: TrimreviewError) -> None:
        if not isinstance(error, Interrupted):
            self._is_reading, self._head = False, None
            self._bar.show(styles.text("The audit failed", styles.BAD))
            self.query_one("#empty", Static).update(styles.text(str(error)))
            self.add_class("-empty")

    def _take(self, result: Audit) -> None:
        self._audit, self._is_reading = result, False
        report, at = result.report, self._subjects.highlighted or 0
        headline = (
            styles.text(f"Incomplete: {report.problems[0]}", styles.BAD)
            if report.problems
            else styles.text("audit", styles.STRONG)
        )
        notes = (str(result.identity), report.span, count(len(result.files), "file"), count(len(report.trims), "trim"))
        self._bar.show(headline, [styles.text(note, styles.MUTED) for note in notes])
        several_seats = len(self._session.config.seats) > 1
        files = (
            styles.line(
                (_short_name(file, result.files), styles.STRONG),
                (f" {file.seat}" if several_seats else "", styles.MUTED),
            )
            for file in result.files
        )
        titles = (
            styles.line((f"{len(found)} ", styles.DOUBTFUL if found else styles.FAINT), title)
            for title, found in lists(result).items()
        )
        self._subjects.set_options([*files, None, *titles])
        self._subjects.highlighted = at
        self.remove_class("-empty")
        self.set_focus(self.focused or self._subjects)
        self.call_after_refresh(self._draw_chart)

    @on(OptionList.OptionHighlighted, "#subjects")
    def _show_subject(self) -> None:
        if not self._audit or (at := self._subjects.highlighted) is None:
            return
        files = self._audit.files
        self.set_class(at >= len(files), "-listing")
        self._figures.can_focus = at >= len(files)
        if at < len(files):
            self._show_file(files[at])
        else:
            title, found = list(lists(self._audit).items())[at - len(files)]
            self._details.border_title = title
            self._figures.show([Field.of("·", text) for text in found] or [Field.of("", ("None.", styles.MUTED))])

    def _draw_chart(self) -> None:
        if self._audit and (at := self._subjects.highlighted or 0) < len(self._audit.files):
            rows = chart(
                self._audit.files[at], max(10, self._details.size.width - 16), 3 if self.size.height < 32 else 8
            )
            drawn = styles.text("\n".join(rows), styles.MUTED).highlight_regex("[▁-█]+", style="$primary")
            self._chart.update(drawn.highlight_regex("┄+( cap)?", style="$warning"))

    def _show_file(self, file: FileAudit) -> None:
        self._details.border_title = styles.line(
            (file.path, styles.STRONG), (f" {file.role} of {file.seat}", styles.MUTED)
        )
        self._draw_chart()
        self._figures.show([Field.of(name, value) for name, value in figures(file)])
        self._histories = [
            history for outcome in _ORDER for history in reversed(file.sections) if history.outcome is outcome
        ]
        self._sections.border_title = f"{count(len(self._histories), 'section')} · enter opens its history"
        self._sections.set_options(
            styles.line(
                (f"{history.outcome:<{_LABELS}}", _STYLES.get(history.outcome, styles.MUTED)), one_line(history.title)
            )
            for history in self._histories
        )
        self._sections.highlighted = 0 if self._histories else None

    @on(OptionList.OptionSelected, "#subjects")
    def _enter_subject(self) -> None:
        self.focus_next()

    @on(OptionList.OptionSelected, "#sections")
    def _show_history(self, chosen: OptionList.OptionSelected) -> None:
        history = self._histories[chosen.option_index]
        events = [
            Option(
                styles.line(
                    local_time(commit.time, "%d %b %Y  "),
                    (commit.id[:7], styles.NAME),
                    f"  {what}",
                    (f"  {one_line(commit.subject)}", styles.MUTED),
                ),
                commit.id,
            )
            for commit, what in reversed(history.events)
        ]

        def open_trim(commit: str | None) -> None:
            if commit:
                self.action_leave((commit, history.title))

        question = f"Its outcome: {history.outcome}. Choose a commit to open its trim."
        self.app.push_screen(Choose(one_line(history.title, 60), question, events), open_trim)


def _short_name(file: FileAudit, files: Sequence[FileAudit]) -> str:
    """As much of its path's end as tells it from the seat's other files."""
    parts = file.path.split("/")
    others = [f"/{other.path}" for other in files if other.seat == file.seat and other is not file]
    endings = ("/".join(parts[-length:]) for length in range(1, len(parts)))
    return next((end for end in endings if not any(other.endswith(f"/{end}") for other in others)), file.path)
