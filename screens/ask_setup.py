"""Turn on a second opinion: pick a tool, see what it would be sent, and check that it is fit."""

import shutil
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from trimreview.asking.check import Check, Score
from trimreview.config.ask import TOOLS, Ask, ask_for, save_ask
from trimreview.errors import Refused, TrimreviewError
from trimreview.screens.dialogs import Dialog
from trimreview.session import Session
from trimreview.tui.workers import Workers
from trimreview.widgets import styles
from trimreview.wording import count

_SENT = (
    "A model reads each deleted item with its evidence, clears false alarms, and finds losses that words miss.\n\n"
    "It is sent the items, passages of the record and of related documents, commit messages, file names and your "
    "decisions on like items. What looks like a secret is masked. It gets no tools, and decides nothing."
)


class AskSetup(Dialog[str]):
    """Its answer says what was turned on. Nothing of the repository is sent until the check has passed."""

    def __init__(self, workers: Workers) -> None:
        super().__init__(
            "Second opinion", ("1", "or another number checks that tool, then turns it on"), ("escape", "cancel")
        )
        self._offered = {str(at): ask_for(tool) for at, tool in enumerate(filter(shutil.which, TOOLS), 1)}
        if not self._offered:
            raise Refused(f"None of {', '.join(TOOLS)} is on PATH. For other ways, see --ask in `trimreview --help`.")
        self._places, self._is_measured = workers, False
        self._check: Check | None = None
        self._amount = Static(styles.text("Working out how much would be sent…", styles.MUTED), classes="question")
        self._tools, self._status = Static(classes="question"), Static()

    def body(self) -> ComposeResult:
        yield Static(styles.text(_SENT), classes="question")
        yield from (self._amount, self._tools, self._status)

    def on_mount(self) -> None:
        settings, workers = self._offered["1"], [worker for worker in self._places.all if worker.snapshot.session]
        found: list[list[str]] = []

        def measured(requests: list[str]) -> None:
            found.append(requests)
            if len(found) == len(workers):
                self._measured(settings, [request for own in found for request in own][: settings.budget])

        for worker in workers:
            measure = partial(Session.would_send, settings=settings, report=worker.snapshot.report)
            self._places.submit(worker.place.key, measure, measured, self._failed)

    def on_unmount(self) -> None:
        if self._check:
            self._check.close()

    def on_key(self, key: events.Key) -> None:
        settings = self._offered.get(key.key)
        if settings and self._is_measured and not (self._check or self.was_typed_blind(key)):
            check = self._check = Check(settings)
            self._status.update(styles.text(f"Checking {settings.name} on built-in cases…", styles.MUTED))
            self.run_worker(lambda: self.call_later(self._checked, key.key, check.score()), thread=True)

    def _measured(self, settings: Ask, requests: list[str]) -> None:
        self._is_measured = True
        amount = (
            f"This review would send {count(len(requests), 'request')}, {sum(map(len, requests)):,} characters in all."
        )
        later = f" From then on every review asks, in any repository, with up to {settings.budget} requests a run."
        self._amount.update(styles.line((amount, styles.STRONG), later))
        self._list_tools()

    def _list_tools(self) -> None:
        lines = (styles.line((f"{key} ", styles.KEY), tool.name) for key, tool in self._offered.items())
        self._tools.update(Content("\n").join(lines))

    def _failed(self, error: TrimreviewError) -> None:
        self._amount.update(styles.text(str(error) or "Interrupted. Press Escape, and try again.", styles.BAD))

    def _checked(self, key: str, score: Score) -> None:
        if not self.is_active:  # cancelled
            return
        settings, self._check = self._offered.pop(key), None
        if not score.is_fit:
            self._list_tools()
            self._status.update(styles.text(f"{settings.name}: {score}", styles.BAD))
            return
        self._places.ask = settings
        for worker in (worker for worker in self._places.all if worker.snapshot.session):
            self._places.submit(
                worker.place.key, partial(Session.use_model, settings=settings), lambda _: None, self._failed
            )
        try:
            self.answer(f"{settings.name} passed, and is turned on in {save_ask(settings.spec)}.")
        except (TrimreviewError, OSError) as error:
            self.answer(f"{settings.name} passed, and is turned on for this review only. {error}")
