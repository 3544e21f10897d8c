"""The review's frame: the top lines, the cards or the commits, and the keys."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from trimreview.model.report import Reviewed
from trimreview.tui.keys import shown
from trimreview.tui.previewer import Preview
from trimreview.tui.state import View, ViewState
from trimreview.tui.workers import Workers
from trimreview.widgets import standing, styles
from trimreview.widgets.abridging import abridged, word_count
from trimreview.widgets.card_pane import CardPane
from trimreview.widgets.commits_pane import CommitsPane
from trimreview.widgets.foot import Foot
from trimreview.widgets.places_bar import PlacesBar
from trimreview.widgets.summary import SummaryBar
from trimreview.widgets.troubles import trouble_fields

_WORDS_OF_BANNER = 24  # above a card, or half as many on a narrow screen
_NARROW = 100  # columns


class ReviewLayout(Vertical):
    def __init__(self, workers: Workers, state: ViewState) -> None:
        super().__init__()
        self._places, self._state = workers, state
        self.last_done, self.under_way = Content(), ""
        self._bar, self._places_bar, self._foot = SummaryBar(), PlacesBar(), Foot()
        self._banner, self._empty = Static(id="banner"), Static(id="empty")
        self.cards, self.commits = CardPane(state), CommitsPane(state)

    def compose(self) -> ComposeResult:
        yield from (self._bar, self._places_bar, self._banner, self._empty, self.cards, self.commits, self._foot)

    def draw(self, preview: Preview | None, *, is_committing: bool) -> None:
        state, reviewed = self._state, self._state.reviewed
        last_done = styles.text("Committing…", styles.MUTED) if is_committing else self.last_done
        self._draw_top(reviewed)
        self._foot.show(state)
        self.set_class(not reviewed, "-empty")
        self.cards.display = bool(reviewed) and state.view is not View.COMMITS
        self.commits.display = bool(reviewed) and state.view is View.COMMITS
        if not reviewed:
            self._empty.update(standing.why_empty(state, self._places, self.last_done))
        elif state.view is View.COMMITS:
            self.commits.draw(reviewed, preview, last_done)
            self.screen.set_focus(self.commits.diff, scroll_visible=False)  # for the page keys
        else:
            banner = str(self._banner.content) if self._banner.display else ""
            self.cards.draw(
                preview, last_done, word_count(f"{banner} {self._foot.waiting} {self._places_bar.render()}")
            )

    def _draw_top(self, reviewed: Reviewed | None) -> None:
        state, here = self._state, self._state.here
        has_caps = state.view is View.COMMITS and (reviewed or not state.snapshot.has_several)
        caps = here.cap_usage if here and has_caps else ()
        seat = reviewed.trim.seat if reviewed else next((file.seat for file in caps), "")
        is_of_one = here and here.identity.ref and (reviewed or not state.snapshot.has_several)
        self._bar.show(
            standing.headline(state, self._places, self.under_way),
            [styles.text(note, styles.MUTED) for note in standing.notes(state, self._places)],
            [file for file in caps if file.seat == seat],
            f"{here.identity} {here.tracking or ''}".strip() if here and is_of_one else "trimreview",
        )
        self._places_bar.show(state)
        found = trouble_fields(state.snapshot, here)
        self._banner.display = bool(found)
        if found:
            most = _WORDS_OF_BANNER // 2 if self.app.size.width < _NARROW else _WORDS_OF_BANNER
            said = found[0].text if state.view is View.COMMITS else abridged(found[0].text, most)
            rest = f"{len(found) - 1} more" if found[1:] else "" if said is found[0].text else "the rest"
            more = (f" Press {shown('record')} for {rest}." if rest else "", styles.STRONG)
            if (text := styles.line(found[0].label, " ", said, more)) != self._banner.content:
                self._banner.update(text)
