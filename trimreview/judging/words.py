"""Cut text into the stemmed terms by which passages are compared."""

import re
import threading
import tomllib
from collections.abc import Callable
from functools import lru_cache
from itertools import chain, filterfalse, pairwise
from pathlib import Path

from Stemmer import Stemmer

from trimreview.record.items import fold, tickets

Terms = frozenset[str]

CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_TOKEN = re.compile(rf"[{CJK}]+|[^\W_{CJK}]+(?:'[a-z]+)?|[✅✓✔]|~~")
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:'[a-z]+)?|~~")
IS_CJK = re.compile(f"[{CJK}]")
_NO_WEIGHT = re.compile(r"v?\d+[a-z]{0,2}|(?=.*\d)[0-9a-f]{7,}|\d+t\d+|.|~~")
_MOST_REMEMBERED = 200_000  # words
_flat = chain.from_iterable
LISTS = tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))


def listed(entries: str) -> list[str]:
    return [entry.strip() for entry in entries.split(",")]


STOP_WORDS = frozenset(listed(LISTS["words"]["stop"]))
_FOREIGN = frozenset(listed(LISTS["words"]["foreign"]))
_WEIGHTLESS = STOP_WORDS | _FOREIGN - frozenset(listed(LISTS["words"]["also_english"]))
_GRAMMAR = re.compile("|".join([*listed(LISTS["words"]["unspaced_stop"]), "[\u3040-\u309f]+"]))  # and all hiragana
_stemmer, _russian, _stemming = Stemmer("english", 0), Stemmer("russian", 0), threading.Lock()
_SAME = {
    stem: stems[0]
    for stems in (_stemmer.stemWords(group.split()) for group in listed(LISTS["words"]["same"]))
    for stem in stems
}


class _Memo(dict[str, tuple[str, ...]]):
    """What a function gives for each word. A word that has been seen costs one look-up, and no Python."""

    def __init__(self, work_out: Callable[[str], tuple[str, ...]]) -> None:
        self._work_out = work_out

    def __missing__(self, word: str) -> tuple[str, ...]:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        found = self[word] = self._work_out(word)
        return found


def _tokenise(word: str) -> tuple[str, ...]:
    folded = fold(word)
    return tuple((_ASCII_TOKEN if folded.isascii() else _TOKEN).findall(folded))


def _stem(token: str) -> tuple[str, ...]:
    """A token's terms: none for a stop word, number or hash; pairs of characters for CJK; else its stem."""
    if IS_CJK.match(token):
        runs = filter(None, _GRAMMAR.split(token))
        return tuple(pair for run in runs for pair in list(map("".join, pairwise(run))) or [run])
    if token in _WEIGHTLESS or len(token) >= 60 or _NO_WEIGHT.fullmatch(token):
        return ()
    with _stemming:
        stem = (_russian if "\u0400" <= token[0] <= "\u04ff" else _stemmer).stemWord(token)
    return (_SAME.get(stem, stem),)


def _stems_and_tickets(word: str) -> tuple[str, ...]:
    if word.isascii() and word.isalnum():
        return terms_of_token(word.lower())
    stems = _flat(map(terms_of_token, _tokenise(word)))
    return (*stems, *tickets(word)) if "-" in word or "#" in word or not word.isascii() else tuple(stems)


# No token or ticket spans a space, so each run of characters between spaces is read only once.
_tokens_of_word = _Memo(_tokenise).__getitem__
_terms_of_word = _Memo(_stems_and_tickets).__getitem__
terms_of_token = _Memo(_stem).__getitem__


def tokens(text: str) -> list[str]:
    return list(_flat(map(_tokens_of_word, text.split())))


def vocabulary(text: str) -> Terms:
    """The terms of a text that will not be asked about again, such as a whole file."""
    return frozenset(_flat(map(_terms_of_word, text.split())))


terms = lru_cache(maxsize=20_000)(vocabulary)
TIME_TERMS = vocabulary(LISTS["words"]["times"])
_PAIRS = [frozenset(pair.split()) for pair in listed(LISTS["words"]["opposites"])]
OPPOSITES = {word: frozenset(_flat(pair - {word} for pair in _PAIRS if word in pair)) for word in _flat(_PAIRS)}


def numbers(text: str) -> set[str]:
    """They weigh nothing, but can tell two like passages apart."""
    return set(re.findall(r"\d+", text))


def term_sequence(text: str) -> tuple[str, ...]:
    return _term_sequence(text[:2000])


@lru_cache(maxsize=2_000)
def _term_sequence(text: str) -> tuple[str, ...]:
    return tuple(_flat(map(terms_of_token, tokens(text))))


def has_no_cue_language(text: str) -> bool:
    """Whether a text is in a language that has no built-in cue words."""
    words = tokens(text[:4000])
    accented = [w for w in filterfalse(str.isascii, words) if w.isalpha() and not (w in _FOREIGN or IS_CJK.match(w))]
    return len(accented) + sum(map(_FOREIGN.__contains__, words)) > sum(map(STOP_WORDS.__contains__, words))


def is_prose(text: str) -> bool:
    """Whether a code block holds sentences or notes, and not just commands and their output."""
    words = tokens(text[:4000])
    return not text.isascii() or "todo" in words or 4 * sum(map(STOP_WORDS.__contains__, words)) > len(words)
