"""An early exit for passing state. There is much of it, and searching the record would seldom make it a flag."""

from trimreview.judging.context import TrimContext
from trimreview.judging.cues import Cue
from trimreview.judging.explain import PASSING, with_copies
from trimreview.judging.matching import GIST, Match
from trimreview.judging.signals import stake
from trimreview.judging.task_fields import field_cue
from trimreview.judging.verdict import Fate, Kind, Verdict

_GONE_SCORE, _REWORDED_SCORE = 0.02, 0.005  # about what weighing gives such items


def passing_verdict(match: Match, context: TrimContext) -> Verdict | None:
    """Only what the commit wrote is looked at."""
    if match.kind is not Kind.STATE or match.reading.cues & Cue.BLOCKER or field_cue(match):
        return None
    if any(stake(sentence, Kind.STATE, match, context) for sentence in match.sentences):
        return None
    if any(len(entry.terms - match.terms) <= 1 for entry in match.newest[:2]):
        return None  # words were cut and next to none added, so a condition or an owner may have gone
    if later := [entry for entry in match.newest[:1] if match.share(entry.around) >= GIST]:
        return with_copies(match, Kind.STATE, later, context, _REWORDED_SCORE, "It stands in {}, in other words.")
    return Verdict(Kind.STATE, Fate.STALE, _GONE_SCORE, PASSING)
