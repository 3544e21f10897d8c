"""A signed-off trim comes back into the review when an item that was safe at the sign-off no longer is."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from trimreview.checkout.checkout import Checkout
from trimreview.ledger.signoffs import SignOffs
from trimreview.model.finding import Decided
from trimreview.model.report import Reviewed
from trimreview.model.trim import Trim
from trimreview.review.scope import Scope


class SecondLook:
    def __init__(
        self, checkout: Checkout, due: Collection[tuple[str, str, str]], commits: Sequence[str], scope: Scope
    ) -> None:
        """`due` has the commit, path and key of each item to look at, however old or signed off its trim is."""
        history = checkout.history
        self._signoffs = SignOffs(checkout.ledger, history, commits)
        self._is_default, self.reverts = scope.is_default, self._signoffs.reverts
        self._due = {(path, key) for _, path, key in due}  # not by commit, which a rebase changes
        older = {commit for commit, _, _ in due if commit in history.age} if scope.is_default else set()
        self._older = older.difference(commits)  # than the review's start
        self.commits = sorted({*commits, *self._older}, key=history.age.__getitem__) if self._older else commits

    def to_judge(self, trims: Iterable[Trim]) -> Iterator[Reviewed]:
        for trim in trims:
            is_signed = trim.commit.id in self._older or self._signoffs.cover(trim)
            if is_signed and trim.commit.id not in self._older and not self._signoffs.vouch_for(trim):
                # A squash may have joined a harmless move, which was signed off, with a later cut of the same item.
                self._due.update((trim.path, key) for key in trim.keys)
            if not (is_signed and self._is_default) or self.due_in(trim):
                yield Reviewed(trim, None, is_signed)

    def due_in(self, trim: Trim) -> set[str]:
        return {key for key in trim.keys if (trim.path, key) in self._due} if self._due else set()

    def sift(self, trims: Iterable[Reviewed]) -> tuple[Reviewed, ...]:
        """The default review drops the trims that are still signed off."""
        return tuple(filter(self._is_shown, trims))

    def _is_shown(self, reviewed: Reviewed) -> bool:
        if not reviewed.signed_off or reviewed.findings is None:
            return True
        if reviewed.trim.is_gone and not any(isinstance(finding.answer, Decided) for finding in reviewed.findings):
            return False
        return not self._is_default
