"""Which trims are signed off."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from trimreview.errors import Unreadable
from trimreview.git.history import History
from trimreview.ledger.files import read_decision
from trimreview.ledger.ledger import Ledger
from trimreview.model.decision import Action, Decision, SignedTrim, is_decision
from trimreview.model.trim import Trim

_KEY_PREFIX = 8


def signature(trim: Trim) -> SignedTrim:
    return SignedTrim(trim.commit.id, trim.path, " ".join(sorted({key[:_KEY_PREFIX] for key in trim.keys})))


def has_key(signed: SignedTrim, key: str) -> bool:
    return key[:_KEY_PREFIX] in signed.keys.split()


class Withdrawal(NamedTuple):
    """A decision that a commit undid or reverted."""

    commit: str
    parent: str
    decision: Decision
    reverted: bool


def withdrawals(history: History, ledger: Ledger, commits: Sequence[str]) -> list[Withdrawal]:
    by_path = {decision.path: decision for decision in ledger.decisions}
    by_name = {decision.name: decision for decision in ledger.decisions}
    found = []
    for commit in filter(history.parents.__getitem__, commits):
        parent = history.parents[commit][0]
        for path, old, new in history.changes(commit):
            if not old and path in by_path and (undone := by_name.get(by_path[path].undoes)):
                found.append(Withdrawal(commit, parent, undone, reverted=False))
            elif old and not new and is_decision(path) and path not in by_path:
                with suppress(Unreadable):  # deleting a damaged one is the cure
                    found.append(Withdrawal(commit, parent, read_decision(history.repo, old), reverted=True))
    return [each for each in found if each.decision.action is not Action.PIN]  # no sign-off rests on a pin


class SignOffs:
    """A sign-off rests on the decisions before it. When one of them is withdrawn, its trim is to be reviewed again."""

    def __init__(self, ledger: Ledger, history: History, commits: Sequence[str]) -> None:
        self._ledger, self._signoffs = ledger, ledger.signoffs
        self._withdrawals = withdrawals(history, ledger, commits)
        self._withdrawn: dict[tuple[str, str], list[Withdrawal]] = defaultdict(list)
        for withdrawal in self._withdrawals:
            for target in withdrawal.decision.items:
                self._withdrawn[target.path, target.key].append(withdrawal)
        self._signed: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        for signoff in ledger.signoffs:
            for trim in signoff.trims:
                self._signed[trim.commit, trim.path].append(signoff)
        self._rewritten = [
            (signoff, keys)
            for signoff in ledger.signoffs
            if (keys := {key for t in signoff.trims if t.commit not in history.age for key in t.keys.split()})
        ]

    @property
    def reverts(self) -> list[Withdrawal]:
        """Those that no sign-off has seen."""
        reverted = (withdrawal for withdrawal in self._withdrawals if withdrawal.reverted)
        return [
            withdrawal
            for withdrawal in reverted
            if not any(self._follows(signoff, [withdrawal]) for signoff in self._signoffs)
        ]

    def vouch_for(self, trim: Trim) -> bool:
        """Whether a sign-off was of this very commit, and can have lost no decision on it unnoticed."""
        signoffs = self._signed.get((trim.commit.id, trim.path), ())
        return any(each.watches_decisions or not self._may_have_lost_one(each, trim) for each in signoffs)

    def _may_have_lost_one(self, signoff: Decision, trim: Trim) -> bool:
        later = (each for each in self._ledger.after_gaps if each.sequence <= signoff.sequence)
        return any(not self._ledger.came_after(trim, each) for each in later)

    def cover(self, trim: Trim) -> bool:
        """After a rebase or squash, a trim is signed off if all that it deleted was."""
        withdrawn = [withdrawal for key in trim.keys for withdrawal in self._withdrawn.get((trim.path, key), ())]
        if signoffs := self._signed.get((trim.commit.id, trim.path)):
            return any(self._follows(signoff, withdrawn) for signoff in signoffs)
        prefixes = {key[:_KEY_PREFIX] for key in trim.keys}
        signed = [
            keys
            for signoff, keys in self._rewritten
            if prefixes & keys and not self._ledger.came_after(trim, signoff) and self._follows(signoff, withdrawn)
        ]
        return not prefixes.difference(*signed)

    def _follows(self, signoff: Decision, withdrawn: Sequence[Withdrawal]) -> bool:
        return all(signoff.path not in self._ledger.files_at(withdrawal.parent) for withdrawal in withdrawn)
