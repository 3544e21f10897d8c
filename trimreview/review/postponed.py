"""Flags that the operator kept for the next review. The sign-off passes them, and then they are open again."""

from collections.abc import Iterable
from dataclasses import replace

from trimreview.checkout.checkout import Checkout
from trimreview.ledger.signoffs import came_before, has_key
from trimreview.model.decision import Action, Decision
from trimreview.model.finding import Finding, Status


class Postponed:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        decisions = (decision for decision in checkout.ledger.in_force if decision.action is Action.LATER)
        self._latest = {(target.path, target.key): (d, target.commit) for d in decisions for target in d.items}

    def as_flags(self, findings: Iterable[Finding]) -> list[Finding]:
        """Each stays a flag, even if only a model raised it."""
        return [
            replace(finding, status=Status.OPEN, verdict=replace(finding.verdict, flagged=True))
            if self._decision_on(finding)
            else finding
            for finding in findings
        ]

    def with_status(self, finding: Finding) -> Finding:
        if not (finding.is_open and (decision := self._decision_on(finding))):
            return finding
        signed = (t for s in self._checkout.ledger.signoffs if s.sequence > decision.sequence for t in s.trims)
        is_due = any(trim.path == finding.trim.path and has_key(trim, finding.item.key) for trim in signed)
        note = f"{decision.who} kept it for the next review on {decision.when}."
        return replace(finding, status=Status.OPEN if is_due else Status.LATER, note=note)

    def _decision_on(self, finding: Finding) -> Decision | None:
        checkout, trim = self._checkout, finding.trim
        if not (found := self._latest.get((trim.path, finding.item.key))):
            return None
        decision, commit = found
        was_rebased = commit not in checkout.history.age and came_before(trim, decision, checkout.documents)
        return decision if commit == trim.commit.id or was_rebased else None
