"""The folders outside any repository in which agents' tools keep their memory, and the record of such a folder."""

import json
import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from trimreview.config.caps import Cap
from trimreview.config.detection import detect_seats
from trimreview.config.loading import expand_home
from trimreview.config.model import Role, Seat
from trimreview.config.user import Listed

_INDEX = "MEMORY.md"
_ANY_NOTE = "**/*.md"


def claude_memory(repository: Path) -> Path:
    """Only the user's own settings may move it, since a repository must not choose what is read."""
    home = Path(os.environ.get("CLAUDE_CONFIG_DIR") or expand_home("~/.claude"))
    with suppress(OSError, ValueError, LookupError, TypeError):
        return Path(expand_home(json.loads((home / "settings.json").read_bytes())["autoMemoryDirectory"])).resolve()
    return (home / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(repository)) / "memory").resolve()


def memory_folders(repository: Path) -> dict[Path, str]:
    """Those that exist, each with its tool's name."""
    hermes, openclaw = Path(os.environ.get("HERMES_HOME") or expand_home("~/.hermes")), Path(expand_home("~/.openclaw"))
    named = filter(None, [os.environ.get("OPENCLAW_WORKSPACE_DIR")])
    folders = {
        "Claude Code": [claude_memory(repository)],
        "Hermes": [hermes / "memories", *sorted(hermes.glob("profiles/*/memories"))],
        "OpenClaw": [*map(Path, named), openclaw / "workspace", *sorted(openclaw.glob("workspace-*"))],
    }
    return {folder.resolve(): tool for tool, found in folders.items() for folder in found if folder.is_dir()}


def belongs_to(folder: Listed, repository: Path) -> bool:
    return folder.memory_of == repository or (not folder.memory_of and folder.path == claude_memory(repository))


def seats_of_folder(folder: Path, paths: Collection[str]) -> tuple[Seat, ...]:
    """What detection finds, and any other Markdown file as memory: topic files may have any name."""
    if folder.name == "memories" and {_INDEX, "USER.md"}.intersection(paths):
        patterns: dict[Role, tuple[str, ...]] = {Role.HANDOFF: (_INDEX,), Role.MEMORY: (_ANY_NOTE,)}
        return (Seat("main", patterns, {_INDEX: Cap(chars=2200), "USER.md": Cap(chars=1375)}),)
    if folder.name == "memory" and folder.parent.parent.name == "projects":
        patterns = {Role.ARCHIVE: ("**/*archive*.md",), Role.MEMORY: (_INDEX, _ANY_NOTE)}
        return (Seat("main", patterns, {_INDEX: Cap(lines=200, chars=25000, loads="start")}),)
    first, *others = detect_seats(paths, {}) or [Seat("main", {})]
    memory = (*first.patterns.get(Role.MEMORY, ()), _ANY_NOTE)
    return (replace(first, patterns={**first.patterns, Role.MEMORY: memory}), *others)
