"""Judge a trim's items together, so that a task or section that went whole is one finding."""

from collections.abc import Sequence

from msgspec.structs import replace

from trimreview.config.model import Role
from trimreview.judging.classify import LABEL
from trimreview.judging.closure import marks_as_closed
from trimreview.judging.context import TrimContext
from trimreview.judging.explain import prefaced
from trimreview.judging.judge import Judge
from trimreview.judging.task_fields import boxes_left_open
from trimreview.judging.verdict import Evidence, Fate, Kind, Verdict
from trimreview.judging.words import terms
from trimreview.record.items import Item, Shape, children, tickets
from trimreview.wording import count

Verdicts = dict[Item, Verdict]
_FLOOD = 5  # flags under one heading
_MOST_CLOSINGS = 50
_SAFE = (Fate.KEPT, Fate.DONE, Fate.BURIED, Fate.ELSEWHERE)


def judge_items(judge: Judge, items: Sequence[Item], context: TrimContext) -> list[tuple[Item, Verdict]]:
    verdicts = {item: judge.verdict(item, context) for item in items}
    if any(verdict.flagged or verdict.notice for verdict in verdicts.values()):
        for parent in sorted(verdicts, key=context.before.position):
            if parent in verdicts and (below := children(context.before.items, context.before.position(parent))):
                _judge_family(parent, below, verdicts, context)
    if _was_one_task(context) and (flags := [verdict for verdict in verdicts.values() if verdict.flagged]):
        title = next(item for item in context.before.items if item.text.startswith("title:"))
        whole = title._replace(start=1, end=len(context.before.lines), text=context.before.text.rstrip("\n"))
        worst = max(flags, key=lambda flag: flag.score)
        return [(whole, replace(worst, fate=Fate.LOST, why="Its whole file went, without a close.", vanished=()))]
    closings = [item for item in context.after.missing_from(context.before) if marks_as_closed(item)][:_MOST_CLOSINGS]
    for item, verdict in verdicts.items() if closings else ():
        if not verdict.flagged and (boxes := boxes_left_open(item, closings, context)):
            evidence = tuple(Evidence(context.after.path, b.start, context.role, b.text, b.key) for b in boxes[:3])
            why = f"Its task was closed with {count(len(boxes), 'step')} unticked."
            verdicts[item] = Verdict(Kind.OBLIGATION, Fate.BURIED, verdict.score, why, notice=True, evidence=evidence)
    return sorted(verdicts.items(), key=lambda judged: judged[0].start)


def _was_one_task(context: TrimContext) -> bool:
    """A file of the task list that had a title in its front matter, and is gone."""
    if context.role is not Role.TASKS or context.after.text:
        return False
    return any(item.shape is Shape.FIELD and item.text.startswith("title:") for item in context.before.items)


def _judge_family(parent: Item, below: Sequence[Item], verdicts: Verdicts, context: TrimContext) -> None:
    verdict, is_heading = verdicts[parent], parent.shape is Shape.HEADING
    gone = [item for item in below if item in verdicts]
    flags = [verdicts[item] for item in gone if verdicts[item].flagged]
    went_whole = gone and all(item in verdicts or len(item.body.split()) < 4 for item in below)
    if verdict.fate is Fate.DONE and _is_a_task(parent, context) and not verdict.notice:
        for item in gone:
            is_a_detail = verdicts[item].kind is not Kind.LESSON and item.ticked is not False
            if is_a_detail and (verdicts[item].flagged or verdicts[item].notice):
                verdicts[item] = replace(verdict, why="The task that it belongs to was finished.")
    elif is_heading and _lives_on(below, verdicts):
        if verdict.flagged:
            verdicts[parent] = Verdict(verdict.kind, Fate.KEPT, 0.0, "What stood under it is still in the record.")
    elif went_whole and verdict.flagged and verdict.fate is Fate.LOST:
        _fold(parent, gone, prefaced(verdict, "It went without a close") if is_heading else verdict, verdicts, context)
    elif went_whole and flags and verdict.fate not in _SAFE and _is_one_record(parent, below, len(flags), context):
        worst = max(flags, key=lambda flag: flag.score)
        why = f"It went whole, with {count(len(flags), 'part')} that the record lacks."
        _fold(parent, gone, replace(worst, fate=Fate.LOST, why=why), verdicts, context)


def _is_one_record(parent: Item, below: Sequence[Item], flags: int, context: TrimContext) -> bool:
    """A title with its fields, or a section of a task list or of memory."""
    if parent.shape is Shape.HEADING and flags >= _FLOOD and context.role is not Role.HANDOFF:
        return True
    labels = [label[0] for item in below if (label := LABEL.match(item.body)) and len(label[0].split()) <= 3]
    is_an_entry = parent.shape is Shape.BULLET or parent.depth > 2 or len(terms(parent.body)) > 2
    return is_an_entry and len(set(labels)) == len(labels) >= max(2, len(below) / 2)


def _fold(parent: Item, gone: Sequence[Item], verdict: Verdict, verdicts: Verdicts, context: TrimContext) -> None:
    parts = [verdicts.pop(item) for item in (parent, *gone)]
    text = "\n".join(context.before.lines[parent.start - 1 : gone[-1].end])
    vanished = tuple(words for part in parts if part.flagged for words in part.vanished)
    whole = parent._replace(end=gone[-1].end, text=text)
    verdicts[whole] = replace(verdict, score=max(part.score for part in parts), vanished=vanished)


def _is_a_task(item: Item, context: TrimContext) -> bool:
    return item.shape is Shape.BULLET or context.role is Role.TASKS or bool(tickets(item.body[:12]))


def _lives_on(below: Sequence[Item], verdicts: Verdicts) -> bool:
    """Whether a heading was only renamed or moved: most of the words under it are accounted for."""
    kept = [item for item in below if item not in verdicts or verdicts[item].fate in _SAFE]
    return 2 * sum(len(item.body) for item in kept if len(item.body.split()) > 3) > sum(len(i.body) for i in below)
