"""The application: themes, the palette, and one place where a refused key says why."""

import os
import time
from functools import partial
from typing import Any, ClassVar

from textual import events, on
from textual.actions import SkipAction
from textual.app import App
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.message import Message
from textual.screen import Screen
from textual.widgets import Input, OptionList
from textual.worker import Worker

from trimreview.errors import TrimreviewError
from trimreview.git.write.signals import uninterrupted
from trimreview.screens.review import ReviewScreen
from trimreview.tui import theme
from trimreview.tui.commands import BY_NAME, DEFAULT_KEYS, KEY_BINDINGS, NOT_IN_PALETTE, WRITING, YIELDING
from trimreview.tui.first_run import FirstQuestions
from trimreview.tui.keys import keys_of, load_keymap, palette_name, spellings
from trimreview.tui.state import View
from trimreview.tui.workers import Workers
from trimreview.widgets import styles
from trimreview.widgets.card_text import ways_with_the_rest
from trimreview.widgets.commits_pane import WIDE

_IN_PALETTE = [name for name in BY_NAME if name not in NOT_IN_PALETTE]


class Actions(Provider):
    """Messages name an action as the palette does, so the one whose name is typed comes first."""

    async def discover(self) -> Hits:
        for name in sorted(_IN_PALETTE, key=lambda name: bool(keys_of(name))):
            yield DiscoveryHit(_label(name), partial(self.app.run_action, f"press({name!r})"))

    async def search(self, query: str) -> Hits:
        typed = palette_name(query.strip().lower())
        for name in _IN_PALETTE:
            if all(word in _label(name).plain.lower() for word in typed.split()):
                score = (palette_name(name) == typed) + palette_name(name).startswith(typed)
                yield Hit(score / 2, _label(name), partial(self.app.run_action, f"press({name!r})"))


def _label(name: str) -> Content:
    keys = f"  {' '.join(spellings(name))}"
    return styles.line((f"{palette_name(name):<16}", styles.STRONG), BY_NAME[name].meaning, (keys, styles.KEY))


class Palette(CommandPalette):
    def run_worker(self, *arguments: Any, **options: Any) -> Worker[Any]:
        """Textual's search fails if a fast key has closed the palette under it, which must not end the app."""
        options["exit_on_error"] = False
        return super().run_worker(*arguments, **options)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def choose_once(self, event: Message) -> None:
        """A doubled Enter would run the command twice, and close the screen under the palette."""
        if not self.is_active:
            event.prevent_default().stop()

    def dismiss(self, result: None = None) -> AwaitComplete:
        return super().dismiss(result) if self.is_active else AwaitComplete()


class TrimReviewApp(App[None]):
    COMMANDS = {Actions}  # noqa: RUF012 - Textual reads it from the class
    TITLE = "trimreview"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012 - Textual types it per instance
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "quit", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", show=False),
        *KEY_BINDINGS,
    ]

    def __init__(self, workers: Workers, first_run: FirstQuestions | None = None) -> None:
        if os.environ.get("NO_COLOR") == "":  # by the convention, an empty one does not count
            del os.environ["NO_COLOR"]
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        self._chosen_keys = load_keymap(DEFAULT_KEYS, YIELDING)
        self.review = ReviewScreen(workers)
        self._first_run = first_run
        for each in (theme.DARK, theme.LIGHT):
            self.register_theme(each)
        # Setting the theme in the usual way would parse the styles and draw the first frame twice.
        self.set_reactive(App.theme, theme.preferred().name)
        self.stylesheet.set_variables(self.get_css_variables())
        self.set_classes("-dark-mode" if self.current_theme.dark else "-light-mode")
        self.animation_level = "none"

    def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh(layout=True))
        if self._chosen_keys:
            self.set_keymap(self._chosen_keys)

    def on_worker_updated(self) -> None:
        """A first run asks once, and only while the first scan lasts."""
        if not (self._first_run and self.review.is_active):
            return
        is_last_chance, questions = not self.review.places.snapshot.is_scanning, self._first_run()
        if questions or is_last_chance:
            self._first_run = None
        if questions:
            from trimreview.screens.first_run import FirstRun

            self.review.open(FirstRun(self.review.places, questions), self.review.warn)

    def get_default_screen(self) -> Screen[None]:
        return self.review

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return theme.DARK.variables

    async def on_event(self, event: events.Event) -> None:
        """Here, a key is seen before the next one's binding runs."""
        if isinstance(event, events.Key):
            self.review.places.last_key = time.monotonic()
        if isinstance(event, events.Key) and not event.is_forwarded and self.review.is_active:
            bound = [key for name in BY_NAME for key in keys_of(name)]
            if hint := self.review.typing.note(event, bound):
                self.review.refuse(hint)
        await super().on_event(event)

    async def run_action(self, action: Any, *arguments: Any, **options: Any) -> bool:
        self.review.drop_refusal()
        try:
            return await super().run_action(action, *arguments, **options)
        except TrimreviewError as error:
            self.review.refuse(str(error))
            return True
        except KeyError:
            if "page_" not in str(action):  # Textual cannot page through a list that it has not drawn yet
                raise
            return True
        finally:
            if self.review.is_active:
                self.review.draw()

    async def action_press(self, name: str) -> None:
        if not self.review.is_active:
            raise SkipAction  # a dialog has keys of its own
        if name in WRITING:
            self.review.typing.require_a_pause()
        await BY_NAME[name].press(self.review)

    async def action_choose(self, number: int) -> None:
        """One of the ways that the card for the rest offers."""
        if self.review.state.view is View.REST and (name := ways_with_the_rest(self.review.state).get(number)):
            await self.action_press(name)

    def action_command_palette(self) -> None:
        if self.review.is_active:
            self.push_screen(Palette())

    def action_suspend_process(self) -> None:
        with uninterrupted():  # stopping with git's lock in hand would lock every agent out
            super().action_suspend_process()
