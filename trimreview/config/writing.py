"""Write seats down as `.trimreview.toml`."""

import glob
from collections.abc import Collection
from dataclasses import asdict, replace
from posixpath import commonpath, dirname, join
from typing import Any

import tomlkit

from trimreview.config.caps import Cap
from trimreview.config.globs import is_glob
from trimreview.config.loading import FORMAT_VERSION
from trimreview.config.model import ARCHIVE_NAME, Config, Role, Seat

USUAL_CAPS = {"handoff": Cap(lines=50, width=120), "tasks": Cap(bytes=8192), "memory": Cap(entries=20)}


def format_config(seats: Collection[Seat], *, usual_caps: bool = False) -> str:
    def pairs(table: dict[str, Any]) -> str:
        return ", ".join(tomlkit.dumps({key: value}).strip() for key, value in table.items())

    text, unset = f"version = {FORMAT_VERSION}\n", asdict(Cap())
    for seat in seats:
        roles = (Role.HANDOFF, Role.TASKS, Role.ARCHIVE, Role.MEMORY, Role.SUMMARIES)
        table = {"name": seat.name, **{str(role): _list(seat.patterns.get(role, ())) for role in roles}}
        text += "\n[[seat]]\n" + tomlkit.dumps(table)
        if seat.restore_to:
            text += f"restore_to = {{ {pairs({str(role): path for role, path in seat.restore_to.items()})} }}\n"
        text += "\n[seat.caps]\n"
        usual = {role: cap for role, cap in USUAL_CAPS.items() if not seat.caps}
        if usual and not usual_caps:
            text += "# No cap is assumed. These are the usual ones:\n"
        for target, cap in {**seat.caps, **usual}.items():
            limits = {unit: value for unit, value in asdict(cap).items() if value != unset[unit]}
            off = "# " if target in usual and not usual_caps else ""
            text += f"{off}{pairs({target: 0}).removesuffix('0')}{{ {pairs(limits)} }}\n"
    return text


def with_archive(seat: Seat) -> Seat:
    """A config must name the archive that `tidy` would make without one."""
    archives = seat.patterns.get(Role.ARCHIVE, ())
    if any(pattern.endswith(".md") for pattern in archives):
        return seat
    live = [pattern for role in (Role.TASKS, Role.HANDOFF) for pattern in seat.patterns.get(role, ())]
    folder = next((dirname(pattern) for pattern in live if not is_glob(pattern)), "")
    return replace(seat, patterns={**seat.patterns, Role.ARCHIVE: (*archives, join(folder, ARCHIVE_NAME))})


def _list(patterns: Collection[str]) -> Any:
    listed = tomlkit.array()
    listed.extend(patterns)
    return listed.multiline(len(patterns) > 1)


def with_file(text: str, config: Config, path: str, role: Role) -> str:
    """A config's text, with a file added to the seat that has its nearest neighbour. Comments are kept."""

    def nearness(number: int) -> int:
        listed = (pattern for patterns in config.seats[number].patterns.values() for pattern in patterns)
        return max((len(commonpath([pattern, path])) for pattern in listed), default=0)

    if not config.source:
        version, _, seats = format_config([with_archive(seat) for seat in config.seats]).partition("\n")
        text = f"{text or version}\n{seats}"
    document: Any = tomlkit.parse(text)
    seat = document["seat"][max(range(len(config.seats)), key=nearness)]
    if isinstance(listed := seat.get(str(role), []), str) or not listed:
        seat[str(role)] = [*filter(None, [listed]), glob.escape(path)]
    else:
        listed.append(glob.escape(path))
    return tomlkit.dumps(document)


def with_ignored_section(text: str, title: str) -> str:
    document: Any = tomlkit.parse(text or f"version = {FORMAT_VERSION}\n")
    judging = document.setdefault("judging", tomlkit.table())
    listed = judging.get("ignore_sections", [])
    judging["ignore_sections"] = list(dict.fromkeys([*([listed] if isinstance(listed, str) else listed), title]))
    return tomlkit.dumps(document)
