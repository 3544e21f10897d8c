"""The decisions that write nothing back: stale, close, later, pin, and letting a section go."""

from collections.abc import Sequence

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.load import named_config
from trimreview.config.loading import CONFIG_NAME
from trimreview.deciding.decide import Outcome, commit_decision, name_findings, target_of
from trimreview.errors import Refused
from trimreview.git.write.commit import Edit
from trimreview.judging.verdict import Fate
from trimreview.model.decision import Action, Decision, Wording
from trimreview.model.finding import Finding, Status
from trimreview.record.secrets import looks_secret


def mark_stale(checkout: Checkout, findings: Sequence[Finding]) -> Outcome:
    return commit_decision(checkout, Decision(Action.STALE), f"Mark {name_findings(findings)} stale", findings=findings)


def close(checkout: Checkout, findings: Sequence[Finding], evidence: str) -> Outcome:
    if not evidence.strip():
        raise Refused("Closing needs evidence: a commit, a ticket, or a sentence on how it ended.")
    if looks_secret(evidence):
        raise Refused("The evidence looks like a password or key, and would be committed. Word it without that.")
    decision = Decision(Action.CLOSE, evidence=evidence.strip())
    return commit_decision(checkout, decision, f"Close {name_findings(findings)}", findings=findings)


def postpone(checkout: Checkout, findings: Sequence[Finding]) -> Outcome:
    if settled := next((f for f in findings if f.status not in (Status.OPEN, Status.CLEAR, Status.CLEARED)), None):
        state = "already kept for later" if settled.status is Status.LATER else f"not open ({settled.status})"
        raise Refused(f"That item is {state}.")
    summary = f"Keep {name_findings(findings)} for the next review"
    return commit_decision(checkout, Decision(Action.LATER), summary, findings=findings)


def pin(checkout: Checkout, finding: Finding) -> Outcome:
    """The item as it was, in case it comes back, and the version of it that survives."""
    verdict, target = finding.assessment, target_of(finding)
    if any(target in decision.items for decision in checkout.ledger.in_force if decision.action is Action.PIN):
        raise Refused("That item is already pinned.")
    survivors = verdict.evidence[:1] if verdict.fate in (Fate.KEPT, Fate.WEAKENED) else ()
    wordings = [Wording(target.path, target.key), *(Wording(copy.path, copy.key) for copy in survivors)]
    decision = Decision(Action.PIN, items=(target,), pinned=tuple(dict.fromkeys(wordings)))
    return commit_decision(checkout, decision, f"Pin {name_findings([finding])}")


def ignore_section(checkout: Checkout, title: str, findings: Sequence[Finding]) -> Outcome:
    """Mark its open flags stale, and add it to the config. The sign-off then accepts that."""
    from trimreview.config.writing import with_ignored_section

    if named := named_config(checkout.repo):
        raise Refused(f"This review uses {named}. Add the title to ignore_sections under [judging] there.")
    edit = Edit(CONFIG_NAME, lambda text: with_ignored_section(text or "", title))
    summary = f"Mark {name_findings(findings)} stale, and ignore that section"
    return commit_decision(checkout, Decision(Action.STALE), summary, [edit], findings=findings)
