"""Take a decision back, with a new commit."""

from collections.abc import Sequence
from functools import partial

from trimreview.checkout.checkout import Checkout
from trimreview.config.loading import CONFIG_NAME
from trimreview.deciding.checks import require_sound
from trimreview.deciding.decide import Outcome, commit_decision, name_kinds
from trimreview.deciding.hunks import take_back
from trimreview.errors import Refused, Unreadable
from trimreview.formats import format_of, read_document
from trimreview.git.trees import Files
from trimreview.git.write.commit import Edit, identity
from trimreview.model.decision import Action, Decision, FileEdit, Target
from trimreview.record.items import Shape
from trimreview.review.raised import reopens_by_itself

_UNDOING = {
    Action.RESTORE: "Undo restoring {}",
    Action.STALE: "Undo marking {} stale",
    Action.CLOSE: "Undo closing {}",
    Action.SIGNOFF: "Undo the sign-off",
    Action.LATER: "Undo keeping {} for the next review",
    Action.UNREAD: "Undo letting {} go unread",
    Action.PIN: "Undo pinning {}",
}


def last_decision(checkout: Checkout) -> Decision:
    """This operator's, or else anybody's."""
    in_force, me = checkout.ledger.in_force, identity(checkout.repo)
    if not in_force:
        raise Refused("There is no decision to undo.")
    return next((each for each in reversed(in_force) if each.by == me), in_force[-1])


def undo(checkout: Checkout, undone: Decision) -> Outcome:
    """The outcome carries the decision that was undone."""
    before = _files_before(checkout, undone)
    edits, stuck = [], []
    for edit in undone.edits:
        try:
            earlier = checkout.documents.document(edit.path, before.get(edit.path)).lines
            reverse = Edit(edit.path, partial(_taken_back, edit, earlier))
            reverse.change(checkout.document(edit.path).text)
            if checkout.config.listing(edit.path) or edit.created or edit.path == CONFIG_NAME:
                edits.append(reverse)
        except (Refused, Unreadable):
            stuck.append(edit.path)
    kinds = name_kinds([target.kind for target in undone.items])
    summary = _UNDOING[undone.action].format(kinds)
    # A restore that was squashed with its trim has left no flag to reopen, so taking it back must raise one.
    is_trim = bool(edits) and any(_was_squashed(checkout, target, before) for target in undone.items)
    is_trim = is_trim and not reopens_by_itself(checkout, undone)
    decision = Decision(Action.UNDO, undoes=undone.name)
    outcome = commit_decision(checkout, decision, summary, [] if stuck else edits, is_trim=is_trim)
    left = f"The text was left in {', '.join(stuck)}, where it has been edited since" if stuck else ""
    return Outcome(outcome.commit, summary, undone, left)


def _taken_back(edit: FileEdit, earlier: Sequence[str], text: str | None) -> str | None:
    """Line by line or, where that would break the file, item by item."""
    if edit.path == CONFIG_NAME:
        return take_back(edit, text, earlier)
    today = read_document(edit.path, text or "")
    try:
        undone = take_back(edit, text, earlier)
        require_sound(today, read_document(edit.path, undone or ""), edit.wrote)
    except Refused:
        written = [item for item in today.items if item.key in edit.wrote]
        if edit.dropped or len(written) != 1 or len(edit.wrote) != 1 or written[0].shape is not Shape.NOTE:
            raise
        undone = format_of(edit.path).remove(today, written)
        require_sound(today, read_document(edit.path, undone), edit.wrote)
    return undone


def _files_before(checkout: Checkout, decision: Decision) -> Files:
    """The files as they were before the commit that brought a decision."""
    if not decision.edits:
        return {}
    history = checkout.history
    for commit in history.ids:
        if len(history.parents[commit]) == 1 and any(c.path == decision.path for c in history.changes(commit)):
            return checkout.documents.files(history.parents[commit][0])
    return {}


def _was_squashed(checkout: Checkout, target: Target, before: Files) -> bool:
    """Whether no trim is left before the commit that restored the item: it still stood in its file, or never had."""
    history = checkout.history

    def holds_it(blob: str | None) -> bool:
        document = checkout.documents.readable(target.path, blob)
        return document is not None and target.key in document.keys

    if target.commit in history.age:
        return False
    changes = (change for commit in history.ids for change in history.changes(commit) if change.path == target.path)
    return holds_it(before.get(target.path)) or not any(holds_it(old) and not holds_it(new) for _, old, new in changes)
