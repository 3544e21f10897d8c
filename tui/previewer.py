"""Look up an item's origin and plan its restore, away from the screen's thread."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from textual.widget import Widget

from trimreview.deciding.commands import UNCOMMITTED, Choice
from trimreview.errors import TrimreviewError, as_failure
from trimreview.git.history import Commit
from trimreview.model.finding import DECIDED, Finding
from trimreview.session import Session
from trimreview.tui.worker import SECONDS_TO_DRAW

if TYPE_CHECKING:
    from trimreview.deciding.restoration import Restoration


class Preview(NamedTuple):
    """What takes a moment to look up."""

    origin: Commit | None
    plan: "Restoration | None"
    refusal: str = ""  # why there is no plan


def preview(session: Session, finding: Finding, choice: Choice) -> Preview:
    first = None
    with suppress(TrimreviewError):
        first = session.origin(finding)
    if not finding.trim.is_committed:
        return Preview(first, None, UNCOMMITTED)
    if finding.status in DECIDED:
        return Preview(first, None)
    try:
        return Preview(first, session.plan(finding, choice))
    except Exception as error:
        return Preview(first, None, str(as_failure(error)))


class Previewer:
    """Keeps the preview of the item under the cursor, and calls `changed` when a new one has been found."""

    def __init__(self, host: Widget, changed: Callable[[], None]) -> None:
        self._host, self._changed = host, changed
        self._subject: tuple[object, ...] = ()
        self.found: Preview | None = None

    def follow(self, finding: Finding | None, session: Session | None) -> None:
        """After a commit, the same item's old preview stays up until the new one is ready."""
        subject = (finding.ref, finding.status in DECIDED, session.head) if finding and session else ()
        if subject != self._subject:
            self.found = self.found if subject[:2] == self._subject[:2] else None
            self._subject = subject
            if finding and session:
                start = partial(self._start, session, finding, subject)
                self._host.call_after_refresh(self._host.set_timer, SECONDS_TO_DRAW, start)

    def _start(self, session: Session, finding: Finding, subject: tuple[object, ...]) -> None:
        def look_up() -> None:
            self._host.call_later(take, preview(session, finding, Choice()))

        def take(found: Preview) -> None:
            if subject == self._subject:
                self.found = found
                self._changed()

        if subject == self._subject:
            self._host.run_worker(look_up, thread=True)
