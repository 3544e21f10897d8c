"""Edit a JSON memo or task file as text, so that it stays valid and in its own indentation."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain

from trimreview.errors import Refused
from trimreview.formats.json.read import TEXT_FIELDS, Note, find_notes, is_phrase, members, strings_in
from trimreview.formats.task import free_id, is_taken_back
from trimreview.judging.verdict import Change
from trimreview.record.document import Document
from trimreview.record.items import Item

_CREATED = re.compile(r"(?:created|added|creation)(?:.?(?:at|on|date|time))?|date|time|timestamp|ts", re.IGNORECASE)


def notes_of(document: Document) -> list[tuple[Note, Item]]:
    try:
        notes = find_notes(document.text)
    except ValueError as error:
        raise Refused(f"{document.path} is not valid JSON ({error}). Mend it first.") from error
    pairs = zip(notes, document.blocks, strict=True)
    return [(note, block.items[0].moved(above)) for note, (above, block) in pairs if block.items]


def _position(notes: Sequence[tuple[Note, Item]], item: Item) -> int:
    """Of the notes with an item's words: one in its own list, and of those the one on its line."""
    alike = {at: other for at, (_, other) in enumerate(notes) if other.key == item.key}
    return min(alike, key=lambda at: (alike[at].headings != item.headings, abs(alike[at].start - item.start)))


def _note_of(document: Document, item: Item) -> Note:
    if exact := _notes_by_item(document).get(item):
        return exact[0]
    notes = notes_of(document)
    return notes[_position(notes, item)][0]


@lru_cache(maxsize=1)
def _notes_by_item(document: Document) -> dict[Item, list[Note]]:
    found: dict[Item, list[Note]] = {}
    for note, item in notes_of(document):
        found.setdefault(item, []).append(note)
    return found


def as_one_line(document: Document, item: Item) -> str | None:
    """A note as it is written, if it has fields beside its text."""
    note = _note_of(document, item)
    has_more = isinstance(note.value, dict) and len(note.value) > 1
    return re.sub(r"\n\s*", " ", _source(document.text, note)) if has_more else None


def creation_times(document: Document) -> dict[Item, float]:
    """In seconds. A note with no date comes after all others."""
    with suppress(Refused):
        return {item: _created(note.value) for note, item in notes_of(document) if isinstance(note.value, dict)}
    return {}


def _created(fields: dict[str, object]) -> float:
    for name in sorted(filter(_CREATED.fullmatch, fields), key=str.lower):  # "created" before a bare "date"
        with suppress(ValueError, OverflowError):
            if isinstance(when := fields[name], int | float):
                return when / 1000 if when > 1e11 else when  # milliseconds
            time = datetime.fromisoformat(str(when).replace("/", "-"))
            return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
    return math.inf


def put_back(document: Document, before: Document, item: Item, text: str | None) -> str:
    """Into the list or object that held it, bringing back as much of the way there as has gone."""
    notes, note = notes_of(document), _note_of(before, item)
    source = _source(before.text, note)
    source = source if text is None else reworded(source, lambda _: text)
    way = _way_to(note)
    if not document.text.strip():
        whole = _bare(before.text, way, source)
        return whole + ("\n" if _is_lines(document) else before.text[len(before.text.rstrip()) :])
    holder, is_lines = None, _is_lines(document)
    while len(way) > 1 and (found := _counterpart(way[0], members(document.text, holder), is_lines)):
        holder, way = found, way[1:]
    present = members(document.text, holder)
    missing = way[0]
    if _copies(missing, present) >= _copies(missing, members(before.text, missing.parent)):
        return document.text  # it came back inside the note that held it
    newer = next((other for other in present if other.named and other.keys == missing.keys), None)
    if newer and not newer.value:
        return _replaced(document.text, newer, _bare(before.text, way, source))
    if newer and len(way) == 1 and any(other.begin == newer.begin for other, _ in notes):  # which must stay
        return _replaced(
            document.text, newer, reworded(_source(document.text, newer), lambda new: f"{new} {text or item.body}")
        )
    if newer or not (holder or is_lines):
        raise Refused(f"{document.path} no longer has a place that the note fits in. Choose another destination.")
    source = _bare(before.text, way, source)
    if isinstance(missing.value, dict) and (free := free_id(missing.value, [other.value for other in present])):
        own = next(field for field in members(source, members(source)[0]) if field.keys[-1] == "id")
        source = _replaced(source, own, json.dumps(free))
    return _added(document.text, holder, before.text, missing, source)


def _way_to(note: Note) -> list[Note]:
    """The lists and objects around a note, outermost first, and then the note."""
    way = [note]
    while way[0].parent:
        way.insert(0, way[0].parent)
    return way


def _copies(note: Note, among: Sequence[Note]) -> int:
    return sum(other.keys == note.keys and other.value == note.value for other in among)


def _counterpart(old: Note, present: Sequence[Note], is_lines: bool) -> Note | None:
    """Today's version of a list or object: by its key, by its id, or by the strings that only it has kept."""
    alike = [other for other in present if other.keys == old.keys and type(other.value) is type(old.value)]
    if old.named or not (old.parent or is_lines):
        return next(iter(alike), None)
    if isinstance(old.value, dict) and "id" in old.value:
        return next((other for other in alike if other.value.get("id") == old.value["id"]), None)
    own = set(strings_in(old.value))
    kept = (other for other in alike if 2 * len(own & (has := set(strings_in(other.value)))) > len(has))
    return max(kept, key=lambda other: len(own.intersection(strings_in(other.value))), default=None)


def _bare(text: str, way: Sequence[Note], source: str) -> str:
    """The first value on the way to a note, holding only that. An entry of a list comes back whole."""
    outer, note = way[0], way[-1]
    if outer is note or (not outer.named and (outer.parent or len(members(text)) > 1)):
        return text[outer.begin : note.begin] + source + text[note.stop : outer.stop]
    return _alone(text, way[1], _bare(text, way[1:], source))


def _alone(text: str, member: Note, source: str) -> str:
    """The list or object that held a value, spaced as it was, with no other."""
    all_of_them, holder = members(text, member.parent), member.parent
    assert holder
    head, tail = text[holder.begin : all_of_them[0].opening], text[all_of_them[-1].stop : holder.stop]
    return head + text[member.opening : member.begin] + source + tail


def _added(text: str, holder: Note | None, before: str, member: Note, source: str) -> str:
    """Add a member, after the last of those that it used to follow."""
    present = members(text, holder)
    if holder and not present:
        return _replaced(text, holder, _alone(before, member, source))
    earlier = {_name(other) for other in members(before, member.parent) if other.begin < member.begin}
    anchor = next((other for other in reversed(present) if _name(other) in earlier), None)
    head = text[: (anchor or present[0]).opening]
    usual_spacing = " " if '", ' in text or '": ' in text else ""
    spacing = head[len(head.rstrip()) :] or usual_spacing
    separator, source = f",{spacing}" if holder else "\n", before[member.opening : member.begin] + source
    if anchor:
        return text[: anchor.stop] + separator + source + text[anchor.stop :]
    return head + source + separator + text[len(head) :]


def _name(member: Note) -> str:
    """What a member is known by, although its counters and dates change."""
    if member.named:
        return member.keys[-1]
    fields = member.value if isinstance(member.value, dict) else {}
    return str(next((fields[name] for name in ("id", *TEXT_FIELDS) if name in fields), member.value))


def mend_fields(
    document: Document,
    survivor: Item,
    before: Document,
    original: Item,
    merge: Callable[[str, str], str],
    change: Change | None,
) -> str | None:
    """Give a note back the fields that it lost, and each text its words. None unless both are objects."""
    old, new = _note_of(before, original), _note_of(document, survivor)
    if not (isinstance(old.value, dict) and isinstance(new.value, dict)):
        return None
    source = _source(document.text, new)
    for field in members(before.text, old):
        name, was, note = field.keys[-1], field.value, members(source)[0]
        now = next((other for other in members(source, note) if other.keys[-1] == name), None)
        if now and now.value != was and is_taken_back(name, was, change):
            source = _replaced(source, now, _source(before.text, field))
        elif name.lower() == "status" or not any(strings_in(was)):
            continue
        elif not now:
            source = _added(source, note, before.text, field, _source(before.text, field))
        elif not now.value:
            source = _replaced(source, now, _source(before.text, field))
        elif isinstance(was, str) and isinstance(now.value, str) and is_phrase(was) and was != now.value:
            source = _replaced(source, now, json.dumps(merge(was, now.value), ensure_ascii="\\u" in source))
        elif isinstance(was, list) and isinstance(now.value, list):
            source = _replaced(source, now, _refilled(_source(source, now), before.text, field))
    if source != _source(document.text, new) and document.path.endswith(".beads/issues.jsonl"):
        source = _updated_now(source)
    return _replaced(document.text, new, source)


def _updated_now(source: str) -> str:
    """Beads imports a row only if it is newer than its database's."""
    for field in members(source, members(source)[0]):
        if field.keys[-1] == "updated_at":
            return _replaced(source, field, datetime.now(UTC).strftime('"%Y-%m-%dT%H:%M:%SZ"'))
    return source


def _refilled(source: str, before: str, old: Note) -> str:
    kept = set(map(_name, members(source, members(source)[0])))
    for member in members(before, old):
        if _name(member) not in kept:
            source = _added(source, members(source)[0], before, member, _source(before, member))
    return source


def replace_text(document: Document, item: Item, change: Callable[[str], str]) -> str:
    note = _note_of(document, item)
    return _replaced(document.text, note, reworded(_source(document.text, note), change))


def remove(document: Document, items: Sequence[Item]) -> str:
    notes = [_notes_by_item(document)[item][:times] for item, times in Counter(items).items()]
    text = document.text
    for note in sorted(chain.from_iterable(notes), key=lambda note: -note.begin):
        head, rest = text[: note.begin], text[note.stop :]
        if not note.parent:
            text = head + rest.lstrip()
        elif rest.lstrip().startswith(","):
            text = head + rest.lstrip()[1:].lstrip()
        else:
            text = head.rstrip().removesuffix(",") + rest
    return text


def reworded(source: str, change: Callable[[str], str]) -> str:
    """A note with its longest text changed, and everything else as it was written."""
    value = json.loads(source, strict=False)
    texts = (
        [v for k, v in value.items() if k.lower() in TEXT_FIELDS and isinstance(v, str)]
        if isinstance(value, dict)
        else []
    )
    old = max(texts, key=len, default=value)
    for ascii_only in (False, True):
        if isinstance(old, str) and (spelt := json.dumps(old, ensure_ascii=ascii_only)) in source:
            head, _, tail = source.rpartition(spelt)
            return head + json.dumps(change(old), ensure_ascii=ascii_only) + tail
    raise Refused("That JSON note has no text that can be changed safely. Put it back whole, with R or --in-place.")


def _is_lines(document: Document) -> bool:
    return not document.path.lower().endswith(".json")


def _source(text: str, note: Note) -> str:
    return text[note.begin : note.stop]


def _replaced(text: str, note: Note, source: str) -> str:
    return text[: note.begin] + source + text[note.stop :]
