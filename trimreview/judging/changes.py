"""Tell which details differ between two wordings of one thing."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from trimreview.judging.details import Aspect, Detail, details, is_one_clause, plain
from trimreview.judging.words import IS_CJK, tokens


class Difference(NamedTuple):
    """One of the two is missing where a detail only went, or only came."""

    aspect: Aspect
    old: Detail | None
    new: Detail | None

    @property
    def group(self) -> str:
        return next(detail.group for detail in (self.old, self.new) if detail)

    def __str__(self) -> str:
        old, new = (_quoted(detail) if detail else "" for detail in (self.old, self.new))
        return f"{old} became {new}." if old and new else f"It lost its {old}." if old else f"It gained {new}."


def what_changed(old: str, new: str) -> list[Difference]:
    """Every number, date, name, negation and word of strength that differs, in a text of any kind.

    Wrapping, markup, a list's numbering and another spelling of the same value make no difference.
    """
    old, new = plain(old), plain(new)
    if old == new:
        return []
    ours, theirs = _stated(old), _stated(new)
    went, came = _lacking(ours, theirs, new), _lacking(theirs, ours, old)
    found = list(_paired(went, came))
    has_the_same_places = [(d.aspect, d.group) for d in ours] == [(d.aspect, d.group) for d in theirs]
    has_a_date = any(detail.group == "month" for detail in ours)  # whose parts come in any order
    if not (found or has_a_date) and has_the_same_places and without_details(old) == without_details(new):
        swapped = [(a, b) for a, b in zip(ours, theirs, strict=True) if a.value != b.value]
        found = [Difference(a.aspect, a, b) for a, b in swapped if a.aspect is not Aspect.NAME]
    return list({str(difference): difference for difference in found}.values())  # a date is several details


def without_details(text: str, aspects: Container[Aspect] = tuple(Aspect)) -> list[str]:
    """The other words of a plain text."""
    spans = [(detail.start, detail.end) for detail in details(text) if detail.aspect in aspects]
    edges = [0, *chain.from_iterable(spans), len(text)]
    return tokens(" ".join(text[begin:stop] for begin, stop in zip(edges[::2], edges[1::2], strict=True)))


def _stated(text: str) -> list[Detail]:
    """Two negations in one clause are one, as in "ne ... jamais"."""
    negations = [detail for detail in details(text) if detail.aspect is Aspect.NEGATION]
    repeats = {second for first, second in pairwise(negations) if is_one_clause(text, first.end, second.start)}
    return [detail for detail in details(text) if detail not in repeats]


def _lacking(ours: Sequence[Detail], theirs: Sequence[Detail], their_text: str) -> list[Detail]:
    """A name counts as held wherever it stands, since only its place shows it to be one."""
    held, words = Counter(detail[:3] for detail in theirs), set(tokens(their_text))
    lacking = []
    for detail in ours:
        name = str(detail.value) if detail.aspect is Aspect.NAME else None
        if name and (name in words or (IS_CJK.match(name) and name in their_text)):
            continue
        if held[detail[:3]]:
            held[detail[:3]] -= 1
        else:
            lacking.append(detail)
    return lacking


def _paired(went: Sequence[Detail], came: Sequence[Detail]) -> Iterator[Difference]:
    for aspect in Aspect:
        olds, news = ([detail for detail in side if detail.aspect is aspect] for side in (went, came))
        for old in olds:
            at = next((at for at, new in enumerate(news[:20]) if new.group == old.group), 0)
            yield Difference(aspect, old, news.pop(at) if news else None)
        yield from (Difference(aspect, None, new) for new in news)


def _quoted(detail: Detail) -> str:
    return detail.words if any(map(str.isdigit, detail.words)) else f'"{detail.words}"'
