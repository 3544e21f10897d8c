"""Turn the operator's decisions into jobs. The view shows each as made at once, and the commit follows."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Protocol

from msgspec import structs

from trimreview.deciding.commands import (
    Close,
    Command,
    IgnoreSection,
    Later,
    LeaveUnread,
    Pin,
    PinLive,
    Question,
    Restore,
    SignOff,
    Stale,
    Undo,
)
from trimreview.errors import Interrupted, TrimreviewError
from trimreview.model.decision import Decision
from trimreview.model.finding import Decided, Finding
from trimreview.model.report import Report
from trimreview.session import Session
from trimreview.tui.snapshot import Snapshot
from trimreview.tui.state import ViewState
from trimreview.tui.workers import Workers
from trimreview.wording import count, one_line

if TYPE_CHECKING:
    from trimreview.deciding.decide import Outcome


Flags = tuple[Finding, ...]
_SECONDS_TO_ANSWER = 1.0


class Listener(Protocol):
    def announce(self, outcome: "Outcome") -> None: ...
    def warn(self, reason: str) -> None: ...
    def refuse(self, reason: str) -> None: ...
    def ask(self, question: Question) -> None: ...


@dataclass(eq=False)
class _Decided:
    """One place's commit for a key that was pressed since the app opened."""

    place: str
    findings: Flags  # as they were before it
    press: object  # the same for all that one key decided
    job: int = 0
    name: str | None = None  # once it is committed
    pressed: float = field(default_factory=time.monotonic)


class Controller:
    def __init__(self, workers: Workers, state: ViewState, listener: Listener) -> None:
        self._workers, self._state, self._listener = workers, state, listener
        self._made: list[_Decided] = []

    @property
    def is_committing(self) -> bool:
        return any(not made.name for made in self._made)

    def decide(
        self, command: Restore | Stale | Close | Later | LeaveUnread | Pin | IgnoreSection, *, in_doubt: bool = False
    ) -> None:
        """One commit in each place. One that is `in_doubt` will probably ask something, so the cursor waits for it."""

        def move_on(made: _Decided) -> None:
            answer = Decided(Decision(command.action))
            state.move_past(made.job, [(finding, answer) for finding in made.findings], command.findings)

        state, press = self._state, object()
        for place in dict.fromkeys(finding.trim.place for finding in command.findings):
            own = tuple(finding for finding in command.findings if finding.trim.place == place)
            made = _Decided(place, () if isinstance(command, Pin) else own, press)  # a pin settles nothing
            self._commit(made, structs.replace(command, findings=own), move_on if in_doubt else None)
            if made.findings and not in_doubt:
                move_on(made)

    def pin(self, place: str, command: PinLive) -> None:
        self._commit(_Decided(place, (), object()), command)

    def sign_off(self, shown: Sequence[tuple[Snapshot, Report]], others: Mapping[Decision, str]) -> None:
        """One commit in each place. The summary has listed the `others`, which were decided elsewhere."""
        press, signed = object(), {place.place.key for place, _ in shown}
        self.accept({decision: place for decision, place in others.items() if place not in signed})
        for place, report in shown:
            self._state.signed_past.update(finding.ref for finding in report.postponed)
            assert place.scope
            command = SignOff(place.scope, report, force=True)
            self._commit(_Decided(place.place.key, (), press), command, seen=place.decided_elsewhere)

    def reopen(self, decisions: Mapping[Decision, str]) -> None:
        def undo_each(own: Sequence[Decision], session: Session) -> "Outcome":
            outcomes = [session.decide(Undo(decision)) for decision in reversed(own)]
            warning = "; ".join(outcome.warning for outcome in outcomes if outcome.warning)
            return outcomes[-1]._replace(summary=f"Reopen {count(len(own), 'decision')}", warning=warning)

        for place in dict.fromkeys(decisions.values()):
            own = [decision for decision in decisions if decisions[decision] == place]
            self._workers.submit(place, partial(undo_each, own), self._listener.announce, self._failed)

    def accept(self, decisions: Mapping[Decision, str]) -> None:
        for place in dict.fromkeys(decisions.values()):
            self._workers.submit(place, partial(Session.mark_seen, decisions=decisions), lambda _: None, self._failed)

    def _failed(self, error: TrimreviewError) -> None:
        self._listener.warn(str(error))

    def undo(self) -> None:
        """All that the last key decided or, after a restart, the newest decision of any place."""
        last = [made for made in self._made if made.press is self._made[-1].press]
        self._made = [made for made in self._made if made not in last]
        for made in last:
            self._undo(made.place, made)
        if not last:
            self._undo(self._state.place or self._state.snapshot.last_decided_in, None)

    def _undo(self, place: str, made: _Decided | None) -> None:
        def work(session: Session) -> "Outcome":
            if made and not made.name:  # or it would undo the decision before that one
                raise Interrupted
            return session.decide(Undo())

        def undone(outcome: "Outcome") -> None:
            if not made or made.name != outcome.decision.name or not made.findings:
                self._state.forget(job)
                targets = {(place, target.commit, target.path, target.key) for target in outcome.decision.items}
                self._state.want(job, lambda f: (f.trim.place, f.trim.commit.id, f.trim.path, f.item.key) in targets)
            self._listener.announce(outcome)

        def failed(error: TrimreviewError) -> None:
            self._state.forget(job)
            if isinstance(error, Interrupted):
                return
            if made:
                self._made.append(made)
                self._listener.warn(str(error))
            else:
                self._listener.refuse(str(error))

        job = self._workers.submit(place, work, undone, failed)
        if made and made.findings:
            self._state.expect(job, ((finding, finding.answer) for finding in made.findings))
            self._state.go_back_to(made.findings)

    def _commit(
        self,
        made: _Decided,
        command: Command,
        then: Callable[[_Decided], None] | None = None,
        seen: Sequence[Decision] = (),
    ) -> None:
        def commit(session: Session) -> "Outcome":
            outcome = session.decide(command)
            made.name = outcome.decision.name
            session.mark_seen([*seen, outcome.decision])
            return outcome

        def committed(outcome: "Outcome") -> None:
            if then and made in self._made:
                then(made)
            self._listener.announce(outcome)

        made.job = self._workers.submit(made.place, commit, committed, partial(self._refused, made))
        self._made.append(made)

    def _refused(self, made: _Decided, error: TrimreviewError) -> None:
        """The cursor goes back only as a prompt answer to the last key. Later, it would misdirect the next one."""
        self._made = [other for other in self._made if other is not made]
        self._state.forget(made.job)
        is_latest, snapshot = made.job == self._workers.submitted, self._state.snapshot
        if not made.findings:
            place = snapshot.places.get(made.place)
            self._listener.warn(snapshot.named(place, str(error)) if place else str(error))
        elif is_latest and isinstance(error, Question):
            self._state.go_to(made.findings[0])
            self._listener.ask(error)
        elif is_latest and time.monotonic() < made.pressed + _SECONDS_TO_ANSWER:
            self._state.go_to(made.findings[0])
            self._listener.warn(str(error))
        else:
            self._listener.warn(f"Not decided: “{one_line(made.findings[0].item.body, 50)}” {error}")
