"""Drive the real app through Textual's pilot, and read what it shows."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import asynccontextmanager
from functools import partial

from textual import events

from trimreview.config.ask import has_chosen, load_ask
from trimreview.git.place import Place
from trimreview.inbox.places import listed_places
from trimreview.review.scope import Scope
from trimreview.tui.app import TrimReviewApp
from trimreview.tui.commands import BY_NAME
from trimreview.tui.first_run import something_to_ask
from trimreview.tui.workers import Workers

_PATIENCE = 30  # seconds: only a failing test waits this long


class AppDriver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.workers, self.state = self.app.review.places, self.app.review.state

    @property
    def lines(self) -> list[str]:
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    @property
    def item(self) -> str | None:
        """The words of the item under the cursor."""
        return self.state.finding and self.state.finding.item.body

    @property
    def warning(self) -> str:
        return " ".join(notification.message for notification in self.app._notifications)

    async def until(self, holds) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not holds():
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.01)
        await self.pilot.pause()

    async def sees(self, words: str) -> None:
        await self.until(lambda: words in self.text)

    async def idle(self) -> None:
        await self.pilot.pause()
        await self.until(lambda: self.workers.is_idle and self.state.snapshot is self.workers.snapshot)

    async def press(self, *keys: str) -> None:
        """Each key, as one who waits for its effect would press it. The name of an action runs it from the palette."""
        for key in keys:
            if key in BY_NAME and not BY_NAME[key].default:
                await self.app.run_action(f"press({key!r})")
            else:
                await self.pilot.press(key)
            await self.idle()

    async def answer(self, key: str) -> None:
        """Read the dialog first."""
        await asyncio.sleep(0.15)
        await self.press(key)

    async def burst(self, keys: Iterable[str]) -> None:
        """Keys that all arrive at once, as from a fast hand or a terminal that does not bracket a paste."""
        for each in keys:
            name = {" ": "space", "\n": "enter"}.get(each, each)
            self.app.post_message(events.Key(name, each if len(each) == 1 else None))
        await self.pilot.pause()
        await self.idle()

    async def click(self, words: str) -> None:
        y, line = next((y, line) for y, line in enumerate(self.lines) if words in line)
        await self.pilot.click(offset=(line.index(words), y))
        await self.idle()


@asynccontextmanager
async def open_app(folder=None, size=(160, 45), scope=None, first_run=False, wait=True, ask=None):
    """With no folder, the inbox."""
    settings = scope or Scope(), ask or load_ask(None)
    with Workers.around(Place(folder), *settings) if folder else Workers(listed_places(), *settings) as workers:
        asks = partial(something_to_ask, workers, has_chosen_a_model=has_chosen(None)) if first_run else None
        async with TrimReviewApp(workers, asks).run_test(size=size, notifications=True) as pilot:
            opened = AppDriver(pilot)
            if wait:
                await opened.idle()
            yield opened
