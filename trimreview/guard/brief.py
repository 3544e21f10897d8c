"""Tell an agent, as it starts, what the operator restored and is still open."""

import json
from collections.abc import Iterable, Iterator

from trimreview.checkout.checkout import Checkout
from trimreview.history.verdict_store import VerdictStore
from trimreview.judging.closure import stands_closed
from trimreview.judging.verdict import Fate, Kind
from trimreview.model.decision import Action
from trimreview.record.restored import is_ours, without_mark
from trimreview.record.secrets import looks_secret, mask_secrets
from trimreview.today.pins import Pin, Pins
from trimreview.wording import visible

# Claude Code and Codex cut a hook's text at about 10,000 bytes.
_BYTES_OF_QUOTES, _BYTES_OF_PLACES = 7000, 2000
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
    places = {
        f"- {visible(where)}: {_quoted(text)}": visible(where)
        for pin in restores
        if not only or only.lists(pin.wordings[-1].path)
        for where, text in _if_open(checkout, pins, pin)
        if not is_ours(text)
    }
    if not places:
        return ""
    quoted = _as_many_as_fit(places, _BYTES_OF_QUOTES)
    rest = [where for line, where in places.items() if line not in quoted]
    named = _as_many_as_fit(rest, _BYTES_OF_PLACES)
    lines = [_OPENING, *quoted]
    if named:
        lines.append(f"There is no room to quote these, so read them: {'; '.join(named)}.")
    if len(named) < len(rest):
        lines.append(f"And {len(rest) - len(named)} more, marked “restored by the operator”.")
    return "\n".join(lines)


def _quoted(text: str) -> str:
    words = visible(" ".join(mask_secrets(without_mark(text)).split()))
    return f"“{words}”{_NO_SECRET if looks_secret(text) else ''}"


def _as_many_as_fit(texts: Iterable[str], room: int) -> list[str]:
    """Each whole, or not at all. They are measured as a hook's JSON spells them."""
    fitting = []
    for text in texts:
        if (size := len(json.dumps(text, ensure_ascii=False).encode(errors="replace"))) <= room:
            fitting.append(text)
            room -= size
    return fitting


def _if_open(checkout: Checkout, pins: Pins, pin: Pin) -> Iterator[tuple[str, str]]:
    if pin.end:
        decided = (d for d, _ in checkout.ledger.naming(pin.end.key) if d.sequence > pin.decision.sequence)
        if pin.end.fate == Fate.LOST and all(decision.action is Action.LATER for decision in decided):
            yield f"{pin.end.path}, cut again in {pin.end.commit[:7]}", pin.end.text
    elif standing := pins.standing(pin.wordings[-1]):
        document, item = standing
        if not stands_closed(document, item, checkout.reader):
            yield f"{document.path}:{item.start}", item.body
