"""Flag a JSON or YAML task that survives with fewer acceptance criteria."""

import re

from trimreview.judging.altered import VALUE_SCORE
from trimreview.judging.context import TrimContext
from trimreview.judging.explain import survives_as
from trimreview.judging.matching import GIST, Match
from trimreview.judging.verdict import Change, Kind, Verdict
from trimreview.judging.words import terms
from trimreview.record.items import Item, Shape
from trimreview.wording import one_line

_CRITERIA = re.compile(r"^(?:acceptance[\w ]*|criteria): (.*)", re.IGNORECASE | re.MULTILINE)


def cut_criteria_verdict(match: Match, context: TrimContext) -> Verdict | None:
    item = match.item
    if item.shape is not Shape.NOTE or not (criteria := _criteria(item)):
        return None
    task = next((entry for entry in match.newest if _title(entry.item) == _title(item)), None)
    if not task or not 0 < len(_criteria(task.item)) < len(criteria):
        return None
    holders = [entry.terms for entry in (*match.newest, *match.nearest) if entry.live]
    cut = [words for words in criteria if all(match.share(held, terms(words) & match.terms) < GIST for held in holders)]
    if not cut:
        return None
    why = f'Its task no longer asks for "{one_line(cut[0], 80)}".'
    change = Change.TICKED if task.item.ticked else Change.WEAKENED
    return survives_as(change, Kind.OBLIGATION, VALUE_SCORE, why, context.evidence([task]), cut)


def _criteria(task: Item) -> list[str]:
    return [words.rstrip(".") for field in _CRITERIA.findall(task.text) for words in field.split("; ") if terms(words)]


def _title(task: Item) -> str:
    return task.text.partition("\n")[0]
