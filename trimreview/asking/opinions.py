"""Have a model read one place's night: decide what to ask next, and hand out the opinions that have arrived."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from msgspec import structs

from trimreview.asking.answer import TOO_LONG, Reading
from trimreview.asking.answers_folder import AnswersFolder
from trimreview.asking.asker import Asker
from trimreview.asking.look_ups import Suspect, look_up_requests
from trimreview.asking.night import night_requests
from trimreview.asking.readings import Readings
from trimreview.asking.request import Request, ref_of
from trimreview.cache import cache_folder
from trimreview.checkout.checkout import Checkout
from trimreview.config.ask import Ask
from trimreview.history.recoveries import is_agents_work
from trimreview.model.card import Waiting
from trimreview.model.facts import Opinion
from trimreview.model.finding import Alarm, Decided, Finding
from trimreview.model.progress import Progress
from trimreview.model.report import OpinionCount, Report, Reviewed
from trimreview.status.rules import decided_with_its_card

_TRIES = 2  # for one item, in one run


class Opinions:
    """For the thread that scans. An answer counts from the next `collect`, so one report never has half of it."""

    def __init__(self, settings: Ask, checkout: Checkout) -> None:
        self._folder = AnswersFolder(settings, cache_folder())
        self.asker, self._checkout = Asker(settings, self._folder), checkout
        self._stored: list[tuple[int, Path]] = []  # not read yet, with the age of each one's commit. Oldest first.
        self._read: dict[Path, Reading] = {}
        self._readings: dict[str, Reading] = {}
        self._so_far = Readings(())
        self._planned: tuple[object, list[Request]] = (None, [])
        self._needless: set[str] = set()  # findings of a night that had nothing to ask

    @property
    def version(self) -> tuple[int, ...]:
        """Changes whenever a new scan would say something else."""
        asker = self.asker
        return len(asker.readings), len(asker.failures), len(asker.over_budget), len(self._needless), asker.is_busy

    def collect(self, checkout: Checkout) -> None:
        self._checkout, age = checkout, checkout.history.age
        stored = (
            (age[head], file)
            for head, files in self._folder.requests_by_head().items()
            if head in age
            for file in files
        )
        self._stored = sorted(stored, reverse=True)
        self._readings = {name: each for name, each in self.asker.readings.copy().items() if each.request.head in age}
        self._add_up()

    def on(self, finding: Finding) -> Opinion | None:
        if finding.trim.is_gone:
            return None
        self._read_back_to(finding.trim.commit.id)
        return self._so_far.on(finding, self._checkout.reader) if self._so_far.opinions else None

    def commits_on_the_cards_of(self, findings: Iterable[Finding]) -> set[str]:
        cards = {opinion.card for opinion in map(self.on, findings) if opinion and opinion.is_loss}
        commits = {ref.partition(" ")[0] for ref, opinion in self._so_far.opinions.items() if opinion.card in cards}
        return commits & self._checkout.history.age.keys()

    def waiting(self) -> tuple[Waiting, ...]:
        """What still stands of it."""
        found = []
        for (path, key), passage in self._so_far.waiting.items():
            document = self._checkout.readable(path)
            if item := next((item for item in document.items if item.key == key), None) if document else None:
                found.append(Waiting(path, item.start, passage.text))
        return tuple(found)

    def ask(self, report: Report) -> bool:
        """Start on what the report lacks, and say whether another scan will know more. The report is the last one."""
        age = self._checkout.history.age
        arrived = [name for name, each in self.asker.readings.copy().items() if each.request.head in age]
        if self.asker.is_busy or any(name not in self._readings for name in arrived):
            return True
        before = self.version
        self.asker.ask(self.requests(report))
        return self.version != before

    def requests(self, report: Report) -> list[Request]:
        """Nothing is sent."""
        unread, suspects = self._unread(report.trims), self._suspects(report.trims)
        known = (self._checkout.history.head, len(self._readings), list(map(ref_of, unread)), len(suspects))
        if self._planned[0] != known:
            requests = [*self._look_ups(suspects), *self._night(unread, report)]
            self._planned = known, [structs.replace(request, turn=self._so_far.turn + 1) for request in requests]
        return self._planned[1]

    def wait(self, progress: Progress) -> None:
        while not self.asker.wait(0.1):
            progress("The model is reading", len(self.asker.readings), len(self.asker.settings.sent))

    def count(self, trims: Sequence[Reviewed]) -> OpinionCount:
        asker, spent, requests = self.asker, self.asker.spent, self._planned[1]
        owed = {
            *map(ref_of, self._unread(trims)),
            *(ref for each in self._suspects(trims) for ref in each.subject.refs),
        }
        reasons = {ref: asker.failures[r.name] for r in requests if r.name in asker.failures for ref in r.refs}
        if not asker.is_busy:
            reasons = {ref: each.failure for each in self._failed() for ref in _left_out(each)} | reasons
        failed = owed & reasons.keys()
        opinions = [f.opinion for r in trims for f in r.findings or () if f.opinion and ref_of(f) not in owed]
        return OpinionCount(
            model=asker.settings.name,
            answered=len(opinions),
            pending=len(owed - failed),
            failed=len(failed),
            clipped=sum(opinion.doubt == TOO_LONG for opinion in opinions),
            over_budget=len((owed - failed) & {ref for r in requests if r.name in asker.over_budget for ref in r.refs}),
            failure=min(map(reasons.__getitem__, failed), default=""),
            requests=spent.requests,
            seconds=spent.seconds,
            dollars=spent.dollars,
        )

    def _night(self, unread: Sequence[Finding], report: Report) -> list[Request]:
        checkout, tries, since = self._checkout, self._tries(is_look_up=False), self._so_far.head
        unread = [finding for finding in unread if tries[ref_of(finding)] < _TRIES]
        is_under_way = since and any(f.opinion for r in report.trims if not r.came_back for f in r.findings or ())
        new = checkout.history.age.keys() - checkout.history.ancestors([since]) if is_under_way else set()
        is_further = bool(new) and all(finding.trim.commit.id in new for finding in unread)
        has_news = is_further and tries[checkout.history.head or ""] == 0 and any(map(self._writes_notes, new))
        if not (unread or has_news):
            return []
        flags = (flag for flag in report.open_flags if not flag.trim.is_gone)
        cards = [flag for flag in flags if flag.alarm is Alarm.MODEL] if is_further else []
        attempt = self._attempt(map(ref_of, unread), is_look_up=False)
        requests = night_requests(
            checkout, unread, self.asker.settings.size, attempt=attempt, since=since if is_further else "", cards=cards
        )
        if requests[0].refs or has_news:
            return requests
        self._needless.update(requests[0].passed_over)
        return []

    def _look_ups(self, suspects: Sequence[Suspect]) -> Iterator[Request]:
        tries, by_head = self._tries(is_look_up=True), defaultdict(list)
        for suspect in suspects:
            if tries[suspect.subject.refs[0]] < _TRIES:
                by_head[suspect.opinion.as_of].append(suspect)
        for own in by_head.values():
            attempt = self._attempt((suspect.subject.refs[0] for suspect in own), is_look_up=True)
            yield from look_up_requests(self._checkout, own, self.asker.settings.size, attempt)

    def _unread(self, trims: Sequence[Reviewed]) -> list[Finding]:
        so_far = self._so_far
        findings = (finding for finding in _undecided(trims) if not finding.opinion)
        return [f for f in findings if (ref := ref_of(f)) not in so_far.passed_over and ref not in self._needless]

    def _suspects(self, trims: Sequence[Reviewed]) -> list[Suspect]:
        return self._so_far.suspects(_undecided(trims))

    def _writes_notes(self, commit: str) -> bool:
        history, config = self._checkout.history, self._checkout.config
        return any(config.is_live(change.path) for change in history.changes(commit)) and is_agents_work(
            history, commit
        )

    def _failed(self) -> list[Reading]:
        """In this run. A folder's answers are not ours to ask for again, so all of those count."""
        is_folder = self.asker.settings.way == "folder"
        return [
            each for name, each in self._readings.items() if each.failure and (is_folder or name in self.asker.readings)
        ]

    def _tries(self, *, is_look_up: bool) -> Counter[str]:
        """Of each item, and of each commit."""
        failed = (each for each in self._failed() if each.request.is_look_up == is_look_up)
        return Counter(name for each in failed for name in (each.request.head, *_left_out(each)))

    def _attempt(self, refs: Iterable[str], *, is_look_up: bool) -> int:
        """It changes what is planted, so that a request which is asked again is a new one."""
        wanted = set(refs)
        earlier = (each.request for each in self._readings.values() if each.request.is_look_up == is_look_up)
        return sum(not wanted.isdisjoint(request.refs) for request in earlier)

    def _read_back_to(self, commit: str) -> None:
        """A reading of an older commit cannot have seen this one."""
        age, known = self._checkout.history.age[commit], len(self._readings)
        while self._stored and self._stored[-1][0] <= age:
            _, file = self._stored.pop()
            if (
                file not in self._read
                and (request := self._folder.request(file))
                and (found := self._folder.reading(request))
            ):
                self._read[file] = found
            if reading := self._read.get(file):
                self._readings.setdefault(reading.request.name, reading)
        if len(self._readings) > known:
            self._add_up()

    def _add_up(self) -> None:
        age = self._checkout.history.age
        self._so_far = Readings(
            sorted(
                self._readings.values(),
                key=lambda each: (-age[each.request.head], each.request.turn, each.request.name),
            )
        )


def _undecided(trims: Sequence[Reviewed]) -> Iterator[Finding]:
    """Those on which an opinion could change anything."""
    for reviewed in trims:
        if not (reviewed.came_back or reviewed.trim.is_gone):
            yield from (f for f in reviewed.findings or () if not (_is_decided(f) or f.facts.pinned))


def _is_decided(finding: Finding) -> bool:
    """By itself, or with its card."""
    return isinstance(finding.answer, Decided) or bool(decided_with_its_card(finding))


def _left_out(reading: Reading) -> Iterator[str]:
    for name, subject in reading.request.subjects.items():
        if name not in reading.opinions and not subject.is_card:
            yield from subject.refs
