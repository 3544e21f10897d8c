"""The front door, for the commands, the app and outside programs alike."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from trimreview.checkout.beside import untracked_files
from trimreview.checkout.identity import Identity
from trimreview.config.ask import Ask, load_ask
from trimreview.config.model import Role
from trimreview.deciding.commands import Choice, Close, Later, Pin, Restore, SignOff, Stale, Undo
from trimreview.errors import Refused, UnknownId
from trimreview.git.branches import place_named
from trimreview.git.place import UNTRACKED, Place
from trimreview.git.repo import Repo
from trimreview.git.write.signals import finish_before_exit
from trimreview.inbox.elsewhere import with_warnings_of_elsewhere
from trimreview.inbox.inner import untracked_place
from trimreview.model.finding import Finding
from trimreview.model.progress import Progress, quietly
from trimreview.model.report import Report
from trimreview.results import Scan, as_scan
from trimreview.review.scope import Scope
from trimreview.session import Session

if TYPE_CHECKING:
    from trimreview.deciding.decide import Outcome

StrPath = str | os.PathLike[str]


@contextmanager
def open_review(
    path: StrPath = ".",
    *,
    config: StrPath | None = None,
    ask: str | Ask | None = None,
    ref: str | None = None,
    progress: Progress = quietly,
) -> Iterator["Review"]:
    """Open the repository around `path`. `config` is a file to use in place of `.trimreview.toml`.

    `ask` names a model to read the night, as `--ask` does, and has the same defaults.
    `ref` names a branch to read and decide on, in place of the one that is checked out.

    In the main thread, SIGINT, SIGTERM and SIGHUP wait until a commit that is under way has ended.
    `progress(activity, done, total)` is called during long work.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    review = Review(Place(Path(path), config=Path(config) if config else None), ref, load_ask(ask), progress)
    try:
        with finish_before_exit() if is_main_thread else nullcontext():
            yield review
    finally:
        review.close_sessions()


class Review:
    """One repository. Each decision is one commit, or else raises `Refused` with nothing changed."""

    def __init__(self, place: Place, ref: str | None, ask: Ask | None, progress: Progress) -> None:
        self._place, self._ref, self._ask, self.progress = place, ref, ask, progress
        self._sessions: dict[Place, Session] = {}
        self.session = self._open(ref)  # for trimreview's own commands: it may change in any release
        self._scanned_ref = self._decided_on = ref
        self._shown: tuple[Scope, Report] | None = None

    def close_sessions(self) -> None:
        for session in self._sessions.values():
            session.close()

    @property
    def repairs(self) -> list[str]:
        """What was done about an earlier write that was killed. Each decision looks for one first."""
        return [repair for session in self._sessions.values() for repair in session.repairs]

    def scan(
        self,
        *,
        since: str | None = None,
        all: bool = False,
        commits: Sequence[str] = (),
        seat: str | None = None,
        ref: str | None = None,
    ) -> Scan:
        """Judge the trims in a range: by default, those that wait for a sign-off. The repository is not changed."""
        scope, self._scanned_ref = Scope(since, all, tuple(commits), seat), ref or self._ref
        session = self._open(ref) if ref else self.session
        report = with_warnings_of_elsewhere(session, self.report(scope, session), seat)
        return as_scan(report, session.ids(scope, report.findings(), self.progress), session.overview())

    def restore(
        self,
        id: str,
        *,
        to: Literal["handoff", "tasks", "memory"] | None = None,
        in_place: bool = False,
        owner: str | None = None,
        text: str | None = None,
        file: str | None = None,
        heading: str | None = None,
        whole: Literal["section", "file"] | None = None,
        force: bool = False,
    ) -> "Outcome":
        """Restore an item by the sorting rule. Over a cap, or for a secret, raises `NeedsConsent` unless forced."""
        if to not in (None, "handoff", "tasks", "memory") or (to and in_place):
            raise Refused('Give either to="handoff", "tasks" or "memory", or in_place=True.')
        if sum(map(bool, (to or in_place, file, whole))) > 1 or (heading and not file):
            raise Refused("Give only one of to, in_place, file and whole. A heading needs a file.")
        if whole not in (None, "section", "file") or (whole and text):
            raise Refused('Give whole="section" or "file", and no text with it.')
        choice = Choice(Role(to) if to else None, in_place, owner, text, file, heading, whole)
        session, (finding,) = self._find(id)
        findings = session.with_its_neighbours(finding, choice)
        return session.decide(Restore(findings, choice, agreed=force, over_cap=force))

    def stale(self, id: str, *more: str) -> "Outcome":
        """Let items go, and their repeats too."""
        session, findings = self._find(id, *more)
        return session.decide(Stale(findings))

    def close(self, id: str, evidence: str) -> "Outcome":
        """Record that an item was finished."""
        session, findings = self._find(id)
        return session.decide(Close(findings, evidence))

    def later(self, id: str, *more: str) -> "Outcome":
        """Keep flags for the next review. A sign-off passes them, and they are then open again."""
        session, findings = self._find(id, *more)
        return session.decide(Later(findings))

    def pin(self, id: str) -> "Outcome":
        """Make any later loss of an item, or change to it, a flag. `id` may also be the PATH:LINE of a live item."""
        if ":" in id:
            from trimreview.deciding.pin import item_at

            session = self._writer(self._ref)
            return session.decide(item_at(session.checkout, id))
        session, findings = self._find(id)
        return session.decide(Pin(findings))

    def undo(self) -> "Outcome":
        """Take back the last decision or sign-off, with a new commit."""
        return self._writer(self._decided_on).decide(Undo())

    def sign_off(self, *, force: bool = False) -> "Outcome":
        """Sign off the trims of the last `scan`, and none that came since. Without one, those that are waiting.

        With open flags, raises `NeedsConsent` unless forced, which records them as waived.
        """
        session = self._writer(self._scanned_ref)
        scope, shown = self._shown or (Scope(), self.report(Scope(), session))
        if any(reviewed.trim.place != session.repo.place.key for reviewed in shown.trims):
            local = Identity.of(session.repo).branch
            raise Refused(f"Sign-offs of that branch are committed to {local}. Scan and sign off {local}.")
        outcome = session.decide(SignOff(scope, shown, force))
        self._shown = None
        return outcome

    def report(self, scope: Scope, session: Session | None = None) -> Report:
        """For trimreview's own commands."""
        session = session or self.session
        session.refresh()
        report = session.final_report(scope, self.progress)
        self._shown = scope, report
        return report

    def mark_seen(self, outcome: "Outcome") -> None:
        """For trimreview's own commands."""
        self._open(self._decided_on, to_write=True).mark_seen([outcome.decision])

    def _open(self, ref: str | None, *, to_write: bool = False) -> Session:
        if ref == UNTRACKED:
            place = self._untracked_place
        else:
            place = place_named(Repo(self._place), ref, to_write=to_write) if ref else self._place
        if place not in self._sessions:
            self._sessions[place] = Session(place, self._ask)
        return self._sessions[place]

    @cached_property
    def _untracked_place(self) -> Place:
        checkout = self._open(None).checkout
        if not (place := untracked_place(checkout, untracked_files(checkout.repo, checkout.config))):
            raise Refused("Git tracks every live file here. Leave out --ref.")
        return place

    def _writer(self, ref: str | None) -> Session:
        session, self._decided_on = self._open(ref, to_write=True), ref
        session.recover()
        session.refresh()
        return session

    def _find(self, *ids: str) -> tuple[Session, tuple[Finding, ...]]:
        """On the review's own branch or, for ids that it lacks, on the one that was last scanned."""
        try:
            session = self._writer(self._ref)
            return session, tuple(session.find(ids, self.progress))
        except UnknownId:
            if self._scanned_ref == self._ref:
                raise
        session = self._writer(self._scanned_ref)
        return session, tuple(session.find(ids, self.progress))
