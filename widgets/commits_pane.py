"""The list of commits, each with its whole diff and the details of one item."""

from functools import lru_cache

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from trimreview.errors import TrimreviewError
from trimreview.model.finding import DECIDED, Finding
from trimreview.model.report import Reviewed
from trimreview.model.trim import Trim
from trimreview.record.document import Document
from trimreview.tui.keys import key, shown
from trimreview.tui.previewer import Preview
from trimreview.tui.state import ViewState
from trimreview.widgets import detail, styles
from trimreview.widgets.diff import DiffView
from trimreview.widgets.field_list import Field, FieldList
from trimreview.widgets.hints import hints
from trimreview.widgets.restore_preview import plan_fields
from trimreview.widgets.trim_list import TrimList
from trimreview.widgets.virtual_list import VirtualList
from trimreview.wording import count, one_line, visible

WIDE = 120  # columns: from here on, the details have two panels


class CommitsPane(Vertical):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self.folded = True
        self._zoom = ""
        self._pressure = lru_cache(maxsize=None)(self._read_pressure)
        self.trims, self.diff = TrimList(self._pressure, state.owners), DiffView().with_arrow_keys()
        self.verdict, self.restore_panel = FieldList(id="verdict", indent=10), FieldList(id="restore", indent=2)
        self._diff_of: tuple[object, ...] = ()
        self._details_of: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        yield Horizontal(self.trims, self.diff, id="trim")
        yield Horizontal(self.verdict, self.restore_panel, id="details")

    def zoom_next(self) -> None:
        self._set_zoom({"": "-zoom-details", "-zoom-details": "-zoom-diff"}.get(self._zoom, ""))

    def unzoom(self) -> bool:
        """Says whether a pane was zoomed."""
        was_zoomed = bool(self._zoom)
        self._set_zoom("")
        return was_zoomed

    def _set_zoom(self, zoom: str) -> None:
        for name in ("-zoom-details", "-zoom-diff"):
            self.set_class(name == zoom, name)
        self._zoom = zoom

    def step_item(self, step: int) -> None:
        """To a neighbouring item of the diff. Past either end of a trim, into the next one."""
        state = self._state
        stops, here = self.diff.stops, state.finding and state.finding.number
        at = stops.index(here) + step if here is not None and here in stops else min(step, 0)
        if not 0 <= at < len(stops):
            if not (state.step_trim(step) and state.reviewed):
                return
            self._draw_diff(state.reviewed, None)
            stops, at = self.diff.stops, min(step, 0)
        if state.reviewed and stops:
            state.go_to_item(state.reviewed, stops[at])

    def on_virtual_list_clicked(self, click: VirtualList.Clicked) -> None:
        state = self._state
        if click.source is self.trims and click.row < len(state.rows):
            state.go_to_row(click.row)
        elif click.source is self.diff and state.reviewed and click.row < len(self.diff.rows):
            if (row := self.diff.rows[click.row]).finding is not None:
                state.go_to_item(state.reviewed, row.finding)
            elif row.folded or not click.row:
                self.folded = not self.folded

    def draw(self, reviewed: Reviewed, preview: Preview | None, last_done: Content) -> None:
        state = self._state
        filters = filter(None, [state.filter_name, "open" if state.open_only else ""])
        self.trims.set_titles(
            styles.line(count(len(state.rows), "trim"), *((f" · {f}", styles.DOUBTFUL) for f in filters))
        )
        self.trims.show(state.rows, state.position, (state.snapshot.has_several, state.place))
        self._draw_diff(reviewed, state.finding)
        self.diff.set_titles(self._title(reviewed.trim), last_done)
        self._draw_details(reviewed, state.finding, preview)

    def _draw_diff(self, reviewed: Reviewed, finding: Finding | None) -> None:
        trim, findings = reviewed.trim, reviewed.findings or ()
        if is_new := self._diff_of != (subject := (trim, len(findings), self.folded)):
            self._diff_of = subject
            self.diff.show(trim, *self._versions(trim), findings, fold=self.folded)
        self.diff.select(findings, finding.number if finding else None, is_new=is_new)

    def _versions(self, trim: Trim) -> tuple[Document, Document]:
        try:
            return self._state.session(trim).versions(trim)
        except TrimreviewError as error:
            self.notify(visible(f"{trim.path} cannot be read: {error}."), severity="error", markup=False)
            return Document.empty(trim.path), Document.empty(trim.path)

    def _title(self, trim: Trim) -> Content:
        path = trim.path + (f" → {trim.new_path}" if trim.new_path != trim.path else "" if trim.new else " (deleted)")
        pressure, commit = self._pressure(trim), trim.commit
        return styles.line(
            (one_line(path), f"bold {styles.NAME}"),
            ((f" · {pressure}" if pressure else ""), "$warning"),
            (f" · {commit.id[:7] if trim.is_committed else 'read-only'} ", styles.MUTED),
            one_line(commit.subject, 200),
        )

    def _read_pressure(self, trim: Trim) -> str:
        """Whether the file was near or over its cap when it was trimmed."""
        place = self._state.snapshot.places.get(trim.place)
        cap = place.session.config.cap(trim.path) if place and place.session else None
        uses = [use for document in self._versions(trim) for use in cap.uses(document)] if cap else []
        return "over cap" if any(use.over for use in uses) else "near cap" if any(use.near for use in uses) else ""

    def _draw_details(self, reviewed: Reviewed, finding: Finding | None, preview: Preview | None) -> None:
        is_wide, earlier, here = self.app.size.width >= WIDE, self._details_of, self._state.here
        onward, is_zoomed = self._onward(finding), self._zoom == "-zoom-details"
        is_let_go = bool(here and finding and finding.is_open and finding.section in here.ledger.sections_let_go)
        subject = finding.ref if finding else reviewed.trim.ref
        state = (len(reviewed.open_flags), preview, is_wide, onward, is_zoomed, is_let_go)
        self._details_of = (subject, finding or reviewed, *state)
        if self._details_of == earlier:
            return
        if finding:
            title, plan = detail.verdict_title(finding), plan_fields(preview, shown("restore"), in_full=is_zoomed)
            fields = detail.finding_fields(finding, in_full=is_zoomed)
            if not is_wide:  # what a restore would do must stay in view
                fields = [*fields, *plan] if is_zoomed else [fields[0], *plan, *fields[1:]]
            if is_let_go:
                fields.insert(1, Field.of("Section", detail.offer_to_ignore(finding)))
            fields += detail.origin_fields(preview)
        else:
            title, fields, plan = styles.text("This trim", styles.STRONG), detail.trim_fields(reviewed), []
        cap_usage = here.cap_usage if here else ()
        full = [
            Field.of(styles.text("!", styles.DOUBTFUL), (str(file), "$warning"))
            for file in cap_usage
            if file.at_risk and file.path == reviewed.trim.new_path
        ]
        moves = [(key("evidence"), "evidence")] if finding and finding.passages else []
        moves += [(key("down"), "next item")]
        if is_wide:
            self.verdict.set_titles(title, hints(*moves))
            ways = hints((key("in_place"), "in place"), (key("edit"), "edit"), (key("later"), "later"))
            self.restore_panel.set_titles(styles.text("Next" if onward else "Restore"), Content() if onward else ways)
            plan = [Field.of(styles.text(key, styles.KEY), (what, styles.MUTED)) for key, what in onward] or plan
        else:  # with no lower border to hold them
            self.verdict.set_titles(styles.line(title, "   ", hints(*moves), " ") if finding else title)
        rewind = earlier[:1] != (subject,)
        self.verdict.show(fields if is_wide else fields + full, rewind=rewind)
        self.restore_panel.show(plan + full if is_wide else [], rewind=rewind)

    def _onward(self, finding: Finding | None) -> list[tuple[str, str]]:
        """The keys that lead on from a place where there is nothing to restore."""
        state = self._state
        if finding and finding.status not in DECIDED:
            return []
        keys = [
            ("next", "goes to an open flag", state.report.open_flags),
            ("sign_off", "sums up the review, to sign it off", state.has_unsigned and not state.snapshot.is_scanning),
            ("notice", "goes to a notice", state.report.notices),
            ("quit", "quits", True),
        ]
        return [(shown(name), what) for name, what, applies in keys if applies]
