"""Cut JSON memos and JSON task files into items."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from trimreview.record.document import Blocks
from trimreview.record.items import Block, Item, Shape, content_key

TEXT_FIELDS = (
    *("text", "title", "content", "note", "summary", "task", "description", "notes"),
    *("reason", "why", "close_reason"),
)
_DUTY = re.compile(r"owners?|assignees?|assigned.?to|due(?:.?(?:date|at|by|on))?|deadline")
_DETAIL = re.compile(rf"{_DUTY.pattern}|acceptance.*|criteria|design|comments|labels|tags|dependencies|logs?|events")
_BLOCKERS = re.compile(r"dependencies|depends.?on|blocked.?by")
_LABELS = ("kind", "type", "status")
_STAMP = re.compile(r"[\d\W_TZ]*(?:UTC|GMT)?|(?=\D*\d)[\da-f-]{7,}")  # a number, a time or a hash
_PHRASE = re.compile(r"\S\s+\S|[\u0e00-\u0eff\u3040-\u9fff]")  # some scripts have no spaces
_DEEPEST = 8  # keys
_CLOSED = {"closed", "done", "complete", "completed", "resolved", "cancelled", "canceled", "wontfix", "tombstone"}
_GAP = re.compile(r"[\s,:]*")
_STRING_OR_SLIP = re.compile(
    r'(?P<string>"(?:[^"\\]|\\.)*+"?)|(?://|#)(?P<comment>.*)|,(?=\s*+[]}])|^```\w*$', re.MULTILINE
)
_DECODER = json.JSONDecoder(strict=False)


class Note(NamedTuple):
    """One JSON value, and the characters that it spans."""

    begin: int
    stop: int
    value: Any
    keys: tuple[str, ...]  # the object keys that lead to it
    named: bool = False  # the value of a key, rather than a member of a list
    parent: "Note | None" = None
    opening: int = 0  # where its key begins, or else the value


def find_notes(text: str) -> list[Note]:
    """Raises ValueError when the text is neither JSON nor JSON Lines."""
    try:
        return [note for top in members(text) for note in _notes_in(text, top)]
    except RecursionError as error:
        raise ValueError("JSON is nested too deeply") from error


def parse_notes(text: str) -> Blocks:
    """A block for each note, with the number of lines above it. Raises ValueError as `find_notes` does."""
    try:
        return _blocks(text)
    except ValueError:
        return _blocks_despite_slips(text)


def parse_note_lines(text: str) -> Blocks:
    """JSON Lines of which some are damaged. Each of those is a note of plain text."""
    blocks = []
    for number, line in enumerate(text.split("\n")):
        try:
            blocks += [(number, block) for _, block in _blocks(line)]
        except ValueError:
            blocks.append((number, _plain(line)))
    return blocks


def _blocks_despite_slips(text: str) -> Blocks:
    """Read past what people add to JSON by hand: comments, a trailing comma, a code fence."""
    comments, line, counted = [], 0, 0

    def blank(found: re.Match[str]) -> str:
        nonlocal line, counted
        if found["comment"]:
            line, counted = line + text.count("\n", counted, found.start()), found.start()
            comments.append((line, _plain(found["comment"])))
        return found["string"] or ""

    return sorted(_blocks(_STRING_OR_SLIP.sub(blank, text)) + comments, key=itemgetter(0))


def _plain(line: str) -> Block:
    return _describe(json.dumps(line.strip()), (), False)


def _blocks(text: str) -> Blocks:
    blocks, line, counted = [], 0, 0
    for note in find_notes(text):
        line += text.count("\n", counted, note.begin)
        counted = note.begin
        blocks.append((line, _describe(text[note.begin : note.stop], note.keys, note.named)))
    return blocks


def members(text: str, parent: Note | None = None) -> list[Note]:
    """The values of a list or object, or those at the top of the text."""
    begin, stop, keys = (parent.begin + 1, parent.stop - 1, parent.keys) if parent else (0, len(text), ())
    found = []
    while (begin := _GAP.match(text, begin).end()) < stop:  # type: ignore[union-attr]
        value, end = _DECODER.raw_decode(text, begin)
        found.append(Note(begin, end, value, keys, False, parent, begin))
        begin = end
    if not (parent and isinstance(parent.value, dict)):
        return found
    pairs = zip(found[::2], found[1::2], strict=True)
    return [member._replace(keys=(*keys, name.value), named=True, opening=name.begin) for name, member in pairs]


def _notes_in(text: str, note: Note) -> Iterator[Note]:
    value = note.value
    if not isinstance(value, list | dict) or len(note.keys) > _DEEPEST:
        yield note
    elif isinstance(value, dict) and _is_note(note):
        yield note
        if held := held_apart(value):
            yield from (n for member in members(text, note) if member.keys[-1] in held for n in _notes_in(text, member))
    else:
        for member in members(text, note):
            is_a_row = isinstance(value, list) and isinstance(member.value, list)
            if is_a_row:
                yield member
            else:
                yield from _notes_in(text, member)


def _is_note(note: Note) -> bool:
    """An object with text of its own, unless that only titles a handoff's other lists and sentences."""
    fields = {name.lower(): member for name, member in note.value.items()}
    if not any(isinstance(fields.get(name), str) for name in TEXT_FIELDS):
        return False
    marked = not fields.keys().isdisjoint(("id", "kind", "text", "content")) or {"title", "status"} <= fields.keys()
    if marked or (note.parent and (not note.named or "status" in fields)):
        return True
    return not any(
        isinstance(member, list) or any(map(is_phrase, strings_in(member)))
        for name, member in fields.items()
        if not (_DETAIL.fullmatch(name) or (name in (*TEXT_FIELDS, *_LABELS) and isinstance(member, str)))
    )


def held_apart(value: dict[str, Any]) -> list[str]:
    """A note's lists and objects of text, such as subtasks or goals, which are items of their own."""
    nested = (name for name, member in value.items() if isinstance(member, list | dict))
    return [
        name for name in nested if not _DETAIL.fullmatch(name.lower()) and any(map(is_phrase, strings_in(value[name])))
    ]


def strings_in(value: object) -> Iterator[str]:
    waiting = [value]
    while waiting:  # recursion would not reach as deep as the decoder does
        if isinstance(member := waiting.pop(), dict):
            for key, inner in reversed(member.items()):
                waiting += [inner, key] if is_phrase(key) else [inner]
        elif isinstance(member, list):
            waiting += reversed(member)
        elif isinstance(member, str) and member.strip():
            yield member.strip()


def is_phrase(text: str) -> bool:
    return bool(_PHRASE.search(text)) and not _STAMP.fullmatch(text)


def _wording(value: dict[str, Any], held: list[str]) -> tuple[str, list[str]]:
    """What a note says, and its lone words, which are followed but would only blur the judging."""
    said: list[tuple[int, str]] = []
    details, lone = [], []
    for key, member in value.items():
        name, is_text = key.lower(), isinstance(member, str)
        if is_text and name in TEXT_FIELDS:
            said.append((TEXT_FIELDS.index(name), member.strip()))
        elif key not in held and not (is_text and name in _LABELS and _is_label(member)):
            phrases, words = _phrases_and_words(name, member)
            if phrases or is_phrase(key):
                details.append(f"{key.replace('_', ' ')}: {'; '.join(phrases)}".strip())
            opens_the_text = is_text and name == "id" and "status" in value
            if words and not opens_the_text:
                lone.append(f"{key}: {', '.join(words)}")
    return _as_sentences(["\n".join(part for _, part in sorted(said) if part), *details]), lone


def _phrases_and_words(field: str, value: object) -> tuple[list[str], list[str]]:
    """A field's strings, without time stamps. In an owner or a due date, every one counts as a phrase."""
    if _DUTY.fullmatch(field):
        return list(strings_in(value)), []
    if _BLOCKERS.fullmatch(field) and isinstance(value, list) and all(type(member) is int for member in value):
        return [], list(map(str, value))
    parts = [part for part in strings_in(value) if not _STAMP.fullmatch(part)]
    return [part for part in parts if is_phrase(part)], [part for part in parts if not is_phrase(part)]


def _as_sentences(parts: list[str]) -> str:
    *earlier, last = parts
    ended = [part if part[-1] in ".!?。" else f"{part}." for part in earlier if part]
    return "\n".join([*ended, last])


def _is_label(text: str) -> bool:
    return len(text.split()) <= 2 and len(text) <= 20 and text.isascii()


@lru_cache(maxsize=20_000)
def _describe(source: str, keys: tuple[str, ...], named: bool) -> Block:
    value = _DECODER.decode(source)
    is_note = isinstance(value, dict) and len(keys) <= _DEEPEST
    fields = {name.lower(): member for name, member in value.items()} if is_note else {}
    held = held_apart(value) if is_note else []
    words, lone = _wording(value, held) if is_note else (value if isinstance(value, str) else source, [])
    if isinstance(fields.get("id"), str) and "status" in fields:
        words = f"{fields['id']}: {words}"
    if named and not is_note:
        if len(keys[-1].split()) > 2 and not is_phrase(words):  # the key is what it says
            words = f"{keys[-1]}: {words}"
        elif _STAMP.fullmatch(words) and not _DUTY.fullmatch(keys[-1].lower()):
            return Block(source, [])
    ticked, headings = _is_ticked(fields), _headings(keys, fields)
    text = _encodable("\n".join(filter(None, [words, *lone])))
    body, end = " ".join((_encodable(words).strip() or text).split()), source.count("\n") + 1
    depth = int(named or bool(held))  # so that evicting a note never takes other items along
    item = Item(1, end, text, body, content_key(body, ticked), Shape.NOTE, depth, headings, "", ticked)
    return Block(source, [item] if body else [])


def describe_value(value: object, keys: tuple[str, ...], *, named: bool) -> Item | None:
    """For the data of another format, as if it were JSON."""
    return next(iter(_describe(json.dumps(value, default=str, skipkeys=True), keys, named).items), None)


def _is_ticked(fields: dict[str, Any]) -> bool | None:
    """None for a note that is no task."""
    if status := str(fields.get("status", "")).lower():
        return status in _CLOSED
    return fields["done"] is True if "done" in fields else None


def _headings(keys: tuple[str, ...], fields: dict[str, Any]) -> tuple[str, ...]:
    kind = fields.get("kind") or fields.get("type")
    names = (*keys, kind) if isinstance(kind, str) else keys
    return tuple(_encodable(name[:300]) for name in names)


def _encodable(text: str) -> str:
    """JSON can spell lone surrogates."""
    return text.encode(errors="replace").decode()
