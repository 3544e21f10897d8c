"""The parts of a record that its commits do not hold: untracked files, inner repositories, and links."""

import os
import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import PurePosixPath

from trimreview.config.detection import detect_seats
from trimreview.config.detection.files import RULES, is_text, words_of
from trimreview.config.globs import matches
from trimreview.config.model import LIVE_ROLES, Config
from trimreview.git.repo import Repo
from trimreview.git.untracked import files_beside
from trimreview.record.items import fold

_FOR_AGENTS = re.compile(
    r"(?:(?:claude|codex|cursor|gemini|kiro|squad|beads|ai|agents?|shared|team|memory|memories|bank|notes|planning"
    r"|hand ?(?:off|over)s?|tasks|lessons)(?: |$))+"
)
_GENERATED = re.compile(r"_?build|target|out|site|coverage|htmlcov|\.(?:next|nuxt|tox|nox|gradle)|.*cache.*|.*egg-info")


def untracked_files(repo: Repo, config: Config) -> list[str]:
    """Those that may be notes, or lead to some."""
    found = files_beside(repo, _is_skipped, lambda folder: reaches_into(config, folder) or is_for_agents(folder))
    return [path for path in found if is_text(path) or config.listing(path) or not PurePosixPath(path).suffix]


def live_among(config: Config, paths: Collection[str]) -> list[str]:
    """Those that the config lists or, where the record is detected, that their names speak for."""
    named = Config(()) if config.source else _detected(tuple(filter(is_text, paths)))
    return [path for path in paths if config.is_live(path) or named.is_live(path)]


@lru_cache(maxsize=64)
def _detected(paths: tuple[str, ...]) -> Config:
    return Config(detect_seats(paths, {}))


def holds_notes(config: Config, folder: str) -> bool:
    """By the config or, where the record is detected, by its name."""
    return reaches_into(config, folder) or (not config.source and is_for_agents(folder))


def reaches_into(config: Config, folder: str) -> bool:
    """Whether a live pattern names this folder, or one above it with `**` to follow."""
    return any(leads_into(pattern, folder) for pattern in live_patterns(config))


def leads_into(pattern: str, folder: str) -> bool:
    steps, names = pattern.split("/"), folder.strip("/").split("/")
    for at, name in enumerate(names):
        if at < len(steps) and "**" in steps[at]:
            return at > 0 or fold(name) in map(fold, steps)
        if at >= len(steps) - 1 or not matches(steps[at], name):
            return False
    return True


def live_patterns(config: Config) -> Iterable[str]:
    return (pattern for seat in config.seats for role in LIVE_ROLES for pattern in seat.patterns.get(role, ()))


def is_for_agents(folder: str) -> bool:
    """By its name alone, such as `.claude` or `agent-memory`."""
    names = folder.strip("/").split("/")
    return bool(_FOR_AGENTS.fullmatch(words_of(names[-1]))) and not any(map(_is_skipped, names))


def _is_skipped(folder: str) -> bool:
    name = fold(folder.rstrip("/").rpartition("/")[2])
    return name in RULES["skip_folders"] or bool(_GENERATED.fullmatch(name))


def is_plain_file(repo: Repo, path: str) -> bool:
    return os.path.realpath(file := repo.root / path) == str(file) and file.is_file()
