"""Make a decision: one commit, holding the decision's file and whatever it writes."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import cache
from secrets import token_hex
from typing import NamedTuple

from msgspec.structs import replace

from trimreview.checkout.checkout import Checkout
from trimreview.deciding.hunks import describe_edit
from trimreview.errors import Refused
from trimreview.formats import read_document
from trimreview.git.repo import OUR_SUBJECT
from trimreview.git.write.commit import Edit, commit_planned, identity
from trimreview.judging.words import terms
from trimreview.ledger.files import as_json
from trimreview.ledger.ledger import Ledger, read_ledger
from trimreview.model.decision import SETTLING, Action, Decision, FileEdit, SignedTrim, Target, Wording
from trimreview.model.finding import DECIDED, Finding, PartOf
from trimreview.review.raised import note_decision
from trimreview.review.seen import agent_shell
from trimreview.wording import count


class Outcome(NamedTuple):
    commit: str
    summary: str
    decision: Decision
    warning: str = ""  # what the operator must know beyond the summary
    cap_use: str = ""  # of the file that a restore wrote to


def commit_decision(
    checkout: Checkout,
    decision: Decision,
    summary: str,
    edits: Sequence[Edit] = (),
    *,
    findings: Sequence[Finding] = (),
    is_trim: bool = False,
) -> Outcome:
    """It decides the `findings`. What the edits delete is excused from review, unless the commit `is_trim`."""
    decision = replace(decision, items=decision.items or targets(findings))
    # Each version is edited several times, under the lock.
    edits = [Edit(edit.path, cache(edit.change)) for edit in edits]
    now, documents = datetime.now(UTC), checkout.documents
    name = f"{now:%Y%m%d-%H%M%S}-{decision.action}-{token_hex(4)}"
    decision = replace(decision, name=name, time=now.isoformat(timespec="seconds"), by=identity(checkout.repo))
    decision = replace(decision, agent=agent_shell())

    def plan(head: str) -> tuple[Sequence[Edit], str]:
        files = documents.files(head)
        ledger = read_ledger(checkout.repo, head, checkout.history.age, documents.files)
        _require_undecided(
            decision, ledger, {each.name for finding in findings for each in finding.facts.lapsed_restores}
        )
        texts = [documents.text(files[edit.path]) if edit.path in files else None for edit in edits]
        made = tuple(describe_edit(edit.path, text, edit.change(text)) for edit, text in zip(edits, texts, strict=True))
        made = tuple(replace(edit, dropped=()) for edit in made) if is_trim else made
        sequence = 1 + max((earlier.sequence for earlier in ledger.decisions), default=0)
        pinned = _as_written(findings, edits, texts) if decision.action is Action.RESTORE else decision.pinned
        stored = as_json(
            replace(decision, sequence=sequence, repeats=_repeats(decision, findings, made), edits=made, pinned=pinned)
        )
        return [*edits, Edit(decision.path, lambda _: stored)], _message(summary, decision)

    commit = commit_planned(checkout.repo, plan)
    note_decision(checkout, decision, [*decision.items, *_repeats(decision, findings, ())])
    return Outcome(commit, summary, decision)


def _repeats(decision: Decision, findings: Sequence[Finding], edits: Sequence[FileEdit]) -> tuple[Target, ...]:
    """The rest of each card. Of its other losses, a restore settles only those that it wrote."""
    written = {key for edit in edits for key in edit.wrote}
    others = [other for finding in findings for other in finding.repeats]
    if decision.action is Action.RESTORE:
        others = [other for other in others if not isinstance(other.answer, PartOf) or other.item.key in written]
    return tuple(target for target in map(target_of, others) if target not in decision.items)


def _as_written(findings: Sequence[Finding], edits: Sequence[Edit], texts: Sequence[str | None]) -> tuple[Wording, ...]:
    """For each restored item, the new passage that holds the most of it."""
    written = []
    for edit, text in zip(edits, texts, strict=True):
        before, after = (read_document(edit.path, version or "") for version in (text, edit.change(text)))
        written += [(Wording(edit.path, item.key), terms(item.body)) for item in after.missing_from(before)]

    def closest(finding: Finding) -> Wording:
        own = terms(finding.item.body)
        return max(written, key=lambda new: (new[0].key == finding.item.key, len(own & new[1])))[0]

    return tuple(dict.fromkeys(map(closest, findings))) if written else ()


def _require_undecided(decision: Decision, ledger: Ledger, lapsed: Collection[str]) -> None:
    """Another operator in the same tree may have got there first."""
    if decision.undoes and all(other.name != decision.undoes for other in ledger.in_force):
        raise Refused("That decision has just been undone.")
    if decision.action in (Action.SIGNOFF, Action.PIN):
        return
    for target in decision.items:
        for other, decided in ledger.naming(target.key):
            if (
                decided not in other.repeats
                and (decided.commit, decided.path) == (target.commit, target.path)
                and other.action in SETTLING
                and other.name not in lapsed
            ):
                raise Refused(f"That item is already decided ({other.action}, by {other.by}). Undo that first.")


def _message(summary: str, decision: Decision) -> str:
    """Deleted text stays out of it, since that may be a password."""
    subjects: list[Target | SignedTrim] = [*decision.items, *decision.trims]
    verb = "as of" if decision.action is Action.PIN else "trimmed in"
    sources = dict.fromkeys(f"- {t.path}, {verb} {t.commit[:10]}" for t in subjects)
    paragraphs = (OUR_SUBJECT + summary, "\n".join(list(sources)[:50]), f"Decision: {decision.path}")
    return "\n\n".join(filter(None, paragraphs))


def targets(findings: Sequence[Finding]) -> tuple[Target, ...]:
    if decided := next((finding for finding in findings if finding.status in DECIDED), None):
        raise Refused(f"That item is already {decided.status}. Undo that first.")
    return tuple(map(target_of, findings))


def target_of(finding: Finding) -> Target:
    trim = finding.trim
    return Target(finding.item.key, trim.commit.id, trim.path, trim.seat, finding.assessment.kind, finding.section)


def name_findings(findings: Sequence[Finding]) -> str:
    return name_kinds([finding.assessment.kind for finding in findings])


def name_kinds(kinds: Sequence[str]) -> str:
    nouns = Counter("line" if kind == "state" else kind for kind in kinds)
    if len(nouns) > 2:
        return count(len(kinds), "item")
    return " and ".join(count(number, noun) for noun, number in nouns.items())
