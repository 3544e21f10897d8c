"""Small questions: pick one of these, or type a line."""

import time
from collections.abc import Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, OptionList, Static

from trimreview.widgets import styles
from trimreview.widgets.hints import hints

_T = TypeVar("_T")
_SECONDS_TO_SEE = 0.1


def following(options: Sequence[_T], current: _T) -> _T:
    return options[(options.index(current) + 1) % len(options)] if current in options else options[0]


class Dialog(ModalScreen[_T | None]):
    """A titled box, which Escape closes with no answer."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", priority=True)]

    def __init__(self, title: str | Content, *keys: tuple[str, str]) -> None:
        super().__init__()
        self.box = Vertical(classes="box")
        self.box.border_title = styles.text(title) if isinstance(title, str) else title
        self.hints = Static(hints(*keys), classes="hints")
        self._opened = time.monotonic()

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.body()
            yield self.hints

    def on_mount(self) -> None:
        self.set_focus(next(iter(self.focus_chain), None))  # now, since the next key may already be on its way

    def was_typed_blind(self, key: events.Key) -> bool:
        """Whether a key was doubled, pasted or typed ahead, and so cannot be an answer to this question."""
        return key.time < self._opened + _SECONDS_TO_SEE

    def answer(self, value: _T) -> None:
        if self.is_active:  # a doubled Enter answers once
            self.dismiss(value)


class Option(NamedTuple, Generic[_T]):
    label: Content
    value: _T


class Choose(Dialog[_T]):
    def __init__(self, title: str, question: str, options: Sequence[Option[_T]]) -> None:
        super().__init__(title, ("enter", "or a number chooses"), ("escape", "cancel"))
        self._question, self._options = question, options

    def body(self) -> ComposeResult:
        if self._question:
            yield Static(styles.text(self._question), classes="question")
        numbered = enumerate(self._options, 1)
        yield OptionList(*(styles.line((f"{at if at < 10 else ' '} ", styles.KEY), o.label) for at, o in numbered))

    def on_key(self, key: events.Key) -> None:
        if key.key in list("123456789")[: len(self._options)]:
            self.answer(self._options[int(key.key) - 1].value)

    def on_option_list_option_selected(self, chosen: OptionList.OptionSelected) -> None:
        self.answer(self._options[chosen.option_index].value)


class Consent(Choose[_T]):
    """A question that the operator did not expect, so a key that was already on its way is no answer."""

    def on_key(self, key: events.Key) -> None:
        if self.was_typed_blind(key):
            key.stop().prevent_default()


class Prompt(Dialog[str]):
    def __init__(self, title: str, question: Content, placeholder: str, verb: str, offered: str = "") -> None:
        """Typing replaces what is `offered`."""
        super().__init__(title, ("enter", verb), ("escape", "cancel"))
        self._question, self._placeholder, self._offered = question, placeholder, offered

    def body(self) -> ComposeResult:
        yield Static(self._question, classes="question")
        yield Input(self._offered, placeholder=self._placeholder)

    def on_input_submitted(self, submitted: Input.Submitted) -> None:
        if submitted.value.strip():
            self.answer(submitted.value.strip())
        else:
            self.notify(f"Type {self._placeholder}, or press Escape.", severity="warning", markup=False)
