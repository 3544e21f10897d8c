"""Gather the open flags that are one loss under the one that says it best."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator

from msgspec import structs

from trimreview.model.finding import Alarm, Finding, PartOf, Repeat


def gathered_into_cards(flags: Iterable[Finding]) -> Iterator[Finding]:
    """The flags that change. Only flags that wait are gathered, so a card never hides behind one that is settled."""
    groups = defaultdict(list)
    for flag in flags:
        if name := card_of(flag):
            groups[name].append(flag)
    for group in groups.values():
        if len(group) > 1:
            yield from _gathered(group)


def card_of(flag: Finding) -> Hashable:
    """A pinned item keeps a card of its own. So does a promise, unless its whole file was deleted."""
    if flag.pin:
        return None
    if flag.opinion and flag.opinion.is_loss:
        return flag.opinion.card
    if flag.verdict.went_with and not (flag.facts.is_promise and flag.trim.new):
        return flag.trim.ref, flag.verdict.went_with
    return None


def _gathered(group: list[Finding]) -> Iterator[Finding]:
    first = max(group, key=_fitness)
    answer = Repeat(first.trim) if first.opinion and first.opinion.is_loss else PartOf()
    others = [structs.replace(flag, answer=answer, repeats=()) for flag in group if flag is not first]
    yield from others
    yield structs.replace(first, repeats=(*others, *(repeat for flag in group for repeat in flag.repeats)))


def _fitness(flag: Finding) -> tuple[bool, bool, float]:
    """A card that was kept for later stays so."""
    return flag.alarm is Alarm.POSTPONED, bool(flag.opinion and flag.opinion.lost), flag.assessment.score
