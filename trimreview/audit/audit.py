"""Put the audit together."""

from dataclasses import dataclass
from functools import cached_property

from trimreview.audit.files import FileAudit, audit_files
from trimreview.audit.hazards import Hazards, find_hazards
from trimreview.checkout.checkout import Checkout
from trimreview.checkout.identity import Identity
from trimreview.history.cache_warmer import CacheWarmer
from trimreview.history.verdict_store import VerdictStore
from trimreview.model.decision import Decision
from trimreview.model.progress import Progress
from trimreview.model.report import Report
from trimreview.review.scanner import Scanner
from trimreview.review.scope import Scope

_LONG_HISTORY = 300  # commits


@dataclass(frozen=True)
class Audit:
    files: list[FileAudit]
    hazards: Hazards
    decisions: tuple[Decision, ...]  # newest first
    report: Report
    identity: Identity

    def decided_by(self, decision: Decision) -> list[str]:
        """The words of its items. Its own file has only their hashes, and a rebase may have left none to find."""
        return [self._texts[target.key] for target in decision.items if target.key in self._texts]

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {finding.item.key: finding.item.body for finding in self.report.findings()}


def audit(checkout: Checkout, store: VerdictStore, progress: Progress) -> Audit:
    history = checkout.history
    with CacheWarmer(store, history, history.ids) as warmer:
        if len(history.ids) >= _LONG_HISTORY:
            warmer.start()  # it judges while this process follows the sections
        files, hazards = audit_files(checkout, progress), find_hazards(checkout)
    (report,) = Scanner(store).scan(checkout, Scope(everything=True), progress)
    by_name = {name: file for file in files for name in file.names}
    for finding in report.findings():
        if finding.assessment.flagged and finding.trim.path in by_name:
            by_name[finding.trim.path].judged[finding.assessment.fate, finding.assessment.kind] += 1
    return Audit(files, hazards, checkout.ledger.decisions[::-1], report, Identity.of(checkout.repo))
