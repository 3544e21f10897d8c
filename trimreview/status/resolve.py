"""Give each finding its status as of today."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from trimreview.checkout.checkout import Checkout
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.verdict import Fate
from trimreview.judging.words import terms
from trimreview.ledger.signoffs import came_before
from trimreview.model.decision import Action, Decision
from trimreview.model.finding import Finding, FindingRef, Status
from trimreview.model.report import Reviewed
from trimreview.review.postponed import Postponed
from trimreview.today.holdings import Today, only_copy

FindCopy = Callable[[Finding], str | None]  # the path of a file outside git that holds an item

_STATUS_OF = {
    Action.RESTORE: Status.RESTORED,
    Action.STALE: Status.STALE,
    Action.CLOSE: Status.CLOSED,
    Action.SIGNOFF: Status.WAIVED,
}


def with_gone_copies(findings: Iterable[Finding], today: Today) -> list[Finding]:
    """An item that only an archive or another document held is open once that copy goes."""
    return [
        replace(finding, status=Status.OPEN, copy_gone=True, note=f"Its last copy has gone from {copy.path}.")
        if (copy := only_copy(finding)) and not today.has_copy(copy)
        else finding
        for finding in findings
    ]


def with_statuses(checkout: Checkout, trims: Sequence[Reviewed], today: Today, find_copy: FindCopy) -> list[Reviewed]:
    """`trims` come newest first."""
    resolver = _Resolver(checkout, today, find_copy)
    resolved = [resolver.resolve(reviewed.findings or ()) for reviewed in reversed(trims)]
    return [
        replace(reviewed, findings=tuple(map(resolver.with_later_cuts, findings))) if findings else reviewed
        for reviewed, findings in zip(trims, reversed(resolved), strict=True)
    ]


class _Loss(NamedTuple):
    first: Finding
    decision: Decision | None


def _decision_on(finding: Finding, checkout: Checkout, ignored: Collection[str] = ()) -> tuple[Decision | None, bool]:
    """The decision that covers a finding, and whether it was made on this very one rather than on a repeat."""
    # A waiver yields to a decision, even one that the signer's clone had not seen.
    pairs = (pair for pair in checkout.ledger.by_key.get(finding.item.key, ()) if pair[0].name not in ignored)
    candidates = sorted(pairs, key=lambda pair: pair[0].action is Action.SIGNOFF)
    trim, flagged = finding.trim, finding.is_flag
    for decision, target in candidates:
        if (target.commit, target.path) == (trim.commit.id, trim.path):
            return decision, True
    for decision, target in candidates:
        rewritten = target.commit not in checkout.history.age and target.path == trim.path
        is_pinned_since = finding.pin and finding.pin.sequence > decision.sequence
        silenced = decision.action is Action.STALE and flagged and not is_pinned_since
        if silenced or ((rewritten or flagged) and came_before(trim, decision, checkout.documents)):
            return decision, rewritten or silenced
    return None, False


def describe(decision: Decision) -> str:
    who = decision.who
    written = ", ".join(edit.path for edit in decision.edits if edit.wrote)
    match decision.action:
        case Action.RESTORE:
            return f"{who} restored it{f' to {written}' if written else ''}."
        case Action.CLOSE:
            return f"{who} closed it: {decision.evidence}"
        case Action.SIGNOFF:
            return f"{who} waived it at sign-off."
        case _:
            return f"{who} marked it stale."


def _with_lapsed_restore(finding: Finding, decision: Decision) -> Finding:
    note = f"{describe(decision).rstrip('.')} on {decision.when}, but that did not last."
    lapsed = (*finding.lapsed, decision.name)
    if finding.lapsed or finding.status is Status.RECOVERED:
        return replace(finding, lapsed=lapsed)
    return replace(finding, status=Status.OPEN, note=note, lapsed=lapsed)


class _Resolver:
    """Takes findings oldest first, so that the first and fullest wording of a loss is the one left open."""

    def __init__(self, checkout: Checkout, today: Today, find_copy: FindCopy) -> None:
        self._checkout, self._today, self._find_copy = checkout, today, find_copy
        self._losses: dict[str, _Loss] = {}  # by the key of each wording that a loss has had
        self._wordings = Index()
        self._unfiled: list[Entry] = []
        self._cut_again: dict[FindingRef, str] = {}
        self._postponed = Postponed(checkout)

    def resolve(self, findings: Iterable[Finding]) -> list[Finding]:
        """The findings of one trim."""
        resolved = list(map(self._resolve, findings))
        # They share a file, so none repeats another's wording. Filing them one by one would sort the index each time.
        if self._unfiled:
            self._wordings.add(self._unfiled)
            self._unfiled = []
        return resolved

    def with_later_cuts(self, finding: Finding) -> Finding:
        note = finding.is_open and self._cut_again.get(finding.ref)
        return replace(finding, note=note) if note else finding

    def _resolve(self, finding: Finding) -> Finding:
        flagged, key = finding.is_flag, finding.item.key
        if not flagged and key not in self._checkout.ledger.by_key and key not in self._losses:
            return finding
        if finding.put_back and not self._today.recovery_lasted(finding):
            finding = replace(finding, status=Status.OPEN, note=f"{finding.note} A merge dropped it again.")
        decision, is_direct = _decision_on(finding, self._checkout)
        while decision and decision.action is Action.RESTORE and not self._today.restore_lasted(finding, decision):
            finding = _with_lapsed_restore(finding, decision)
            decision, is_direct = _decision_on(finding, self._checkout, finding.lapsed)
        earlier = self._earlier_loss(finding)
        if decision and is_direct:
            finding = replace(finding, status=_STATUS_OF[decision.action], note=describe(decision))
        elif finding.is_open:
            finding = self._as_duplicate(finding, earlier) if earlier or decision else self._with_outside_copy(finding)
        if earlier or (flagged and finding.status is not Status.RECOVERED):
            self._remember(finding, earlier or _Loss(finding, decision))
        return self._postponed.with_status(finding)

    def _as_duplicate(self, finding: Finding, earlier: _Loss | None) -> Finding:
        where = proof = ""
        if earlier and (first := earlier.first).trim.is_committed:
            where, proof = f" in {first.trim.commit.id[:7]}", first.trim.commit.id
            if first.item.key != finding.item.key and first.verdict.fate is Fate.WEAKENED:
                rest = "the rest of it went" if finding.verdict.fate is Fate.LOST else "it was cut again"
                self._cut_again[first.ref] = f"In {finding.trim.commit.id[:7]}, {rest}."
        return replace(finding, status=Status.DUPLICATE, proof=proof, note=f"It repeats a loss that is flagged{where}.")

    def _with_outside_copy(self, finding: Finding) -> Finding:
        if not (path := self._find_copy(finding)):
            return finding
        is_outside = path.startswith("/")
        note = f"It is in {path}." if is_outside else f"It is in {path}, which git does not track."
        return replace(finding, status=Status.RECOVERED, note=note, unsafe_copy=not is_outside)

    def _earlier_loss(self, finding: Finding) -> _Loss | None:
        """An earlier flag for the same loss, unless it was decided before this trim was made."""
        for key in (finding.item.key, *self._same_in_another_file(finding)):
            if loss := self._losses.get(key):
                was_decided = loss.decision and not came_before(finding.trim, loss.decision, self._checkout.documents)
                return None if was_decided else loss
        return None

    def _same_in_another_file(self, finding: Finding) -> Iterable[str]:
        own = terms(finding.item.body)
        for entry in self._wordings.candidates(own, 3) if finding.is_open else ():
            fewer, more = sorted((len(own), len(entry.terms)))
            if entry.path != finding.trim.path and len(own & entry.terms) >= max(3, 0.85 * fewer, 0.5 * more):
                yield entry.item.key

    def _remember(self, finding: Finding, loss: _Loss) -> None:
        verdict = finding.verdict
        self._losses[finding.item.key] = loss
        if verdict.fate in (Fate.WEAKENED, Fate.KEPT) and verdict.evidence:
            self._losses[verdict.evidence[0].key] = loss
        if loss.first is finding:
            self._unfiled.append(Entry(finding.trim.path, finding.trim.role, finding.item))
