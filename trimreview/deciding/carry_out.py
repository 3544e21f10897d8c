"""Turn a command into its commit."""

from collections.abc import Sequence
from dataclasses import replace

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.load import named_config
from trimreview.config.loading import CONFIG_NAME
from trimreview.deciding.commands import (
    Close,
    Command,
    IgnoreSection,
    Later,
    LeaveUnread,
    Pin,
    PinLive,
    Restore,
    SignOff,
    Stale,
    Undo,
)
from trimreview.deciding.decide import Outcome, commit_decision, name_findings
from trimreview.deciding.pin import pin, pin_live
from trimreview.deciding.restore import restore
from trimreview.deciding.signoff import sign_off
from trimreview.deciding.undo import last_decision, undo
from trimreview.errors import Refused
from trimreview.git.write.commit import Edit
from trimreview.model.decision import Action, Decision
from trimreview.model.finding import Finding, Status
from trimreview.model.progress import quietly
from trimreview.record.secrets import looks_secret
from trimreview.review.scanner import Scanner, checkout_for
from trimreview.wording import count


def carry_out(command: Command, checkout: Checkout, scanner: Scanner) -> Outcome:
    match command:
        case Restore():
            return restore(checkout, command)
        case Stale() | LeaveUnread():
            return _let_go(checkout, command)
        case Close(findings, evidence):
            return _close(checkout, findings, evidence)
        case Later(findings):
            return _postpone(checkout, findings)
        case Pin(findings):
            return pin(checkout, *findings)
        case PinLive():
            return pin_live(checkout, command)
        case IgnoreSection(findings, title):
            return _ignore_section(checkout, title, findings)
        case Undo(decision):
            return undo(checkout, decision or last_decision(checkout))
        case SignOff():
            return _sign_off(checkout, scanner, command)


def _let_go(checkout: Checkout, command: Stale | LeaveUnread) -> Outcome:
    findings = command.findings
    is_stale = isinstance(command, Stale)
    summary = f"Mark {name_findings(findings)} stale" if is_stale else f"Let {count(len(findings), 'flag')} go unread"
    return commit_decision(checkout, Decision(command.action), summary, findings=findings)


def _close(checkout: Checkout, findings: Sequence[Finding], evidence: str) -> Outcome:
    if not evidence.strip():
        raise Refused("Closing needs evidence: a commit, a ticket, or a sentence on how it ended.")
    if looks_secret(evidence):
        raise Refused("The evidence looks like a password or key, and would be committed. Word it without that.")
    decision = Decision(Action.CLOSE, evidence=evidence.strip())
    return commit_decision(checkout, decision, f"Close {name_findings(findings)}", findings=findings)


def _postpone(checkout: Checkout, findings: Sequence[Finding]) -> Outcome:
    if settled := next((f for f in findings if f.status not in (Status.OPEN, Status.CLEAR, Status.CLEARED)), None):
        state = "already kept for later" if settled.status is Status.LATER else f"not open ({settled.status})"
        raise Refused(f"That item is {state}.")
    summary = f"Keep {name_findings(findings)} for the next review"
    return commit_decision(checkout, Decision(Action.LATER), summary, findings=findings)


def _ignore_section(checkout: Checkout, title: str, findings: Sequence[Finding]) -> Outcome:
    """Mark its open flags stale, and add it to the config. The sign-off then accepts that."""
    from trimreview.config.writing import with_ignored_section

    if named := named_config(checkout.repo):
        raise Refused(f"This review uses {named}. Add the title to ignore_sections under [judging] there.")
    edit = Edit(CONFIG_NAME, lambda text: with_ignored_section(text or "", title))
    summary = f"Mark {name_findings(findings)} stale, and ignore that section"
    return commit_decision(checkout, Decision(Action.STALE), summary, [edit], findings=findings)


def _sign_off(checkout: Checkout, scanner: Scanner, command: SignOff) -> Outcome:
    scope, shown = command.scope, command.shown
    began = None if scope.commits else shown.began  # one old commit must not start every later review
    # A side branch's start would reach the main one with its merge, and reopen history there.
    needs_a_start = scope.after is None and not checkout.ledger.has_begun
    start = scanner.earliest_start(checkout, scope, began) if needs_a_start else None
    (today,) = scanner.scan(checkout_for(checkout, scope), scope, quietly, None)
    return sign_off(checkout, replace(shown, began=start), today, force=command.force)
