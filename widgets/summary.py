"""The top line: the place, the range, how much is left to decide, and how full the seat's files are."""

from collections.abc import Sequence

from textual.content import Content
from textual.widget import Widget

from trimreview.review.cap_usage import CapUsage
from trimreview.widgets import styles
from trimreview.wording import one_line

_METER = 10
_DOT = styles.text(" · ", styles.MUTED)


def meter(done: int, total: int, style: str) -> Content:
    filled = _METER * done // total if total else 0
    return styles.line(("━" * filled, style), ("─" * (_METER - filled), styles.FAINT))


def progress(name: str, done: int, total: int) -> Content:
    return styles.line(meter(done, total, styles.KEY), f" {name}", (f" {done:,} of {total:,}" if total else ""))


def cap_use(file: CapUsage) -> Content:
    style = styles.BAD if file.use.over else "$warning" if file.use.near else ""
    return styles.line((f"{file.role} ", styles.MUTED), (f"{file.use}{', over' if file.use.over else ''}", style))


class SummaryBar(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._name_shown, self._headline = "trimreview", Content()
        self._notes: Sequence[Content] = ()
        self._files: Sequence[CapUsage] = ()

    def show(
        self, headline: Content, notes: Sequence[Content] = (), files: Sequence[CapUsage] = (), name: str = "trimreview"
    ) -> None:
        """The note that matters most comes first."""
        if (headline, notes, files, name) != (self._headline, self._notes, self._files, self._name_shown):
            self._headline, self._notes, self._files, self._name_shown = headline, notes, files, name
            self.refresh()

    def render(self) -> Content:
        """What does not fit is left out whole: the emptier files, the later notes, the fullest file, and the rest."""
        notes = list(self._notes)
        files = sorted(self._files, key=lambda file: -file.use.used / file.use.limit)
        while True:
            left = styles.line(
                (f" {one_line(self._name_shown, max(12, self.size.width // 3))} ", "bold reverse $primary"),
                " ",
                self._headline,
                "  ",
                _DOT.join(notes),
            )
            right = styles.line(*(styles.line(" ", cap_use(file), " ") for file in self._files if file in files))
            if left.cell_length + right.cell_length < self.size.width or not (files or notes):
                return styles.spread(left, right, self.size.width)
            (notes if not files or (notes[1:] and not files[1:]) else files).pop()
