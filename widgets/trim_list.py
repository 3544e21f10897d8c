"""The trims under review, newest first."""

import time
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from textual.content import Content

from trimreview.model.report import Reviewed
from trimreview.model.trim import Trim
from trimreview.widgets import styles
from trimreview.widgets.virtual_list import VirtualList
from trimreview.wording import local_time

_HOUR = 3600
_PRESSURES = {"": Content(), "near cap": styles.text("△", "$warning"), "over cap": styles.text("▲", "$error")}


def when(seconds: int, with_time: bool = True) -> str:
    """As short as will do for its age."""
    age = time.time() - seconds
    if 0 <= age < 20 * _HOUR:
        return local_time(seconds, "%H:%M")
    if 0 <= age < 144 * _HOUR:
        return local_time(seconds, "%a %H:%M")
    return local_time(seconds, "%d %b" + (" %Y" if age > 300 * 24 * _HOUR else " %H:%M") * with_time)


def badge(reviewed: Reviewed) -> Content:
    if reviewed.findings is None:
        return styles.text("…", styles.FAINT)
    if flags := len(reviewed.open_flags):
        return styles.text(f"● {flags}", styles.BAD if reviewed.trim.is_committed else styles.DOUBTFUL)
    if notices := sum(finding.is_notice for finding in reviewed.findings):
        return styles.text(f"? {notices}", styles.NAME)
    return styles.text(
        "✓", styles.GOOD if any(finding.assessment.flagged for finding in reviewed.findings) else styles.FAINT
    )


class TrimList(VirtualList):
    def __init__(self, pressure: Callable[[Trim], str], owners: Callable[[Trim], list[str]]) -> None:
        """`pressure` says whether a trim was made near or over its file's cap, and `owners` whose it is."""
        super().__init__()
        self._pressure, self._owners = pressure, owners
        self._naming: object = None
        self._trims: Sequence[Reviewed] = ()
        self._selected: int | None = None

    def show(self, trims: Sequence[Reviewed], selected: int | None, naming: object) -> None:
        """`naming` changes when `owners` would answer differently."""
        earlier, was_selected, self._trims, self._selected = self._trims, self._selected, trims, selected
        resized, self._naming = len(trims) != len(earlier) or naming != self._naming, naming
        if resized:
            self.lay_out()
        else:
            changed = [at for at, pair in enumerate(zip(earlier, trims, strict=True)) if pair[0] is not pair[1]]
            changed += [at for at in (was_selected, selected) if at is not None and selected != was_selected]
            if changed:
                self.repaint(*changed if len(changed) < 10 else ())
        if (resized or selected != was_selected) and selected is not None:
            self.reveal(range(selected, selected + 1))

    def heights(self) -> list[int]:
        return [2] * len(self._trims)

    def paint(self, row: int, number: int) -> Content:
        reviewed, width, is_selected = self._trims[row], self.width - 2, row == self._selected
        trim, is_roomy = reviewed.trim, self.width >= 30
        stands_out = is_selected or reviewed.open_flags
        if number == 0:
            file = PurePosixPath(trim.path)
            name = file.name if is_roomy else file.stem
            names = [*self._owners(trim), name][:2]
            left = styles.line(
                styles.fitted(badge(reviewed), 5),
                (names[0], styles.STRONG if stands_out else styles.MUTED),
                *((f" {name}", styles.MUTED if stands_out else styles.FAINT) for name in names[1:] if is_roomy),
            )
            right = styles.text(when(trim.commit.time, is_roomy) if trim.is_committed else "now", styles.FAINT)
        else:
            left = styles.text(
                " " * (5 if is_roomy else 2) + trim.commit.subject[:200], "" if stands_out else styles.FAINT
            )
            right = styles.line(("signed" * reviewed.signed_off, "$success"), _PRESSURES[self._pressure(trim)])
        text = styles.cursor_bar(is_selected) + styles.spread(left, right, width) + " "
        return text.stylize_before(styles.CURSOR) if is_selected else text
