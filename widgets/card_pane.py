"""One card, with its own lines below it."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from trimreview.errors import TrimreviewError
from trimreview.model.card import Card
from trimreview.model.finding import Finding
from trimreview.model.trim import Trim
from trimreview.tui.keys import key
from trimreview.tui.previewer import Preview
from trimreview.tui.state import View, ViewState
from trimreview.widgets import card_text, detail, styles
from trimreview.widgets.abridging import first_words, word_count
from trimreview.widgets.diff_rows import Row, diff_rows
from trimreview.widgets.field_list import Field, FieldList
from trimreview.widgets.hints import hints
from trimreview.widgets.own_lines import OwnLines, own_lines

_MOST_WORDS = 140  # for the card and its lines, which leaves the whole screen under 250
_WORDS_OF_LINES = range(20, 61)
_ROOMY = 30  # lines
_OTHER_CARDS = {
    View.REST: ("the rest", card_text.rest_fields),
    View.WAITING: ("one moment", card_text.waiting_fields),
    View.DONE: ("done", card_text.done_fields),
}


class CardPane(Vertical):
    def __init__(self, state: ViewState) -> None:
        super().__init__()
        self._state = state
        self._story, self._ways = FieldList(id="story"), FieldList(id="ways")
        self._box, self._lines = Vertical(self._story, self._ways, id="card"), OwnLines()
        self._aside = Static(id="aside")
        self._drawn: tuple[object, ...] = ()
        self._diff: tuple[Trim | None, list[Row]] = (None, [])

    def compose(self) -> ComposeResult:
        yield from (self._box, self._lines, self._aside)

    def draw(self, preview: Preview | None, last_done: Content, words_beside: int) -> None:
        """`words_beside` are those of the warnings and places, which the card's lines make room for."""
        state, is_roomy = self._state, self.app.size.height >= _ROOMY
        flag = state.finding if state.view is View.CARD else None
        if flag:
            title, (story, ways) = self._title(flag), self._fields(flag, preview, is_roomy=is_roomy)
        else:
            name, fields = _OTHER_CARDS[state.view]
            title, (story, ways) = styles.text(name, styles.STRONG), fields(state)
        position, aside = self._position(flag), self._aside_text(flag, last_done)
        if self._drawn == (drawn := (flag, title, story, ways, position, aside, words_beside)):
            return
        self._drawn = drawn
        self.set_class(is_roomy, "-roomy")
        self._box.border_title, self._box.border_subtitle = title, position
        self._story.show(story)
        self._ways.show(ways)
        self._aside.update(aside)
        spare = _MOST_WORDS - words_beside - sum(word_count(field.text.plain) for field in (*story, *ways))
        most = max(_WORDS_OF_LINES[0], min(spare, _WORDS_OF_LINES[-1]))
        self._lines.show(own_lines(flag, self._rows(flag.trim), most) if flag else [])

    def _fields(self, flag: Finding, preview: Preview | None, *, is_roomy: bool) -> tuple[list[Field], list[Field]]:
        story, here = card_text.story_fields(Card(flag), preview, is_roomy=is_roomy), self._state.here
        if here and flag.is_open and flag.section in here.ledger.sections_let_go:
            story.append(Field.of("", detail.offer_to_ignore(flag)))
        return story, card_text.restore_fields(Card(flag), preview)

    def _title(self, flag: Finding) -> Content:
        owners = (styles.text(f"{name} · ", styles.STRONG) for name in self._state.owners(flag.trim))
        return styles.line(*owners, card_text.title(Card(flag)))

    def _position(self, flag: Finding | None) -> Content:
        cards, rest = self._state.queue
        for flags, which in ((cards, ""), (rest, " less likely")):
            if flag and (at := _index(flags, flag)) is not None:
                return styles.text(f"{at + 1} of {len(flags)}{which}", styles.MUTED)
        return Content()

    def _aside_text(self, flag: Finding | None, last_done: Content) -> Content:
        """What the last key did or, before any, what comes next."""
        if last_done:
            return styles.line(last_done, "   ", hints((key("undo"), "undo"))) if flag else last_done
        cards = self._state.queue.cards
        at = _index(cards, flag) if flag else None
        if at is None or at + 1 == len(cards):
            return Content()
        return styles.text(f"Next: {first_words(cards[at + 1].item.body, 7)}", styles.FAINT)

    def _rows(self, trim: Trim) -> list[Row]:
        if self._diff[0] != trim and (reviewed := self._state.reviewed):
            try:
                versions = self._state.session(trim).versions(trim)
            except TrimreviewError:
                return []  # the item itself is still shown, and the commits say why its file is not
            self._diff = trim, diff_rows(*versions, reviewed.findings or (), fold=False)
        return self._diff[1]


def _index(flags: Sequence[Finding], wanted: Finding) -> int | None:
    return next((at for at, flag in enumerate(flags) if flag.ref == wanted.ref), None)
