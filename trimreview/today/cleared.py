"""A sign-off accepts what the model had cleared. That holds after a rebase, in a clone, and with the model off."""

from collections import defaultdict

from trimreview.judging.verdict import Fate
from trimreview.ledger.ledger import Ledger
from trimreview.model.decision import Decision
from trimreview.model.facts import Opinion
from trimreview.model.finding import Finding

_ACCEPTED = Opinion("signoff", 0, Fate.STALE, why="A model cleared it, and it was signed off.")


class ClearedAtSignOff:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._signoffs: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        for signoff in ledger.signoffs:
            for target in signoff.cleared:
                self._signoffs[target.path, target.key].append(signoff)

    def on(self, finding: Finding) -> Opinion | None:
        signoffs = self._signoffs.get((finding.trim.path, finding.item.key), ())
        return _ACCEPTED if any(not self._ledger.came_after(finding.trim, each) for each in signoffs) else None
