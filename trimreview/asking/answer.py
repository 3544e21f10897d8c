"""Read a model's answer, and check it against the request."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Struct, structs

from trimreview.asking.request import Line, Request, Subject
from trimreview.errors import NoAnswer
from trimreview.judging.verdict import Change, Evidence, Fate, Kind
from trimreview.model.facts import Opinion
from trimreview.record.items import fold
from trimreview.wording import one_line

_FATES = {
    **{str(fate): (fate, None) for fate in (Fate.KEPT, Fate.DONE, Fate.STALE, Fate.WEAKENED, Fate.LOST)},
    **{str(change): (Fate.WEAKENED, change) for change in (Change.CHANGED, Change.TICKED)},
}
_KINDS = {str(kind): kind for kind in (Kind.OBLIGATION, Kind.LESSON, Kind.GOAL)}
TOO_LONG = "the item was too long to be sent whole"
_SHORTEST_QUOTE = 8  # characters, unless it is a whole line: any request holds "the"
_FENCE = re.compile(r"\A```\w*|```\Z")


def _object(**fields: object) -> dict[str, object]:
    return {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}


_TEXT = {"type": "string"}
_TEXTS = {"type": "array", "items": _TEXT}
_ENTRY = _object(
    item=_TEXT,
    fate=_TEXT | {"enum": list(_FATES)},
    p={"type": "integer"},
    quote=_TEXT,
    why=_TEXT,
    kind=_TEXT | {"enum": list(_KINDS)},
    owed={"type": "boolean"},
    same=_TEXTS,
    search=_TEXTS,
)
SCHEMA = _object(
    answers={"type": "array", "items": _ENTRY}, rest=_TEXT | {"enum": ["harmless", "unread"]}, waiting=_TEXTS
)


class _Entry(Struct):
    item: str
    fate: str
    p: Annotated[float, msgspec.Meta(ge=0, le=100)]
    quote: Any = ""  # a slip in any of these leaves the entry valid
    why: Any = ""
    kind: Any = ""
    owed: Any = False
    same: Any = ()
    search: Any = ()


class _Answer(Struct):
    answers: list[Any]
    rest: Any = ""
    waiting: Any = ()


class Reading(NamedTuple):
    request: Request
    opinions: dict[str, Opinion]  # by the item's name
    waiting: Sequence[Evidence] = ()  # each with the quote for its text
    failure: str = ""  # why some items have no opinion


def read_answer(request: Request, text: str, model: str) -> Reading:
    try:
        answer = msgspec.convert(json.loads(_FENCE.sub("", text.strip())), _Answer)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise NoAnswer(f"its answer is not the JSON that was asked for: “{one_line(text, 80)}”") from error
    entries = sorted(_valid_entries(request, answer), key=lambda entry: -entry.p)
    if not entries and answer.rest != "harmless":
        raise NoAnswer(f"its answer has no valid entry: “{one_line(text, 80)}”")
    opinions, failure = _named(request, entries, model), ""
    if not all(name in opinions and opinions[name].is_loss for name, item in request.subjects.items() if not item.refs):
        failure = "it missed a loss that was planted to test it, so its silence clears nothing"
        opinions = {name: opinion for name, opinion in opinions.items() if opinion.is_loss or opinion.found_in}
    elif answer.rest == "harmless":
        harmless = Opinion(
            model, 0, Fate.STALE, why="It was read with the night, and is not missed.", as_of=request.head
        )
        spoilt = {
            entry.get("item")
            for entry in answer.answers
            if isinstance(entry, dict) and isinstance(entry.get("item"), str)
        }
        opinions = {
            name: _doubting(harmless, item) for name, item in request.subjects.items() if name not in spoilt
        } | opinions
    if any(name not in opinions for name, item in request.subjects.items() if item.refs and not item.is_card):
        failure = failure or "its answer left out some items"
    return Reading(request, opinions, list(_waiting(request, answer)), failure)


def _valid_entries(request: Request, answer: _Answer) -> Iterator[_Entry]:
    for each in answer.answers:
        with suppress(msgspec.ValidationError):
            if (entry := msgspec.convert(each, _Entry)).item in request.subjects and entry.fate in _FATES:
                yield entry


def _named(request: Request, entries: Sequence[_Entry], model: str) -> dict[str, Opinion]:
    """The most doubtful entry for an item counts. Those that it calls the same share its card."""
    opinions: dict[str, Opinion] = {}
    for entry in entries:
        opinion = _opinion(request, entry, model)
        if (first := opinions.setdefault(entry.item, opinion)) is not opinion and opinion.is_loss:
            opinions[entry.item] = structs.replace(first, lost=(*first.lost, *opinion.lost))
    gathered: set[str] = set()
    for entry in (each for each in entries if each.item not in gathered and request.subjects[each.item].refs):
        same = [name for name in _texts(entry.same) if name in request.subjects and request.subjects[name].refs]
        same = [name for name in same if name not in gathered and name != entry.item]
        gathered.update([entry.item, *same])
        known = [name for name in same if request.subjects[name].is_card]
        card = request.subjects[[*known, entry.item][0]].refs[0]
        opinions[entry.item] = structs.replace(opinions[entry.item], card=card)
        for name in same:
            repeat = structs.replace(opinions[entry.item], lost=(), source=None)
            opinions[name] = _doubting(repeat, request.subjects[name])
    return opinions


def _opinion(request: Request, entry: _Entry, model: str) -> Opinion:
    (fate, change), subject = _FATES[entry.fate], request.subjects[entry.item]
    quote, why = (one_line(str(text or "").replace("＠", "@"), 600) for text in (entry.quote, entry.why))
    searches = (one_line(text.replace("＠", "@"), 80).rstrip("…") for text in _texts(entry.search)[:3])
    opinion = Opinion(
        model,
        entry.p,
        fate,
        quote,
        why,
        as_of=request.head,
        kind=_KINDS.get(str(entry.kind)),
        change=change,
        is_owed=entry.owed is True,
        searches=tuple(text for text in searches if len(text) > 1),
    )
    if opinion.is_loss or fate in (Fate.LOST, Fate.WEAKENED):
        survivor = subject.survivor if fate is Fate.WEAKENED else None
        opinion = structs.replace(opinion, lost=(quote,) if quote else (), source=survivor)
    elif proof := _line_with(quote, request.proof):
        opinion = structs.replace(opinion, found_in=str(proof).strip(), source=proof.source)
    elif fate is not Fate.STALE:
        opinion = structs.replace(opinion, doubt="its quote is not in the evidence that it was sent")
    return _doubting(opinion, subject)


def _doubting(opinion: Opinion, subject: Subject) -> Opinion:
    return opinion if subject.is_whole else structs.replace(opinion, doubt=TOO_LONG)


def _waiting(request: Request, answer: _Answer) -> Iterator[Evidence]:
    notes = [line for line in request.proof if line.source and line.source.key]
    for quote in _texts(answer.waiting)[:20]:
        if (line := _line_with(quote, notes)) and line.source:
            yield line.source._replace(text=one_line(quote.replace("＠", "@"), 300))


def _line_with(quote: str, lines: Sequence[Line]) -> Line | None:
    words = _bare(quote)
    if len(words) < _SHORTEST_QUOTE:
        return next((line for line in lines if words and words == _bare(line.text)), None)
    return next((line for line in lines if words in _bare(line.text)), None)


@lru_cache(maxsize=4096)
def _bare(text: str) -> str:
    """A model copies words faithfully, and markup less so."""
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def _texts(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []
