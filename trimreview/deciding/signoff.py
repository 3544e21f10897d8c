"""Sign off the trims that the operator was shown."""

from dataclasses import replace

from trimreview.checkout.checkout import Checkout
from trimreview.config.loading import CONFIG_NAME
from trimreview.deciding.decide import Outcome, commit_decision, target_of
from trimreview.errors import NeedsConsent, NothingToSignOff, Refused
from trimreview.ledger.signoffs import signature
from trimreview.model.decision import Action, Decision
from trimreview.model.finding import Shared
from trimreview.model.report import Report
from trimreview.today.holdings import watch_for
from trimreview.wording import count


def signable(report: Report) -> Report:
    """The part of a report that a sign-off would cover."""
    if problems := [problem for problem in report.problems if problem not in report.unread]:
        raise Refused(f"The review is incomplete, so it cannot be signed off. {problems[0]}")
    if report.unjudged:
        raise Refused(f"{count(report.unjudged, 'trim')} still to be judged. Sign off when the scan has finished.")
    if not report.needs_sign_off:
        raise NothingToSignOff("There is nothing to sign off.")
    return replace(report, trims=report.unsigned)


def sign_off(checkout: Checkout, shown: Report, today: Report, *, force: bool = False) -> Outcome:
    """Sign off exactly the trims that were shown, as they stand today, whatever has been committed since."""
    still_open = {flag.ref for flag in today.open_flags}
    today = today.with_changed(
        finding for finding in shown.findings() if isinstance(finding.answer, Shared) and finding.ref in still_open
    )
    refs = {reviewed.trim.ref for reviewed in shown.trims}
    report = signable(replace(today, trims=tuple(reviewed for reviewed in today.trims if reviewed.trim.ref in refs)))
    trims, flags = report.trims, [flag for reviewed in report.trims for flag in reviewed.open_flags]
    if {flag.ref for flag in flags} - {flag.ref for flag in shown.open_flags}:
        raise Refused("Not signed off: a flag is open that the summary did not show. Decide it, then sign off again.")
    if flags and not force:
        raise NeedsConsent(f"{count(len(flags), 'flag')} still open. A forced sign-off records them as waived.")
    if report.unread and not force:
        raise NeedsConsent(f"{next(iter(report.unread))} A forced sign-off records it as waived.")
    narrowings = [narrowing.name for narrowing in report.narrowings if narrowing.name and narrowing in shown.narrowings]
    # Each restates where the reviews began, since a rebase may drop the first.
    decision = Decision(
        Action.SIGNOFF,
        trims=tuple(signature(reviewed.trim) for reviewed in trims),
        cleared=tuple(map(target_of, report.cleared)),
        began=shown.began or min(checkout.ledger.starts, key=lambda start: start.time, default=None),
        watched=tuple(filter(None, map(watch_for, report.findings()))),
        config=checkout.repo.blob_at(checkout.history.head or "HEAD", CONFIG_NAME) or "none",
        accepted=tuple(narrowings),
        unread_flags=len(report.left_unread),
        unread=tuple(sorted(blob for blobs in shown.unread.values() for blob in blobs)),
    )
    summary = [f"Sign off {count(len(trims), 'trim')}"]
    summary += [f"waiving {count(len(flags), 'flag')}"] if flags else []
    summary += [f"with {count(len(report.left_unread), 'flag')} let go unread"] if report.left_unread else []
    summary += [f"keeping {count(len(report.postponed), 'flag')} for the next review"] if report.postponed else []
    summary += [f"with {count(len(report.cleared), 'flag')} cleared by a model"] if report.cleared else []
    summary += [f"accepting {count(len(narrowings), 'change')} to the config"] if narrowings else []
    return commit_decision(checkout, decision, ", ".join(summary), findings=flags)
