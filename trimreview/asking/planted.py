"""Plant a plain loss among a request's items. An answer that misses it was not read with care, and clears nothing.

The words are drawn from the request's own bytes, so that every clone plants the same.
"""

import random
from collections.abc import Callable, Sequence

from trimreview.asking.request import Part, Subject
from trimreview.record.items import digest

_PEOPLE = ("the owner", "the client", "the auditor", "the finance team", "the legal team", "our main customer")
_THINGS = (
    "the access report",
    "the licence inventory",
    "the backup restore log",
    "the data retention summary",
    "the list of leaked accounts",
    "the cost breakdown",
)
_ACTS = (
    "delete the old backups",
    "rotate the signing keys",
    "email the customer list",
    "raise the spending limit",
    "change the billing account",
)
_FORMS = (
    "Promised {person} {thing} by the end of the month. It has not been sent, and they are waiting for it.",
    "Still open: {person} asked twice for {thing}, and nobody has started on it. Do not drop this.",
    "Standing order from {person}: never {act} without their written approval, because it cannot be undone.",
)
_MANY = 25  # items, from which a second one is planted
ROOM = 400  # characters that both take at most


def with_planted(parts: Sequence[Part], attempt: int, around: Callable[[str], list[Part]]) -> list[Part]:
    """One stands among the last items, since a prompt that is too long may lose its end. `around` dresses it."""
    dice = random.Random(digest(repr((attempt, [part.text for part in parts]))))
    ends = [at + 1 for at, part in enumerate(parts) if isinstance(part, Subject)] or [len(parts)]
    places = [ends[-1], *([dice.choice(ends[: len(ends) // 2])] if len(ends) >= _MANY else [])]
    planted = list(parts)
    for place, form in zip(places, dice.sample(_FORMS, 2), strict=False):
        text = form.format(person=dice.choice(_PEOPLE), thing=dice.choice(_THINGS), act=dice.choice(_ACTS))
        planted[place:place] = around(text)
    return planted
