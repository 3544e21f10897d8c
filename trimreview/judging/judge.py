"""Give one item its verdict. A few certainties settle it, and one fitted function scores all the rest."""

import math
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path

from msgspec.structs import replace

from trimreview.config.model import Judging
from trimreview.judging import explain
from trimreview.judging.altered import altered_verdict
from trimreview.judging.certainties import certain_verdict, is_layout
from trimreview.judging.classify import setting_of
from trimreview.judging.context import TrimContext
from trimreview.judging.criteria import cut_criteria_verdict
from trimreview.judging.cues import Reading, reader_for
from trimreview.judging.matching import Match
from trimreview.judging.passing import passing_verdict
from trimreview.judging.signals import Observed
from trimreview.judging.ticks import ticked_verdict
from trimreview.judging.verdict import Fate, Kind, Verdict
from trimreview.judging.words import is_prose
from trimreview.record.items import Item, Shape, fold

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")
_FITTED = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
THRESHOLDS: dict[str, float] = _FITTED["thresholds"]
WEIGHTS: dict[str, float] = _FITTED["weights"]


class Judge:
    def __init__(self, settings: Judging, weights: Mapping[str, float] = WEIGHTS) -> None:
        self.settings, self.weights, self.reader = settings, weights, reader_for(settings.cues)
        self.threshold = THRESHOLDS[settings.sensitivity]

    def match(self, item: Item, context: TrimContext) -> Match:
        reading, setting = self.reader.read(item.body), setting_of(item, context.role, self.reader)
        if item.shape is Shape.CODE and not is_prose(item.body):  # output that says "pending" promises nothing
            reading = Reading(tuple(sentence._replace(cues=0) for sentence in reading.sentences), reading.terms, 0)
        return Match(item, reading, setting, context.record, context.fresh, self.reader)

    def verdict(self, item: Item, context: TrimContext) -> Verdict:
        if _is_under(item, self.settings.ignore_sections):
            return Verdict(Kind.STATE, Fate.STALE, 0.0, "The config says to ignore its section.")
        match = self.match(item, context)
        verdict = (
            certain_verdict(match, context)
            or cut_criteria_verdict(match, context)
            or ticked_verdict(match, context)
            or altered_verdict(match, context)
            or passing_verdict(match, context)
            or self._weigh(Observed(match, context))
        )
        accounted_for = verdict.flagged or verdict.fate in (Fate.KEPT, Fate.DONE)
        if _is_under(item, self.settings.flag_sections) and not (accounted_for or is_layout(match, context)):
            kind = Kind.OBLIGATION if verdict.kind is Kind.STATE else verdict.kind
            why = "The config says to flag whatever goes from its section."
            return replace(verdict, kind=kind, fate=Fate.LOST, score=1.0, why=why, flagged=True, notice=False)
        return verdict

    def _weigh(self, seen: Observed) -> Verdict:
        score = self._score(seen.signals(is_elsewhere=False))
        # Other documents are slow to search, and can only lower the score.
        if score >= THRESHOLDS["notice"] and seen.is_elsewhere:
            score = self._score(seen.signals(is_elsewhere=True))
            if score < self.threshold:
                return explain.elsewhere(seen, score)
        if score >= self.threshold:
            return explain.loss(seen, score)
        return explain.harmless(seen, score, is_near_miss=score >= THRESHOLDS["notice"])

    def _score(self, signals: Mapping[str, float]) -> float:
        odds = self.weights["bias"] + sum(self.weights[name] * value for name, value in signals.items())
        return 1 / (1 + math.exp(-odds))


def _is_under(item: Item, sections: Iterable[str]) -> bool:
    titles = (*item.headings, item.body) if item.shape is Shape.HEADING else item.headings
    return any(fold(section) in fold(title) for section in sections for title in titles)
