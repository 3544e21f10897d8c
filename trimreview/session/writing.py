"""What the commands and the app may write to a place. Each part is imported when it is first needed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.load import named_config
from trimreview.config.ask import Ask
from trimreview.config.loading import CONFIG_NAME
from trimreview.config.model import Role
from trimreview.errors import Refused, TrimreviewError
from trimreview.git.place import Place
from trimreview.model.decision import Decision
from trimreview.model.finding import Finding
from trimreview.model.report import Report
from trimreview.model.trim import Trim
from trimreview.review.scope import Scope
from trimreview.review.seen import SeenDecisions
from trimreview.session.reading import ReadingSession
from trimreview.wording import count

if TYPE_CHECKING:
    from trimreview.deciding.decide import Outcome
    from trimreview.deciding.request import RestoreRequest
    from trimreview.deciding.restoration import Choice
    from trimreview.tidy.tidy import Tidied

UNCOMMITTED = "This trim is not committed yet, so it is read-only. An agent may still be working on it."


class Session(ReadingSession):
    def __init__(self, place: Place, ask: Ask | None = None) -> None:
        super().__init__(place, ask)
        self.repairs: list[str] = []  # what `recover` has done

    def obstacle(self) -> str | None:
        """Why no decision can be committed now."""
        from trimreview.git.write.commit import obstacle

        return obstacle(self._checkout.repo)

    def recover(self) -> list[str]:
        """Finish or roll back a write that was killed. What was done, or could not be, joins `repairs`."""
        from trimreview.deciding.decide import recover_interrupted_write

        try:
            notes = recover_interrupted_write(self._checkout)
        except TrimreviewError as error:  # reviewing goes on where writing cannot
            notes = [str(error)]
        self.repairs += [note for note in notes if note not in self.repairs]
        return notes

    def restore(self, request: "RestoreRequest") -> "Outcome":
        return self._decide(request.findings, request.carry_out)

    def with_its_neighbours(self, finding: Finding, choice: "Choice") -> tuple[Finding, ...]:
        """A finding, and the other open flags that restoring its whole section or file decides."""
        from trimreview.deciding.whole import decided_with

        trims = self.report(Scope(commits=(finding.trim.commit.id,))).trims if choice.whole else ()
        flags = [flag for reviewed in trims if reviewed.trim.ref == finding.trim.ref for flag in reviewed.open_flags]
        return decided_with(finding, flags, choice)

    def mark_stale(self, findings: Sequence[Finding]) -> "Outcome":
        from trimreview.deciding.marks import mark_stale

        return self._decide(findings, lambda checkout: mark_stale(checkout, findings))

    def close_items(self, findings: Sequence[Finding], evidence: str) -> "Outcome":
        from trimreview.deciding.marks import close

        return self._decide(findings, lambda checkout: close(checkout, findings, evidence))

    def postpone(self, findings: Sequence[Finding]) -> "Outcome":
        from trimreview.deciding.marks import postpone

        return self._decide(findings, lambda checkout: postpone(checkout, findings))

    def pin(self, finding: Finding) -> "Outcome":
        from trimreview.deciding.marks import pin

        return self._decide([finding], lambda checkout: pin(checkout, finding))

    def ignore_section(self, title: str, findings: Sequence[Finding]) -> "Outcome":
        from trimreview.deciding.marks import ignore_section

        return self._decide(findings, lambda checkout: ignore_section(checkout, title, findings))

    def undo(self) -> "Outcome":
        from trimreview.deciding.undo import undo

        return self._decide((), undo)

    def sign_off(self, scope: Scope, shown: Report, *, force: bool) -> "Outcome":
        from trimreview.deciding.signoff import sign_off

        def commit(checkout: Checkout) -> "Outcome":
            began = None if scope.commits else shown.began  # one old commit must not start every later review
            # A side branch's start would reach the main one with its merge, and reopen history there.
            needs_a_start = scope.after is None and not checkout.ledger.has_begun
            start = self._scanner.earliest_start(checkout, scope, began) if needs_a_start else None
            return sign_off(checkout, replace(shown, began=start), self.report(scope), force=force)

        return self._decide((), commit)

    def decided_elsewhere(self) -> list[Decision]:
        """Since the operator's last review, and not at their own screen."""
        return SeenDecisions(self._checkout).unseen()

    def mark_seen(self, decisions: Iterable[Decision]) -> None:
        SeenDecisions(self._checkout).add(decisions)

    def reopen(self, decisions: Sequence[Decision]) -> "Outcome":
        """Undo each, newest first."""
        from trimreview.deciding.undo import undo_decision

        outcomes = [self._decide((), partial(undo_decision, undone=decision)) for decision in reversed(decisions)]
        warning = "; ".join(outcome.warning for outcome in outcomes if outcome.warning)
        return outcomes[-1]._replace(summary=f"Reopen {count(len(decisions), 'decision')}", warning=warning)

    def tidy(self, *, evict: bool, seat: str | None, dry_run: bool) -> list["Tidied"]:
        from trimreview.tidy.tidy import tidy

        return tidy(self._checkout, evict=evict, seat=seat, dry_run=dry_run)

    def write_config(self, *, usual_caps: bool) -> str:
        """Write down what was detected, and return the file's text."""
        from trimreview.config.writing import format_config
        from trimreview.git.write.commit import Edit, edit_work_tree

        if self.repo.is_private:
            raise Refused(
                f"Nothing is added to a folder outside git. Its config is {named_config(self.repo) or CONFIG_NAME}."
            )
        if (self._checkout.repo.root / CONFIG_NAME).exists():
            raise Refused(f"{CONFIG_NAME} already exists. Edit it, or delete it to detect the record again.")
        text = format_config(self.config.seats, usual_caps=usual_caps)
        edit_work_tree(self._checkout.repo, [Edit(CONFIG_NAME, lambda _: text)])
        return text

    def install_hooks(self, hosts: Sequence[str]) -> list[str]:
        """Return the paths of their settings."""
        from trimreview.git.write.commit import Edit, edit_work_tree
        from trimreview.guard.hosts import HOOK_FILES, with_hooks

        if self.repo.is_private:
            raise Refused("Nothing is added to a folder outside git. Install the hooks in the agents' repository.")
        edits = [Edit(HOOK_FILES[host][0], partial(with_hooks, host)) for host in dict.fromkeys(hosts)]
        edit_work_tree(self._checkout.repo, edits)
        return [edit.path for edit in edits]

    def add_to_config(self, path: str, role: Role) -> str:
        """List one more file, and say where. A record that was detected is written down with it."""
        from trimreview.config.writing import with_file
        from trimreview.git.write.commit import Edit, edit_work_tree

        repo, config = self._checkout.repo, self.config
        if named := named_config(repo):
            raise Refused(f"This review uses {named}. Add {path} to its {role} list there.")
        edit_work_tree(repo, [Edit(CONFIG_NAME, lambda text: with_file(text or "", config, path, role))])
        return f"{path} is now in {CONFIG_NAME}. Commit that file, so that the guard and other clones search it too."

    def _decide(self, findings: Sequence[Finding], commit: Callable[[Checkout], "Outcome"]) -> "Outcome":
        self.refresh()
        for finding in findings:
            require_committed(finding.trim)
            # Or a key pressed just after `git switch` would write to a branch that never had the trim.
            if finding.trim.commit.id not in self._checkout.history.age:
                raise Refused("The branch has just changed, and no longer has that trim. Look again, then decide.")
        outcome = commit(self._checkout)
        self.refresh()
        return outcome


def require_committed(trim: Trim) -> None:
    if not trim.is_committed:
        raise Refused(UNCOMMITTED)
