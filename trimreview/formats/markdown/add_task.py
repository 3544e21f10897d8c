"""Write a task as its task list writes them: a section, a table row or a bullet."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from trimreview.formats.markdown.provenance import OWNER_FIELD, field_lines
from trimreview.formats.markdown.restored_section import add_restored
from trimreview.formats.markdown.write import (
    append,
    end_of,
    insert,
    next_marker,
    own_part,
    usual_width,
    visible_items,
    wrap,
)
from trimreview.formats.standalone import cells
from trimreview.formats.task import Task, highest_number
from trimreview.judging.classify import setting_of
from trimreview.judging.cues import Reader
from trimreview.judging.verdict import Kind
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, fold
from trimreview.record.restored import HEADING

_ID = re.compile(
    r"(?P<open>[\[*`]*)(?P<prefix>[A-Za-z][A-Za-z0-9]{0,9}-)(?P<number>\d{1,6})(?P<close>[\]*`]*[\s:.—–|-]+)"
)
_OPEN_WORK = re.compile(
    r"[\W\d]*(?:(?:open|to.?do|now|next|up|active|current|ready|inbox|backlog|pending|remaining|outstanding"
    r"|tasks?|work|action|items|steps|issues)\b\W*?)+(?:[(:—–].*)?"
)
_NOT_FOR_NEW_WORK = re.compile(r"block|wait|someday|later|defer|park|question|doing|risk")
_SENTENCE_END = re.compile(r"(?:(?<=[.!?])|(?<=[.!?]\*\*))\s+(?![a-z\d])|(?<=[。！？])|\n")
_TITLE_LENGTH = 90
_FAR_DOWN = 200  # lines: an agent that skims a long list stops about here
_COLUMNS = {
    "id": r"^(id|#|key|no\.?|ticket|task id)$",
    "text": r"task|title|item|what|description|summary|name|action|タスク|任务",
    "owner": r"owner|assignee|who|担当|负责",
    "origin": r"origin|source|link|from|note|出典",
    "status": r"status|state|状態|状态",
}


def add_task(
    document: Document, task: Task, width: int | None, reader: Reader, last_number: Callable[[str], int]
) -> str:
    """`last_number` gives the highest number that the rest of the record has used with an id prefix."""
    return _TaskList(document, width, reader, last_number).add(task)


class _TaskList:
    def __init__(
        self, document: Document, width: int | None, reader: Reader, last_number: Callable[[str], int]
    ) -> None:
        self.document, self.width, self.reader, self.last_number = document, width, reader, last_number
        self.margin = usual_width(document, width)
        self.items = items = visible_items(document)
        headings = [item for item in items if item.shape is Shape.HEADING]
        self.title = (headings[0].body,) if headings and headings[0].depth == 1 else ()
        self.headings = headings[len(self.title) :]
        self.sections = [item for at, item in enumerate(items) if _is_task_section(item, items[at + 1 : at + 5])]
        homes = (heading for heading in self.headings if heading.body == HEADING or self._is_for_open_work(heading))
        self.home = next((home for home in homes if home.start < _FAR_DOWN and home.depth < 4), None)

    def add(self, task: Task) -> str:
        items = self.items
        if self.home and self.home.body == HEADING and not self.sections:
            return self._open(wrap("- [ ] ", task.inline, self.margin), level=2)
        rows = [item for item in items if item.shape in (Shape.COLUMNS, Shape.ROW) and "text" in _columns(item)]
        bullets = [item for item in items if item.shape is Shape.BULLET and not item.depth]
        listed = [item for item in bullets if item.ticked is not None or _ID.match(item.body)]
        if self.sections and len(self.sections) >= len(listed) / 5:
            if (self._anchor(self.sections, anywhere=True) or self.sections[0]).start > _FAR_DOWN:
                return add_restored(self.document, wrap("- [ ] ", task.inline, self.margin))
            return self._add_section(task)
        is_one_table = len({row.headings for row in rows}) == 1
        if len(rows) > len(listed) and (anchor := self._anchor(rows, anywhere=is_one_table and not self.home)):
            at = anchor.end + 1 if anchor.shape is Shape.COLUMNS else anchor.end
            return insert(self.document, at, [self._row(anchor, task)], gap_above=False, gap_below=False)
        return self._add_bullet(task, bullets, listed)

    def _add_section(self, task: Task) -> str:
        anchor = self._anchor(self.sections, anywhere=True)
        model = anchor or self.sections[-1]
        lines = self._section(model, task)
        if anchor:
            return insert(self.document, end_of(self.document, anchor), lines, gap_above=True, gap_below=True)
        return self._open(lines, level=model.depth - 1)

    def _add_bullet(self, task: Task, bullets: Sequence[Item], listed: Sequence[Item]) -> str:
        """`listed` are the bullets that have a box or an id."""
        anchor = self._anchor(listed) or self._anchor(bullets)
        like = anchor or next(reversed(listed), None)
        number, task = self._numbered(like if anchor or len(listed) > len(bullets) / 2 else None, task)
        lines = wrap(next_marker(like, restart=not anchor) if like else "- [ ] ", number + task.inline, self.margin)
        if anchor:
            return insert(self.document, end_of(self.document, anchor), lines, gap_above=False, gap_below=False)
        return self._open(lines, level=min(2, *(heading.depth for heading in self.headings)) if self.headings else 0)

    def _is_finished(self, item: Item) -> bool:
        """Whether it stands under a heading for finished work."""
        return setting_of(item._replace(body="", ticked=None), None, self.reader).finished

    def _is_for_open_work(self, heading: Item) -> bool:
        words = fold(heading.body)
        setting = setting_of(heading._replace(headings=()), None, self.reader)
        # The cues know other languages, but in a longer heading they may be part of a task's title.
        cued = setting.kind is Kind.OBLIGATION and " " not in words and not _NOT_FOR_NEW_WORK.search(words)
        named = cued or bool(_OPEN_WORK.fullmatch(words[:60]))
        return named and not (setting.finished or self._is_finished(heading) or heading in self.sections)

    def _anchor(self, tasks: Sequence[Item], *, anywhere: bool = False) -> Item | None:
        """The task to follow: the last under the heading for open work, or under none but the title."""
        places = [(*self.home.headings, self.home.body)] if self.home else []
        for place in (*places, self.title):
            if found := [task for task in tasks if task.headings == place]:
                return found[-1]
        return next((task for task in reversed(tasks) if not self._is_finished(task)), None) if anywhere else None

    def _names_finished_work(self, heading: Item) -> bool:
        return len(heading.body.split()) <= 3 and setting_of(heading, None, self.reader).finished

    def _open(self, lines: list[str], level: int) -> str:
        """Write the first open task, among the restored items if there is no heading for it at this level."""
        if self.home and self.home.depth <= max(level, 2):
            at = [self.home, *own_part(self.document, self.home)][-1].end
            return insert(self.document, at, lines, gap_above=True, gap_below=True)
        finished = next((h for h in self.headings if h.depth <= 2 and self._names_finished_work(h)), None)
        if level > 1 or (level and not self.title):
            return add_restored(self.document, lines, finished)
        if finished:
            return insert(self.document, finished.start - 1, lines, gap_above=True, gap_below=True)
        return append(self.document, lines, gap=True)

    def _numbered(self, model: Item | None, task: Task) -> tuple[str, Task]:
        """The id, punctuated as the model's is, and the task without it. A task keeps an id that is still free."""
        if not (like := model and _ID.match(model.body + " ")):
            return "", task
        own = _ID.match(task.text)
        if own and own["prefix"] == like["prefix"] and int(own["number"]) not in self._numbers():
            number, task = own["number"], replace(task, text=task.text[own.end() :])
        else:
            task = replace(task, text=task.text[own.end() :]) if own and own["prefix"] == like["prefix"] else task
            highest = max(self.last_number(like["prefix"]), highest_number(like["prefix"], self.document.text))
            number = str(highest + 1).zfill(len(like["number"]) if like["number"][0] == "0" else 1)
        opening = like["open"] if like["close"][0] in "]*`" else ""  # else it closes after the model's title
        return f"{opening}{like['prefix']}{number}{like['close']}", task

    def _numbers(self) -> set[int]:
        return {int(found["number"]) for item in self.document.items if (found := _ID.match(item.body + " "))}

    def _section(self, model: Item, task: Task) -> list[str]:
        number, task = self._numbered(model, task)
        lead, lines = f"{'#' * model.depth} {number}", self.document.lines
        room = min(_TITLE_LENGTH, (self.width or 999) - len(lead))
        title, *rest = _SENTENCE_END.split(task.text, maxsplit=1)
        title, body = title.replace("**", "").rstrip(".。"), "".join(rest)
        if len(title) > room:
            title, body = title[: room - 1].rsplit(" ", 1)[0] + "…", task.text
        usual = Counter(found[0] for line in lines if (found := OWNER_FIELD.match(line))).most_common(1)
        spaced = [""] if lines[model.end : model.end + 1] == [""] else []
        fields = field_lines(task, OWNER_FIELD.match(usual[0][0]) if usual else None)
        return [lead + title, *spaced, *fields, *(["", *wrap("", body, self.margin)] if body else [])]

    def _row(self, model: Item, task: Task) -> str:
        columns = _columns(model)
        own_id = dict(enumerate(cells(model.body))).get(columns.get("id", -1), "") if model.shape is Shape.ROW else ""
        number, task = self._numbered(model._replace(body=own_id), task)
        homeless = [text for name, text in task.provenance.items() if name not in columns]
        values = {
            "id": str(int(own_id) + 1) if own_id.isdecimal() else number.strip(),
            "text": f"{task.text} ({', '.join(homeless)})" if homeless else task.text,
            "owner": task.owner,
            "origin": task.origin,
            "status": "open",
        }
        row = {
            columns[name]: re.sub(r"(?<!\\)\|", r"\\|", " ".join(value.split()))
            for name, value in values.items()
            if name in columns
        }
        return f"| {' | '.join(row.get(at, '') for at in range(len(_header(model))))} |"


def _is_task_section(item: Item, following: Sequence[Item]) -> bool:
    if item.shape is not Shape.HEADING or not 1 < item.depth < 7:
        return False
    own = (other for other in following if other.headings == (*item.headings, item.body))
    return bool(_ID.match(item.body + " ")) or any(OWNER_FIELD.match(other.text) for other in own)


def _header(row: Item) -> list[str]:
    return cells(row.body if row.shape is Shape.COLUMNS else row.lead)


def _columns(row: Item) -> dict[str, int]:
    found: dict[str, int] = {}
    for at, title in enumerate(_header(row)):
        meaning = next((name for name, rule in _COLUMNS.items() if re.search(rule, fold(title).strip("* "))), "")
        found.setdefault(meaning, at)
    return found
