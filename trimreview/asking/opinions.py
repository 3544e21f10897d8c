"""Ask a model about a report's trims, and apply the opinions that have arrived."""

from collections.abc import Sequence

from msgspec import structs

from trimreview.asking.asker import Asker
from trimreview.asking.request import Request
from trimreview.asking.requests import requests_for
from trimreview.checkout.checkout import Checkout
from trimreview.config.ask import Ask
from trimreview.history.cache import cache_folder
from trimreview.history.verdict_store import VerdictStore
from trimreview.judging.cues import Cue, Reader
from trimreview.judging.verdict import Fate, Kind
from trimreview.model.facts import Opinion
from trimreview.model.finding import Finding
from trimreview.model.progress import Progress
from trimreview.model.report import OpinionCount, Report, Reviewed
from trimreview.model.trim import TrimRef


class Opinions:
    """For the thread that scans. An answer counts from the next `collect`, so one report never has half of it."""

    def __init__(self, settings: Ask, store: VerdictStore, reader: Reader) -> None:
        self.asker, self._store, self._reader = Asker(settings, cache_folder()), store, reader
        self._requests: dict[TrimRef, list[Request]] = {}
        self._results: dict[str, dict[str, Opinion]] = {}

    @property
    def version(self) -> tuple[int, ...]:
        """Changes whenever a new scan would say something else."""
        return len(self._requests), len(self.asker.results), len(self.asker.over_budget), self.asker.is_busy

    def prepare(self, checkout: Checkout, report: Report, progress: Progress) -> list[Request]:
        """The report's requests, the likeliest loss first. Nothing is sent."""
        ranked = []
        for done, reviewed in enumerate(report.trims):
            if reviewed.trim.ref not in self._requests:
                progress("Preparing requests", done, len(report.trims))
                size = self.asker.settings.size
                self._requests[reviewed.trim.ref] = requests_for(checkout, self._store, reviewed.trim, size)
            findings = self._store.as_committed(checkout.history, reviewed.trim)
            for request in self._requests[reviewed.trim.ref]:
                likeliest = max(findings[subject.number].verdict.score for subject in request.subjects.values())
                ranked.append((likeliest, request))
        return [request for _, request in sorted(ranked, key=lambda pair: -pair[0])]

    def wait(self, progress: Progress) -> None:
        while not self.asker.wait(0.1):
            progress("Asking the model", len(self.asker.results), sum(map(len, self._requests.values())))

    def collect(self) -> None:
        self._results = self.asker.results.copy()

    def on(self, finding: Finding) -> Opinion | None:
        for request in self._requests.get(finding.trim.ref, ()):
            for name, opinion in self._results.get(request.name, {}).items():
                if request.subjects[name].number == finding.number:
                    is_owed = (
                        self._reader.read(finding.item.text).cues & Cue.PROMISE or finding.verdict.kind is Kind.GOAL
                    )
                    if is_owed and opinion.fate not in (Fate.KEPT, Fate.DONE):
                        return structs.replace(opinion, doubt="a promise or a goal must be shown to be kept or done")
                    return opinion
        return None

    def count(self, trims: Sequence[Reviewed]) -> OpinionCount:
        asker, spent = self.asker, self.asker.spent
        requests = [request for reviewed in trims for request in self._requests.get(reviewed.trim.ref, ())]
        unprepared = sum(len(reviewed.findings or ()) for reviewed in trims if reviewed.trim.ref not in self._requests)
        ended = [request for request in requests if request.name in self._results]
        answered = sum(len(self._results[request.name]) for request in ended)
        return OpinionCount(
            model=asker.settings.name,
            answered=answered,
            pending=unprepared + _items(requests) - _items(ended),
            failed=_items(ended) - answered,
            over_budget=_items([request for request in requests if request.name in asker.over_budget]),
            failure=asker.failure,
            requests=spent.requests,
            seconds=spent.seconds,
            dollars=spent.dollars,
        )


def _items(requests: Sequence[Request]) -> int:
    return sum(len(request.subjects) for request in requests)
