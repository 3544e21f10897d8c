"""Flags, one to a line."""

from collections.abc import Mapping, Sequence, Set

from textual.content import Content

from trimreview.model.card import Card
from trimreview.model.finding import Finding, FindingRef
from trimreview.widgets import styles
from trimreview.widgets.virtual_list import VirtualList
from trimreview.wording import one_line


class FlagRows(VirtualList):
    def __init__(self) -> None:
        super().__init__()
        self._flags: Sequence[Finding] = ()
        self._selected = 0
        self._marked: Set[FindingRef] = set()
        self._names: Mapping[str, str] = {}

    def show(self, flags: Sequence[Finding], selected: int, marked: Set[FindingRef], names: Mapping[str, str]) -> None:
        """`names` are of the places, if there are several."""
        if (flags, selected, marked, names) != (self._flags, self._selected, self._marked, self._names):
            self._flags, self._selected, self._marked, self._names = flags, selected, marked, names
            self.lay_out()
            self.reveal(range(selected, selected + 1))

    def heights(self) -> list[int]:
        return [1] * len(self._flags)

    def paint(self, row: int, number: int) -> Content:
        flag, is_selected = self._flags[row], row == self._selected
        where = self._names.get(flag.trim.place) or flag.trim.path
        text = styles.line(
            styles.cursor_bar(is_selected),
            ("■ " if flag.ref in self._marked else "  ", styles.KEY),
            styles.mark(flag),
            (f" {flag.assessment.kind:<11}", styles.MUTED),
            styles.fitted(styles.text(where, styles.NAME), min(26, self.width // 5)),
            f" {one_line(Card(flag).lost if flag.opinion else flag.item.body, 200)}",
        )
        text = styles.fitted(text, self.width)
        return text.stylize_before(styles.CURSOR) if is_selected else text
