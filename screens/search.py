"""Search the cards, today's record, and the rest of the repository."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

from textual import work
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList

from trimreview.checkout.lookups import any_file, search, search_outside
from trimreview.config.model import Role
from trimreview.deciding.commands import PinLive
from trimreview.errors import TrimreviewError
from trimreview.judging.verdict import Evidence
from trimreview.model.card import Card
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import fold
from trimreview.screens.dialogs import Dialog
from trimreview.screens.evidence import EvidenceViewer
from trimreview.session import Session
from trimreview.tui.keys import keys_of
from trimreview.widgets import styles
from trimreview.widgets.detail import place
from trimreview.wording import count

_EXCERPT = 400  # characters
_MOST_CARDS = 100


def _pin_keys() -> list[str]:
    """The review has no default key for it, but a search has."""
    return keys_of("pin") or ["asterisk"]


class _Query(Input):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key not in _pin_keys() and super().check_consume_key(key, character)


class Search(Dialog[PinLive | Finding]):
    DEFAULT_CLASSES = "page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("asterisk", "pin", priority=True, id="pin"),
        Binding("down", "move('cursor_down')"),
        Binding("up", "move('cursor_up')"),
        Binding("pagedown", "move('page_down')"),
        Binding("pageup", "move('page_up')"),
    ]

    def __init__(self, session: Session, flags: Sequence[Finding]) -> None:
        super().__init__(
            "Search the cards and the repository", ("enter", "open"), (_pin_keys()[0], "pin it"), ("escape", "back")
        )
        self._session, self._flags = session, flags
        self._hits: list[Finding | Evidence] = []
        self._is_searching = self._opens_when_found = self._has_moved = False
        self._input, self._list = _Query(placeholder="words, a name or an id"), OptionList()
        self._list.can_focus = False

    @cached_property
    def _documents(self) -> list[tuple[Document, Role]]:
        return self._session.record()

    def body(self) -> ComposeResult:
        yield self._input
        yield self._list

    def on_input_changed(self) -> None:
        """One search at a time, since a thread cannot be stopped and each letter would start another."""
        self._opens_when_found = self._has_moved = False
        self.box.border_subtitle = "Searching…"
        if not self._is_searching:
            self._is_searching = True
            self._search(self._input.value)

    @work(thread=True)
    def _search(self, query: str) -> None:
        shortest = 2 if query.isascii() else 1  # one CJK character is a word
        self.call_later(self._show, query, self._find(query) if len(query.strip()) >= shortest else None)

    def _find(self, query: str) -> list[Finding | Evidence]:
        words = fold(query).split()
        cards = [flag for flag in self._flags if all(word in fold(_card_text(flag)) for word in words)]
        try:
            outside = search_outside(self._session.checkout, query)
        except TrimreviewError as error:
            self.notify(f"Only the cards and the record were searched: {error}.", severity="warning", markup=False)
            outside = []
        return [*cards[:_MOST_CARDS], *search(self._documents, query), *outside]

    def _show(self, query: str, hits: list[Finding | Evidence] | None) -> None:
        if query != self._input.value:
            self._search(self._input.value)
            return
        self._hits, self._is_searching = hits or [], False
        self._list.set_options(_row(hit, query.split()) for hit in self._hits)
        self._list.highlighted = 0 if hits else None
        found = f"{count(len(hits), 'passage')} shown" if hits else "Nothing found"
        self.box.border_subtitle = "" if hits is None else found
        if self._opens_when_found:
            self.on_input_submitted()

    async def action_move(self, action: str) -> None:
        self._has_moved = True
        await self._list.run_action(action)

    def action_pin(self) -> None:
        """A pin key that is a letter is typed into the query, until the cursor has moved among the hits."""
        is_typed = len(_pin_keys()[0]) == 1 and not self._has_moved
        if is_typed or self._is_searching or self._list.highlighted is None:
            raise SkipAction
        hit = self._hits[self._list.highlighted]
        if isinstance(hit, Evidence) and hit.key:
            self.answer(PinLive(hit.path, hit.key))
        else:
            self.notify("Only a passage of the record can be pinned here.", severity="warning")

    def on_input_submitted(self) -> None:
        self._opens_when_found = self._is_searching
        if not self._is_searching:
            self._list.action_select()

    def on_option_list_option_selected(self, chosen: OptionList.OptionSelected) -> None:
        if isinstance(hit := self._hits[chosen.option_index], Finding):
            self.answer(hit)
        else:
            self.app.push_screen(EvidenceViewer([hit], self._read, "today"))

    def _read(self, path: str) -> Document:
        in_the_record = (document for document, _ in self._documents if document.path == path)
        return next(in_the_record, None) or any_file(self._session.checkout, path)


def _card_text(flag: Finding) -> str:
    return f"{flag.item.text} {Card(flag).what}" if flag.opinion else flag.item.text


def _row(hit: Finding | Evidence, words: list[str]) -> Content:
    if isinstance(hit, Evidence):
        return styles.line(place(hit), "\n", _excerpt(hit.text, words))
    where = styles.line(
        styles.mark(hit), (f" card, {hit.status}", styles.STRONG), (f" from {hit.trim.path}", styles.MUTED)
    )
    return styles.line(where, "\n", _excerpt(_card_text(hit), words))


def _excerpt(text: str, words: list[str]) -> Content:
    text, phrase = " ".join(text.split()), " ".join(words)
    words = [phrase] if phrase.lower() in text.lower() else words
    start = max(0, text.lower().find(words[0].lower()) - _EXCERPT // 2)
    cut_before = "…" if start else ""
    cut_after = "…" if len(text) > start + _EXCERPT else ""
    excerpt = styles.text(cut_before + text[start : start + _EXCERPT] + cut_after)
    for word in words:
        excerpt = excerpt.highlight_regex(f"(?i){re.escape(word)}", style="bold underline $warning")
    return excerpt
