"""The first request: this morning's notes, and each commit of the night with what it cut."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import structs

from trimreview.asking.cuts import Cut, Cuts
from trimreview.asking.notes import Notes
from trimreview.asking.planted import ROOM, with_planted
from trimreview.asking.request import Line, Part, Request, Subject, instruction, make_request, quoted, ref_of, size_of
from trimreview.checkout.checkout import Checkout
from trimreview.git.history import Commit
from trimreview.history.recoveries import is_agents_work
from trimreview.model.card import Card
from trimreview.model.finding import Finding
from trimreview.model.trim import Trim

INSTRUCTION = instruction("night")
_MOST_NOTES = 50_000  # characters
_LEAST_NOTES = 14_000
_FURTHER_NOTES = 8_000
_MOST_CARDS = 30


def night_requests(
    checkout: Checkout,
    findings: Sequence[Finding],
    size: int,
    *,
    attempt: int = 0,
    since: str = "",
    cards: Sequence[Finding] = (),
) -> list[Request]:
    """`findings` come newest first, and so do the requests of a night that is split.

    With `since`, the commit of an earlier reading, it is a small further request, which also shows its `cards`.
    """
    history = checkout.history
    assert history.head
    notes, room = Notes(checkout, history.head), size - len(INSTRUCTION) - ROOM - 100
    cuts = Cuts(checkout, notes, longest=room // 3).of(findings)
    requests: list[Request] = []
    for batch in _in_batches(cuts, 2 * room // 3) or [[]]:
        start = since or min(
            (cut.finding.trim.parent for cut in batch), key=lambda parent: -history.age[parent], default=history.head
        )
        shown = [] if requests else _cards(cards, room // 8)
        night = _night(checkout, batch, start, room // 10)
        most = size_of(night) + (_FURTHER_NOTES if since else _LEAST_NOTES)
        left = min(room - size_of(shown) - size_of(night), most, _MOST_NOTES)
        asked = [part.text for part in (*shown, *night) if isinstance(part, Subject)]
        lines = notes.lines(asked, start, left, with_the_rest=not since)
        requests.append(night_request(lines, [*shown, *night], history.head, attempt))
    listed = {ref for cut in cuts for ref in cut.subject.refs}
    passed_over = tuple(ref for ref in map(ref_of, findings) if ref not in listed)
    return [structs.replace(requests[0], passed_over=passed_over), *requests[1:]]


def night_request(notes: Sequence[Line], night: Sequence[Part], head: str, attempt: int = 0) -> Request:
    planted = with_planted(night, attempt, lambda text: [Line("under:", "Open"), Subject(text)])
    return make_request(INSTRUCTION, [Line("THIS MORNING'S NOTES"), *notes, Line("THE NIGHT"), *planted], head)


def _cards(cards: Sequence[Finding], room: int) -> list[Part]:
    parts: list[Part] = [
        Line("already reported as lost. Name one only to say that it is done or kept, or under `same`:")
    ]
    for flag in cards[:_MOST_CARDS]:
        subject = Subject(quoted(Card(flag).lost, 300), (ref_of(flag),), is_card=True)
        if size_of([*parts, subject]) <= room:
            parts.append(subject)
    return parts if parts[1:] else []


def _night(checkout: Checkout, batch: Sequence[Cut], start: str, room: int) -> list[Part]:
    """Commits that cut nothing get up to `room` characters, the oldest first."""
    history, by_commit = checkout.history, defaultdict(list)
    for cut in batch:
        by_commit[cut.finding.trim.commit.id].append(cut)
    commits = history.age.keys() - history.ancestors([start]) | by_commit.keys()
    parts: list[Part] = []
    left_out = 0
    for commit in sorted(commits, key=history.age.__getitem__, reverse=True):
        if commit in by_commit:
            parts += _commit(by_commit[commit])
        elif room < 150:
            left_out += 1
        elif is_agents_work(history, commit):
            parts.append(_subject_line(history.commit(commit)))
            room -= size_of(parts[-1:])
    return [*parts, Line(f"({left_out} more commits are not shown)")] if left_out else parts


def _commit(cuts: Sequence[Cut]) -> Iterator[Part]:
    yield _subject_line(cuts[0].finding.trim.commit)
    for _, in_file in groupby(cuts, key=lambda cut: cut.finding.trim.ref):
        own = list(in_file)
        yield _file_line(own[0].finding.trim)
        for heading, under in groupby(own, key=_heading):
            if heading.text:
                yield heading
            yield from (cut.subject for cut in under)


def _subject_line(commit: Commit) -> Line:
    return Line("commit:", quoted(commit.subject, 120), is_proof=True)


def _file_line(trim: Trim) -> Line:
    return Line("cut from:" if trim.new else "deleted file:", quoted(trim.path, 100))


def _heading(cut: Cut) -> Line:
    item = cut.finding.item
    return Line("under:", quoted(" > ".join(filter(None, [*item.headings[-1:], quoted(item.lead, 60)])), 120))


def _size(cut: Cut) -> int:
    return size_of([cut.subject])


def _in_batches(cuts: Sequence[Cut], room: int) -> list[list[Cut]]:
    """Each takes up to `room` characters, with the lines that say where its cuts are from."""
    batches: list[list[Cut]] = []
    used, labels = room, set[Line]()
    for cut in cuts:
        own = {_subject_line(cut.finding.trim.commit), _file_line(cut.finding.trim), _heading(cut)}
        if not batches or cut.finding.trim.ref != batches[-1][-1].finding.trim.ref:
            labels = set()
        if used + _size(cut) + size_of(own - labels) > room:
            batches.append([])
            used, labels = 0, set()
        batches[-1].append(cut)
        used, labels = used + _size(cut) + size_of(own - labels), own
    return batches
