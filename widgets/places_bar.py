"""The places in a row, each with its open flags and how it stands to its remote."""

from collections import Counter

from textual.content import Content
from textual.widget import Widget

from trimreview.tui.keys import shown
from trimreview.tui.snapshot import Snapshot
from trimreview.tui.state import ViewState
from trimreview.widgets import styles
from trimreview.wording import one_line


class PlacesBar(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._labels: list[Content] = []

    def show(self, state: ViewState) -> None:
        snapshot = state.snapshot
        left = Counter(flag.trim.place for flag in (snapshot if state.place else state).report.open_flags)
        places = snapshot.places.items() if snapshot.has_several else ()
        busy = {place.identity.repository for _, place in places if place.report.problems or place.report.trims}
        ranked = sorted(places, key=lambda pair: pair[1].identity.repository not in busy)  # the rest may not fit
        labels = [
            _label(place, left[key], place.is_ready_for(snapshot.scope), place is state.here) for key, place in ranked
        ]
        self.display = bool(labels)
        if len(labels) != len(self._labels) or not all(map(Content.is_same, labels, self._labels)):
            self._labels = labels
            self.refresh()

    def render(self) -> Content:
        labels, rest = list(self._labels), Content()
        while labels[1:] and sum(label.cell_length for label in (*labels, rest)) > self.size.width:
            labels.pop()
            rest = styles.text(f" and {len(self._labels) - len(labels)} more ({shown('place')})", styles.MUTED)
        return styles.fitted(styles.line(*labels, rest), self.size.width)


def _label(place: Snapshot, flags: int, is_ready: bool, is_here: bool) -> Content:
    identity = place.identity
    if place.report.problems or place.unfetched:
        mark = styles.text("✗", styles.BAD)
    elif flags:
        mark = styles.text(f"● {flags}", styles.BAD)
    else:
        mark = styles.text("✓", styles.GOOD) if is_ready else styles.text("…", styles.FAINT)
    name = f"└ {identity.branch}" if place.is_side else identity.name
    label = styles.line(
        (f" {one_line(name, 24)} ", styles.STRONG if is_here else styles.MUTED),
        mark,
        (f" {place.tracking or ''}".rstrip(), styles.DOUBTFUL),
        " ",
    )
    return label.stylize_before(styles.CURSOR) if is_here else label
