"""Choose the words of the night's cuts that a reader must see: each once, and none that still stands."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import fuzz, process

from trimreview.asking.notes import Notes, with_box
from trimreview.asking.request import Line, Subject, quoted, ref_of
from trimreview.checkout.checkout import Checkout
from trimreview.config.model import Role
from trimreview.judging.cues import Reader
from trimreview.judging.verdict import Evidence, Fate, Kind
from trimreview.judging.words import terms
from trimreview.model.finding import Finding
from trimreview.model.trim import Trim, TrimRef
from trimreview.record.items import Item, Shape, digest
from trimreview.record.secrets import mask_secrets

_SHORT = 200  # characters: such an item is shown whole
_ALIKE = 60  # percent, for a new item to be the successor of an old one
_MOST_COMPARED = 400


class Cut(NamedTuple):
    finding: Finding  # the last that had these words
    subject: Subject


class Cuts:
    def __init__(self, checkout: Checkout, notes: Notes, longest: int) -> None:
        self._checkout, self._notes, self._longest = checkout, notes, longest
        self._listed: set[str] = set()
        self._became: dict[str, Evidence] = {}  # today's version, by the key of an earlier one
        self._written: dict[TrimRef, list[Item]] = {}

    def of(self, findings: Sequence[Finding]) -> list[Cut]:
        """Newest first, so that a sentence is listed under the commit that really cut it."""
        same: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings:
            same[digest(finding.item.text) if _is_section(finding) else finding.item.key].append(finding)
        subjects = ((group[0], self._subject(group)) for group in same.values())
        return [Cut(finding, subject) for finding, subject in subjects if subject]

    def _subject(self, group: list[Finding]) -> Subject | None:
        last, is_flag = group[0], any(map(is_flagged, group))
        if not is_flag and _is_plainly_safe(last, self._notes):
            return None
        text, successor = self._unlisted(last), self._successor(last)
        lines, survivor = self._what_it_became(last, successor), self._todays_version(last.item, successor)
        if not (text or is_flag):
            return None
        text = text or " ".join(last.item.text.split())
        if last.verdict.fate is Fate.BURIED and last.verdict.evidence:
            lines.append(Line("  only copy, which agents do not load:", quoted(last.verdict.evidence[0].path, 80)))
        if any(is_flagged(each) and needs_proof(each, self._checkout.reader) for each in group):
            lines.append(Line("  answer needed"))
        shown = quoted(text, self._longest)
        return Subject(shown, tuple(map(ref_of, group)), tuple(lines), survivor, is_whole=len(shown) < self._longest)

    def _unlisted(self, finding: Finding) -> str:
        """A long item without the sentences that stand today, or that a later cut has."""
        text = " ".join(finding.item.text.split()) if _is_section(finding) else with_box(finding.item)
        if len(text) <= _SHORT:
            self._listed.add(text)
            return text
        sentences = self._sentences(text)
        is_new = [not (sentence in self._listed or self._notes.holds(sentence)) for sentence in sentences]
        self._listed.update(sentences)
        return _abridged(sentences, is_new) if any(is_new) else ""

    def _sentences(self, text: str) -> list[str]:
        masked = mask_secrets(text)  # first, since a secret may span two
        return [sentence.text.strip() for sentence in self._checkout.reader.read(masked).sentences]

    def _successor(self, finding: Finding) -> Item | None:
        """The new item that its trim put in its place."""
        written, verdict = self._written_by(finding.trim), finding.verdict
        if verdict.evidence and verdict.fate in (Fate.WEAKENED, Fate.KEPT, Fate.DONE):
            for new in written:
                if new.key == verdict.evidence[0].key:
                    return new
        bodies = [new.body[:_SHORT] for new in written]
        found = process.extractOne(finding.item.body[:_SHORT], bodies, scorer=fuzz.ratio, score_cutoff=_ALIKE)
        return written[found[2]] if found else None

    def _todays_version(self, item: Item, new: Item | None) -> Evidence | None:
        if today := new and (self._notes.copy_of(new) or self._became.get(new.key)):
            self._became[item.key] = today
        return today or None

    def _what_it_became(self, finding: Finding, new: Item | None) -> list[Line]:
        if not new:
            return []
        if new.ticked and not finding.item.ticked and new.body == finding.item.body:
            return [Line("  now ticked")]
        if copy := self._notes.copy_of(new):
            sentences = self._sentences(with_box(new))
            is_new = [len(new.body) <= _SHORT or sentence not in finding.item.body for sentence in sentences]
            return [Line("  now:", quoted(_abridged(sentences, is_new), min(600, self._longest // 2)), copy, True)]
        if is_flagged(finding):
            return [
                Line("  became, and was later cut or changed:", quoted(with_box(new), _SHORT), None, bool(new.ticked))
            ]
        return []

    def _written_by(self, trim: Trim) -> list[Item]:
        if trim.ref not in self._written:
            document = self._checkout.documents.document
            new = document(trim.new_path, trim.new).missing_from(document(trim.path, trim.old))
            self._written[trim.ref] = new[:_MOST_COMPARED]
        return self._written[trim.ref]


def is_flagged(finding: Finding) -> bool:
    """By words, and not put back since."""
    return finding.verdict.flagged and not finding.facts.recovery


def needs_proof(finding: Finding, reader: Reader) -> bool:
    """Silence never clears a promise or a goal."""
    return finding.verdict.kind is Kind.GOAL or reader.is_promise(finding.item.text)


def _is_section(finding: Finding) -> bool:
    """A heading or a task that went with all that stood under it."""
    return len(finding.item.text.split()) > len(finding.item.body.split()) + 8


def _is_plainly_safe(finding: Finding, notes: Notes) -> bool:
    """It stands today, has no words, or went to the archive when it was finished."""
    item, verdict = finding.item, finding.verdict
    if not terms(item.text) or item.shape is Shape.COLUMNS or (notes.copy_of(item) and not _is_section(finding)):
        return True
    is_archived = any(copy.key == item.key and copy.role == Role.ARCHIVE for copy in verdict.evidence[:1])
    return is_archived and (verdict.kind is Kind.STATE or verdict.fate is Fate.DONE or bool(item.ticked))


def _abridged(sentences: Sequence[str], wanted: Sequence[bool]) -> str:
    """The first words stay, since they name the subject."""
    shown = [] if all(wanted[:1]) else [" ".join(sentences[0].split()[:8])]
    for is_wanted, run in groupby(zip(wanted, sentences, strict=True), key=lambda pair: pair[0]):
        shown += [sentence for _, sentence in run] if is_wanted else ["…"]
    return " ".join(shown)
