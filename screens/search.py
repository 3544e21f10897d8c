"""Search today's whole record."""

import re
from functools import cached_property
from typing import ClassVar

from textual import work
from textual.actions import SkipAction
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, OptionList

from trimreview.checkout.lookups import search
from trimreview.config.model import Role
from trimreview.deciding.commands import PinLive
from trimreview.judging.verdict import Evidence
from trimreview.record.document import Document
from trimreview.screens.dialogs import Dialog
from trimreview.screens.evidence import EvidenceViewer
from trimreview.session import Session
from trimreview.tui.keys import key, keys_of
from trimreview.widgets import styles
from trimreview.widgets.detail import place
from trimreview.wording import count

_EXCERPT = 400  # characters


class _Query(Input):
    def check_consume_key(self, key: str, character: str | None) -> bool:
        return key not in keys_of("pin") and super().check_consume_key(key, character)


class Search(Dialog[PinLive]):
    DEFAULT_CLASSES = "page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("asterisk", "pin", priority=True, id="pin"),
        Binding("down", "move('cursor_down')"),
        Binding("up", "move('cursor_up')"),
        Binding("pagedown", "move('page_down')"),
        Binding("pageup", "move('page_up')"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__("Search the record", ("enter", "open in its file"), (key("pin"), "pin it"), ("escape", "back"))
        self._session = session
        self._hits: list[Evidence] = []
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
        documents = self._documents
        shortest = 2 if query.isascii() else 1  # one CJK character is a word
        self.call_later(self._show, query, search(documents, query) if len(query.strip()) >= shortest else None)

    def _show(self, query: str, hits: list[Evidence] | None) -> None:
        if query != self._input.value:
            self._search(self._input.value)
            return
        self._hits, self._is_searching = hits or [], False
        self._list.set_options(styles.line(place(hit), "\n", _excerpt(hit.text, query.split())) for hit in self._hits)
        self._list.highlighted = 0 if hits else None
        found = f"{count(len(hits), 'passage')} shown" if hits else "Nothing found"
        searched = count(len(self._documents), "file")
        self.box.border_subtitle = "" if hits is None else f"{found} · {searched} searched"
        if self._opens_when_found:
            self.on_input_submitted()

    async def action_move(self, action: str) -> None:
        self._has_moved = True
        await self._list.run_action(action)

    def action_pin(self) -> None:
        """A pin key that is a letter is typed into the query, until the cursor has moved among the hits."""
        is_typed = len(key("pin")) == 1 and not self._has_moved
        if is_typed or self._is_searching or self._list.highlighted is None:
            raise SkipAction
        hit = self._hits[self._list.highlighted]
        self.answer(PinLive(hit.path, hit.key))

    def on_input_submitted(self) -> None:
        self._opens_when_found = self._is_searching
        if not self._is_searching:
            self._list.action_select()

    def on_option_list_option_selected(self, chosen: OptionList.OptionSelected) -> None:
        documents = {document.path: document for document, _ in self._documents}
        self.app.push_screen(EvidenceViewer([self._hits[chosen.option_index]], documents.__getitem__, "today"))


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
