"""What the answers so far add up to: the latest opinion on each item, and what is still to be asked."""

import re
from collections import defaultdict
from collections.abc import Iterable

from msgspec import structs
from rapidfuzz import fuzz

from trimreview.asking.answer import Reading
from trimreview.asking.cuts import is_flagged, needs_proof
from trimreview.asking.look_ups import Suspect
from trimreview.asking.request import Subject, ref_of
from trimreview.judging.cues import Reader
from trimreview.judging.verdict import Evidence, Fate, Kind
from trimreview.judging.words import TIME_TERMS, numbers, terms
from trimreview.model.facts import Opinion
from trimreview.model.finding import Finding

_SUSPECT = 10  # from this `p` on, an item's searches are run
_LEAST_SHARED = 2  # terms, for a quote to be about an item
_EMPTY = TIME_TERMS | terms("promised owe agreed goal aim must need still todo next open current update notes handoff")


class Readings:
    def __init__(self, readings: Iterable[Reading]) -> None:
        """Oldest first."""
        self.opinions: dict[str, Opinion] = {}  # by the finding's ref
        self.subjects: dict[str, Subject] = {}  # as a first request had them, for those not looked up yet
        self.passed_over: set[str] = set()
        self.waiting: dict[tuple[str, str], Evidence] = {}
        self.head, self.turn = "", 0
        for reading in readings:
            self._add(reading)

    def _add(self, reading: Reading) -> None:
        request = reading.request
        self.turn = max(self.turn, request.turn)
        self.passed_over.update(request.passed_over)
        self.waiting |= {(passage.path, passage.key): passage for passage in reading.waiting}
        if not request.is_look_up and not reading.failure:
            self.head = request.head
        for name, opinion in reading.opinions.items():
            subject = request.subjects[name]
            if subject.is_card:
                self._settle(subject, opinion)
                continue
            for ref in subject.refs:
                if request.is_look_up:
                    self.opinions[ref] = self._on_its_card(structs.replace(opinion, searches=()))
                    self.subjects.pop(ref, None)
                else:
                    self.opinions[ref] = self._on_its_card(opinion)
                    self.subjects[ref] = subject

    def _on_its_card(self, opinion: Opinion) -> Opinion:
        """The card that it joins may itself have joined another."""
        joined = self.opinions.get(opinion.card)
        return structs.replace(opinion, card=joined.card) if joined and joined.is_loss else opinion

    def _settle(self, subject: Subject, opinion: Opinion) -> None:
        """Only proof takes a card away."""
        earlier = self.opinions.get(subject.refs[0])
        if earlier and not opinion.is_loss and is_about(opinion, subject.text):
            self.opinions |= {ref: opinion for ref, other in self.opinions.items() if other.card == earlier.card}

    def on(self, finding: Finding, reader: Reader) -> Opinion | None:
        if not (opinion := self.opinions.get(ref_of(finding))):
            return None
        if opinion.lost:
            opinion = structs.replace(opinion, lost=_in_its_own_words(opinion.lost, finding.item.text))
        if _awaits_searches(opinion) and not (opinion.is_loss or opinion.doubt):
            return structs.replace(opinion, doubt="the model suspects it, and has not judged its look-ups")
        is_missing = finding.verdict.flagged or finding.verdict.fate in (Fate.BURIED, Fate.ELSEWHERE)
        if is_missing and not opinion.doubt and needs_proof(finding, reader) and not _is_proven(opinion, finding):
            return structs.replace(opinion, doubt="only a quote that is about it clears a promise or a goal")
        return opinion

    def suspects(self, findings: Iterable[Finding]) -> list[Suspect]:
        """One for each card whose searches have not been run, and for each flag that a quote might still clear."""
        groups: dict[str, list[Suspect]] = defaultdict(list)
        for finding in findings:
            opinion, subject = finding.opinion, self.subjects.get(ref_of(finding))
            if opinion and subject and subject.is_whole:
                is_unproven = opinion.doubt and not opinion.is_loss and is_flagged(finding)
                if is_unproven or _awaits_searches(opinion):
                    groups[opinion.card or subject.refs[0]].append(Suspect(finding, subject, opinion))
        return list(map(_as_one, groups.values()))


def _awaits_searches(opinion: Opinion) -> bool:
    return opinion.p >= _SUSPECT and bool(opinion.searches)


def _as_one(group: list[Suspect]) -> Suspect:
    first = max(group, key=lambda suspect: bool(suspect.opinion.lost))
    refs = dict.fromkeys(ref for suspect in (first, *group) for ref in suspect.subject.refs)
    return first._replace(subject=structs.replace(first.subject, refs=tuple(refs)))


def _is_proven(opinion: Opinion, finding: Finding) -> bool:
    """A goal is also met when its section is reported as done, which the section's own heading does not show."""
    section = finding.item.headings[-1] if finding.section and finding.verdict.kind is Kind.GOAL else ""
    is_reported = opinion.fate is Fate.DONE and not opinion.found_in.startswith("#")
    return is_about(opinion, finding.item.text) or (is_reported and is_about(opinion, section))


def is_about(opinion: Opinion, text: str) -> bool:
    """Whether its quote was found in the evidence, and names what the text does."""
    own = terms(text) - _EMPTY
    shared = own & terms(opinion.quote)
    telling = len(shared) + bool(shared and numbers(text) & numbers(opinion.quote))
    return bool(opinion.found_in and shared) and telling >= min(_LEAST_SHARED, len(own))


def _in_its_own_words(quotes: Iterable[str], text: str) -> tuple[str, ...]:
    """The stretches of an item that a model meant to quote."""
    line, found = " ".join(text.split()), []
    for piece in (piece.strip() for quote in quotes for piece in re.split(r"…|\.\.\. ", quote)):
        if len(piece) > 1 and (match := fuzz.partial_ratio_alignment(piece, line, score_cutoff=85)):
            start, end = match.dest_start, match.dest_end
            if piece != line[start:end]:  # to whole words
                start, end = line.rfind(" ", 0, start + 1) + 1, f"{line} ".find(" ", end - 1)
            found.append(line[start:end])
    return tuple(dict.fromkeys(found))
