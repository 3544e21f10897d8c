"""The morning review."""

from typing import ClassVar

from textual.binding import BindingType

from trimreview.screens.review_deciding import DecidingKeys
from trimreview.screens.review_looking import LookingKeys
from trimreview.screens.review_remotes import RemoteKeys
from trimreview.tui.keys import BY_NAME


class ReviewScreen(DecidingKeys, LookingKeys, RemoteKeys):
    BINDINGS: ClassVar[list[BindingType]] = [*BY_NAME.values()]
