"""One key of the review: its words, its precondition and its handler."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import isawaitable
from typing import Any, Generic, TypeVar

from trimreview.errors import Refused
from trimreview.screens.review import ReviewScreen
from trimreview.tui.snapshot import Snapshot

_T = TypeVar("_T")


@dataclass(frozen=True)
class Key(Generic[_T]):
    name: str  # as the operator's own config has it
    default: str  # with commas between several. Without one, it is in the palette.
    meaning: str
    needs: Callable[[ReviewScreen], _T]  # finds what the key acts on, or raises `Refused` to say why it cannot
    run: Callable[[ReviewScreen, _T], object]

    async def press(self, review: ReviewScreen) -> None:
        if isawaitable(opening := self.run(review, self.needs(review))):
            await opening  # a dialog, which must be there to take the next key


Keys = tuple[Key[Any], ...]


def always(review: ReviewScreen) -> None:
    """The precondition of a key that is never refused."""


def place_in_view(review: ReviewScreen) -> Snapshot:
    if not (here := review.state.here):
        raise Refused("The history is still being read.")
    return here
