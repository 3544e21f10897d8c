"""The morning review: what it draws, and how it answers. Its keys are in `tui/commands`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.screen import Screen
from textual.widget import AwaitMount

from trimreview.deciding.commands import Question
from trimreview.errors import TrimreviewError
from trimreview.screens.dialogs import Consent, Option
from trimreview.screens.flag_list import FlagFilter
from trimreview.tui.controller import Controller
from trimreview.tui.previewer import Preview, Previewer
from trimreview.tui.state import ViewState
from trimreview.tui.typing_guard import TypingGuard
from trimreview.tui.workers import Workers
from trimreview.widgets import styles
from trimreview.widgets.review_layout import ReviewLayout
from trimreview.wording import visible

if TYPE_CHECKING:
    from trimreview.deciding.decide import Outcome


_T = TypeVar("_T")


class WorkerUpdated(Message):
    """The worker has a new snapshot, or has finished a job."""

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, WorkerUpdated)


class ReviewScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding(str(n), f"app.choose({n})", priority=True) for n in (1, 2, 3)]

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self.places, self.state, self.typing = workers, ViewState(), TypingGuard()
        self.controller, self.panes = Controller(workers, self.state, self), ReviewLayout(workers, self.state)
        self._previewer = Previewer(self, self.draw)
        self.flag_filter = FlagFilter()
        self._is_refusing = False

    @property
    def preview(self) -> Preview | None:
        return self._previewer.found

    def compose(self) -> ComposeResult:
        yield self.panes

    def on_mount(self) -> None:
        self.places.listen(lambda: self.post_message(WorkerUpdated()))
        self.on_worker_updated()

    def on_resize(self) -> None:
        self.draw()

    def on_virtual_list_clicked(self) -> None:
        self.draw()

    def on_worker_updated(self) -> None:
        snapshot = self.places.snapshot  # first, so that it is never ahead of the jobs' results
        self.places.deliver()
        if snapshot is not self.state.snapshot:
            self.state.take(snapshot)
        elif snapshot.is_scanning and not self.state.finding:
            self.state.arrange()  # the wait for the likeliest loss may be over
        self.draw()

    def draw(self) -> None:
        if self.places.ask and not self.state.has_model:
            self.state.wait_for_the_model()
        here = self.state.here
        self._previewer.follow(self.state.finding, here.session if here else None)
        self.panes.draw(self.preview, is_committing=self.controller.is_committing)

    def refuse(self, reason: str) -> None:
        """Say why a key did nothing, until the next key."""
        self.warn(reason)
        self._is_refusing = True

    def drop_refusal(self) -> None:
        if self._is_refusing:
            self._is_refusing = False
            self.app.clear_notifications()

    def report_done(self, what: str) -> None:
        self.panes.last_done = styles.line(("✓ ", styles.GOOD), (what, styles.MUTED))

    # What the controller reports

    def announce(self, outcome: "Outcome") -> None:
        self.report_done(f"{outcome.commit[:7]} {outcome.summary}")
        if outcome.warning:
            self.warn(f"{outcome.summary}. {outcome.warning}.")

    def warn(self, reason: str) -> None:
        self._is_refusing = False
        self.app.clear_notifications()
        self.notify(visible(reason), severity="warning", timeout=5 + len(reason) / 20, markup=False)

    def ask(self, question: Question) -> None:
        if not self.is_active:
            self.warn(f"Not restored. {question}")
            return
        options = [Option(styles.text(label), request) for label, request in question.answers.items()]
        dialog = Consent("Before it is restored", str(question), options)
        self.open(dialog, partial(self.controller.decide, in_doubt=True))

    def open(self, screen: Screen[_T | None], then: Callable[[_T], object] | None = None) -> AwaitMount:
        """Awaiting it holds back the next key until the screen is there to take it."""

        def answered(answer: _T | None) -> None:
            try:
                if answer and then:
                    then(answer)
            except TrimreviewError as error:
                self.refuse(str(error))
            self.draw()

        self.app.clear_notifications()
        return self.app.push_screen(screen, answered)
