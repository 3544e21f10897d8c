"""Tell that a finding repeats an earlier loss."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.verdict import Fate
from trimreview.judging.words import terms
from trimreview.model.decision import Decision
from trimreview.model.facts import Bearing
from trimreview.model.finding import Alarm, Finding, FindingRef, Repeat, Status
from trimreview.model.trim import Trim
from trimreview.status.rules import settling

CameAfter = Callable[[Trim, Decision], bool]


class Losses:
    """Takes findings oldest first, so that the first and fullest wording of a loss is the one left open."""

    def __init__(self, came_after: CameAfter) -> None:
        self._came_after = came_after
        self._firsts: dict[str, Finding] = {}  # by the key of each wording that a loss has had
        self._wordings = Index()
        self._unfiled: list[Entry] = []
        self.repeats: dict[FindingRef, list[Finding]] = defaultdict(list)

    def __contains__(self, key: str) -> bool:
        return key in self._firsts

    def first_of(self, finding: Finding) -> Finding | None:
        """An earlier flag for the same loss, unless it was decided before this trim was made."""
        for key in chain([finding.item.key], self._same_in_another_file(finding)):
            if first := self._firsts.get(key):
                if finding.alarm is Alarm.MODEL and first.item.key != finding.item.key:
                    return None  # the model says itself which of its losses are one
                decisions = (each.decision for each in settling(first) if each.bearing is not Bearing.EARLIER)
                return None if any(self._came_after(finding.trim, each) for each in decisions) else first
        return None

    def add(self, finding: Finding, first: Finding | None) -> None:
        if first and isinstance(finding.answer, Repeat):
            self.repeats[first.ref].append(finding)
        if not first and (not finding.alarm or finding.status is Status.RECOVERED):
            return
        verdict = finding.assessment
        self._firsts[finding.item.key] = first or finding
        if verdict.fate in (Fate.WEAKENED, Fate.KEPT) and verdict.evidence:
            self._firsts[verdict.evidence[0].key] = first or finding
        if not first:
            self._unfiled.append(Entry(finding.trim.path, finding.trim.role, finding.item))

    def end_trim(self) -> None:
        """Filing its wordings one by one would sort the index each time."""
        if self._unfiled:
            self._wordings.add(self._unfiled)
            self._unfiled = []

    def _same_in_another_file(self, finding: Finding) -> Iterator[str]:
        if not finding.alarm or finding.facts.recovery:
            return
        own = terms(finding.item.body)
        for entry in self._wordings.candidates(own, 3):
            fewer, more = sorted((len(own), len(entry.terms)))
            if entry.path != finding.trim.path and len(own & entry.terms) >= max(3, 0.85 * fewer, 0.5 * more):
                yield entry.item.key
