"""Read a model's answer, check its quotes, and combine its opinion with the word judge's verdict."""

import json
import re
from collections.abc import Iterator
from typing import Any

from trimreview.asking.request import Line, Request
from trimreview.errors import NoAnswer
from trimreview.judging.verdict import Fate
from trimreview.model.facts import Opinion
from trimreview.record.items import fold
from trimreview.wording import one_line

FATES = (Fate.KEPT, Fate.DONE, Fate.STALE, Fate.WEAKENED, Fate.LOST)
_FIELDS = {
    "item": {"type": "string"},
    "fate": {"type": "string", "enum": FATES},
    "p": {"type": "integer"},
    "quote": {"type": "string"},
    "why": {"type": "string"},
}
_ENTRY = {"type": "object", "properties": _FIELDS, "required": list(_FIELDS), "additionalProperties": False}
SCHEMA = {
    "type": "object",
    "properties": {"answers": {"type": "array", "items": _ENTRY}},
    "required": ["answers"],
    "additionalProperties": False,
}
_SHORTEST_PROOF = 8  # characters, unless it is a whole line: any request holds "the"
_FENCE = re.compile(r"\A```\w*|```\Z")


def read_answer(request: Request, answer: str, model: str) -> dict[str, Opinion]:
    """The valid entries, by the item's name. Of two for one item, the more doubtful counts."""
    entries = sorted(_valid_entries(request, answer), key=lambda entry: entry["p"])
    if not entries:
        raise NoAnswer(f"its answer has no valid entry: “{one_line(answer, 80)}”")
    return {entry["item"]: _opinion(request, entry, model) for entry in entries}


def _valid_entries(request: Request, answer: str) -> Iterator[dict[str, Any]]:
    try:
        entries = list(json.loads(_FENCE.sub("", answer.strip()))["answers"])
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise NoAnswer(f"its answer is not the JSON that was asked for: “{one_line(answer, 80)}”") from error
    for entry in entries:
        match entry:
            case {"item": str(item), "fate": str(fate), "p": int(p) | float(p)} if not isinstance(p, bool):
                if item in request.subjects and fate in FATES and 0 <= p <= 100:
                    yield entry


def _opinion(request: Request, entry: dict[str, Any], model: str) -> Opinion:
    fate, subject = Fate(entry["fate"]), request.subjects[entry["item"]]
    quote, why = (one_line(str(entry.get(name) or ""), 400) for name in ("quote", "why"))
    needs_proof = fate in (Fate.KEPT, Fate.DONE)
    proof = _line_with(quote, [*subject.evidence, *request.proof]) if needs_proof else None
    doubt = ""
    if needs_proof and not proof:
        doubt = "its quote is not in the evidence that it was sent"
    elif not subject.is_whole:
        doubt = "the item was too long to be sent whole"
    found_in = str(proof) if proof else ""
    return Opinion(
        model, entry["p"], fate, quote.replace("＠", "@"), why, doubt, found_in, proof.source if proof else None
    )


def _line_with(quote: str, lines: list[Line]) -> Line | None:
    words = fold(quote)
    if len(words) < _SHORTEST_PROOF:
        return next((line for line in lines if words and words == fold(line.text)), None)
    return next((line for line in lines if words in fold(line.text)), None)
