"""Prose that was meant for another window holds letters that decide."""

import time
from collections.abc import Collection

from textual import events

from trimreview.errors import Refused

_SECONDS_OF_TYPING = 0.8


class TypingGuard:
    def __init__(self) -> None:
        self._until = 0.0

    def note(self, key: events.Key, bound: Collection[str]) -> str | None:
        """Returns a hint for a letter of another alphabet, where no key would ever work."""
        if not (key.character and key.character.isalpha()) or key.key in bound:
            return None
        self._until = time.monotonic() + _SECONDS_OF_TYPING
        hint = f"“{key.character}” is no key here. Switch to a Latin keyboard layout, or set [keys] in your own config."
        return None if key.character.isascii() else hint

    def require_a_pause(self) -> None:
        if time.monotonic() < self._until:
            self._until = time.monotonic() + _SECONDS_OF_TYPING
            raise Refused("That looked like typing, so it decided nothing. Wait a second, and press it again.")
