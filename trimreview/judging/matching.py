"""Find what in the record stands for an item, as a whole and sentence by sentence."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import Indel

from trimreview.judging.classify import Setting, kind_of, weightiest
from trimreview.judging.cues import Cue, Reader, Reading, Sentence
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.long_passage import LongPassage
from trimreview.judging.verdict import Kind
from trimreview.judging.word_changes import names_another, swaps_a_word
from trimreview.judging.words import Terms, numbers, term_sequence
from trimreview.record.items import Item

COPY = 0.8  # a passage that holds this share of a text's weight stands for it
GIST = 0.6  # and one that holds this share is about the same thing
GONE = 0.4  # a sentence of which no passage holds this share
_LIKENESS = 0.3
_LONG = 1500  # characters: a longer passage holds the words of almost any sentence
_MOST_SEARCHES = 12


class Part(NamedTuple):
    """One sentence of an item, and the passage that holds the most of it."""

    sentence: Sentence
    kind: Kind
    entry: Entry | None
    covered: float


class Match:
    """One item against the record. `fresh` indexes the part of the record that the commit wrote."""

    def __init__(
        self, item: Item, reading: Reading, setting: Setting, record: Index, fresh: Index, reader: Reader
    ) -> None:
        self.item, self.reading, self.setting, self.reader = item, reading, setting, reader
        self.terms, self.sentences = reading.terms, [sentence for sentence in reading.sentences if sentence.terms]
        self.look_alike: Entry | None = None
        self._record, self._fresh = record, fresh
        self._long: dict[Entry, LongPassage] = {}
        self._counts = record.counts(self.terms)
        weights = record.weights(self._counts)
        self._weight, self._whole = weights.__getitem__, sum(weights.values())

    def share(self, held: Terms, wanted: Terms | None = None) -> float:
        """How much of the item's weight, or of some of its terms, is among those held."""
        wanted = self.terms if wanted is None else wanted
        if not (shared := wanted & held):
            return 0.0
        whole = self._whole if wanted is self.terms else sum(map(self._weight, wanted))
        return sum(map(self._weight, shared)) / (whole or 1)

    def ranked(self, entries: Iterable[Entry], wanted: Terms) -> list[Entry]:
        weight = self._weight
        return sorted(entries, key=lambda e: (-sum(map(weight, wanted & e.around)), len(e.terms), e.order))

    @cached_property
    def kind(self) -> Kind:
        """The weightiest kind among its sentences."""
        return weightiest(self._kinds.values())

    @cached_property
    def _kinds(self) -> dict[Sentence, Kind]:
        return {sentence: kind_of(sentence, self.setting) for sentence in self.reading.sentences}

    @cached_property
    def subject(self) -> Terms:
        """Its terms without the verb, since "add X" may be answered by "X shipped"."""
        first = Terms(term_sequence(self.item.body[:60])[:1] if self.reading.cues & Cue.OWED else ())
        return self.terms - first if len(self.terms) > 2 else self.terms

    @cached_property
    def newest(self) -> list[Entry]:
        """The best passages among those that the commit wrote."""
        return self.ranked(self._fresh.candidates(self.terms, 6), self.terms)[:4]

    @cached_property
    def nearest(self) -> list[Entry]:
        found = self.ranked([*self.newest, *self._record.candidates_by(self._counts, 8)], self.terms)
        found = list({entry.wording: entry for entry in reversed(found)}.values())[::-1] if self.newest else found
        while found and self._is_about_something_else(found[0]):
            self.look_alike = self.look_alike or found[0]
            del found[0]
        return found[:4]

    @cached_property
    def resembling(self) -> list[Entry]:
        """Those of the nearest that are worth showing: one common word makes no likeness."""
        return [e for e in self.nearest if len(e.terms & self.terms) > 1 or self.share(e.terms) >= _LIKENESS]

    @cached_property
    def covered(self) -> float:
        """The share that the best single passage holds."""
        return self.share(self.nearest[0].around) if self.nearest else 0.0

    @cached_property
    def parts(self) -> list[Part]:
        searches = _MOST_SEARCHES if len(self.sentences) > 1 else 0
        # An item that was split up stands in several new passages, each made of its words.
        made_of_it = [entry for entry in self.newest if len(entry.terms & self.terms) >= 0.6 * len(entry.terms)]
        pieces = [entry for entry in made_of_it if not self._is_about_something_else(entry)]
        parts = []
        for sentence in self.sentences:
            kind, wanted = self._kinds[sentence], sentence.terms
            found = (self.nearest if wanted is self.terms else self.ranked(self.nearest, wanted))[:1]
            if searches and not (found and self.share(self._held(found[0], sentence), wanted) >= COPY):
                searches -= 1
                more = [e for e in self._record.candidates(wanted, 5) if not self._is_about_something_else(e)]
                found = self.ranked(found + more, wanted)[:1]
            held = Terms().union(*[self._held(entry, sentence) for entry in (*pieces, *found)])
            parts.append(Part(sentence, kind, found[0] if found else None, self.share(held, wanted)))
        return parts

    def _held(self, entry: Entry, sentence: Sentence) -> Terms:
        if len(entry.item.body) < _LONG:
            return entry.around
        if entry not in self._long:
            self._long[entry] = LongPassage(entry.item.body, self.reader)
        return self._long[entry].held(sentence)

    @cached_property
    def absent(self) -> Terms:
        """The terms that appear nowhere in the record."""
        return Terms([term for term, count in self._counts.items() if not count])

    def _is_about_something_else(self, entry: Entry) -> bool:
        """A passage in the same words, but for another name or number, or a subject that is now named nowhere."""
        if self.kind is Kind.OBLIGATION and 0 < len(self.terms - entry.terms) <= min(3, len(self.terms) / 2):
            text, other = self.item.body, entry.item.body
            is_a_claim = entry.item.ticked or other.partition(" ")[0].endswith("ed")  # which would repeat the words
            if names_another(text, other) or swaps_a_word(text, other, only_names=not is_a_claim):
                return True
        if len(missing := self.terms - entry.around) > 2:
            return False
        if len(own := entry.terms - self.terms) > 3 or self._fresh.copies(entry.item):
            return False
        if not missing and len(own) < 2 and self.kind is Kind.OBLIGATION:
            ours, theirs = numbers(self.item.body), numbers(entry.item.body)
            are_siblings = not own and entry.item.headings == self.item.headings
            return bool(ours - theirs and theirs - ours) and (are_siblings or not entry.live)
        if not (own and missing & self.absent):
            return False
        return Indel.normalized_similarity(term_sequence(self.item.body), term_sequence(entry.item.body)) >= 0.55
