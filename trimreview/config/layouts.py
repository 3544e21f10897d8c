"""Where known tools keep their records."""

import tomllib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from trimreview.config.backlog import find_backlog, yaml_settings
from trimreview.config.caps import Cap
from trimreview.config.globs import is_glob, matches, matching
from trimreview.config.model import Role, Seat
from trimreview.record.items import fold

_LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))["layout"]


class Claim(NamedTuple):
    role: Role | None  # None: the tool keeps it, but it is no part of the record
    pattern: str = ""  # a glob that takes in its neighbours too


class Layouts:
    """Those that one repository has."""

    def __init__(self, is_present: Mapping[str, bool], read: Callable[[str], str]) -> None:
        """`is_present` has today's paths, and those of deleted files. `read` gives a tool's settings."""
        backlog = find_backlog(is_present, read)
        layouts = (
            _moved(layout, backlog.folder) if backlog and layout["name"] == "Backlog.md" else layout
            for layout in _LAYOUTS
        )
        today, ever = {fold(path) for path in is_present if is_present[path]}, set(map(fold, is_present))
        self._layouts = [layout for layout in layouts if _is_there(layout, today, ever)]
        self._read = read

    def claim(self, path: str) -> Claim | None:
        for layout in self._layouts:
            for role in Role:
                if pattern := next((p for p in layout.get(role, ()) if matches(p, path)), None):
                    spans_seats = pattern.startswith("**") or (role is Role.HANDOFF and "*/" in pattern)
                    return Claim(role, pattern if is_glob(pattern) and not spans_seats else "")
            if any(matches(pattern, path) for pattern in layout.get("ignore", ())):
                return Claim(None)
        return None

    def seat(self, name: str, patterns: Mapping[Role, tuple[str, ...]], paths: Collection[str]) -> Seat:
        """A seat of these paths, with the tools' own settings for them."""
        caps = {pattern: Cap(**cap) for layout in self._layouts for pattern, cap in layout.get("caps", {}).items()}
        for path in paths:
            folder, found, file = f"/{path}".rpartition("/memories/")
            if found and f"**/memories/{file}" in caps and (settings := self._read(f"{folder}/config.yaml"[1:])):
                caps[path] = hermes_caps(settings)[file]
        new_tasks = (layout["new_tasks"] for layout in self._layouts if "new_tasks" in layout)
        patterns = {**patterns, Role.TASKS: tuple(dict.fromkeys((*patterns[Role.TASKS], *new_tasks)))}
        return Seat(name, patterns, {p: cap for p, cap in caps.items() if any(matches(p, path) for path in paths)})


def hermes_caps(settings: str) -> dict[str, Cap]:
    """By file, from the text of its `config.yaml`."""
    memory = yaml_settings(settings).get("memory")

    def cap(name: str, usual: int) -> Cap:
        limit = memory.get(name) if isinstance(memory, dict) else None
        return Cap(chars=limit if isinstance(limit, int) and limit > 0 else usual)

    return {"MEMORY.md": cap("memory_char_limit", 2200), "USER.md": cap("user_char_limit", 1375)}


def _moved(layout: Mapping[str, Any], folder: str) -> Mapping[str, Any]:
    def moved(pattern: str) -> str:
        return pattern.replace("backlog/", f"{folder}/")

    return {key: moved(value) if isinstance(value, str) else list(map(moved, value)) for key, value in layout.items()}


def _is_there(layout: Mapping[str, Any], today: Collection[str], ever: Collection[str]) -> bool:
    """Its signs all exist, or all once did. One left over from it proves nothing."""

    def signs_among(paths: Collection[str]) -> list[bool]:
        return [any(matching(form, paths) for form in sign.split("|")) for sign in layout["signs"]]

    return all(signs_among(ever)) and len(set(signs_among(today))) == 1
