"""Read text as sentences, each with its terms and its cues."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from trimreview.judging.words import IS_CJK, LISTS, STOP_WORDS, Terms, listed, terms, terms_of_token, tokens
from trimreview.record.items import fold
from trimreview.record.restored import without_mark

_ARTICLES = frozenset(listed(LISTS["words"]["articles"]))
_NOT_VERBS = STOP_WORDS | frozenset(listed(LISTS["words"]["not_verbs"]))
_PAST = frozenset(listed(LISTS["opening"]["past"]))
_IMPERATIVES = frozenset(listed(LISTS["opening"]["imperative"]))
_FILLERS = frozenset(
    ["please", "then", "also", "first", "now", "next", "and", "or", "optionally", "finally", "todo", "0"]
)
# It opens with the space, and only then looks behind it, so that a search can skip from space to space.
_SENTENCE_END = re.compile(
    r"\s(?:(?<=[.!?;]\s)|(?<=[.!?;][*_)\"']\s)|(?<=[.!?;]\*\*\s))(?<!e\.g\.\s)(?<!i\.e\.\s)(?<!vs\.\s)\s*"
)
_CJK_STOPS = "。！？；"
_ANY_SENTENCE_END = re.compile(f"{_SENTENCE_END.pattern}|(?<=[{_CJK_STOPS}])")
_PREFACE = re.compile(r"[^:.`]{1,30}:[*_]*\s+|(?:After|Before|Once|When|If)\s[^,`]{1,60},\s+")  # before an order
_CODE = re.compile(r"`[^`]{1,200}`")
_NAMES_A_THING = re.compile(
    r"[*_`]*(?:[:=/.(_,]|\s+[|—–]|\s+(?:\d|#|(?:of|failed|passed|succeeded)\b|(?:\S+\s+)?(?:is|are|was|has)\b))", re.I
)
_ALL_CLEAR = re.compile(
    r"(?:there (?:is|are) )?"
    r"(?:(?:nothing|none)(?: \w+){0,2} (?:blocked|blocking|pending|open|outstanding|owed|left|needed|to do)"
    r"|no(?: \w+){0,2} (?:blocker|follow up|action|todo|pending|outstanding|(?:open|known) (?:question|issue|bug))s?)"
    r"\b(?!.* (?:yet|still|but|except|until|than|from)\b)"
)
_NOT_YET = re.compile(
    r"\b(?:not|never|yet|to be|be|half|partly|partially|nearly|almost)(?: \w+)? (?:done|complete|\w+ed)\b"
    r"|\bdone (?:when|if)\b|definition of done|未完"
)
_NEVER_DID = re.compile(rf"\w never (?:{'|'.join(_PAST)})\b(?!.* never )")


class Cue:
    """Bits, so that a sentence's cues are one number."""

    OBLIGATION, DEFERRED, LESSON, GOAL, REASON, CONDITION, NEGATION = (1 << bit for bit in range(7))
    DEADLINE, OWNER, DONE, UNDONE, CHECK, STATE, PAST, PROMISE, IMPERATIVE = (1 << bit for bit in range(7, 16))
    QUESTION, ANSWER, BLOCKER, PUT_OFF = (1 << bit for bit in range(16, 20))
    OWED = OBLIGATION | DEFERRED | IMPERATIVE


class Sentence(NamedTuple):
    text: str
    terms: Terms
    cues: int
    words: int
    numbers: int


class Reading(NamedTuple):
    sentences: tuple[Sentence, ...]
    terms: Terms
    cues: int


class Phrases:
    """Finds phrases among a sentence's tokens. Each group of them has a bit."""

    def __init__(self, groups: Mapping[int, Iterable[str]]) -> None:
        self._by_first: dict[str, list[tuple[str, int]]] = defaultdict(list)
        self._unspaced: list[tuple[str, int]] = []
        for cue, phrases in groups.items():
            for phrase in phrases:
                if IS_CJK.search(phrase):
                    self._unspaced.append((fold(phrase), cue))
                elif words := tokens(phrase):
                    self._by_first[words[0]].append((f" {' '.join(words)} ", cue))

    def find(self, words: list[str]) -> int:
        spaced, cues = f" {' '.join(words)} ", 0
        for first in self._by_first.keys() & words:
            for phrase, cue in self._by_first[first]:
                if phrase in spaced:
                    cues |= cue
        if not spaced.isascii():
            for phrase, cue in self._unspaced:
                if phrase in spaced:
                    cues |= cue
        return cues


class Reader:
    """Reads with the built-in cue words and a config's own."""

    def __init__(self, extra: Mapping[str, Iterable[str]]) -> None:
        self._extra = extra
        self.read = lru_cache(maxsize=20_000)(self._read)
        self.sentence = lru_cache(maxsize=20_000)(self._sentence)  # an item's versions share most of theirs
        self.heading = lru_cache(maxsize=5_000)(self._heading)

    @cached_property
    def _in_sentence(self) -> Phrases:
        return self._phrases("sentence")

    @cached_property
    def _in_heading(self) -> Phrases:
        return self._phrases("heading")

    def _phrases(self, table: str) -> Phrases:
        groups = {name: [*listed(entries), *self._extra.get(name, ())] for name, entries in LISTS[table].items()}
        return Phrases({getattr(Cue, name.upper()): entries for name, entries in groups.items()})

    def _sentence(self, text: str) -> Sentence:
        prose = tokens(_CODE.sub(" code ", text) if "`" in text else text)  # `pending = 0` promises nothing
        words = ["0" if word[0].isdigit() else word for word in prose]
        cues = self._in_sentence.find(words) | _mood(text, words)
        if not cues & Cue.IMPERATIVE and (preface := _PREFACE.match(text)):
            cues |= _mood(text[preface.end() :], words[len(tokens(preface[0])) :]) & Cue.IMPERATIVE
        if cues & Cue.NEGATION or words[:1] in (["nothing"], ["none"]):
            cues = _denied(" ".join(words), cues)
        return Sentence(text, terms(text), cues, len(words), words.count("0"))

    def is_promise(self, text: str) -> bool:
        return bool(self.read(text).cues & Cue.PROMISE)

    def opens_with_check(self, sentence: Sentence) -> bool:
        """As "Verify the fix" and "Still need to test it" do, and "Add a test" does not."""
        first = next((token for token in tokens(sentence.text) if terms_of_token(token)), "")
        return first in _IMPERATIVES and bool(self._in_sentence.find([first]) & Cue.CHECK)

    def _read(self, text: str) -> Reading:
        text = without_mark(text)  # or any two restored items would be alike
        ends = _ANY_SENTENCE_END if any(stop in text for stop in _CJK_STOPS) else _SENTENCE_END
        parts = ends.split(text)
        sentences = tuple(self.sentence(part) for part in parts if part)
        cues = 0
        for sentence in sentences:
            cues |= sentence.cues
        held = sentences[0].terms if len(sentences) == 1 else Terms().union(*[s.terms for s in sentences])
        return Reading(sentences, held, cues)

    def _heading(self, title: str) -> int:
        cues = self._in_heading.find(words := tokens(title))
        return cues & ~Cue.DONE | Cue.OBLIGATION if cues & Cue.DONE and _NOT_YET.search(" ".join(words)) else cues


def reader_for(extra: Mapping[str, Iterable[str]]) -> Reader:
    """Places with the same cue words share one, and so share what it remembers."""
    return _shared_reader(tuple((group, tuple(words)) for group, words in extra.items()))


@lru_cache(maxsize=8)
def _shared_reader(extra: tuple[tuple[str, tuple[str, ...]], ...]) -> Reader:
    return Reader(dict(extra))


def _denied(words: str, cues: int) -> int:
    """Nothing is owed in "nothing is blocked", and nothing is forbidden in "it never went over 2%"."""
    if _ALL_CLEAR.match(words):
        return cues & ~(Cue.OWED | Cue.NEGATION) | Cue.STATE
    return cues & ~(Cue.LESSON | Cue.NEGATION) if _NEVER_DID.search(words) and " 0 " in words else cues


def _mood(text: str, words: list[str]) -> int:
    """An order opens with a bare verb, as "Build 412 is green" does not. A report opens with a past one."""
    at = next((at for at, word in enumerate(words[:4]) if word not in _FILLERS), len(words))
    first, second, *_ = (*words[at : at + 2], "", "")
    if first in _PAST:
        return Cue.PAST
    if first.endswith("ed") and first not in _IMPERATIVES:
        return Cue.DONE if not _IMPERATIVES.isdisjoint((first[:-1], first[:-2])) else 0
    takes_an_object = second in _ARTICLES and first not in _NOT_VERBS and not first.endswith(("ing", "ly", "s"))
    if second and (first in _IMPERATIVES or (takes_an_object and first.isalpha())):
        named = _NAMES_A_THING.match(text, max(0, text[:200].lower().find(first)) + len(first))
        return 0 if named else Cue.IMPERATIVE
    return Cue.DONE if words and words[-1].endswith(("した", "了")) else 0
