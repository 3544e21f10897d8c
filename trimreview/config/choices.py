"""What the operator chose for one repository at its first run. It is kept in their own config."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from trimreview.config.loading import Checker
from trimreview.config.model import Config, FromNow, Role, Seat
from trimreview.config.user import edit_user_config, real_path, tables_for
from trimreview.record.items import fold


@dataclass
class Choices:
    roles: dict[str, Role] = field(default_factory=dict)  # by path
    restore_to: dict[str, dict[Role, str]] = field(default_factory=dict)  # by seat
    start: FromNow | None = None

    def applied_to(self, config: Config) -> Config:
        seats = config.seats
        for path, role in self.roles.items():
            owners = [seat for seat in seats if seat.lists(path)] or seats[:1]
            seats = tuple(_with_role(seat, path, role) if seat in owners else seat for seat in seats)
        return replace(config, seats=tuple(map(self._with_destinations, seats)), start=self.start)

    def _with_destinations(self, seat: Seat) -> Seat:
        """A restore to a file that is no longer listed would never be found again."""
        named = {role: path for role, path in self.restore_to.get(seat.name, {}).items() if seat.lists(path)}
        return replace(seat, restore_to={**seat.restore_to, **named})


def read_choices(folder: Path) -> Choices | None:
    """None if the operator has never been asked about it."""
    for checker, key, value in tables_for(folder, "repository"):
        table = checker.table(value, key, ("roles", "restore_to", "start"))
        roles = checker.expect(table.get("roles", {}), dict, f"{key}.roles", 'write { "NOTES.md" = "handoff" }')
        seats = checker.expect(table.get("restore_to", {}), dict, f"{key}.restore_to", "write a table for each seat")
        return Choices(
            {
                path: Role(checker.choice(role, f"{key}.roles.{written}", list(Role)))
                for written, role in roles.items()
                for path in checker.paths(written, f"{key}.roles", may_be_outside=False)
            },
            {seat: checker.restore_to(own, f"{key}.restore_to.{seat}") for seat, own in seats.items()},
            _start(checker, table["start"], f"{key}.start") if "start" in table else None,
        )
    return None


def save_choices(chosen: Mapping[Path, Choices]) -> Path:
    import tomlkit

    def change(document: Any) -> None:
        tables = document.setdefault("repository", tomlkit.table(is_super_table=True))
        spellings = {real_path(written): written for written in tables}
        for folder, choices in chosen.items():
            tables[spellings.get(real_path(str(folder)), str(folder))] = _as_table(choices)

    return edit_user_config(change)


def _with_role(seat: Seat, path: str, role: Role) -> Seat:
    """An exact path beats any glob."""
    patterns = {own: tuple(p for p in listed if fold(p) != fold(path)) for own, listed in seat.patterns.items()}
    return replace(seat, patterns=patterns | {role: (*patterns.get(role, ()), path)})


def _start(checker: Checker, value: object, key: str) -> FromNow:
    table = checker.table(value, key, FromNow._fields)
    time = checker.expect(table.get("time"), datetime, f"{key}.time", "write a time, such as 2026-03-01T07:00:00Z")
    after = checker.expect(table.get("after"), str, f"{key}.after", "write a commit's full id")
    return FromNow(int(time.timestamp()), after, checker.strings(table.get("branches", []), f"{key}.branches"))


def _as_table(choices: Choices) -> dict[str, object]:
    table: dict[str, object] = {
        "roles": {path: str(role) for path, role in choices.roles.items()},
        "restore_to": {
            seat: {str(role): path for role, path in own.items()} for seat, own in choices.restore_to.items() if own
        },
    }
    if start := choices.start:
        time = datetime.fromtimestamp(start.time, UTC)
        table["start"] = {"time": time, "after": start.after, "branches": list(start.branches)}
    return {name: value for name, value in table.items() if value}
