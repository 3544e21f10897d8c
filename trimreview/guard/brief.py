"""Tell an agent, as it starts, what the operator restored and is still open."""

from collections.abc import Iterator

from trimreview.checkout.checkout import Checkout
from trimreview.history.verdict_store import VerdictStore
from trimreview.judging.closure import stands_closed
from trimreview.judging.verdict import Fate, Kind
from trimreview.model.decision import Action
from trimreview.record.restored import is_ours, without_mark
from trimreview.record.secrets import looks_secret
from trimreview.today.pins import Pin, Pins
from trimreview.wording import one_line

_MOST_BYTES = 1700  # of the list. With the words around it, and as a hook's JSON, it stays under 2 KB.
_OPENING = (
    "The operator restored these notes after a trim had dropped them, and they are still open. "
    "Keep each, or record in its file how it was closed. They are quoted from the files:"
)
_NO_SECRET = " Never write its secret back."


def brief(checkout: Checkout, store: VerdictStore, seat: str | None) -> str:
    """What is owed comes before lessons, and the newest first. With nothing open, it is empty."""
    only, pins = checkout.config.seat(seat) if seat else None, Pins(checkout, store)
    restores = [pin for pin in reversed(pins.pins) if pin.decision.action is Action.RESTORE]
    restores.sort(key=lambda pin: all(target.kind == Kind.LESSON for target in pin.decision.items))
    found = (
        f"- {one_line(where, 120)}: “{one_line(without_mark(text), 200)}”{_NO_SECRET if looks_secret(text) else ''}"
        for pin in restores
        if not only or only.lists(pin.wordings[-1].path)
        for where, text in _if_open(checkout, pins, pin)
        if not is_ours(text)
    )
    lines, shown, room = list(dict.fromkeys(found)), [], _MOST_BYTES
    for line in lines:
        if (room := room - len(line.encode(errors="replace")) - sum(map(line.count, '"\\')) - 2) >= 0:
            shown.append(line)
    more = [f"And {len(lines) - len(shown)} more, marked “restored by the operator”."] if room < 0 else []
    return "\n".join([_OPENING, *shown, *more]) if lines else ""


def _if_open(checkout: Checkout, pins: Pins, pin: Pin) -> Iterator[tuple[str, str]]:
    if pin.end:
        decided = (d for d, _ in checkout.ledger.naming(pin.end.key) if d.sequence > pin.decision.sequence)
        if pin.end.fate == Fate.LOST and all(decision.action is Action.LATER for decision in decided):
            yield f"{pin.end.path}, cut again in {pin.end.commit[:7]}", pin.end.text
    elif standing := pins.standing(pin.wordings[-1]):
        document, item = standing
        if not stands_closed(document, item, checkout.reader):
            yield f"{document.path}:{item.start}", item.body
