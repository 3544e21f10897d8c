"""A signed-off trim comes back into the review when an item that was safe at the sign-off no longer is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from trimreview.checkout.checkout import Checkout
from trimreview.ledger.signoffs import SignOffs
from trimreview.model.finding import Finding, Status
from trimreview.model.report import Reviewed
from trimreview.model.trim import Trim
from trimreview.review.scope import Scope
from trimreview.today.holdings import Today


class SecondLook:
    def __init__(self, checkout: Checkout, today: Today, commits: Sequence[str], scope: Scope) -> None:
        history, due = checkout.history, today.due_for_a_look()
        self._signoffs = SignOffs(checkout.ledger, history, checkout.documents, commits)
        self._is_default, self.reverts = scope.is_default, self._signoffs.reverts
        self._due = {(path, key) for _, path, key in due}  # not by commit, which a rebase changes
        older = {commit for commit, _, _ in due if commit in history.age} if scope.is_default else set()
        self._older = older.difference(commits)  # than the review's start
        self.commits = sorted({*commits, *self._older}, key=history.age.__getitem__) if self._older else commits

    def to_judge(self, trims: Iterable[Trim]) -> Iterator[Reviewed]:
        for trim in trims:
            is_signed = trim.commit.id in self._older or self._signoffs.cover(trim)
            if is_signed and trim.commit.id not in self._older and not self._signoffs.name(trim):
                # A squash may have joined a harmless move, which was signed off, with a later cut of the same item.
                self._due.update((trim.path, key) for key in trim.keys)
            if not (is_signed and self._is_default) or any((trim.path, key) in self._due for key in trim.keys):
                yield Reviewed(trim, None, is_signed)

    def sift(self, trims: Iterable[Reviewed]) -> tuple[Reviewed, ...]:
        """A trim with such an item open is no longer signed off. The default review drops those that still are."""
        looked_at = (self._reopened(reviewed) if reviewed.signed_off else reviewed for reviewed in trims)
        return tuple(r for r in looked_at if not (r.signed_off and self._is_default and r.findings is not None))

    def _reopened(self, reviewed: Reviewed) -> Reviewed:
        waiting = (finding for finding in reviewed.findings or () if finding.is_waiting)
        if not any(map(self._is_due, waiting)):
            return reviewed
        findings = (
            replace(finding, status=Status.CLEAR, note="It was signed off.")
            if finding.is_open and not self._is_due(finding)
            else finding
            for finding in reviewed.findings or ()
        )
        return Reviewed(reviewed.trim, tuple(findings), came_back=True)

    def _is_due(self, finding: Finding) -> bool:
        return (finding.trim.path, finding.item.key) in self._due
