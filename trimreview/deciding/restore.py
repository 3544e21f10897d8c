"""Commit planned restores, unless one is back already or needs the operator's consent."""

from collections.abc import Sequence

from trimreview.checkout.checkout import Checkout
from trimreview.config.caps import Use, broken_cap
from trimreview.deciding.archiving import archive_edit, removal
from trimreview.deciding.decide import Outcome, commit_decision, name_findings
from trimreview.deciding.restoration import Restoration
from trimreview.errors import NeedsConsent, Refused
from trimreview.formats import can_be_archive, read_document
from trimreview.git.write.commit import Edit
from trimreview.git.write.edits import one_per_file
from trimreview.git.write.merge_driver import add_merge_driver
from trimreview.history.trims import differences
from trimreview.history.written import added_entries
from trimreview.judging.index import Index
from trimreview.judging.recovery import find_recovery
from trimreview.model.decision import Action, Decision
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item
from trimreview.review.beads import BEADS_EXPORT, NEEDS_IMPORT
from trimreview.review.uncommitted import staged, work_tree_files


class OverCap(NeedsConsent):
    """A restore would take a file over a hard cap."""

    def __init__(self, document: Document, use: Use) -> None:
        super().__init__(f"This would take {document.path} over its cap, to {use}.")
        self.document = document


def restore(
    checkout: Checkout,
    plans: Sequence[Restoration],
    findings: Sequence[Finding] = (),
    *,
    force: bool = False,
    evict: Sequence[tuple[str, Item]] = (),
) -> Outcome:
    """`findings` are decided, by default the plans' own. `evict` is old state, by file, to archive to make room."""
    _require_still_missing(checkout, plans)
    edits = [plan.edit for plan in sorted(plans, key=lambda plan: plan.finding.item.start)]
    for path in dict.fromkeys(path for path, _ in evict):
        items = [item for own, item in evict if own == path]
        edits += [archive_edit(checkout, checkout.document(path), (), items), removal(path, items)]
    edits = one_per_file(edits)
    if not force:
        _ask_first(checkout, plans, edits)
    findings = findings or [plan.finding for plan in plans]
    summary = f"Restore {name_findings(findings)} to {', '.join(dict.fromkeys(plan.path for plan in plans))}"
    outcome = commit_decision(checkout, Decision(Action.RESTORE), summary, edits, findings=findings)
    add_merge_driver(checkout.repo, {plan.path for plan in plans if can_be_archive(plan.path)})
    warning = NEEDS_IMPORT if any(plan.path == BEADS_EXPORT for plan in plans) else ""
    return outcome._replace(cap_use=plans[0].cap_use if len(plans) == 1 else "", warning=warning)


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


def _ask_first(checkout: Checkout, plans: Sequence[Restoration], edits: Sequence[Edit]) -> None:
    if question := next((plan.question for plan in plans if plan.question), None):
        raise NeedsConsent(question)
    for edit in edits:
        before = checkout.document(edit.path)
        after = read_document(edit.path, edit.change(before.text) or "")
        if use := broken_cap(checkout.config.cap(edit.path), before, after):
            raise OverCap(before, use)
