"""Seats, the roles of their files, and the settings that go with them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from trimreview.config.caps import Cap
from trimreview.config.globs import compile_glob, is_glob, matches, may_vary
from trimreview.config.narrowing import Narrowing
from trimreview.errors import ConfigError
from trimreview.record.items import fold


class Role(StrEnum):
    """In the order in which globs claim a file."""

    SUMMARIES = "summaries"
    ARCHIVE = "archive"
    HANDOFF = "handoff"
    TASKS = "tasks"
    MEMORY = "memory"

    @property
    def live(self) -> bool:
        """Whether agents load such files."""
        return self in LIVE_ROLES


LIVE_ROLES = (Role.HANDOFF, Role.TASKS, Role.MEMORY)
ARCHIVE_NAME = "ARCHIVE.md"  # where none was found
INSTRUCTION_FILES = ("claude.md", "agents.md", "gemini.md", "claude.local.md", "agents.override.md")
_RULE_FOLDERS = (".claude/rules/", ".cursor/rules/", ".clinerules", ".kiro/steering/")
FINISHED = frozenset(["done", "completed", "closed"])  # folders of tasks that nobody reads again


@dataclass(frozen=True)
class Seat:
    name: str
    patterns: Mapping[Role, tuple[str, ...]]
    caps: Mapping[str, Cap] = field(default_factory=dict)  # by role, or by path
    restore_to: Mapping[Role, str] = field(default_factory=dict)
    former_paths: tuple[str, ...] = ()  # that an earlier config listed

    def lists(self, path: str) -> bool:
        return path in self.former_paths or any(
            matches(pattern, path) for patterns in self.patterns.values() for pattern in patterns
        )

    def guards(self, path: str) -> bool:
        """Whether this is an instruction file that the config has not opened to restores."""
        instructs = fold(path).rpartition("/")[2] in INSTRUCTION_FILES or fold(path).startswith(_RULE_FOLDERS)
        return instructs and not any(matches(target, path) for target in self.restore_to.values())

    def cap(self, path: str, role: Role) -> Cap | None:
        """A cap on the exact path beats one on a glob, which beats the role's."""
        own = [pattern for pattern in self.caps if matches(pattern, path)]
        return self.caps.get(min(own, key=is_glob, default=role))


class Listing(NamedTuple):
    """The seat and role that the config gives a file. One that several seats list belongs to the first."""

    seat: Seat
    role: Role


@dataclass(frozen=True)
class Judging:
    sensitivity: str = "normal"
    cues: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    ignore_sections: tuple[str, ...] = ()
    flag_sections: tuple[str, ...] = ()


class FromNow(NamedTuple):
    """Where the operator started, leaving the earlier trims unreviewed."""

    time: int
    after: str  # the commit
    branches: tuple[str, ...] = ()  # and those that the other branches were at


@dataclass(frozen=True)
class Config:
    seats: tuple[Seat, ...]
    judging: Judging = field(default_factory=Judging)
    outside_memory: tuple[str, ...] = ()  # absolute globs
    source: str | None = None  # the file that names the seats; None when they were detected
    former: tuple[tuple[str, str, Role], ...] = ()  # files that an earlier config watched: path, seat and role
    narrowings: tuple[Narrowing, ...] = ()  # that are not in effect yet
    start: FromNow | None = None
    _listings: dict[str, Listing | None] = field(default_factory=dict, init=False, repr=False, compare=False)

    def listing(self, path: str) -> Listing | None:
        if path not in self._listings:
            self._listings[path] = None if path.startswith(".trimreview/") else self._find_listing(path)
        return self._listings[path]

    def role(self, path: str) -> Role | None:
        listing = self.listing(path)
        return listing.role if listing else None

    def is_live(self, path: str) -> bool:
        return self.role(path) in LIVE_ROLES

    def cap(self, path: str) -> Cap | None:
        listing = self.listing(path)
        return listing.seat.cap(path, listing.role) if listing else None

    def seat(self, name: str) -> Seat:
        for seat in self.seats:
            if fold(seat.name) == fold(name):
                return seat
        raise ConfigError(f"No seat is named {name!r}. Choose from: {', '.join(s.name for s in self.seats)}.")

    def files_of(self, seat: Seat, role: Role, paths: Iterable[str]) -> list[str]:
        """A seat's files of one role among these paths, in the order that the config lists them."""
        candidates = sorted(path for path in paths if self.role(path) is role)
        listed = (path for glob in seat.patterns.get(role, ()) for path in candidates if matches(glob, path))
        return list(dict.fromkeys(listed))

    def _find_listing(self, path: str) -> Listing | None:
        (exact, globs), folded = self._claims, fold(path)
        return exact.get(folded) or next((listing for glob, listing in globs if glob.match(folded)), None)

    @cached_property
    def _claims(self) -> tuple[dict[str, Listing], list[tuple[re.Pattern[str], Listing]]]:
        """Exact paths, and globs in the order in which they claim a file."""
        listed = [(p, Listing(seat, role)) for role in Role for seat in self.seats for p in seat.patterns.get(role, ())]
        exact = {fold(pattern): listing for pattern, listing in reversed(listed)}
        exact |= {fold(path): Listing(self.seat(seat), role) for path, seat, role in self.former}
        return exact, [(compile_glob(pattern), listing) for pattern, listing in listed if may_vary(pattern)]
