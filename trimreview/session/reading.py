"""All that the commands and the app may ask of a repository. Each part is imported when it is first needed."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from trimreview.config.ask import Ask
from trimreview.config.loading import CONFIG_NAME
from trimreview.config.model import Config, Role
from trimreview.errors import Refused, TrimreviewError
from trimreview.git.history import Commit
from trimreview.record.document import Document
from trimreview.record.items import Item
from trimreview.review import lookups
from trimreview.review.cap_usage import CapUsage, cap_usage
from trimreview.review.checkout import Checkout
from trimreview.review.findings import Finding, FindingRef, Report
from trimreview.review.ids import ids_of, with_ids
from trimreview.review.ledger import Decision
from trimreview.review.load import config_stamp, load_config
from trimreview.review.overview import Overview, searched_files
from trimreview.review.progress import Progress, quietly
from trimreview.review.scanner import Scanner, checkout_for
from trimreview.review.scope import Scope, since
from trimreview.review.seen import SeenDecisions
from trimreview.review.trims import Trim
from trimreview.review.uncommitted import Pending, judge_pending, work_tree_files
from trimreview.review.verdict_store import VerdictStore
from trimreview.wording import count

if TYPE_CHECKING:
    from trimreview.audit.audit import Audit
    from trimreview.deciding.decide import Outcome
    from trimreview.deciding.request import RestoreRequest
    from trimreview.deciding.restoration import Choice, Restoration
    from trimreview.guard.check import GuardResult
    from trimreview.review.opinions import Opinions
    from trimreview.tidy.tidy import Tidied

UNCOMMITTED = "This trim is not committed yet, so it is read-only. An agent may still be working on it."


class Session:
    """Scan and decide from one thread at a time. Others may look things up meanwhile."""

    def __init__(self, folder: Path, config_file: Path | None, ask: Ask | None = None) -> None:
        self._checkout, self._config_file = Checkout.open(folder, config_file), config_file
        self._config_stamp = config_stamp(self._checkout.repo, config_file)
        self._store = VerdictStore(self._checkout.documents, self._checkout.history)
        self._scanner = Scanner(self._store)
        self.repairs: list[str] = []  # what `recover` has done
        if ask:
            self.use_model(ask)

    def close(self) -> None:
        if self._scanner.opinions:
            self._scanner.opinions.asker.close()
        self._store.cache.close()
        self._checkout.repo.close()

    @property
    def config(self) -> Config:
        return self._checkout.config

    @property
    def head(self) -> str | None:
        return self._checkout.history.head

    @property
    def problems(self) -> list[str]:
        """The files that could not be read so far."""
        return list(self._checkout.documents.problems.values())

    def refresh(self) -> None:
        """Catch up with HEAD, with an edited config, and with record files that are new."""
        earlier, repo = self._checkout, self._checkout.repo
        self._checkout = now = earlier.at(repo.head())
        stamp = config_stamp(repo, self._config_file)
        if stamp != self._config_stamp or now.may_need_another_config(earlier):
            config, self._config_stamp = load_config(repo, now.history, self._config_file), stamp
            if (
                fresh := Checkout.of(repo, now.history, config, is_trusted=bool(self._config_file))
            ).config != now.config:
                self._use(fresh)

    def _use(self, checkout: Checkout) -> None:
        self._store.cache.close()
        self._checkout, self._store = checkout, VerdictStore(checkout.documents, checkout.history)
        opinions, self._scanner = self._scanner.opinions, Scanner(self._store)
        if opinions:
            opinions.asker.close()
            self.use_model(opinions.asker.settings)

    # Scan

    def check(self, scope: Scope) -> None:
        """Raise now if the scope names a seat, date or commit that does not exist."""
        if scope.seat:
            self.config.seat(scope.seat)
        if scope.since:
            since(self._checkout.history, scope.since)

    def scan(self, scope: Scope, progress: Progress, due: Callable[[], bool] | None = None) -> Iterator[Report]:
        """A partial report whenever one is `due`, and the whole one at the end."""
        return self._scanner.scan(checkout_for(self._checkout, scope), scope, progress, due)

    def report(self, scope: Scope, progress: Progress = quietly) -> Report:
        """With the opinions that have arrived. It asks for none."""
        (whole,) = self.scan(scope, progress)
        return whole

    def final_report(self, scope: Scope, progress: Progress = quietly) -> Report:
        """Where a model is turned on, ask it and wait for its opinions."""
        report = self.report(scope, progress)
        if not self._scanner.opinions:
            return report
        self.ask(scope, report, progress)
        self._scanner.opinions.wait(progress)
        return self.report(scope, progress)

    def ids(self, scope: Scope, findings: Iterable[Finding], progress: Progress = quietly) -> dict[FindingRef, str]:
        return ids_of(self._store, checkout_for(self._checkout, scope).history, findings, progress)

    def find(self, ids: Collection[str], progress: Progress = quietly) -> list[Finding]:
        """The findings with these ids, anywhere in this branch's history, with today's statuses."""
        found = with_ids(self._store, self._checkout.history, ids, progress)
        report = self.report(Scope(commits=tuple(finding.trim.commit.id for finding in found)))
        today = {finding.ref: finding for finding in report.findings()}
        return [today[finding.ref] for finding in found]

    def pending(self, known: Pending) -> Pending:
        """The trims in the work tree. `known` is the last answer, which often still holds."""
        files = work_tree_files(self._checkout)
        if files == known.files and known.parents[:1] == (self.head,):
            return known
        return judge_pending(self._checkout, self._store, files)

    def audit(self, progress: Progress = quietly) -> "Audit":
        from trimreview.audit.audit import audit

        return audit(self._checkout, self._store, progress)

    def guard(self, scope: Scope, *, only_staged: bool = False) -> "GuardResult":
        from trimreview.guard.check import guard

        return guard(self._checkout, self._store, scope, only_staged=only_staged)

    def guard_turn(self, seat: str | None) -> "GuardResult":
        """Judge the work tree, and what was committed since the last call."""
        from trimreview.guard.last_checked import LastChecked

        last = LastChecked(self._checkout, seat)
        result = self.guard(Scope(since=last.since(), seat=seat))
        last.advance()
        return result

    # A second opinion

    @property
    def opinions_version(self) -> tuple[int, ...]:
        """Changes when opinions arrive."""
        return self._scanner.opinions.version if self._scanner.opinions else ()

    def use_model(self, settings: Ask) -> None:
        self._scanner.opinions = self._opinions_from(settings)

    def ask(self, scope: Scope, report: Report, progress: Progress) -> None:
        """Start asking about a report's trims, where a model is turned on. Later scans show what has arrived."""
        if opinions := self._scanner.opinions:
            opinions.asker.ask(opinions.prepare(checkout_for(self._checkout, scope), report, progress))

    def would_send(self, settings: Ask, scope: Scope, report: Report, progress: Progress) -> list[str]:
        """The texts of the requests that one run would send."""
        requests = self._opinions_from(settings).prepare(checkout_for(self._checkout, scope), report, progress)
        return [request.text for request in requests[: settings.budget]]

    def _opinions_from(self, settings: Ask) -> "Opinions":
        from trimreview.review.opinions import Opinions

        return Opinions(settings, self._store, self._checkout.reader)

    # Look up

    def overview(self) -> Overview:
        return Overview.of(self._checkout)

    def searched_paths(self) -> set[str]:
        seats = searched_files(self._checkout).values()
        return {path for roles in seats for paths in roles.values() for path in paths}

    def cap_usage(self) -> list[CapUsage]:
        return cap_usage(self._checkout)

    def record(self) -> list[tuple[Document, Role]]:
        return list(lookups.record_documents(self._checkout))

    def sentences(self, item: Item) -> list[str]:
        return [sentence.text for sentence in self._checkout.reader.read(item.body).sentences]

    def versions(self, trim: Trim) -> tuple[Document, Document]:
        """Its file, before and after."""
        document = self._checkout.documents.document
        return document(trim.path, trim.old), document(trim.new_path, trim.new)

    def document_after(self, trim: Trim, pending: Pending, path: str) -> Document:
        """Any file, as a trim left it."""
        documents = self._checkout.documents
        files = documents.files(trim.commit.id) if trim.is_committed else pending.files
        return documents.document(path, files.get(path))

    def origin(self, finding: Finding) -> Commit | None:
        """The commit that first wrote an item, unless a rebase has just taken its trim away."""
        checkout, trim = self._checkout, finding.trim
        if trim.parent not in checkout.history.age:
            return None
        return lookups.origin(checkout, trim.parent, trim.path, finding.item)

    def plan(self, finding: Finding, choice: "Choice") -> "Restoration":
        from trimreview.deciding.restoring import plan_restore

        return plan_restore(self._checkout, finding, choice)

    # Write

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
        from trimreview.deciding.decide import mark_stale

        return self._decide(findings, lambda checkout: mark_stale(checkout, findings))

    def close_items(self, findings: Sequence[Finding], evidence: str) -> "Outcome":
        from trimreview.deciding.decide import close

        return self._decide(findings, lambda checkout: close(checkout, findings, evidence))

    def undo(self) -> "Outcome":
        from trimreview.deciding.undo import undo

        return self._decide((), undo)

    def sign_off(self, scope: Scope, shown: Report, *, force: bool) -> "Outcome":
        from trimreview.deciding.signoff import sign_off

        if scope.ref:
            raise Refused(f"That scan read {scope.ref}. To sign it off, switch to that branch and scan again.")

        def commit(checkout: Checkout) -> "Outcome":
            began = None if scope.commits else shown.began  # one old commit must not start every later review
            start = None if checkout.ledger.has_begun else self._scanner.earliest_start(checkout, scope, began)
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

        if (self._checkout.repo.root / CONFIG_NAME).exists():
            raise Refused(f"{CONFIG_NAME} already exists. Edit it, or delete it to detect the record again.")
        text = format_config(self.config.seats, usual_caps=usual_caps)
        edit_work_tree(self._checkout.repo, [Edit(CONFIG_NAME, lambda _: text)])
        return text

    def install_hooks(self, hosts: Sequence[str]) -> list[str]:
        """Return the paths of their settings."""
        from trimreview.git.write.commit import Edit, edit_work_tree
        from trimreview.guard.hosts import HOOK_FILES, with_hook

        edits = [Edit(HOOK_FILES[host][0], partial(with_hook, host)) for host in dict.fromkeys(hosts)]
        edit_work_tree(self._checkout.repo, edits)
        return [edit.path for edit in edits]

    def add_to_config(self, path: str, role: Role) -> str:
        """List one more file, and say where. A record that was detected is written down with it."""
        from trimreview.config.writing import with_file
        from trimreview.git.write.commit import Edit, edit_work_tree

        repo, config = self._checkout.repo, self.config
        if self._config_file:
            raise Refused(f"This review uses {self._config_file}. Add {path} to its {role} list there.")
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
