"""A flag that a review has raised stays until it is decided or recovered, whatever happens to the history."""

import logging
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.load import named_config
from trimreview.errors import Unreadable
from trimreview.git.branches import Branch, Branches, work_trees
from trimreview.history.verdict_store import VerdictStore
from trimreview.model.decision import SETTLING, Action, Decision, Target
from trimreview.model.facts import Bearing, Opinion, Raised, Recovered
from trimreview.model.finding import Decided, Finding, HeldOutside
from trimreview.model.report import Reviewed
from trimreview.model.trim import GoneCommit, Trim
from trimreview.review.raised_file import FlagName, RaisedFile, Standing, StoredFlag
from trimreview.review.scope import Scope
from trimreview.status.rules import decided_with_its_card

_log = logging.getLogger(__name__)


def name_of(finding: Finding) -> FlagName:
    return FlagName(finding.trim.commit.id, finding.trim.path, finding.item.key)


class RaisedFlags:
    """As one scan finds them. `unsafe` are the items whose decision may not have lasted."""

    def __init__(self, checkout: Checkout, store: VerdictStore, scope: Scope, unsafe: Container[object] = ()) -> None:
        self._checkout, self._store, self._scope, self._unsafe = checkout, store, scope, unsafe
        self._file = RaisedFile(checkout.repo)
        self._standings: dict[FlagName, Standing] = {}
        self._flags: dict[FlagName, StoredFlag] = {}  # those that need a look
        self.gone: list[tuple[Finding, ...]] = []  # by trim, newest first
        self.problems: list[str] = []

    def read(self) -> None:
        try:
            self._standings = {standing.name: standing for standing in self._file.standings()}
            self._flags = self._file.flags(name for name, each in self._standings.items() if self._is_due(each))
            self.gone = self._gone()
        except Unreadable as error:
            self.problems.append(f"{self._file.path}, which keeps the open flags, cannot be read: {error}.")

    @property
    def due(self) -> Mapping[tuple[str, str, str], Raised]:
        """By commit, path and key. A config that the operator names may take a flag away."""
        is_trusted = bool(named_config(self._checkout.repo))
        return {name: Raised(flag.by_words and not is_trusted, flag.opinion) for name, flag in self._flags.items()}

    def _is_due(self, standing: Standing) -> bool:
        ledger, commits = self._checkout.ledger, self._checkout.history.age
        if standing.recovery:
            return standing.name.commit in commits and standing.recovery not in commits
        if not standing.decision:
            return True
        if standing.decision in ledger.names_in_force:
            return standing.was_gone and (standing.name in self._unsafe or not self._scope.is_default)
        if standing.decision in ledger.undone or standing.decided_on == self._branch:
            return True
        # It was decided on another branch. If that is deleted, a restored text has gone with it.
        return standing.is_restore and standing.decided_on not in self._branches

    # Flags whose trim the history no longer has

    def _gone(self) -> list[tuple[Finding, ...]]:
        by_trim: dict[tuple[str, str], list[StoredFlag]] = defaultdict(list)
        if self._scope.after is None and not self._scope.since:
            for name, flag in self._flags.items():
                if self._is_gone(self._standings[name], flag.trim):
                    by_trim[name.commit, name.path].append(flag)
        newest_first = sorted(by_trim.values(), key=lambda flags: -flags[0].trim.commit.time)
        return [self._as_findings(flags) for flags in newest_first if self._is_in_scope(flags[0].trim)]

    def _is_gone(self, standing: Standing, trim: Trim) -> bool:
        checkout, name = self._checkout, standing.name
        if name.commit in checkout.history.age:  # its file may have stopped being watched
            trims = self._store.trims(checkout.history, name.commit)
            return not (named_config(checkout.repo) or any(name.key in other.keys for other in trims))
        if standing.branch == self._branch:
            return True
        if not checkout.repo.has_work_tree or name.commit in self._commits_elsewhere:
            return False
        return not self._was_rebased(standing, trim)

    def _was_rebased(self, standing: Standing, trim: Trim) -> bool:
        """Its own branch then shows it."""
        if not (branch := self._branches.get(standing.branch)):
            return False
        history = self._checkout.including([branch.commit]).history
        own = (commit for commit in history.ids if commit not in self._checkout.history.age)
        later = (commit for commit in own if history.times[commit] >= trim.commit.time)
        return any(standing.name.key in other.keys for commit in later for other in self._store.trims(history, commit))

    def _is_in_scope(self, trim: Trim) -> bool:
        scope = self._scope
        if (scope.commits or scope.gone) and trim.commit.id not in scope.gone:
            return False
        return not scope.seat or self._checkout.config.seat(scope.seat).lists(trim.path)

    def _as_findings(self, flags: list[StoredFlag]) -> tuple[Finding, ...]:
        checkout, flags = self._checkout, sorted(flags, key=lambda flag: flag.item.start)
        stored, seats = flags[0].trim, [seat.name for seat in checkout.config.seats]
        checkout.documents.keep(self._file.versions(stored))
        trim = replace(
            stored,
            commit=GoneCommit.of(stored.commit, (path for flag in flags for path in flag.earlier)),
            seat=stored.seat if stored.seat in seats else seats[0],
            keys=tuple(flag.item.key for flag in flags),
            place=checkout.repo.place.key,
        )
        return tuple(Finding(trim, number, flag.item, flag.verdict) for number, flag in enumerate(flags))

    @cached_property
    def _branch(self) -> str:
        return self._checkout.repo.branch()

    @cached_property
    def _branches(self) -> dict[str, Branch]:
        return Branches(self._checkout.repo).by_ref

    @cached_property
    def _commits_elsewhere(self) -> set[str]:
        repo, head = self._checkout.repo, self._checkout.history.ids[:1]
        detached = (tree.commit for tree in work_trees(repo) if not tree.ref and tree.folder.is_dir())
        return set(repo.run("rev-list", "--branches", "--remotes", *detached, "--not", *head, "--").decode().split())

    # Keep

    def keep(self, trims: Sequence[Reviewed]) -> Iterator[str]:
        """Note how these trims' flags stand. Yields a warning if that fails."""
        waiting = {name_of(finding): finding for finding in _waiting(trims)}
        new = {name: self._stored(finding) for name, finding in waiting.items() if name not in self._standings}
        reread = dict(self._with_new_opinions(waiting))
        standings = self._answered(trims) | {name: self._as_waiting(name) for name in waiting}
        changed = [e for name, e in standings.items() if e and (name in reread or e != self._standings.get(name))]
        forgotten = [name for name, each in standings.items() if not each]
        forgotten += [name for name in self._replaced_by(new) if name not in waiting]
        if (changed or forgotten) and not self.problems:
            try:
                self._file.save(changed, new | reread, forgotten)
            except (Unreadable, OSError) as error:
                yield f"The open flags cannot be kept in {self._file.path} ({error}), so a squash could hide them."

    def _with_new_opinions(self, waiting: Mapping[FlagName, Finding]) -> Iterator[tuple[FlagName, StoredFlag]]:
        """Words raise a flag before the model has answered."""
        for name, finding in waiting.items():
            if (kept := self._flags.get(name)) and kept.opinion != (opinion := _loss_opinion(finding)):
                yield name, replace(kept, opinion=opinion)

    def _answered(self, trims: Sequence[Reviewed]) -> dict[FlagName, Standing | None]:
        """Only the default review settles a flag: another range may take it for a repeat of one that is long past."""
        if not (self._scope.is_default and self._flags):
            return {}
        findings = (finding for reviewed in trims for finding in reversed(reviewed.findings or ()))
        return {name: self._as_answered(each) for each in findings if (name := name_of(each)) in self._flags}

    def _as_waiting(self, name: FlagName) -> Standing:
        return Standing(name, self._standings[name].branch if name in self._standings else self._branch)

    def _as_answered(self, finding: Finding) -> Standing | None:
        """None for one that needs no keeping."""
        waiting = self._as_waiting(name_of(finding))
        match finding.answer:
            case Decided(decision):
                return _decided(waiting, decision, self._checkout, self._branch)
            case Recovered(commit) if not finding.trim.is_gone:
                return replace(waiting, recovery=commit)
            case HeldOutside():
                return waiting
        # The other items of a card reopen with it, if its decision is taken back.
        with_its_card = decided_with_its_card(finding)
        return _decided(waiting, with_its_card, self._checkout, self._branch) if with_its_card else None

    def _stored(self, finding: Finding) -> StoredFlag:
        return StoredFlag(
            trim=replace(finding.trim, keys=(), place=""),
            item=finding.item,
            verdict=finding.assessment if finding.pin else finding.verdict,
            by_words=finding.verdict.flagged,
            opinion=_loss_opinion(finding),
            earlier=tuple(each.decision.path for each in finding.facts.decisions if each.bearing is Bearing.EARLIER),
        )

    def _replaced_by(self, new: Iterable[FlagName]) -> list[FlagName]:
        """The same flags, as this branch had them before a rebase."""
        items, commits = {(name.path, name.key) for name in new}, self._checkout.history.age
        same = (each for name, each in self._standings.items() if (name.path, name.key) in items)
        return [each.name for each in same if each.branch == self._branch and each.name.commit not in commits]


def _loss_opinion(finding: Finding) -> Opinion | None:
    """It keeps the card as it was shown, when the model is off or its answer has left the cache."""
    return finding.opinion if finding.opinion and finding.opinion.is_loss else None


def _waiting(trims: Sequence[Reviewed]) -> Iterator[Finding]:
    """The flags that wait for a decision, and the other losses on their cards."""
    findings = (finding for reviewed in trims if not reviewed.signed_off for finding in reviewed.findings or ())
    for flag in (finding for finding in findings if finding.is_waiting):
        yield flag
        yield from (other for other in flag.repeats if other.item.key != flag.item.key)


def note_decision(checkout: Checkout, decision: Decision, targets: Iterable[Target]) -> None:
    """At once, since its branch may be deleted before the next scan."""
    names = {FlagName(target.commit, target.path, target.key) for target in targets}
    if not names or decision.action not in (*SETTLING, Action.SIGNOFF):
        return
    file = RaisedFile(checkout.repo)
    try:
        if standings := [standing for standing in file.standings() if standing.name in names]:
            branch = checkout.repo.branch()
            file.save([_decided(standing, decision, checkout, branch) for standing in standings], {})
    except (Unreadable, OSError):  # the next scan says so
        _log.exception("The decision cannot be noted")


def reopens_by_itself(checkout: Checkout, decision: Decision) -> bool:
    """Whether taking a decision back brings back flags that have outlived their trims."""
    with suppress(Unreadable):
        return any(each.was_gone and each.decision == decision.name for each in RaisedFile(checkout.repo).standings())
    return False


def _decided(standing: Standing, decision: Decision, checkout: Checkout, branch: str) -> Standing:
    return Standing(
        standing.name,
        standing.branch,
        decision.name,
        is_restore=decision.action is Action.RESTORE,
        decided_on=branch,
        was_gone=standing.name.commit not in checkout.history.age,
    )
