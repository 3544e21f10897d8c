"""The cases that leave nothing to weigh: layout, a ticked box, an index line, and an exact copy."""

from trimreview.config.model import Role
from trimreview.judging.altered import repointed_verdict
from trimreview.judging.closure import is_struck_out
from trimreview.judging.context import TrimContext
from trimreview.judging.cues import Cue
from trimreview.judging.explain import with_copies
from trimreview.judging.matching import Match
from trimreview.judging.pointers import file_pointers
from trimreview.judging.task_fields import field_cue, task_without_blocker
from trimreview.judging.verdict import Evidence, Fate, Kind, Verdict
from trimreview.record.items import Shape, own_ticket


def certain_verdict(match: Match, context: TrimContext) -> Verdict | None:
    if is_layout(match, context):
        return Verdict(Kind.STATE, Fate.STALE, 0.0, "It only sorts what is under it.")
    if is_struck_out(match.item):
        return Verdict(match.kind, Fate.DONE, 0.0, "It was already ticked off.")
    if topic := _topic_left_unlisted(match, context):
        why = f"It was the index line of {topic.path}, which agents now never open."
        return Verdict(Kind.LESSON, Fate.BURIED, 0.0, why, notice=True, evidence=(topic,))
    # The same owner under another task is no copy.
    if (copies := context.record.copies(match.item)) and not (field_cue(match) or task_without_blocker(match, context)):
        repointed = repointed_verdict(match, copies, context)
        return repointed or with_copies(match, match.kind, copies, context, 0.0, "It stands word for word in {}.")
    if not match.terms:
        return Verdict(Kind.STATE, Fate.STALE, 0.0, "It holds nothing but numbers and small words.")
    return None


def _topic_left_unlisted(match: Match, context: TrimContext) -> Evidence | None:
    for _, path in file_pointers(match.item, context.before.path, context.record.documents):
        if path and context.is_unlisted(path):
            for item in (item for item in context.read(path).items if item.shape is not Shape.FIELD):
                return Evidence(path, item.start, Role.MEMORY, item.text, item.key)
    return None


def is_layout(match: Match, context: TrimContext) -> bool:
    """A table's header, or a heading that names no task and states nothing."""
    item, size = match.item, len(match.terms)
    if item.shape is not Shape.HEADING or own_ticket(item):
        return item.shape is Shape.COLUMNS
    is_title = not 1 < item.depth < 7
    if is_title or item.body[:4].isdigit() or (match.setting.stated and size < 4):  # a year opens an entry of a log
        return True
    gives_an_order = match.reading.cues & Cue.IMPERATIVE or item.body.lower().startswith(("never", "always", "do"))
    names_a_task = context.role is Role.TASKS and size > 1
    return not (names_a_task or (gives_an_order and size > 2))
