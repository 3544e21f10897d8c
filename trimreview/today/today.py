"""Gather today's facts about a trim's findings."""

from collections.abc import Callable, Container, Mapping, Sequence

from msgspec.structs import replace

from trimreview.checkout.checkout import Checkout
from trimreview.git.trees import Files, untracked_paths
from trimreview.history.verdict_store import VerdictStore
from trimreview.judging.verdict import Fate
from trimreview.ledger.signoffs import has_key
from trimreview.model.decision import Action
from trimreview.model.facts import NO_FACTS, Applied, Bearing, Facts, Opinion, Pinned, Raised, Recovered
from trimreview.model.finding import Finding
from trimreview.status.rules import alarm_for
from trimreview.today.holdings import Holdings, only_copy
from trimreview.today.pins import Pins
from trimreview.today.untracked import UntrackedFiles


class Today:
    def __init__(
        self,
        checkout: Checkout,
        store: VerdictStore,
        *,
        opinion_on: Callable[[Finding], Opinion | None] = lambda _: None,
        pending: Files | None = None,
        raised: Mapping[tuple[str, str, str], Raised] | None = None,
        holdings: Holdings | None = None,
    ) -> None:
        """`pending` are the files that uncommitted trims leave. `raised` is by commit, path and key."""
        self._checkout, self._store, self._opinion_on, self._pending = checkout, store, opinion_on, pending
        self._raised, self.holdings = raised or {}, holdings or Holdings(checkout, store.cache)
        self._pins, self._untracked = Pins(checkout, store), UntrackedFiles(checkout)

    def with_facts(self, judged: Sequence[Finding], due: Container[str] = ()) -> tuple[Finding, ...]:
        """Ask newest first: that is the cheap way. `due` are the keys that need a look in spite of a sign-off."""
        if not judged:
            return ()
        pinned = self._pins.among(judged, self._checkout.files if judged[0].trim.is_gone else self._pending)
        findings = [self._with_own_facts(each, pinned.get(each.number), each.item.key in due) for each in judged]
        # Looking for an item is slow, so only flags are looked for.
        flags = [each for each in findings if (each.verdict.flagged or each.facts is not NO_FACTS) and alarm_for(each)]
        recoveries = self._recoveries(flags)
        for flag in flags:
            findings[flag.number] = self._with_whereabouts(flag, recoveries.get(flag.number))
        return tuple(findings)

    def _with_own_facts(self, finding: Finding, pinned: Pinned | None, is_due: bool) -> Finding:
        trim, key = finding.trim, finding.item.key
        was_flagged, last_opinion = self._raised.get((trim.commit.id, trim.path, key), (False, None))
        decisions, opinion = self._checkout.ledger.about(trim, key), self._opinion_on(finding) or last_opinion
        if decisions or pinned or opinion or is_due or was_flagged:
            finding = replace(finding, facts=Facts((), pinned, opinion, is_due=is_due, was_flagged=was_flagged))
            finding = _knowing(finding, decisions=tuple(self._lapsing(finding, applied) for applied in decisions))
        if (copy := only_copy(finding)) and trim.is_committed and not self.holdings.has_copy(copy):
            return _knowing(finding, gone_copy=copy)
        return finding

    def _lapsing(self, finding: Finding, applied: Applied) -> Applied:
        decision = applied.decision
        if decision.action is Action.RESTORE and applied.bearing is not Bearing.EARLIER:
            return applied._replace(has_lapsed=not self.holdings.restore_lasted(finding, decision))
        if decision.action is Action.LATER:
            signed = (t for s in self._checkout.ledger.signoffs if s.sequence > decision.sequence for t in s.trims)
            is_passed = any(trim.path == finding.trim.path and has_key(trim, finding.item.key) for trim in signed)
            return applied._replace(has_lapsed=is_passed)
        return applied

    def _recoveries(self, flags: Sequence[Finding]) -> dict[int, Recovered | None]:
        """Words cannot tell when a loss is recovered that they did not see."""
        if flags and flags[0].trim.is_gone:
            return {flag.number: self.holdings.recovery_of_gone(flag) for flag in flags}
        seen = [f for f in flags if f.trim.is_committed and (f.facts.gone_copy or f.assessment.fate is not Fate.KEPT)]
        found = self._store.recoveries(self._checkout.history, seen) if seen else []
        return {flag.number: recovery for flag, recovery in zip(seen, found, strict=True)}

    def _with_whereabouts(self, flag: Finding, recovery: Recovered | None) -> Finding:
        if (is_promise := flag.verdict.is_promise) is None:
            is_promise = self._checkout.reader.is_promise(flag.item.text)
        flag = _knowing(flag, is_promise=is_promise)
        if recovery and self._was_read(recovery, flag):
            recovery = None
        if recovery and flag.facts.pinned and not self._pins.judge.is_back(flag, recovery):
            recovery = None
        if recovery and self.holdings.recovery_lasted(flag, recovery):
            return _knowing(flag, recovery=recovery)
        return _knowing(flag, recovery=recovery, recovery_lapsed=bool(recovery), held_in=self._held_in(flag))

    def _was_read(self, recovery: Recovered, flag: Finding) -> bool:
        """Whether the model found the loss with that commit's work before it."""
        age, opinion = self._checkout.history.age, flag.opinion
        return bool(opinion and opinion.is_loss and age[recovery.commit] >= age.get(opinion.as_of, len(age)))

    def _held_in(self, flag: Finding) -> str:
        """For an uncommitted trim, a new file that could be committed counts only once it is among its files."""
        path = self._untracked.holding(flag) or ""
        if path and not flag.trim.is_committed and path in untracked_paths(self._checkout.repo, ignored=False):
            return ""
        return path


def _knowing(finding: Finding, **facts: object) -> Finding:
    return replace(finding, facts=replace(finding.facts, **facts))
