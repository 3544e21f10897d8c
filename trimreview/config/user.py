"""The operator's own config, which no repository can bring: their places, outside memory, model and keys."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from reprlib import repr as brief
from typing import Any, NamedTuple

from trimreview.config.loading import CONTROL, FORMAT_VERSION, Checker, expand_home
from trimreview.encoding import decode
from trimreview.errors import ConfigError
from trimreview.folders import own_folder

_TABLES = ("memory", "ask", "place", "keys", "repository")
_LEAST_ASK_LIMITS = {"budget": 0, "timeout": 1, "size": 5000}


class Listed(NamedTuple):
    """A repository or a folder of the inbox."""

    path: Path
    config: Path | None = None
    memory_of: Path | None = None  # the repository whose record the folder is part of


def user_config() -> Path:
    return own_folder("config") / "config.toml"


def read_user_ask() -> dict[str, Any]:
    checker, value = _read("ask", {})
    table = checker.table(value, "ask", ("with", "path", *_LEAST_ASK_LIMITS))
    checker.expect(table.get("with", ""), str, "ask.with", 'write a text, such as "claude"')
    if "path" in table:
        table["path"] = [
            str(_full_path(checker, each, "ask.path")) for each in checker.strings(table["path"], "ask.path")
        ]
    for name, least in _LEAST_ASK_LIMITS.items():
        if type(limit := table.get(name, least)) is not int or limit < least:
            checker.fail(f"ask.{name}", f"{brief(limit)} does not fit here; write a whole number, {least} or more")
    return table


def read_user_memory(root: Path) -> tuple[str, ...]:
    """The globs of outside memory that it names for this repository."""
    checker, table = _read("memory", {}, root)
    found: list[str] = []
    for folder, value in checker.expect(
        table, dict, "memory", 'write [memory], then "/a/repository" = ["glob"]'
    ).items():
        key = f'memory."{folder}"'
        repository, globs = _full_path(checker, folder, key), checker.written_paths(value, key)
        if repository == Path(os.path.realpath(root)):
            found += map(checker.absolute, globs)
    return tuple(found)


def tables_for(root: Path, name: str) -> Iterator[tuple[Checker, str, object]]:
    """This repository's entries in a table that has one for each, with their keys."""
    checker, table = _read(name, {}, root)
    for folder, value in checker.expect(table, dict, name, f'write [{name}."/a/repository"]').items():
        key = f'{name}."{folder}"'
        if _full_path(checker, folder, key) == real_path(str(root)):
            yield checker, key, value


def read_places() -> list[Listed]:
    checker, tables = _read("place", [])
    places = {}
    for number, value in enumerate(checker.expect(tables, list, "place", "write each as [[place]]"), 1):
        table = {"path": "", **checker.table(value, f"place {number}", Listed._fields)}
        paths = {name: _full_path(checker, path, f"place {number}.{name}") for name, path in table.items()}
        places[paths["path"]] = Listed(**paths)
    return list(places.values())


def read_keys(names: list[str]) -> dict[str, tuple[str, ...]]:
    """The keys that it gives to any of these actions."""
    checker, table = _read("keys", {})
    return {name: checker.strings(keys, f"keys.{name}") for name, keys in checker.table(table, "keys", names).items()}


def save_places(places: list[Listed]) -> None:
    """The tables of those that stay are left as they were written."""
    import tomlkit

    def change(document: Any) -> None:
        tables, known = document.setdefault("place", tomlkit.aot()), read_places()
        staying = {place.path for place in places if place in known}
        for at in reversed(range(len(tables))):
            (path,) = (value for name, value in tables[at].items() if name.lower() == "path")
            if real_path(path) not in staying:
                del tables[at]
        for place in (place for place in places if place not in known):
            tables.append({name: str(path) for name, path in place._asdict().items() if path})
        if not tables:
            del document["place"]

    if odd := next((p.path for p in places if CONTROL.search(str(p.path)) or not str(p.path).isprintable()), None):
        raise ConfigError(f"{str(odd)!r} holds a character that a config cannot. Rename it, or add a link to it.")
    edit_user_config(change)


def edit_user_config(change: Callable[[Any], object]) -> Path:
    """Comments and layout are kept, and so is a link to the file."""
    import tomlkit

    _read("version", None)  # a damaged file is named, and never written over
    file = real_path(str(user_config()))
    document = tomlkit.parse(decode(file.read_bytes()) if file.is_file() else f"version = {FORMAT_VERSION}\n")
    change(document)
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f"{file.name}.{os.getpid()}")
    draft.touch(file.stat().st_mode if file.exists() else 0o600)
    draft.write_text(tomlkit.dumps(document), encoding="utf-8", errors="surrogateescape")
    draft.replace(file)
    return user_config()


def _read(name: str, default: object, root: Path | None = None) -> tuple[Checker, Any]:
    path = user_config()
    checker = Checker(path, root or path.parent, trusted=True)
    return checker, checker.load(_TABLES).get(name, default) if path.is_file() else default


def _full_path(checker: Checker, value: object, key: str) -> Path:
    if not isinstance(value, str) or CONTROL.search(value) or not value.strip().startswith(("/", "~")):
        checker.fail(key, 'this is no full path. Write "/a/repository" or "~/repository"')
    return real_path(value)


def real_path(path: str) -> Path:
    return Path(os.path.realpath(expand_home(path if Path(path).exists() else path.strip())))
