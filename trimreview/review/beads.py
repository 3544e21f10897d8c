"""Beads writes its file afresh from a database, so a restore lasts only once it is imported."""

from collections.abc import Iterator

from trimreview.checkout.checkout import Checkout
from trimreview.model.decision import Action
from trimreview.record.items import content_key

BEADS_EXPORT = ".beads/issues.jsonl"
NEEDS_IMPORT = f"Run `bd import -i {BEADS_EXPORT}`, or Beads' next export will drop it again"


def import_warnings(checkout: Checkout) -> Iterator[str]:
    """While the export lacks a task that was restored to it."""
    for decision in checkout.ledger.in_force:
        wrote = {key for edit in decision.edits if edit.path == BEADS_EXPORT for key in edit.wrote}
        if decision.action is Action.RESTORE and wrote:
            today = checkout.readable(BEADS_EXPORT)
            items = today.items if today else []
            if wrote.isdisjoint(key for item in items for key in (item.key, content_key(item.body))):
                day = decision.time[:10]
                yield f"{BEADS_EXPORT} lacks a task restored on {day}. Restore it again, then run `bd import`."
