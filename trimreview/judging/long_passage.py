"""A long passage has the words of almost any sentence, so it answers for one only with its two closest."""

from collections import Counter, defaultdict
from functools import cached_property
from heapq import nlargest

from trimreview.judging.cues import Reader, Sentence
from trimreview.judging.words import Terms

_MOST_COMPARED = 100  # sentences, for each that is asked about
_LONGEST_CUT = 5000  # characters


class LongPassage:
    def __init__(self, text: str, reader: Reader) -> None:
        self._text, self._reader = text, reader
        self._last_found = 0
        self._held: dict[str, Terms] = {}  # by sentence

    def held(self, sentence: Sentence) -> Terms:
        if sentence.text not in self._held:
            self._held[sentence.text] = sentence.terms if self._follows(sentence) else self._closest(sentence.terms)
        return self._held[sentence.text]

    def _closest(self, wanted: Terms) -> Terms:
        shared = Counter([wanted & self._sentences[at].terms for at in self._sharing(wanted)])
        best = nlargest(2, shared, key=lambda terms: (len(terms), sorted(terms)))
        return best[0] if best and shared[best[0]] > 1 else Terms().union(*best)

    def _follows(self, sentence: Sentence) -> bool:
        """Sentences mostly keep their order, so a passage that was only cut need not be read."""
        at = self._text.find(sentence.text, self._last_found, self._last_found + len(sentence.text) + _LONGEST_CUT)
        self._last_found = max(at, self._last_found)
        return at >= 0

    def _sharing(self, wanted: Terms) -> set[int]:
        """Those with the rarer of these terms. Comparing all with all would take the square of their number."""
        found: set[int] = set()
        for term in sorted(wanted, key=lambda term: (len(self._holding.get(term, ())), term)):
            found.update(self._holding.get(term, ())[: _MOST_COMPARED - len(found)])
        return found

    @cached_property
    def _sentences(self) -> tuple[Sentence, ...]:
        return self._reader.read(self._text).sentences

    @cached_property
    def _holding(self) -> dict[str, list[int]]:
        holding = defaultdict(list)
        for at, sentence in enumerate(self._sentences):
            for term in sentence.terms:
                holding[term].append(at)
        return holding
