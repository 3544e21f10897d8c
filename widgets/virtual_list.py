"""A scrolling list of rows of any height, of which only the visible lines are ever painted."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

from rich.segment import Segment
from textual import events
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

_NOTHING = Content()
_MARGIN = 2  # lines kept in view around a revealed row


class VirtualList(ScrollView, can_focus=False):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        source: "VirtualList"
        row: int

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.width = 0
        self._tops = [0]
        self._revealed, self._titles = range(0), (_NOTHING, _NOTHING)
        self._strips: dict[int, Strip] = {}

    def with_arrow_keys(self) -> Self:
        self.can_focus = True
        return self

    def heights(self) -> list[int]:
        """Of each row, at the present width."""
        raise NotImplementedError

    def paint(self, row: int, number: int) -> Content:
        """One line of a row."""
        raise NotImplementedError

    def first_line(self, row: int) -> int:
        """The line at which a row opens when it is too tall for the view."""
        return 0

    def lay_out(self) -> None:
        self.width = self.scrollable_content_region.width
        self._tops = [0, *accumulate(self.heights() if self.width else ())]
        self.virtual_size = Size(self.width, self._tops[-1])
        self.repaint()

    def repaint(self, *rows: int) -> None:
        """These rows, or else all of them."""
        if not rows:
            self._strips.clear()
            self.refresh()
        for row in (row for row in rows if row + 1 < len(self._tops)):
            top, bottom = self._tops[row : row + 2]
            for y in range(top, bottom):
                self._strips.pop(y, None)
            self.refresh_lines(top, bottom - top)

    def set_titles(self, title: Content, subtitle: Content = _NOTHING) -> None:
        """Textual repaints a whole widget whenever a border's text is set, changed or not."""
        if not all(map(Content.is_same, self._titles, (title, subtitle))):
            self.border_title, self.border_subtitle = self._titles = title, subtitle

    def reveal(self, rows: range, *, from_top: bool = False) -> None:
        """Scroll these rows into view, or at least their start."""
        self._revealed = rows
        height, y = self.scrollable_content_region.height, 0 if from_top else self.scroll_offset.y
        if rows and rows.stop < len(self._tops):
            top, bottom = self._tops[rows.start], self._tops[rows.stop]
            margin = max(0, min(_MARGIN, (height - bottom + top) // 2))
            if from_top and bottom + margin > height:
                margin = max(margin, (height - bottom + top) // 2)
            y = min(max(y, bottom + margin - height), top - margin)
            if (first := self.first_line(rows.start)) >= height - _MARGIN:
                y = top + first - height // 3
        self.scroll_y = self.scroll_target_y = max(0, min(y, self._tops[-1] - height))

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self.width:
            self.lay_out()
            self.reveal(self._revealed, from_top=True)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips.clear()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (y := offset.y + self.scroll_offset.y) < self._tops[-1]:
            self.post_message(self.Clicked(self, bisect_right(self._tops, y) - 1))

    def render_line(self, y: int) -> Strip:
        y += round(self.scroll_y)
        if y not in self._strips:
            row, base = bisect_right(self._tops, y) - 1, self.visual_style
            painted = self.paint(row, y - self._tops[row]) if y < self._tops[-1] else _NOTHING
            pieces = painted.render(base, "", self.app.stylesheet.parse_style)
            strip = Strip([Segment(text, style.rich_style) for text, style in pieces if text])
            self._strips[y] = strip.adjust_cell_length(self.width, base.rich_style)
        return self._strips[y]
