"""Tell when several flags are one thing that went: a file, an entry with its own heading, or last cycle's plan."""

from collections.abc import Sequence

from trimreview.judging.context import TrimContext
from trimreview.judging.verdict import Verdict
from trimreview.record.items import Item, Shape, section_of
from trimreview.wording import one_line

_NEARLY_ALL = 0.8  # of a file's text
_LEAST_IN_A_PLAN = 4  # flags. Fewer are each worth a look.
_LONG_PLAN = 20  # items. A short list is one of separate things.
_ENTRY_DEPTH = 3  # titles. A section higher up holds things that have nothing to do with each other.


def went_with(judged: Sequence[tuple[Item, Verdict]], context: TrimContext) -> dict[Item, str]:
    flags = [item for item, verdict in judged if verdict.flagged]
    if len(flags) < 2:
        return {}
    before, after = context.before, context.after
    if not after.text.strip():
        return dict.fromkeys(flags, f"{before.path} was {'emptied' if after.path in context.documents else 'deleted'}")
    # What is plainly owed, or a rule, may have nothing to do with its neighbours.
    flags = [item for item, verdict in judged if verdict.flagged and not verdict.is_plain]
    if len(flags) >= _LEAST_IN_A_PLAN and _is_written_anew_each_time(context):
        return dict.fromkeys(flags, f"{before.path} was written anew")
    standing = {section_of(item) for item in before.items if item.key in after.keys}
    sections = {item: section_of(item) for item in flags}
    return {
        item: f"“{one_line(section[-1], 60)}” went from {before.path}"
        for item, section in sections.items()
        if len(section) >= _ENTRY_DEPTH and section not in standing
    }


def _is_written_anew_each_time(context: TrimContext) -> bool:
    """Nearly all of it went, and the file's last change had written that."""
    items = [item for item in context.before.items if item.shape is not Shape.HEADING]
    passing = (item for item in items if item.key not in context.after.keys and not context.age(item))
    share = sum(len(item.body) for item in passing) / max(1, sum(len(item.body) for item in items))
    return bool(context.earlier_lines) and len(items) >= _LONG_PLAN and share > _NEARLY_ALL
