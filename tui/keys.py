"""Which key has which name, by default or by the operator's own config, and how a key is spelled."""

import re
from collections.abc import Collection, Iterator, Mapping

from textual.binding import Binding
from textual.keys import Keys, key_to_character

from trimreview.config.user import read_keys, user_config
from trimreview.errors import ConfigError

PALETTE = "ctrl+p"
_SHOWN_AS = {
    "slash": "/",
    "plus": "+",
    "minus": "-",
    "up": "↑",
    "down": "↓",
    "left": "←",
    "right": "→",
    "escape": "esc",
    "space": "space",
    "tab": "tab",
    "enter": "enter",
}
_RESERVED = {"ctrl+c": "quit", PALETTE: "the palette", "ctrl+q": "quit", "ctrl+z": "suspend"}
_KEY_NAME = re.compile(rf"(?:(?:ctrl|shift|alt)\+)*(?:\w|{'|'.join(re.escape(key.value) for key in Keys)})")
_keys: dict[str, list[str]] = {}  # by name, once the keymap is loaded


def load_keymap(defaults: Mapping[str, str], yielding: Collection[str] = ()) -> dict[str, str]:
    """Take on the keys of the operator's own config, and return them as Textual wants them.

    The actions that are `yielding` give up a default key which the config uses for another.
    """
    chosen = {name: list(_as_names(name, keys)) for name, keys in read_keys(list(defaults)).items()}
    in_use = {each for keys in chosen.values() for each in keys}
    for name in yielding:
        if defaults[name] in in_use:
            chosen.setdefault(name, [])
    _keys.update({name: chosen.get(name, keys.split(",") if keys else []) for name, keys in defaults.items()})
    taken = dict(_RESERVED)
    for name in sorted(defaults, key=lambda name: name in chosen):
        for each in keys_of(name):
            if (other := taken.setdefault(each, name)) != name:
                raise ConfigError(
                    f"{user_config()}: keys.{name}: {spelling(each)} is the key for {other}. Choose another."
                )
    return {name: ",".join(keys) or no_key(name) for name, keys in chosen.items()}


def no_key(name: str) -> str:
    """A binding needs a key, even one that cannot be pressed."""
    return f"no_key_for_{name}"


def _as_names(action: str, keys: tuple[str, ...]) -> Iterator[str]:
    for written in keys or [""]:
        if len(written) == 1:
            yield "comma" if written == "," else next(iter(Binding.make_bindings([(written, action)]))).key
        elif _KEY_NAME.fullmatch(written.lower()):
            yield written.lower()
        else:
            fix = 'Write a character, or a name such as "f2", "home" or "ctrl+r"'
            raise ConfigError(f"{user_config()}: keys.{action}: {written!r} is no key. {fix}.")


def keys_of(name: str) -> list[str]:
    return _keys[name]


def key(name: str) -> str:
    """An action's first key, as Textual names it, or else the palette's."""
    return next(iter(keys_of(name)), PALETTE)


def shown(name: str) -> str:
    """The same, for a message."""
    return spelling(key(name)) if keys_of(name) else f"{PALETTE} › {palette_name(name)}"


def palette_name(name: str) -> str:
    return name.replace("_", " ")


def spelling(key: str) -> str:
    return "+".join(
        _SHOWN_AS.get(part) or ("+" not in key and key_to_character(part)) or part for part in key.split("+")
    )


def spellings(name: str) -> list[str]:
    return list(map(spelling, keys_of(name)))
