"""Tools that keep each task in a file of its own."""

import json
import re
from collections.abc import Collection
from datetime import date

from trimreview.config.backlog import Backlog
from trimreview.formats.task import Task
from trimreview.wording import one_line

_NOT_IN_A_NAME = re.compile(r"[\W_]+")
_GSD_STATE = re.compile(r"\.planning/(?:workstreams/[^/]+/)?STATE\.md")


def task_file(task: Task, backlog: Backlog | None, paths: Collection[str]) -> tuple[str, str] | None:
    """The path and the text of a new one, if the repository uses such a tool. `paths` include deleted ones."""
    title = one_line(re.split(r"(?<=[.!?。])\s|\n", task.text)[0].replace("**", "").rstrip("."), 90)
    name, quoted = _NOT_IN_A_NAME.sub("-", title[:50]).strip("-"), json.dumps(title, ensure_ascii=False)
    if backlog:
        task_id = f"{backlog.prefix}-{_next_number(backlog, backlog.prefix, '', paths)}"
        status, owner = (json.dumps(value, ensure_ascii=False) for value in (backlog.status, [task.owner]))
        fields = f"id: {task_id}\ntitle: {quoted}\nstatus: {status}\nassignee: {owner}"
        head = f"---\n{fields}\ncreated_date: '{date.today()}'\nlabels: []\ndependencies: []\n---"
        return f"{backlog.folder}/tasks/{task_id} - {name}.md", f"{head}\n\n## Description\n\n{task.inline}\n"
    if any(map(_GSD_STATE.fullmatch, paths)):
        head = f"---\ncreated: {date.today()}\ntitle: {quoted}\narea: general\n---"
        return f".planning/todos/pending/{date.today()}-{name.lower()}.md", f"{head}\n\n## Problem\n\n{task.inline}\n"
    return None


def with_a_free_id(
    path: str, text: str, backlog: Backlog | None, present: Collection[str], paths: Collection[str]
) -> tuple[str, str]:
    """A task's file as it was, unless another task has taken its id since. A subtask stays under its parent."""
    if not (backlog and (own := backlog_id(backlog, path))):
        return path, text
    rivals = (other for other in present if other != path and "/archive/" not in other)  # archived ids are used again
    if all(own.lower() != backlog_id(backlog, other).lower() for other in rivals):
        return path, text
    prefix, _, number = own.partition("-")
    parent = number[: number.rfind(".") + 1]
    free = parent + _next_number(backlog, prefix, parent, paths)
    folder, _, name = path.rpartition("/")
    text = re.sub(rf"(?im)^(id: .?{prefix}-){re.escape(number)}", rf"\g<1>{free}", text, count=1)
    return f"{folder}/{prefix}-{free}{name[len(own) :]}", text


def backlog_id(backlog: Backlog, path: str) -> str:
    """Such as `task-1.2`, or empty for any other file."""
    found = re.fullmatch(rf"{re.escape(backlog.folder)}/.+/([A-Za-z]+-\d{{1,6}}(?:\.\d{{1,6}})*)[ .][^/]*md", path)
    return found[1] if found else ""


def _next_number(backlog: Backlog, prefix: str, parent: str, paths: Collection[str]) -> str:
    start = f"{prefix}-{parent}".lower()
    ids = (backlog_id(backlog, path).lower() for path in paths)
    highest = max((int(own[len(start) :].partition(".")[0]) for own in ids if own.startswith(start)), default=0)
    return str(highest + 1).zfill(1 if parent else backlog.digits)
