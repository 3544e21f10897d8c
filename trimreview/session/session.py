"""One open place: scan it, look things up in it, and decide. Each part is imported when it is first needed."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from trimreview.checkout import lookups
from trimreview.checkout.checkout import Checkout
from trimreview.checkout.load import config_stamp, load_config
from trimreview.config.ask import Ask
from trimreview.config.model import Config, Role
from trimreview.deciding.commands import Choice, Command, OnFindings, require_committed
from trimreview.errors import Refused, TrimreviewError, Unreadable
from trimreview.git.history import Commit
from trimreview.git.place import Place
from trimreview.git.repo import Repo
from trimreview.history.ids import ids_of, with_ids
from trimreview.history.verdict_store import VerdictStore
from trimreview.model.decision import Decision, Target
from trimreview.model.finding import Finding, FindingRef
from trimreview.model.progress import Progress, quietly
from trimreview.model.report import Report
from trimreview.model.trim import Trim
from trimreview.record.document import Document
from trimreview.record.items import Item
from trimreview.review.cap_usage import CapUsage, cap_usage
from trimreview.review.overview import Overview, searched_files
from trimreview.review.scanner import Scanner, checkout_for
from trimreview.review.scope import Scope, since
from trimreview.review.seen import SeenDecisions
from trimreview.review.uncommitted import Pending, judge_pending, work_tree_files

if TYPE_CHECKING:
    from trimreview.asking.opinions import Opinions
    from trimreview.audit.audit import Audit
    from trimreview.deciding.decide import Outcome
    from trimreview.deciding.restoration import Restoration
    from trimreview.guard.check import GuardResult
    from trimreview.tidy.tidy import Tidied


class Session:
    """Scan and decide from one thread at a time. Others may look things up meanwhile."""

    def __init__(self, place: Place, ask: Ask | None = None) -> None:
        self._checkout = Checkout.open(place)
        self._config_stamp = config_stamp(self._checkout.repo)
        self._store = VerdictStore(self._checkout.documents, self._checkout.history)
        self._scanner = Scanner(self._store, keeps_flags=True)
        self.repairs: list[str] = []  # what `recover` has done
        if ask:
            self.use_model(ask)

    def close(self) -> None:
        if self._scanner.opinions:
            self._scanner.opinions.asker.close()
        self.rest()

    def rest(self) -> None:
        """Give back its open files and most of its memory. It can still be used, and is only slower at first."""
        self._store.rest(self._checkout.history)
        self._checkout.repo.close()

    @property
    def checkout(self) -> Checkout:
        return self._checkout

    @property
    def repo(self) -> Repo:
        return self._checkout.repo

    @property
    def config(self) -> Config:
        return self._checkout.config

    @property
    def head(self) -> str | None:
        return self._checkout.history.head

    @property
    def problems(self) -> list[str]:
        """The files that could not be read so far."""
        return [*self._checkout.documents.problems.values(), *self._checkout.ledger.problems]

    def refresh(self) -> None:
        """Catch up with HEAD, with an edited config, and with record files that are new. A folder gets a snapshot."""
        earlier, repo = self._checkout, self._checkout.repo
        if repo.is_private:
            from trimreview.session.snapshots import snapshot

            snapshot(repo, earlier.config)
        self._checkout = now = earlier.at(repo.head())
        stamp = config_stamp(repo)
        if stamp != self._config_stamp or now.may_need_another_config(earlier):
            config, self._config_stamp = load_config(repo, now.history), stamp
            if (fresh := Checkout.of(repo, now.history, config)).config != now.config:
                self._use(fresh)
                if repo.is_private:  # for the files that it has just begun to list
                    self.refresh()

    def _use(self, checkout: Checkout) -> None:
        self._store.cache.close()
        self._checkout, self._store = checkout, VerdictStore(checkout.documents, checkout.history)
        opinions, self._scanner = self._scanner.opinions, Scanner(self._store, keeps_flags=True)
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
        while (opinions := self._scanner.opinions) and opinions.ask(report):
            opinions.wait(progress)
            report = self.report(scope, progress)
        return report

    def unsigned(self, scope: Scope) -> int:
        return self._scanner.unsigned(self._checkout, scope)

    def ids(self, scope: Scope, findings: Iterable[Finding], progress: Progress = quietly) -> dict[FindingRef, str]:
        return ids_of(self._store, checkout_for(self._checkout, scope).history, findings, progress)

    def find(self, ids: Collection[str], progress: Progress = quietly) -> list[Finding]:
        """The findings with these ids, anywhere in this branch's history, with today's statuses."""
        raised = self._scanner.raised(self._checkout)
        gone = self.report(Scope(gone=raised.gone)).findings() if raised.gone else ()
        found = with_ids(self._store, self._checkout.history, ids, progress, gone)
        commits = {finding.trim.commit.id for finding in found if not finding.trim.is_gone}
        commits.update(raised.commits)  # which may hold the other items of their cards
        if opinions := self._scanner.opinions:
            opinions.collect(self._checkout)
            commits |= opinions.commits_on_the_cards_of(found)
        report = self.report(Scope(commits=tuple(commits), gone=raised.gone))
        today = {finding.ref: finding for finding in report.findings()}
        return [today.get(finding.ref, finding) for finding in found]

    def pending(self, known: Pending | None = None) -> Pending:
        """The trims in the work tree. `known` is the last answer, which often still holds."""
        files = self._checkout.files if self.repo.is_private else work_tree_files(self._checkout)
        if known and files == known.files and known.parents[:1] == (self.head,):
            return known
        return judge_pending(self._checkout, self._store, files)

    def audit(self, progress: Progress = quietly) -> "Audit":
        from trimreview.audit.audit import audit

        return audit(self._checkout, self._store, progress)

    def brief(self, seat: str | None) -> str:
        from trimreview.guard.brief import brief

        return brief(self._checkout, self._store, seat)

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

    # Decide

    def decide(self, command: Command) -> "Outcome":
        """One commit, or else `Refused` with nothing changed."""
        from trimreview.deciding.carry_out import carry_out

        self.refresh()
        if isinstance(command, OnFindings):
            for finding in command.findings:
                require_committed(finding.trim)
                # Or a key pressed just after `git switch` would write to a branch that never had the trim.
                if not finding.trim.is_gone and finding.trim.commit.id not in self._checkout.history.age:
                    raise Refused("The branch has just changed, and no longer has that trim. Look again, then decide.")
        outcome = carry_out(command, self._checkout, self._scanner)
        self.refresh()
        return outcome

    def obstacle(self) -> str | None:
        """Why no decision can be committed now."""
        from trimreview.git.write.checks import obstacle

        return obstacle(self._checkout.repo)

    def recover(self) -> list[str]:
        """Finish or roll back a write that was killed. What was done, or could not be, joins `repairs`."""
        from trimreview.deciding.interrupted import recover_interrupted_write

        try:
            notes = recover_interrupted_write(self._checkout)
        except TrimreviewError as error:  # reviewing goes on where writing cannot
            notes = [str(error)]
        self.repairs += [note for note in notes if note not in self.repairs]
        return notes

    def with_its_neighbours(self, finding: Finding, choice: Choice) -> tuple[Finding, ...]:
        """A finding, and the other open flags that restoring its whole section or file decides."""
        from trimreview.deciding.whole import decided_with

        trims = self.report(Scope.of(finding.trim)).trims if choice.whole else ()
        flags = [flag for reviewed in trims if reviewed.trim.ref == finding.trim.ref for flag in reviewed.open_flags]
        return decided_with(finding, flags, choice)

    def decided_elsewhere(self) -> list[Decision]:
        """Since the operator's last review, and not at their own screen."""
        return SeenDecisions(self._checkout).unseen()

    def mark_seen(self, decisions: Iterable[Decision]) -> None:
        SeenDecisions(self._checkout).add(decisions)

    def tidy(self, *, evict: bool, seat: str | None, dry_run: bool) -> list["Tidied"]:
        from trimreview.tidy.tidy import tidy

        return tidy(self._checkout, evict=evict, seat=seat, dry_run=dry_run)

    # The model's reading

    @property
    def opinions_version(self) -> tuple[int, ...]:
        """Changes when opinions arrive."""
        return self._scanner.opinions.version if self._scanner.opinions else ()

    def use_model(self, settings: Ask) -> None:
        self._scanner.opinions = self._opinions_from(settings)

    def ask(self, report: Report) -> None:
        """Start asking about a report's trims, where a model is turned on. Later scans show what has arrived."""
        if opinions := self._scanner.opinions:
            opinions.ask(report)

    def would_send(self, settings: Ask, report: Report) -> list[str]:
        """The texts of the requests that one run would send."""
        requests = self._opinions_from(settings).requests(report)
        return [request.text for request in requests[: settings.budget]]

    def _opinions_from(self, settings: Ask) -> "Opinions":
        from trimreview.asking.opinions import Opinions

        return Opinions(settings, self._checkout)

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
        if trim.is_gone and path != trim.new_path:
            raise Unreadable("its commit is no longer in the history")
        if trim.is_gone:
            return documents.document(path, trim.new)
        files = documents.files(trim.commit.id) if trim.is_committed else pending.files
        return documents.document(path, files.get(path))

    def origin(self, finding: Finding) -> Commit | None:
        """The commit that first wrote an item, unless a rebase has just taken its trim away."""
        checkout, trim = self._checkout, finding.trim
        if trim.parent not in checkout.history.age:
            return None
        return lookups.origin(checkout, trim.parent, trim.path, finding.item)

    def decided_words(self, target: Target) -> str:
        return lookups.decided_words(self._checkout, target)

    def destinations(self, finding: Finding) -> dict[str, Choice]:
        """Those that a restore would not refuse, by name."""
        from trimreview.deciding.restoring import working_choices

        return working_choices(self._checkout, finding)

    def plan(self, finding: Finding, choice: Choice) -> "Restoration":
        from trimreview.deciding.restoring import plan_restore

        return plan_restore(self._checkout, finding, choice)
