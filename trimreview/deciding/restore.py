"""Commit a restore, unless it is back already, or offer the ways on when it meets a cap or needs consent."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from msgspec import structs

from trimreview.checkout.checkout import Checkout
from trimreview.config.caps import broken_cap
from trimreview.config.model import LIVE_ROLES, Role
from trimreview.deciding.archiving import archive_edit, archive_of, oldest_first, removal
from trimreview.deciding.commands import Choice, Question, Restore
from trimreview.deciding.decide import Outcome, commit_decision, name_findings
from trimreview.deciding.restoration import Restoration
from trimreview.deciding.restoring import brings_its_file_back, plan_restore
from trimreview.errors import Refused
from trimreview.formats import read_document
from trimreview.git.write.commit import Edit
from trimreview.git.write.edits import one_per_file
from trimreview.history.trims import differences
from trimreview.history.written import added_entries
from trimreview.judging.classify import evictable
from trimreview.judging.index import Index
from trimreview.judging.recovery import find_recovery
from trimreview.judging.verdict import Fate
from trimreview.judging.words import terms
from trimreview.model.decision import Action, Decision
from trimreview.model.finding import Alarm, Finding, PartOf, Repeat
from trimreview.record.document import Document
from trimreview.review.beads import BEADS_EXPORT, NEEDS_IMPORT
from trimreview.review.uncommitted import staged, work_tree_files
from trimreview.wording import count, one_line

_MOST_EVICTIONS = 6  # offered at once
_COMES_BACK = 0.8  # the share of a later cut's terms that a restore writes, to have brought it back


def restore(checkout: Checkout, command: Restore) -> Outcome:
    command = _with_later_cuts(checkout, _with_parts(command))
    plans, findings, evict = _plans(checkout, command), command.findings, command.evict
    _require_still_missing(checkout, plans)
    edits = [plan.edit for plan in sorted(plans, key=lambda plan: plan.finding.item.start)]
    for path in dict.fromkeys(path for path, _ in evict):
        items = [item for own, item in evict if own == path]
        edits += [archive_edit(checkout, checkout.document(path), (), items), removal(path, items)]
    edits = one_per_file(edits)
    if not command.over_cap:
        _ask_first(checkout, command, plans, edits)
    names, paths = name_findings(findings), ", ".join(dict.fromkeys(plan.path for plan in plans))
    summary = f"Hand {names} to the agent, in {paths}" if command.choice.to_check else f"Restore {names} to {paths}"
    outcome = commit_decision(checkout, Decision(Action.RESTORE), summary, edits, findings=findings)
    warning = NEEDS_IMPORT if any(plan.path == BEADS_EXPORT for plan in plans) else ""
    return outcome._replace(cap_use=plans[0].cap_use if len(plans) == 1 else "", warning=warning)


def _with_parts(command: Restore) -> Restore:
    """Each loss on a card comes back, unless the operator has written the words."""
    choice, findings = command.choice, {finding.ref: finding for finding in command.findings}
    for finding in command.findings:
        if not (choice.text or choice.whole or brings_its_file_back(finding, choice)):
            findings |= {part.ref: part for part in finding.parts}
    return structs.replace(command, findings=tuple(findings.values()))


def _with_later_cuts(checkout: Checkout, command: Restore) -> Restore:
    """What was left of a weakened item may have gone since. The decision settles that too, so it must come back."""
    choice, findings = command.choice, {finding.ref: finding for finding in command.findings}
    if choice.text or choice.whole or choice.to_check:
        return command
    for first in command.findings:
        cuts = [cut for cut in first.repeats if _is_later_cut(cut, first)]
        written = _written_for(checkout, first, choice) if cuts else set()
        for cut in cuts:
            verdict = cut.assessment
            went = terms(" ".join(verdict.vanished) if verdict.fate is Fate.WEAKENED else cut.item.body)
            if len(went & written) < _COMES_BACK * len(went):
                findings.setdefault(cut.ref, cut)
                written |= _written_for(checkout, cut, choice)
    return structs.replace(command, findings=tuple(findings.values()))


def _is_later_cut(other: Finding, first: Finding) -> bool:
    """The items that a model calls the same are one loss in other words."""
    is_repeat = isinstance(other.answer, Repeat) and other.alarm is not Alarm.MODEL
    return is_repeat and first.assessment.fate is Fate.WEAKENED and other.item.key != first.item.key


def _written_for(checkout: Checkout, finding: Finding, choice: Choice) -> set[str]:
    plan = plan_restore(checkout, finding, choice)
    return {term for item in plan.after.missing_from(plan.before) for term in terms(item.body)}


def _plans(checkout: Checkout, command: Restore) -> list[Restoration]:
    """A whole section or file is one plan, for the first finding. The others are decided with it."""
    planned = command.findings[:1] if command.choice.whole else command.findings
    if command.choice.to_check:  # one task for each card
        planned = tuple(finding for finding in planned if not isinstance(finding.answer, PartOf))
    plans = []
    for finding in planned:
        try:
            plans.append(plan_restore(checkout, finding, command.choice))
        except Refused as error:
            if len(command.findings) == 1:
                raise
            culprit = f"line {finding.item.start}, “{one_line(finding.item.body, 40)}”"
            raise Refused(f"Nothing was restored, because of {culprit}: {error}") from error
    return plans


def _require_still_missing(checkout: Checkout, plans: Sequence[Restoration]) -> None:
    """An agent may have put an item back and not committed yet. An untracked copy is no reason to refuse."""
    index = staged(checkout)
    for place, files in (("the work tree", work_tree_files(checkout)), ("the index", index)):
        edits = [change for change in differences(checkout.files, files) if change.path in index]
        written = Index()
        written.add(added_entries(checkout.documents, edits))
        for finding in (plan.finding for plan in plans):
            back = find_recovery(finding.item, finding.assessment, written, checkout.reader)
            if back and not back.closed:
                raise Refused(
                    f"{back.entry.path} already has it in {place}, not committed yet. "
                    "Committing that edit settles the flag."
                )


def _ask_first(checkout: Checkout, command: Restore, plans: Sequence[Restoration], edits: Sequence[Edit]) -> None:
    questions = [plan.question for plan in plans if plan.question]
    if questions and not command.agreed:
        raise Question(questions[0], {"Restore it all the same": structs.replace(command, agreed=True)})
    for edit in edits:
        before = checkout.document(edit.path)
        after = read_document(edit.path, edit.change(before.text) or "")
        if use := broken_cap(checkout.config.cap(edit.path), before, after):
            chosen = f" That is with {count(len(command.evict), 'item')} archived already." if command.evict else ""
            ways = _other_files(checkout, command, before) | _evictions(checkout, command, before)
            ways["Go over the cap"] = structs.replace(command, over_cap=True)
            raise Question(f"This would take {before.path} over its cap, to {use}.{chosen}", ways)


def _other_files(checkout: Checkout, command: Restore, full: Document) -> dict[str, Restore]:
    if command.choice.whole:
        return {}
    ways = {}
    for role in LIVE_ROLES:
        choice = replace(command.choice, to=role, in_place=False, path=None, heading=None)
        elsewhere = structs.replace(command, choice=choice, evict=())
        with suppress(Refused):
            plans = _plans(checkout, elsewhere)
            if not any(plan.broken_cap or plan.path == full.path for plan in plans):
                cost = f" ({plans[0].cost})" if len(plans) == 1 and plans[0].cost else ""
                ways[f"Restore to {plans[0].path} instead{cost}"] = elsewhere
    return ways


def _evictions(checkout: Checkout, command: Restore, full: Document) -> dict[str, Restore]:
    ways = {}
    with suppress(Refused):
        archive = archive_of(checkout, full.path).rpartition("/")[2]
        state = evictable(full, checkout.config.role(full.path) or Role.HANDOFF, checkout.reader)
        left = [item for item in state if (full.path, item) not in command.evict]
        for item in oldest_first(checkout, full, left)[:_MOST_EVICTIONS]:
            label = f"Move line {item.start} to {archive}: {one_line(item.body, 200)}"
            ways[label] = structs.replace(command, evict=(*command.evict, (full.path, item)))
    return ways
