"""Read and check `.trimreview.toml`."""

import glob
import os
import re
import tomllib
import unicodedata
from collections.abc import Collection
from pathlib import Path, PurePosixPath
from reprlib import repr as brief
from typing import Any, NoReturn, TypeVar

from trimreview.config.caps import UNITS, Cap
from trimreview.config.globs import is_glob
from trimreview.config.model import Config, Judging, Role, Seat
from trimreview.config.narrowing import SENSITIVITIES
from trimreview.encoding import decode
from trimreview.errors import ConfigError, Unreadable
from trimreview.record.items import STRAY_BYTE, fold

CONFIG_NAME = ".trimreview.toml"
FORMAT_VERSION = 1
CUE_GROUPS = ("obligation", "lesson", "goal", "reason", "done")
_MOST_BYTES = 2**20
CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_T = TypeVar("_T")


def read_config(path: Path, root: Path, *, trusted: bool, data: bytes | None = None) -> Config:
    """`data` stands for the file. Only a trusted one, which the repository did not bring, may name outside memory."""
    checker = Checker(path, root, trusted)
    top = checker.load(("seat", "judging"), data)
    tables = checker.expect(top.get("seat", []), list, "seat", "write each seat as [[seat]]")
    seats = tuple(checker.seat(table, number) for number, table in enumerate(tables, 1))
    names = [fold(seat.name) for seat in seats]
    if twice := next((name for name in names if names.count(name) > 1), None):
        checker.fail("seat.name", f"two seats are named {twice!r}. Rename one")
    judging = checker.judging(top.get("judging", {}))
    return Config(seats, judging, tuple(checker.outside), str(path) if seats else None)


def expand_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 - pathlib's raises for an unknown user


class Checker:
    """Checks each value, and names the file, the key and the fix when one is wrong."""

    def __init__(self, path: Path, root: Path, trusted: bool) -> None:
        self.path, self.root, self.trusted = path, root, trusted
        self.outside: list[str] = []

    def fail(self, key: str, fix: str) -> NoReturn:
        raise ConfigError(f"{self.path}: {key}: {fix}.")

    def load(self, known: Collection[str], data: bytes | None = None) -> dict[str, Any]:
        try:
            if data is None:
                with self.path.open("rb") as file:
                    data = file.read(_MOST_BYTES + 1)
            if len(data) > _MOST_BYTES:
                self.fail("too large", "a config may hold 1 MiB. Use globs in place of long lists")
            top = tomllib.loads(decode(data))
        except OSError as error:
            self.fail("cannot be read", f"{error.strerror}. Check the path")
        except (ValueError, Unreadable, RecursionError) as error:
            self.fail("not valid TOML", f"{error}. Fix it, or delete the file and run `trimreview init`")
        version = top.get("version", FORMAT_VERSION)  # first, since a later format will have other keys
        if version != FORMAT_VERSION:
            is_later = isinstance(version, int) and version > FORMAT_VERSION
            fix = "Upgrade trimreview" if is_later else f"Write version = {FORMAT_VERSION}"
            self.fail("version", f"this release reads format {FORMAT_VERSION}, not {brief(version)}. {fix}")
        return self.table(top, "", ("version", *known))

    def expect(self, value: object, kind: type[_T], key: str, fix: str) -> _T:
        if not isinstance(value, kind):
            self.fail(key, f"{brief(value)} does not fit here; {fix}")
        return value

    def table(self, value: object, key: str, known: Collection[str]) -> dict[str, Any]:
        choices = ", ".join(known)
        table = {}
        for written, member in self.expect(value, dict, key, f"use a table of {choices}").items():
            name, where = fold(written), f"{key}.{written}".lstrip(".")
            if name not in known:
                self.fail(where, f"no such key. Use one of: {choices}")
            if name in table:
                self.fail(where, "it is set twice, in different letter case. Keep one")
            table[name] = member
        return table

    def choice(self, value: object, key: str, known: Collection[str]) -> Any:
        if (chosen := fold(str(value)).strip()) not in known:
            self.fail(key, f"{brief(value)} is not known. Use one of: {', '.join(known)}")
        return chosen

    def strings(self, value: object, key: str) -> tuple[str, ...]:
        fix = 'use a list of strings, such as ["a", "b"]'
        members = [value] if isinstance(value, str) else self.expect(value, list, key, fix)
        return tuple(text for member in members if (text := self.expect(member, str, key, fix).strip()))

    def seat(self, value: object, number: int) -> Seat:
        table = self.table(value, f"seat {number}", ("name", *Role, "caps", "restore_to"))
        name = self.expect(table.get("name", "main"), str, f"seat {number}.name", 'write name = "billing"')
        if not (name := unicodedata.normalize("NFC", name).strip()):
            self.fail(f"seat {number}.name", 'it is empty. Write name = "billing"')
        key = f"seat {name!r}"
        patterns = {role: self.paths(table.get(role, []), f"{key}.{role}", role is Role.MEMORY) for role in Role}
        caps = self.expect(table.get("caps", {}), dict, f"{key}.caps", "write [seat.caps]")
        restore_to = self.restore_to(table.get("restore_to", {}), f"{key}.restore_to")
        for role, path in restore_to.items():
            patterns[role] = tuple(dict.fromkeys((*patterns[role], path)))
        return Seat(name, patterns, dict(self.cap(*pair, f"{key}.caps") for pair in caps.items()), restore_to)

    def restore_to(self, value: object, key: str) -> dict[Role, str]:
        named = {}
        for role, target in self.table(value, key, ("tasks", "memory")).items():
            where = f"{key}.{role}"
            for path in self.paths(self.expect(target, str, where, "name one file"), where, may_be_outside=False):
                if is_glob(path) or not {".git", ".trimreview"}.isdisjoint(fold(path).split("/")):
                    self.fail(where, f'{target!r} cannot take a restore. Name one file, such as "TASKS.md"')
                named[Role(role)] = path
        return named

    def written_paths(self, value: object, key: str) -> list[str]:
        """Paths in one spelling. A folder stands for all that is in it."""
        paths = []
        for written in self.strings(value, key):
            if STRAY_BYTE.search(written):  # it would match no file, and so watch nothing
                self.fail(key, f"{written!r} has a byte that is not UTF-8. Save this file as UTF-8")
            if CONTROL.search(written):
                self.fail(key, f"{written!r} holds a control character. Put / between folders, not a backslash")
            paths.append(str(PurePosixPath(re.sub("/$", "/**", written.replace("\\", "/")))))
        return paths

    def absolute(self, pattern: str) -> str:
        return str(Path(glob.escape(str(self.root)), expand_home(pattern)))

    def paths(self, value: object, key: str, may_be_outside: bool) -> tuple[str, ...]:
        inside = []
        for written in self.written_paths(value, key):
            if not (written.startswith(("/", "~/")) or ".." in written.split("/")):
                inside.append(written)
            elif may_be_outside and self.trusted:
                self.outside.append(self.absolute(written))
            else:
                self.fail(
                    key,
                    f"{written!r} is outside the repository. Give a path from its root; only memory may be "
                    "outside, and only in your own config or an uncommitted --config file",
                )
        return tuple(inside)

    def cap(self, target: str, value: object, key: str) -> tuple[str, Cap]:
        key = f"{key}.{target}"
        if set(target) & set("./*"):
            (target,) = self.paths(target, key, may_be_outside=False)
        elif (target := fold(target)) not in ("handoff", "tasks", "memory", "archive"):
            self.fail(key, 'no such role. Use handoff, tasks, memory, archive, or a path in quotes: "./NOTES.md"')
        table = self.table(value, key, (*UNITS, "soft", "loads"))
        for unit in UNITS:
            if unit in table and (type(table[unit]) is not int or table[unit] < 1):
                self.fail(f"{key}.{unit}", f"{brief(table[unit])} is no limit. Use a whole number above 0")
        self.expect(table.get("soft", False), bool, f"{key}.soft", "use true or false")
        table["loads"] = self.choice(table.get("loads", "all"), f"{key}.loads", ("all", "start", "ends"))
        return target, Cap(**table)

    def judging(self, value: object) -> Judging:
        table = self.table(value, "judging", ("sensitivity", "cues", "ignore_sections", "flag_sections"))
        cues = self.table(table.get("cues", {}), "judging.cues", CUE_GROUPS)
        return Judging(
            self.choice(table.get("sensitivity", "normal"), "judging.sensitivity", SENSITIVITIES),
            {group: self.strings(words, f"judging.cues.{group}") for group, words in cues.items()},
            self.strings(table.get("ignore_sections", []), "judging.ignore_sections"),
            self.strings(table.get("flag_sections", []), "judging.flag_sections"),
        )
