"""Where Backlog.md keeps its tasks, and how it numbers them."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, NamedTuple

ROOT_CONFIG = "backlog.config.yml"
_USUAL_FOLDERS = ("backlog", ".backlog")
_PLAIN_PATH = re.compile(r"(?!\.+(?:/|$))[\w. -]+(?:/(?!\.+(?:/|$))[\w. -]+)*")


class Backlog(NamedTuple):
    folder: str
    prefix: str  # of a task's id. Decisions, docs and drafts have their own.
    status: str  # of a new task
    digits: int


def find_backlog(paths: Collection[str], read: Callable[[str], str]) -> Backlog | None:
    """`read` gives a file's text, and nothing for one that is missing."""
    settings = yaml_settings(read(ROOT_CONFIG)) if ROOT_CONFIG in paths else {}
    named = str(settings.get("backlog_directory", "")).removeprefix("./").rstrip("/")
    for folder in [named] if _PLAIN_PATH.fullmatch(named) else _USUAL_FOLDERS:
        task = re.compile(rf"{re.escape(folder)}/(?:tasks|completed)/([A-Za-z]+)-(\d+)[ .][^/]*md")
        seen = next(filter(None, map(task.fullmatch, sorted(paths))), None)
        if settings and not named and not any(path.startswith(f"{folder}/") for path in paths):
            continue
        if seen or settings or f"{folder}/config.yml" in paths:
            return _backlog(folder, settings or yaml_settings(read(f"{folder}/config.yml")), seen)
    return None


def _backlog(folder: str, settings: dict[str, Any], seen: re.Match[str] | None) -> Backlog:
    prefix, statuses = str(settings.get("task_prefix", "")), settings.get("statuses")
    if not prefix.isalpha():
        prefix = seen[1] if seen else "task"
    status = settings.get("default_status") or (statuses[0] if statuses and isinstance(statuses, list) else "To Do")
    digits = settings.get("zero_padded_ids")
    if not isinstance(digits, int):
        digits = len(seen[2]) if seen and seen[2].startswith("0") else 1
    return Backlog(folder, prefix.lower(), str(status), min(max(digits, 1), 10))


def yaml_settings(text: str) -> dict[str, Any]:
    """Empty if they are damaged, since the tool's defaults then hold."""
    if text:
        import yaml

        with suppress(yaml.YAMLError, RecursionError, ValueError):
            if isinstance(settings := yaml.safe_load(text), dict):
                return settings
    return {}
