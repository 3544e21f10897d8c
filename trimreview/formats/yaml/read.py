"""Cut a YAML file into items: its notes, its other values, and its comments."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from trimreview.errors import Refused
from trimreview.formats.json.read import TEXT_FIELDS, describe_value, held_apart, is_phrase
from trimreview.record.document import Blocks
from trimreview.record.items import STRAY_BYTE, Block, Item, Shape, content_key

if TYPE_CHECKING:
    from yaml import Node

_COMMENT = re.compile(r"\s*#+(.*)")
_DEEPEST = 8
NOTE_FIELDS = frozenset([*TEXT_FIELDS, "action", "name", "id"])


class Member(NamedTuple):
    """A value of a list or mapping, and its characters: from its dash or key to its end."""

    node: "Node"
    key: str | None  # None: in a list
    opening: int
    stop: int
    parent: "Member | None"

    @property
    def keys(self) -> tuple[str, ...]:
        above = self.parent.keys if self.parent else ()
        return above if self.key is None else (*above, self.key)

    @property
    def form(self) -> str:
        return _form(self.node)

    @property
    def is_block(self) -> bool:
        """Whether its own members stand on lines of their own."""
        return self.form != "scalar" and not getattr(self.node, "flow_style", False)

    @property
    def value(self) -> Any:
        return _plain(self.node, _DEEPEST)


def require_valid(name: str, text: str) -> None:
    """PyYAML takes a key twice without a word, so that is checked here."""
    waiting = roots(name, text)
    while waiting:
        inner = members(text, waiting.pop())
        keys = [member.key for member in inner if member.key is not None]
        if len(set(keys)) < len(keys):
            raise Refused(f"{name} would have a key twice. Choose another destination.")
        waiting += inner


def roots(name: str, text: str) -> list[Member]:
    """One for each document of the file."""
    import yaml

    text = STRAY_BYTE.sub("\ufffd", text)  # PyYAML refuses them; every character keeps its place
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text)):
            raise yaml.YAMLError("it has aliases, so an edit in one place would change another")
        return [Member(node, None, node.start_mark.index, _end(text, node), None) for node in yaml.compose_all(text)]
    except (yaml.YAMLError, RecursionError) as error:
        cause = " ".join(str(error).split())[:150]
        raise Refused(f"{name} is not YAML that can be written to ({cause}). Choose another destination.") from error


def members(text: str, holder: Member) -> list[Member]:
    node = holder.node
    if _form(node) == "mapping":
        return [Member(value, str(k.value), k.start_mark.index, _end(text, value), holder) for k, value in node.value]
    if _form(node) != "sequence":
        return []
    found = []
    for value in node.value:
        begin = value.start_mark.index
        opening = text.rfind("-", 0, begin) if holder.is_block else begin
        found.append(Member(value, None, opening, _end(text, value), holder))
    return found


def notes(name: str, text: str) -> Iterator[tuple[Member, Item]]:
    line, counted = 1, 0
    for member in (note for root in roots(name, text) for note in _notes_in(text, root)):
        line, counted = line + text.count("\n", counted, member.opening), member.opening
        if item := describe_value(member.value, member.keys, named=member.key is not None):
            source = text[member.opening : member.stop]
            body = item.body if member.key is None or is_phrase(item.body) else f"{member.key}: {item.body}"
            end, key = line + source.count("\n"), content_key(source)
            yield member, item._replace(start=line, end=end, text=source, body=body, key=key)


def parse_yaml(text: str) -> Blocks:
    """Raises `Refused` for a damaged file."""
    items = [item for _, item in notes("It", text)]
    taken = {line for item in items for line in range(item.start, item.end + 1)}
    for number, line in enumerate(text.split("\n"), 1):
        if number not in taken and (comment := _COMMENT.match(line)) and (body := " ".join(comment[1].split())):
            items.append(Item(number, number, line, body, content_key(body), Shape.PARAGRAPH))
    ordered = sorted(items, key=lambda item: item.start)
    return [(item.start - 1, Block(f"{item.headings}{item.text}", [item.moved(1 - item.start)])) for item in ordered]


def _notes_in(text: str, member: Member) -> Iterator[Member]:
    inner = members(text, member)
    is_a_note = member.parent and any(m.key in NOTE_FIELDS and m.form == "scalar" for m in inner)
    if member.form == "scalar" or (is_a_note and member.key is None) or len(member.keys) > _DEEPEST:
        yield member
        held = held_apart(member.value) if is_a_note and len(member.keys) <= _DEEPEST else []
        yield from (note for each in inner if each.key in held for note in _notes_in(text, each))
    else:
        yield from (note for each in inner for note in _notes_in(text, each))


def _form(node: "Node") -> str:
    """Scalar, sequence or mapping."""
    return type(node).__name__.removesuffix("Node").lower()


def _end(text: str, node: "Node") -> int:
    """A block's own mark lies past the comments and blank lines that follow it."""
    while _form(node) != "scalar" and node.value and not getattr(node, "flow_style", False):
        node = node.value[-1][1] if _form(node) == "mapping" else node.value[-1]
    end: int = node.end_mark.index
    while end > node.start_mark.index and text[end - 1].isspace():
        end -= 1
    return end


def _plain(node: "Node", depth: int) -> Any:
    if _form(node) == "scalar" or not depth:
        return int(node.value) if node.tag.endswith(":int") and node.value.isdecimal() else str(node.value)
    if _form(node) == "sequence":
        return [_plain(value, depth - 1) for value in node.value]
    return {str(key.value): _plain(value, depth - 1) for key, value in node.value}
