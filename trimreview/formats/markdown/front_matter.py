"""Put a line of front matter back under its own keys."""

from collections.abc import Sequence

from trimreview.errors import Refused
from trimreview.formats.markdown.write import splice
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape

_FENCE = "---"
Way = tuple[str, ...]  # the keys down to a line, and its own key or list entry


def ways(document: Document) -> dict[Item, Way]:
    found: dict[Item, Way] = {}
    above: list[tuple[int, str]] = []
    for field in (item for item in document.items if item.shape is Shape.FIELD):
        is_an_entry = field.body.startswith("- ")
        depth = 2 * (len(field.text) - len(field.text.lstrip())) + is_an_entry  # a list need not be indented
        name = field.body if is_an_entry else field.body.partition(":")[0]
        above = [*(step for step in above if step[0] < depth), (depth, name)]
        found[field] = tuple(name for _, name in above)
    return found


def end_of_front_matter(document: Document) -> int:
    fields = [item for item in document.items if item.shape is Shape.FIELD]
    return [line.rstrip() for line in document.lines].index(_FENCE, fields[-1].end) + 1 if fields else 0


def put_field_back(document: Document, before: Document, item: Item, new: Sequence[str]) -> str:
    """With the outermost of its keys that went, and all that stood under that."""
    old, today = ways(before), {way: field for field, way in ways(document).items()}
    own = next(way for field, way in old.items() if field.start == item.start)
    if own in today and today[own].key == item.key:
        return document.text  # it came back under its key
    if own in today:
        raise Refused(
            f"The front matter of {document.path} has a newer {own[-1]}. Restore it to the file's text instead."
        )
    gone = next(own[:depth] for depth in range(1, len(own) + 1) if own[:depth] not in today)
    family = [field for field, way in old.items() if way[: len(gone)] == gone]
    lines = [line for field in family for line in (new if field.start == item.start else [field.text])]
    if not today:
        return splice(document, 0, 0, [_FENCE, *lines, _FENCE])
    parent = gone[:-1]
    earlier = [
        way for field, way in old.items() if field.start < family[0].start and way[:-1] == parent and way in today
    ]
    if earlier:
        at = max(field.end for way, field in today.items() if way[: len(gone)] == earlier[-1])
    elif parent and today[parent].body.endswith("[]"):  # as tools write a list that has been emptied
        emptied = today[parent]
        return splice(document, emptied.start - 1, emptied.end, [emptied.text.rstrip(" []"), *lines])
    else:
        at = today[parent].end if parent else 1
    return splice(document, at, at, lines)
