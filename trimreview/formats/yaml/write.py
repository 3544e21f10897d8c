"""Edit a YAML file as text, in its own indentation."""

import json
from collections.abc import Callable, Sequence

from trimreview.errors import Refused
from trimreview.formats.json.read import TEXT_FIELDS, is_phrase
from trimreview.formats.task import free_id, is_taken_back
from trimreview.formats.yaml.read import NOTE_FIELDS, Member, members, notes, roots
from trimreview.judging.verdict import Change
from trimreview.record.document import Document
from trimreview.record.items import Item


def member_of(document: Document, item: Item) -> Member:
    alike = [(member, other) for member, other in notes(document.path, document.text) if other.key == item.key]
    if not alike:
        raise Refused(f"{document.path} takes back no comments. Choose another destination.")
    return min(alike, key=lambda pair: (pair[1].headings != item.headings, abs(pair[1].start - item.start)))[0]


def put_back(document: Document, before: Document, item: Item, words: str | None) -> str:
    """Into the list or mapping that held it, bringing back as much of the way there as has gone."""
    way = [member_of(before, item)]
    while parent := way[0].parent:
        way.insert(0, parent)
    text, old = document.text, before.text
    if not all(member.is_block for member in way[:-1]):
        raise _no_place(document)
    holder = next(iter(roots(document.path, text)), None)
    if not holder or not holder.node.value:
        kept = text.rstrip() + "\n" if text.strip() and not holder else ""
        return kept + _lines(old, way[1:], 0, words) + "\n"
    for depth, step in enumerate(way[1:], 1):
        if not holder.is_block or holder.form != way[depth - 1].form:
            raise _no_place(document)
        present = members(text, holder)
        same = next((other for other in present if _name(other) == _name(step)), None)
        if not same or (step is way[-1] and step.key is None):
            is_an_entry = step.key is None and step is not way[-1]  # of a list, which comes back whole
            return _added(text, present, old, [step] if is_an_entry else way[depth:], None if is_an_entry else words)
        if same.value in ("", "null", "~", [], {}):
            return (
                text[: same.opening] + _lines(old, way[depth:], _column(text, same), words).lstrip() + text[same.stop :]
            )
        holder = same
    raise Refused(f"{document.path} has a newer value there. Choose another destination.")


def mend(
    document: Document,
    survivor: Item,
    before: Document,
    item: Item,
    merge: Callable[[str, str], str],
    change: Change | None,
) -> str:
    """Give each text its words back, and a note the fields that it lost."""
    old, new, text = member_of(before, item), member_of(document, survivor), document.text
    if old.form != new.form or (new.form != "scalar" and not (old.is_block and new.is_block)):
        raise _no_place(document)
    fields = {field.key: field for field in members(text, new)}
    lost = [field for field in members(before.text, old) if field.key not in fields and field.key != "status"]
    for field in reversed(lost):
        at = _line_end(text, new.stop)
        text = (
            f"{text[:at]}\n{_lines(before.text, [field], _column(text, next(iter(fields.values()))), None)}{text[at:]}"
        )
    pairs = (
        [(was, fields[was.key]) for was in members(before.text, old) if was.key in fields] if fields else [(old, new)]
    )
    for was, now in sorted(pairs, key=lambda pair: -pair[1].opening):
        is_text = isinstance(was.value, str) and isinstance(now.value, str) and is_phrase(was.value)
        if (
            was.form == now.form == "scalar"
            and was.value != now.value
            and is_taken_back(was.key or "", was.value, change)
        ):
            text = (
                text[: now.node.start_mark.index] + before.text[was.node.start_mark.index : was.stop] + text[now.stop :]
            )
        elif is_text and (words := merge(was.value, now.value)) != now.value:
            text = _with_value(text, now, words)
    return text


def remove(document: Document, items: Sequence[Item]) -> str:
    text, exact = document.text, {item: member for member, item in notes(document.path, document.text)}
    for member in sorted((exact.get(item) or member_of(document, item) for item in items), key=lambda m: -m.opening):
        begin = text.rfind("\n", 0, member.opening) + 1
        if not (member.parent and member.parent.is_block) or text[begin : member.opening].strip():
            raise Refused(f"{document.path} has it on a line with other values. Edit the file by hand.")
        text = text[:begin] + text[_line_end(text, member.stop) + 1 :]
    return text


def _added(text: str, present: list[Member], old: str, way: list[Member], words: str | None) -> str:
    """After the last of the members that it used to follow."""
    missing = way[0]
    assert missing.parent
    earlier = [_name(other) for other in members(old, missing.parent) if other.opening < missing.opening]
    lines = _lines(old, way, _column(text, present[0]), words)
    if isinstance(missing.value, dict) and (free := free_id(missing.value, [other.value for other in present])):
        own = next(field for field in members(lines, _only_member(lines)) if field.key == "id")
        lines = _with_value(lines, own, free)
    anchor = next((other for other in reversed(present) if _name(other) in earlier), None)
    begin = text.rfind("\n", 0, present[0].opening) + 1
    if not anchor and not text[begin : present[0].opening].strip():
        return f"{text[:begin]}{lines}\n{text[begin:]}"
    at = _line_end(text, (anchor or present[-1]).stop)
    return f"{text[:at]}\n{lines}{text[at:]}"


def _lines(old: str, way: list[Member], column: int, words: str | None) -> str:
    """The way down to a note, and the note with any comment on its last line, moved to start in this column."""
    note, shift = way[-1], column - _column(old, way[0])
    source = " " * _column(old, note) + old[note.opening : _line_end(old, note.stop)]
    heads = [" " * _column(old, step) + ("-" if step.key is None else _key(old, step)) for step in way[:-1]]
    lines = "\n".join([*heads, _reworded(source, words) if words else source]).split("\n")
    return "\n".join(" " * shift + line if shift > 0 and line else line.removeprefix(" " * -shift) for line in lines)


def _reworded(source: str, words: str) -> str:
    note = _only_member(source)
    texts = [field for field in members(source, note) if field.key in (*TEXT_FIELDS, "action")]
    return _with_value(source, max(texts, key=lambda field: len(str(field.value)), default=note), words)


def _only_member(source: str) -> Member:
    return members(source, roots("The note", source)[0])[0]


def _with_value(text: str, member: Member, value: str | int) -> str:
    return text[: member.node.start_mark.index] + json.dumps(value, ensure_ascii=False) + text[member.stop :]


def _name(member: Member) -> object:
    """What a member is known by, although its other fields change."""
    value = member.value
    named = [value[name] for name in sorted(NOTE_FIELDS) if name in value] if isinstance(value, dict) else []
    return member.key if member.key is not None else next(iter(named), value)


def _key(text: str, member: Member) -> str:
    return text[member.opening : _line_end(text, member.opening)].rpartition(":")[0] + ":"


def _column(text: str, member: Member) -> int:
    return member.opening - text.rfind("\n", 0, member.opening) - 1


def _line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)


def _no_place(document: Document) -> Refused:
    return Refused(f"{document.path} no longer has a place that the note fits in. Choose another destination.")
