"""One trim's diff: side by side, or stacked when narrow, under the commit's message."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content, Span

from trimreview.model.finding import Finding
from trimreview.model.trim import Trim
from trimreview.record.document import Document
from trimreview.record.items import Item
from trimreview.widgets import styles
from trimreview.widgets.diff_rows import Row, changed_words, diff_rows, shown
from trimreview.widgets.virtual_list import VirtualList
from trimreview.widgets.wrapping import Breaks, breaks, cut
from trimreview.wording import count, local_time, visible

_SIDE_BY_SIDE = 84  # columns
_MESSAGE_LINES = 3  # while folded


class _Cell(NamedTuple):
    item: Item
    text: str
    lines: Breaks


class DiffView(VirtualList):
    """Row 0 is the commit's message, and the diff's rows follow."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[Row] = []
        self._findings: Sequence[Finding] = ()
        self._selected: int | None = None
        self._message, self._message_lines, self._folded = Content(), Breaks(), True
        self._digits = 2
        self._cells: list[tuple[_Cell | None, _Cell | None]] = []
        self._styled: dict[tuple[int, bool], tuple[Content, Content]] = {}

    @property
    def stops(self) -> list[int]:
        """The numbers of the findings that are shown, from the top."""
        return list(dict.fromkeys(row.finding for row in self.rows if row.finding is not None))

    def show(self, trim: Trim, before: Document, after: Document, findings: Sequence[Finding], *, fold: bool) -> None:
        """The border's title has the commit's subject, but may have cut it short."""
        commit = trim.commit
        body = commit.message.strip().partition("\n")[2].strip()
        byline = f"{commit.author} · {local_time(commit.time)}" if trim.is_committed else "In the work tree"
        rest = " ".join(body.split()) if fold else commit.message.strip()
        self._message = styles.line((byline, styles.FAINT), (f"\n{rest}" if rest else "", f"italic {styles.MUTED}"))
        self.rows = [Row(), *diff_rows(before, after, findings, fold=fold)]
        self._findings, self._folded, self._styled = findings, fold, {}
        self._digits = max(2, len(str(max(len(before.lines), len(after.lines)))))
        self.lay_out()
        self.reveal(range(0), from_top=True)

    def select(self, findings: Sequence[Finding], number: int | None, *, is_new: bool) -> None:
        """Statuses change far more often than rows do."""
        earlier, was_selected, self._findings, self._selected = self._findings, self._selected, findings, number
        if findings is not earlier:
            self.repaint()
        if is_new or number != was_selected:
            rows = self._rows_of(number)
            self.repaint(*self._rows_of(was_selected), *rows)
            self.reveal(range(rows[0], rows[-1] + 1) if rows else range(0), from_top=is_new)

    def _rows_of(self, number: int | None) -> list[int]:
        return [at for at, row in enumerate(self.rows) if number is not None and row.finding == number]

    @property
    def _stacked(self) -> bool:
        return self.width < _SIDE_BY_SIDE

    @property
    def _text_width(self) -> int:
        gutter = self._digits + 5  # with a space on the right
        return self.width - gutter if self._stacked else (self.width - 1) // 2 - gutter

    def heights(self) -> list[int]:
        width = self._text_width

        def cell(item: Item | None) -> _Cell | None:
            return _Cell(item, text := visible(shown(item)), breaks(text, width)) if item else None

        self._message_lines = breaks(self._message.plain, self.width - 2)
        self._cells = [(cell(None if self._stacked and not r.changed else r.old), cell(r.new)) for r in self.rows]
        sizes = [[len(cell.lines) for cell in cells if cell] or [1] for cells in self._cells[1:]]
        message = min(len(self._message_lines), _MESSAGE_LINES) if self._folded else len(self._message_lines)
        return [message, *map(sum if self._stacked else max, sizes)] if self.rows else []

    def first_line(self, row: int) -> int:
        """That of the first words which went."""
        spans, cell = self._texts(row, True)[0].spans, self._cells[row][0]
        start = min((span.start for span in spans), default=0)
        return next((number for number, (_, end) in enumerate(cell.lines) if end > start), 0) if cell else 0

    def paint(self, row: int, number: int) -> Content:
        if not row:
            return self._message_line(number)
        if lines := self.rows[row].folded:
            return styles.text(f"{'⋯':>{self._digits + 3}} {count(lines, 'unchanged line')}", styles.FAINT)
        if not self._stacked:
            return self._side(row, 0, number) + styles.text("│", styles.FAINT) + self._side(row, 1, number)
        old = self._cells[row][0]
        above = len(old.lines) if old else 0
        return self._side(row, 0, number) if number < above else self._side(row, 1, number - above)

    def _message_line(self, number: int) -> Content:
        text = " " + cut(self._message, self._message_lines, number, self.width - 2)
        is_cut = self._folded and number == _MESSAGE_LINES - 1 < len(self._message_lines) - 1
        return styles.spread(text, styles.text("⋯ a click unfolds", styles.FAINT), self.width - 1) if is_cut else text

    def _side(self, at: int, side: int, number: int) -> Content:
        row, cell, width = self.rows[at], self._cells[at][side], self._text_width
        if not cell or (number >= len(cell.lines) and not row.paired):
            return Content(" " * (self._digits + 5 + width))
        is_selected = not side and row.finding is not None and row.finding == self._selected
        finding = self._finding(row)
        continues = not side and finding and finding.item.start < cell.item.start  # a section may be one finding
        sign = styles.text("+", styles.GOOD) if side else styles.mark(finding)
        gutter = styles.line(
            styles.cursor_bar(is_selected),
            sign if row.changed and not (number or continues) else " ",
            (f" {'' if number else cell.item.start:>{self._digits}} ", styles.KEY if is_selected else styles.FAINT),
        )
        text = gutter + cut(self._texts(at, is_selected)[side], cell.lines, number, width + 1)
        if not row.changed:
            return text.stylize_before(styles.MUTED)
        return text.stylize_before(styles.ADDED if side else styles.SELECTED if is_selected else styles.REMOVED)

    def _finding(self, row: Row) -> Finding | None:
        return None if row.finding is None else self._findings[row.finding]

    def _texts(self, at: int, is_selected: bool) -> tuple[Content, Content]:
        """A row's two texts, with the words that differ marked. A deleted item's are marked only under the cursor."""
        if (at, is_selected) not in self._styled:
            row, finding = self.rows[at], self._finding(self.rows[at])
            old, new = (cell.text if cell else "" for cell in self._cells[at])
            went, came = changed_words(old, new) if row.paired else ([], [])
            if finding and finding.assessment.flagged and (row.paired or is_selected):
                places = ((old.find(run), len(run)) for run in map(visible, finding.assessment.vanished[:50]))
                went = [(start, start + length) for start, length in places if start >= 0] or went
            is_whole = not row.paired and row.old and sum(end - start for start, end in went) > 0.9 * len(row.old.body)
            self._styled[at, is_selected] = (
                Content(old, [Span(*run, styles.STRONG if is_whole else styles.REMOVED_WORDS) for run in went]),
                Content(new, [Span(*run, styles.ADDED_WORDS) for run in came]),
            )
        return self._styled[at, is_selected]
