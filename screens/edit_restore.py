"""Choose a restore's destination, owner and words, and see what would be written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import click
from textual import on, work
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Label, OptionList, SelectionList, TextArea
from textual.worker import get_current_worker

from trimreview.deciding.commands import Choice
from trimreview.errors import as_failure
from trimreview.screens.dialogs import Dialog
from trimreview.tui.previewer import Preview
from trimreview.widgets import styles
from trimreview.widgets.field_list import FieldList
from trimreview.widgets.hints import hints
from trimreview.widgets.restore_preview import plan_fields
from trimreview.wording import one_line, visible

_MOST_PLACES = 500


class EditRestore(Dialog[Choice]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "restore", priority=True),
        Binding("ctrl+o", "open_editor", priority=True),
        Binding("ctrl+j", "break_line", priority=True),
    ]

    def __init__(
        self,
        words: str,
        sentences: Sequence[str],
        seat: str,
        find_places: Callable[[], Mapping[str, Choice]],
        preview: Callable[[Choice], Preview],
    ) -> None:
        """`words` are those that `r` would write, and `sentences` all that the item has."""
        super().__init__("Edit, then restore")
        self.hints.update(hints(("enter", "restore"), ("tab", "next"), ("ctrl+j", "new line"), ("ctrl+o", "editor")))
        self._original, self._preview = visible(words), preview
        self._find_places, self._places = find_places, {"by the sorting rule": Choice()}
        self._words = TextArea(self._original, highlight_cursor_line=False)
        self._sentences = [visible(sentence) for sentence in sentences] if len(sentences) > 2 else []
        self._destination = OptionList(*self._places)
        self._owner = Input(placeholder=visible(seat), compact=True)
        self._plan = FieldList(indent=2)
        self._refused: Choice | None = None

    def body(self) -> ComposeResult:
        yield self._words
        if self._sentences:
            picks = ((styles.text(one_line(s, 200)), at, s in self._original) for at, s in enumerate(self._sentences))
            yield SelectionList(*picks, compact=True)
        yield Horizontal(Label("To"), self._destination, Label("Owner"), self._owner, classes="fields")
        yield self._plan

    def on_mount(self) -> None:
        self._look_for_places()

    @work(thread=True, group="places")
    def _look_for_places(self) -> None:
        """Each is planned before it is offered, which can take seconds."""
        try:
            self.call_later(self._offer, self._find_places())
        except Exception as error:
            self.notify(f"No other place can be offered. {as_failure(error)}", severity="warning", markup=False)

    def _offer(self, places: Mapping[str, Choice]) -> None:
        if places:  # or else the plan says why there is none
            self._places = dict(list(places.items())[:_MOST_PLACES])
            self._destination.set_options(styles.text(one_line(name, 200)) for name in self._places)
            self._destination.highlighted = 0

    @property
    def _choice(self) -> Choice:
        place, words = list(self._places.values())[self._destination.highlighted or 0], self._words.text
        if place.whole:  # which goes back as it was
            return place
        return replace(place, owner=self._owner.value.strip() or None, text=None if words == self._original else words)

    @on(SelectionList.SelectionToggled)
    def _picked(self, toggled: SelectionList.SelectionToggled[int]) -> None:
        self._words.text = " ".join(self._sentences[at] for at in sorted(toggled.selection_list.selected))

    @on(TextArea.Changed)
    @on(Input.Changed)
    @on(OptionList.OptionHighlighted)
    def _changed(self) -> None:
        self._show_plan(self._choice)

    @work(thread=True, exclusive=True)
    def _show_plan(self, choice: Choice) -> None:
        preview = self._preview(choice)
        if not get_current_worker().is_cancelled:
            self._refused = None if preview.plan else choice
            self.call_later(self._plan.show, plan_fields(preview, "→"))

    def action_break_line(self) -> None:
        self._words.call_later(self._words.insert, "\n")

    def action_open_editor(self) -> None:
        try:
            with self.app.suspend():
                edited = _in_editor(self._words.text)
        except SuspendNotSupported:
            edited = _in_editor(self._words.text)
        if edited is None:
            self.notify("The editor saved nothing. Set EDITOR to choose another.", severity="warning")
        else:
            self._words.text = visible(edited).strip()

    def action_restore(self) -> None:
        """By way of the focused field's queue, so that it has every letter typed before Enter."""
        (self.focused or self).call_later(self._submit)

    def _submit(self) -> None:
        """The dialog stays if this would be refused, so that what was typed is not lost."""
        if self._choice == self._refused:
            self.notify("It cannot be restored like that. Change it, or press Escape.", severity="warning")
        else:
            self.answer(self._choice)


def _in_editor(text: str) -> str | None:
    try:
        return click.edit(text, extension=".md")
    except click.ClickException:
        return None
