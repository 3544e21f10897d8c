"""A restore as the operator asked for it, and the ways on when it meets a cap or needs consent."""

from contextlib import suppress
from dataclasses import dataclass, replace

from trimreview.checkout.checkout import Checkout
from trimreview.config.model import LIVE_ROLES, Role
from trimreview.deciding.archiving import archive_of, oldest_first
from trimreview.deciding.decide import Outcome
from trimreview.deciding.restoration import Choice, Restoration
from trimreview.deciding.restore import OverCap, restore
from trimreview.deciding.restoring import plan_restore
from trimreview.errors import NeedsConsent, Refused
from trimreview.judging.classify import evictable
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item
from trimreview.wording import count, one_line

_MOST_EVICTIONS = 6  # offered at once


@dataclass(frozen=True)
class RestoreRequest:
    findings: tuple[Finding, ...]
    choice: Choice = Choice()  # noqa: RUF009 - it is frozen
    agreed: bool = False  # to what its plans ask
    over_cap: bool = False
    evict: tuple[tuple[str, Item], ...] = ()

    def plans(self, checkout: Checkout) -> list[Restoration]:
        """A whole section or file is one plan, for the first finding. The others are decided with it."""
        plans = [self._plan(checkout, finding) for finding in self.findings[: 1 if self.choice.whole else None]]
        return [replace(plan, question="") for plan in plans] if self.agreed else plans

    def _plan(self, checkout: Checkout, finding: Finding) -> Restoration:
        try:
            return plan_restore(checkout, finding, self.choice)
        except Refused as error:
            if len(self.findings) == 1:
                raise
            culprit = f"line {finding.item.start}, “{one_line(finding.item.body, 40)}”"
            raise Refused(f"Nothing was restored, because of {culprit}: {error}") from error

    def carry_out(self, checkout: Checkout) -> Outcome:
        try:
            return restore(checkout, self.plans(checkout), self.findings, force=self.over_cap, evict=self.evict)
        except OverCap as error:
            chosen = f" That is with {count(len(self.evict), 'item')} archived already." if self.evict else ""
            raise Question(f"{error}{chosen}", self._ways_round(checkout, error.document)) from error
        except NeedsConsent as error:
            raise Question(str(error), {"Restore it all the same": replace(self, agreed=True)}) from error

    def _ways_round(self, checkout: Checkout, full: Document) -> dict[str, "RestoreRequest"]:
        ways = {}
        for role in () if self.choice.whole else LIVE_ROLES:
            elsewhere = replace(
                self, choice=replace(self.choice, to=role, in_place=False, path=None, heading=None), evict=()
            )
            with suppress(Refused):
                plans = elsewhere.plans(checkout)
                if not any(plan.broken_cap or plan.path == full.path for plan in plans):
                    cost = f" ({plans[0].cost})" if len(plans) == 1 and plans[0].cost else ""
                    ways[f"Restore to {plans[0].path} instead{cost}"] = elsewhere
        with suppress(Refused):
            archive = archive_of(checkout, full.path).rpartition("/")[2]
            state = evictable(full, checkout.config.role(full.path) or Role.HANDOFF, checkout.reader)
            left = [item for item in state if (full.path, item) not in self.evict]
            for item in oldest_first(checkout, full, left)[:_MOST_EVICTIONS]:
                label = f"Move line {item.start} to {archive}: {one_line(item.body, 200)}"
                ways[label] = replace(self, evict=(*self.evict, (full.path, item)))
        return ways | {"Go over the cap": replace(self, over_cap=True)}


class Question(NeedsConsent):
    def __init__(self, text: str, answers: dict[str, RestoreRequest]) -> None:
        super().__init__(text)
        self.answers = answers
