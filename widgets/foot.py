"""The last lines of the review: what is waiting on the operator, and the keys for what is on screen."""

from textual.content import Content
from textual.widget import Widget

from trimreview.tui.keys import key, keys_of, shown
from trimreview.tui.state import View, ViewState
from trimreview.widgets import styles
from trimreview.widgets.abridging import first_words
from trimreview.widgets.hints import hints

_DECIDING = {"restore": "restore", "stale": "stale"}
_KEYS = {
    View.CARD: {**_DECIDING, "hand": "hand to agent", "next": "next", "evidence": "evidence", "commits": "commits"},
    View.COMMITS: {**_DECIDING, "next": "next flag", "commits": "cards", "older": "next commit", "undo": "undo"},
    View.REST: {"previous": "back", "undo": "undo", "commits": "commits"},
    View.WAITING: {"commits": "commits", "quit": "quit"},
    View.DONE: {"undo": "undo", "commits": "commits"},
}
_WIDE = 100  # columns
_ALWAYS = {"search": "search", "sign_off": "sign off"}


class Foot(Widget):
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.waiting, self._view = Content(), View.WAITING

    def show(self, state: ViewState) -> None:
        view = state.view if state.rows else View.DONE
        if (shown_now := (_waiting(state), view)) != (self.waiting, self._view):
            self.waiting, self._view = shown_now
            self.set_class(bool(self.waiting), "-waiting")
            self.refresh()

    def render(self) -> Content:
        """The later keys give way, but for the help."""
        pairs = [(key(name), words) for name, words in (_KEYS[self._view] | _ALWAYS).items() if keys_of(name)]
        gap = 3 if self.size.width >= _WIDE else 2
        while (keys := " " + hints(*pairs, (key("help"), "help"), gap=gap)).cell_length > self.size.width and pairs:
            pairs.pop()
        return styles.fitted(self.waiting, self.size.width) + "\n" + keys if self.waiting else keys


def _waiting(state: ViewState) -> Content:
    if not (waiting := state.report.waiting):
        return Content()
    return styles.line(
        (f" {len(waiting)} waiting on you", styles.DOUBTFUL),
        (f" ({shown('record')})  {first_words(waiting[0].text, 9)}", styles.MUTED),
    )
