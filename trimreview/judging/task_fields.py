"""The parts of a task that stand on lines of their own: its owner, its deadline, its blocker and its boxes."""

import re
from collections.abc import Iterable

from trimreview.judging.classify import LABEL
from trimreview.judging.closure import is_closed_in, marks_as_closed
from trimreview.judging.context import TrimContext
from trimreview.judging.cues import Cue, Reader
from trimreview.judging.matching import Match
from trimreview.record.items import Item, Shape, children

_ID = re.compile(r"\w[\w.-]*")
FIELDS = {Cue.BLOCKER: "its blocker", Cue.OWNER: "its owner", Cue.DEADLINE: "its deadline"}


def field_cue(match: Match) -> int:
    """For a line such as `Owner: ops`, `Due: Friday` or `Blocked by T-4`."""
    if len(match.terms) > 6 or len(match.reading.sentences) != 1:
        return 0
    label = LABEL.match(match.item.body)
    name = label[0] if label and len(label[0].split()) <= 2 else ""
    cues = match.reader.read(name).cues | match.reader.read(" ".join(match.item.body.split()[:2])).cues & Cue.BLOCKER
    is_in_a_task = match.item.depth or not match.reader.heading("".join(match.item.headings[-1:]))
    return next((cue for cue in FIELDS if cues & cue), 0) if name or is_in_a_task else 0


def task_left_without(match: Match, context: TrimContext) -> Item | None:
    """The task that a field belonged to, if that is still open and has no other such field."""

    def place(item: Item) -> tuple[object, ...]:
        return item.headings, item.lead if item.depth else ""

    field, after, reader = match.item, context.after, match.reader
    title = (field.lead if field.depth else "".join(field.headings[-1:]))[:300]
    task = next((item for item in after.items if item.body[:300] == title), None)
    if not task or task.depth == 1 or match.setting.finished or is_closed_in(after, task, reader):
        return None
    cue = field_cue(match)
    return None if any(reader.read(i.body).cues & cue for i in after.items if place(i) == place(field)) else task


def blocker_lines(note: Item, reader: Reader) -> list[str]:
    """The fields of a JSON or YAML task that name the tasks which it waits for."""
    fields = note.text.split("\n")[1:] if note.shape is Shape.NOTE else ()
    return [line for line in fields if reader.read(line.partition(":")[0]).cues & Cue.BLOCKER]


def task_without_blocker(match: Match, context: TrimContext) -> Item | None:
    """Such a task's later version, if that no longer waits for a task which is still open."""

    def named(note: Item) -> set[str]:
        return {name for line in blocker_lines(note, match.reader) for name in _ID.findall(line.partition(":")[2])}

    if match.item.ticked is not False or not (blockers := named(match.item)):
        return None
    tasks = context.after.items
    later = next((task for task in tasks if task.body == match.item.body), None)
    closed = {task.body.partition(":")[0] for task in tasks if task.ticked}
    lost = blockers - named(later) if later else set()
    return later if lost and lost.isdisjoint(closed) else None


def boxes_left_open(item: Item, closings: Iterable[Item], context: TrimContext) -> list[Item]:
    """The unticked boxes of a task that the trim closed, by changing this item into one of the `closings`."""
    after = context.after.items
    for new in closings:
        is_same_line = (new.shape, new.depth, new.headings) == (item.shape, item.depth, item.headings)
        if is_same_line and item.body[:6].lower() == new.body[:6].lower() and not marks_as_closed(item):
            is_status = new.shape is not Shape.HEADING and new.ticked is None
            section = [other for other in after if other.headings[: len(new.headings)] == new.headings]
            return [box for box in (section if is_status else children(after, after.index(new))) if box.ticked is False]
    return []
