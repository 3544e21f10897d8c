"""How long work tells whoever waits for it how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what is being done, how much of it is, and out of how much


def quietly(activity: str, done: int, total: int) -> None:
    """Progress that nobody watches."""
