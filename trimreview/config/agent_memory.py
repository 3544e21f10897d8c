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
from trimreview.config.layouts import hermes_caps
from trimreview.config.loading import expand_home
from trimreview.config.model import Role, Seat
from trimreview.config.user import Listed
from trimreview.git.private import is_codex_memory

_INDEX = "MEMORY.md"
_LONGEST_NAME = 200
_ANY_NOTE = "**/*.md"


def claude_memory(repository: Path) -> Path:
    """Only the user's own settings may move it, since a repository must not choose what is read."""
    home = _claude_home()
    with suppress(OSError, ValueError, LookupError, TypeError):
        return Path(expand_home(json.loads((home / "settings.json").read_bytes())["autoMemoryDirectory"])).resolve()
    if os.environ.get("CLAUDE_CONFIG_DIR") and (named := os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME")):
        return (home / "projects" / named / "memory").resolve()
    # It counts as JavaScript does, where an emoji is two characters.
    name = re.sub(r"[^A-Za-z0-9]", lambda other: "--" if other[0] > "\uffff" else "-", str(repository))
    if len(name) > _LONGEST_NAME:  # it is cut, and ends in a hash that differs between builds
        name = name[:_LONGEST_NAME]
        alike = list((home / "projects").glob(f"{name}-*"))
        name = alike[0].name if len(alike) == 1 else name
    return (home / "projects" / name / "memory").resolve()


def _claude_home() -> Path:
    return _folder("CLAUDE_CONFIG_DIR", "~/.claude")


def _folder(variable: str, usual: str) -> Path:
    return Path(expand_home(os.environ.get(variable) or usual))


def memory_folders(repository: Path) -> dict[Path, str]:
    """Those that exist, each with its tool's name."""
    hermes = _folder("HERMES_HOME", "~/.hermes")
    openclaw = [_folder("OPENCLAW_STATE_DIR", "~/.openclaw"), *sorted(Path(expand_home("~")).glob(".openclaw*"))]
    workspaces = (folder for state in openclaw for folder in (state / "workspace", *sorted(state.glob("workspace-*"))))
    folders = {
        "Claude Code": [claude_memory(repository), *sorted(_claude_home().glob("agent-memory/*"))],
        "Codex": [_folder("CODEX_HOME", "~/.codex") / "memories"],
        "Hermes": [hermes / "memories", *sorted(hermes.glob("profiles/*/memories"))],
        "OpenClaw": [_folder("OPENCLAW_WORKSPACE_DIR", "~/.openclaw/workspace"), *workspaces],
    }
    return {folder.resolve(): tool for tool, found in folders.items() for folder in found if folder.is_dir()}


def belongs_to(folder: Listed, repository: Path) -> bool:
    return folder.memory_of == repository or (not folder.memory_of and folder.path == claude_memory(repository))


def seats_of_folder(folder: Path, paths: Collection[str]) -> tuple[Seat, ...]:
    """What detection finds, and any other Markdown file as memory: topic files may have any name."""
    patterns: dict[Role, tuple[str, ...]]
    if is_codex_memory(folder):
        patterns = {
            Role.ARCHIVE: ("raw_memories.md", "rollout_summaries/*.md"),
            Role.MEMORY: (_INDEX, "memory_summary.md"),
        }
        return (Seat("main", patterns),)
    if folder.name == "memories" and {_INDEX, "USER.md"}.intersection(paths):
        settings = ""
        with suppress(OSError):
            settings = (folder.parent / "config.yaml").read_text(encoding="utf-8", errors="replace")
        return (Seat("main", {Role.HANDOFF: (_INDEX,), Role.MEMORY: (_ANY_NOTE,)}, hermes_caps(settings)),)
    if (folder.name == "memory" and folder.parent.parent.name == "projects") or folder.parent.name == "agent-memory":
        patterns = {Role.ARCHIVE: ("**/*archive*.md",), Role.MEMORY: (_INDEX, _ANY_NOTE)}
        return (Seat("main", patterns, {_INDEX: Cap(lines=200, chars=25000, loads="start")}),)
    first, *others = detect_seats(paths, {}) or [Seat("main", {})]
    memory = (*first.patterns.get(Role.MEMORY, ()), _ANY_NOTE)
    return (replace(first, patterns={**first.patterns, Role.MEMORY: memory}), *others)
