"""Which key has which name, by default or by the operator's own config, and how a key is spelled."""

import re
from collections.abc import Iterator, Mapping

from textual.binding import Binding
from textual.keys import Keys, key_to_character

from trimreview.config.user import read_keys, user_config
from trimreview.errors import ConfigError

_SHOWN_AS = {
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
_RESERVED = {"ctrl+c": "quit", "ctrl+p": "the palette", "ctrl+q": "quit", "ctrl+z": "suspend"}
_KEY_NAME = re.compile(rf"(?:(?:ctrl|shift|alt)\+)*(?:\w|{'|'.join(re.escape(key.value) for key in Keys)})")
_keys: dict[str, list[str]] = {}  # by name, once the keymap is loaded


def load_keymap(defaults: Mapping[str, str]) -> dict[str, str]:
    """Take on the keys of the operator's own config, and return them as Textual wants them."""
    chosen = {name: list(_as_names(name, keys)) for name, keys in read_keys(list(defaults)).items()}
    _keys.update({name: chosen.get(name) or keys.split(",") for name, keys in defaults.items()})
    taken = dict(_RESERVED)
    for name in sorted(defaults, key=lambda name: name in chosen):
        for each in keys_of(name):
            if (other := taken.setdefault(each, name)) != name:
                raise ConfigError(
                    f"{user_config()}: keys.{name}: {spelling(each)} is the key for {other}. Choose another."
                )
    return {name: ",".join(keys) for name, keys in chosen.items()}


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
    """An action's first key, as Textual names it."""
    return keys_of(name)[0]


def shown(name: str) -> str:
    """The same, for a message."""
    return spelling(key(name))


def spelling(key: str) -> str:
    return "+".join(
        _SHOWN_AS.get(part) or ("+" not in key and key_to_character(part)) or part for part in key.split("+")
    )


def spellings(name: str) -> list[str]:
    return list(map(spelling, keys_of(name)))
