"""The second request: each suspect, with what trimreview found when it ran the model's searches."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby, islice
from operator import attrgetter
from typing import NamedTuple

from msgspec import structs

from trimreview.asking.notes import Notes
from trimreview.asking.planted import ROOM, with_planted
from trimreview.asking.request import Line, Part, Request, Subject, fitting, instruction, make_request, quoted, size_of
from trimreview.checkout.checkout import Checkout
from trimreview.checkout.lookups import origin
from trimreview.errors import GitError
from trimreview.formats import is_prose_file
from trimreview.git.grep import Hit, grep
from trimreview.git.history import Commit
from trimreview.git.repo import STORE
from trimreview.history.recoveries import is_agents_work
from trimreview.judging.verdict import Evidence
from trimreview.model.facts import Opinion
from trimreview.model.finding import Finding
from trimreview.record.items import fold
from trimreview.wording import count

INSTRUCTION = instruction("look_ups")
_MOST_HITS, _MOST_COMMITS, _AROUND = 6, 3, 110
_HOLDS_KEYS = re.compile(
    r"(?i)(?:^|/)(?:\.env[^/]*|\.npmrc|\.netrc|id_\w+|[^/]*(?:secret|credential)[^/]*)$|\.(?:pem|key)$"
)


class Suspect(NamedTuple):
    finding: Finding
    subject: Subject  # as the first request had it
    opinion: Opinion


def look_up_requests(checkout: Checkout, suspects: Sequence[Suspect], size: int, attempt: int = 0) -> list[Request]:
    """The suspects are of one reading, and the searches are of the commit that it read."""
    searcher, room = _Searcher(checkout, suspects), size - len(INSTRUCTION) - ROOM - 300
    batches: list[list[Part]] = [[]]
    for suspect in suspects:
        lines = fitting(searcher.lines(suspect), room - len(suspect.subject.text) - 10)
        subject = structs.replace(suspect.subject, lines=tuple(lines))
        if size_of([*batches[-1], subject]) > room:
            batches.append([])
        batches[-1].append(subject)
    requests = (
        make_request(INSTRUCTION, with_planted(batch, attempt, _as_suspect), searcher.head) for batch in batches
    )
    return [structs.replace(request, is_look_up=True) for request in requests]


def _as_suspect(text: str) -> list[Part]:
    return [Subject(text, lines=(Line("  under:", "Open"), Line("  no search found it in any file or commit")))]


class _Searcher:
    def __init__(self, checkout: Checkout, suspects: Sequence[Suspect]) -> None:
        self._checkout, self.head = checkout, suspects[0].opinion.as_of
        history, self._notes = checkout.history, Notes(checkout, self.head)
        oldest = max(history.age[suspect.finding.trim.commit.id] for suspect in suspects)
        night = history.ids[history.age[self.head] : oldest + 50]
        self._commits = [history.commit(commit) for commit in night if is_agents_work(history, commit)]

    def lines(self, suspect: Suspect) -> Iterator[Line]:
        (finding, subject, opinion), trim = suspect, suspect.finding.trim
        yield Line("  under:", quoted(" > ".join([trim.path, *finding.item.headings[-1:]]), 160))
        yield from subject.lines
        if opinion.why:
            yield Line(f"  first reading ({opinion.change or opinion.fate}):", quoted(opinion.why, 300))
        first = origin(self._checkout, trim.parent, trim.path, finding.item)
        yield Line(f"  written on {_day(first)} in:", quoted(first.subject, 120))
        yield Line(f"  cut on {_day(trim.commit)} in:", quoted(trim.commit.message, 300), is_proof=True)
        for passage in self._notes.nearest(" ".join(opinion.lost) or subject.text, 2):
            yield Line(f"  like it, in the live {passage.role}:", quoted(passage.text, 400), passage, is_proof=True)
        for text in opinion.searches or _longest_words(subject.text):
            yield from self._search(text)

    def _search(self, text: str) -> Iterator[Line]:
        try:
            hits = sorted(filter(_may_be_sent, grep(self._checkout.repo, self.head, text)), key=self._rank)
        except GitError:
            yield Line("  could not be searched for:", quoted(text, 80))
            return
        commits = [commit for commit in self._commits if fold(text) in fold(commit.message)]
        yield Line(f"  {count(len(hits), 'line')} and {count(len(commits), 'commit')} have:", quoted(text, 80))
        for hit in _from_several_files(hits):
            source = Evidence(
                hit.path, hit.line, self._checkout.config.role(hit.path) or "outside", hit.text[:2000], ""
            )
            yield Line(
                f"    in {self._kind(hit)} {quoted(hit.path, 200)[-70:]}:",
                _around(text, hit.text),
                source,
                is_proof=True,
            )
        for commit in commits[:_MOST_COMMITS]:
            body = "" if fold(text) in fold(commit.subject) else f" … {_around(text, commit.message)}"
            yield Line("    commit:", quoted(commit.subject, 120) + body, is_proof=True)

    def _kind(self, hit: Hit) -> str:
        if role := self._checkout.config.role(hit.path):
            return "live notes" if role.live else role
        return "document" if is_prose_file(hit.path) else "code"

    def _rank(self, hit: Hit) -> tuple[bool, ...]:
        kind = self._kind(hit)
        return kind != "live notes", kind != "document", kind != "code"


def _may_be_sent(hit: Hit) -> bool:
    return not (hit.path.startswith(f"{STORE}/") or _HOLDS_KEYS.search(hit.path))


def _from_several_files(hits: Sequence[Hit]) -> list[Hit]:
    """Two of a file at most, and one of the code if it has any: that shows best whether a thing was built."""
    taken = [hit for _, own in groupby(hits, key=attrgetter("path")) for hit in islice(own, 2)]
    code = [hit for hit in taken if not is_prose_file(hit.path)]
    return list(dict.fromkeys([*taken[: _MOST_HITS - 1], *code[:1], *taken]))[:_MOST_HITS]


def _around(wanted: str, text: str) -> str:
    line = quoted(text, 20_000)
    start = max(0, line.lower().find(wanted.lower()) - _AROUND)
    return line[start : start + 2 * _AROUND + len(wanted)]


def _longest_words(text: str) -> list[str]:
    return sorted(dict.fromkeys(re.findall(r"\w[\w-]{3,40}", text[:400])), key=len, reverse=True)[:2]


def _day(commit: Commit) -> str:
    return f"{datetime.fromtimestamp(commit.authored, UTC):%Y-%m-%d}"
