"""What a restore will write, as a small diff."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from rapidfuzz.distance import Levenshtein

from trimreview.tui.previewer import Preview
from trimreview.widgets import styles
from trimreview.widgets.field_list import Field
from trimreview.wording import one_line

if TYPE_CHECKING:
    from trimreview.deciding.restoration import Restoration


_MOST_LINES = 200
_SHORT = 40  # characters


def plan_fields(preview: Preview | None, key: str = "r", *, in_full: bool = False) -> list[Field]:
    """What `r` will do, and then the lines that it will change."""
    label = styles.text(key, styles.KEY)
    if not preview:
        return [Field.of(label, ("…", styles.FAINT))]
    if not (plan := preview.plan):
        return [Field.of(label, (preview.refusal, "$warning"))] if preview.refusal else []
    cost = ((f" ({plan.cost})" if plan.cost else ""), styles.BAD if plan.broken_cap else styles.MUTED)
    asks = ((", so it asks first" if plan.question or plan.broken_cap else ""), styles.DOUBTFUL)
    return [Field.of(label, plan.action, cost, asks), *list(_diff(plan, in_full=in_full))[:_MOST_LINES]]


def _diff(plan: "Restoration", *, in_full: bool) -> Iterator[Field]:
    """Each change between the nearest lines that stay. Blank lines are left out, since room is short."""
    old, new = ([line for line in document.lines if line.strip()] for document in (plan.before, plan.after))
    for is_equal, run in groupby(Levenshtein.opcodes(old, new), lambda edit: edit.tag == "equal"):
        edits = list(run)
        first, last = edits[0], edits[-1]
        went, came = old[first.src_start : last.src_end], new[first.dest_start : last.dest_end]
        if is_equal:
            below = went[:1] if first.src_start or first.dest_start else []
            above = went[-1:] if last.src_end < len(old) or last.dest_end < len(new) else []
            yield from (
                Field.of("", (one_line(line, _SHORT), styles.MUTED)) for line in dict.fromkeys([*below, *above])
            )
        else:
            yield from (
                Field.of(styles.text("-", styles.BAD), (line if in_full else one_line(line, _SHORT), "$error"))
                for line in went
            )
            yield from (Field.of(styles.text("+", styles.GOOD), (line, "$success")) for line in came)
