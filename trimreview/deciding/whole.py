"""What goes back when the operator restores a whole section or file."""

from collections import Counter
from collections.abc import Iterable

from trimreview.deciding.commands import Choice
from trimreview.formats.merging import later_versions
from trimreview.judging.verdict import Fate
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, section_of


def is_in_section_of(chosen: Item, item: Item) -> bool:
    """The headings above that section count too."""
    section, own = section_of(chosen), section_of(item)
    return own[: len(section)] == section or (item.shape is Shape.HEADING and section[: len(own)] == own)


def items_to_put_back(
    chosen: Item, before: Document, after: Document, today: Document, *, is_section: bool
) -> list[Item]:
    """Those that the trim took and the file still lacks, but for any that a newer version has replaced."""
    times, replaced = Counter(item.key for item in before.items), later_versions(before, today)
    taken, present = {item.key for item in before.missing_from(after)}, {(i.key, i.headings) for i in today.items}

    def is_missing(item: Item) -> bool:
        is_here = (item.key, item.headings) in present or (times[item.key] == 1 and item.key in today.keys)
        return item.key in taken and not (is_here or item in replaced)

    return [item for item in before.items if is_missing(item) and (not is_section or is_in_section_of(chosen, item))]


def decided_with(chosen: Finding, open_flags: Iterable[Finding], choice: Choice) -> tuple[Finding, ...]:
    """The chosen finding, and the losses of its trim that come back with it. A weakened item needs its own mend."""
    lost = (flag for flag in open_flags if flag.assessment.fate is not Fate.WEAKENED and flag.ref != chosen.ref)
    return chosen, *(flag for flag in lost if choice.whole == "file" or is_in_section_of(chosen.item, flag.item))
