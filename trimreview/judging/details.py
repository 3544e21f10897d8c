"""Find the details that a text states: its numbers, dates, names, negations and words of strength."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from enum import StrEnum
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from trimreview.judging.words import CJK, IS_CJK, listed, terms
from trimreview.record.items import fold

WORDS = tomllib.loads(Path(__file__).with_name("details.toml").read_text(encoding="utf-8"))


class Aspect(StrEnum):
    NUMBER = "number"
    DATE = "date"
    NAME = "name"
    NEGATION = "negation"
    STRENGTH = "strength"


class Detail(NamedTuple):
    aspect: Aspect
    group: str  # those of one group can stand in each other's place: "weekday", "euros", "firm"
    value: Fraction | str  # the same however it is spelt
    words: str
    start: int  # in the plain text

    @property
    def end(self) -> int:
        return self.start + len(self.words)


# Ignoring case would change nothing in these, and make them slow to compile.
_LETTER, _LETTER_OR_DIGIT = rf"(?-i:[^\W\d_{CJK}])", rf"(?-i:[^\W_{CJK}])"
_MARKUP = re.compile(r"(?=[*`~_(])(?:[*`~]|(?<!\w)_+|_+(?!\w)|(?<=\])\([^()\s]{0,500}\))")
_LINE_START = re.compile(r"^[ \t>]*(?:(?:[-*+]|\d{1,3}[.)]|#{1,6})[ \t]+)?(?:\[[ xX]\][ \t]+)?", re.MULTILINE)
_WRAPPED_CJK = re.compile(rf"\n(?<=[{CJK}]\n)(?=[\u3040-\u9fff])")
_CLAUSE_END = re.compile(r"[,.;:!?](?:\s|$)|[。、()|—]|\s[–-]\s|(?<=[^\x00-\x7f])[,;:]")
_SENTENCE_START = re.compile(r"(?:^|[.!?:;|—。]|\s[–-])[\W_]*$")
_ACTS = re.compile(r"'s | (?:to|will|must|shall|should|owns|owes|has|needs|approves|signs|wants|muss|doit|debe) ")
_MAY_AS_A_MONTH = re.compile(r"(?:\d(?:th|st|nd|rd)?|by|in|of|until|before|from|on) May|May \d")
_HAN_DIGITS = dict(zip("一二三四五六七八九两", (*range(1, 10), 2), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10_000, "천": 1000, "만": 10_000, "k": 1000}
_ARTICLES = frozenset(listed(WORDS["names"]["articles"]))
_UNITS = {unit: name.split() for name, units in WORDS["units"].items() for unit in listed(units)}
_Meaning = tuple[Aspect, str, Fraction | str]
_MEANINGS: dict[str, _Meaning] = {
    **dict.fromkeys(listed(WORDS["negation"]), (Aspect.NEGATION, "", "not")),
    **{word: (Aspect.STRENGTH, level, level) for level, words in WORDS["strength"].items() for word in listed(words)},
    **{
        word: (Aspect.DATE, group, Fraction(place))
        for group, values in WORDS["dates"].items()
        for place, words in enumerate(values, 1)
        for word in listed(words)
    },
}
_NUMBER_WORDS = {word: Fraction(value) for value, words in WORDS["numbers"].items() for word in listed(words)}


def _any_of(entries: Iterable[str]) -> str:
    """A pattern for whole words, the longest first. Unspaced scripts and signs match anywhere."""
    ordered = sorted(entries, key=lambda phrase: (-len(phrase), phrase))
    spaced = [phrase for phrase in ordered if phrase[0].isalpha() and not IS_CJK.match(phrase)]
    others = [phrase for phrase in ordered if phrase not in spaced]
    patterns = [rf"(?<!{_LETTER})(?:{_by_initial(spaced)})(?!{_LETTER_OR_DIGIT})"] if spaced else []
    if others:
        patterns.append(rf"(?![a-z\s])(?:{_by_initial(others)})")  # most places are ruled out at once
    return "|".join(patterns)


def _by_initial(entries: Iterable[str]) -> str:
    """A flat list would be tried in full at every word."""
    endings = defaultdict(list)
    for entry in entries:
        endings[entry[0].lower()].append(re.escape(entry[1:]))
    return "|".join(f"{re.escape(initial)}(?:{'|'.join(rest)})" for initial, rest in endings.items())


@cache
def phrases(table: str, name: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{_any_of(listed(WORDS[table][name]))})(?!-\w)", re.IGNORECASE)  # not "always-on"


@cache
def _scanner() -> re.Pattern[str]:
    neutral = listed(WORDS["neutral"])
    no_single_word = [phrase for phrase in _MEANINGS if IS_CJK.search(phrase) or not phrase.isalpha()]
    digits = r"\d{1,3}(?:[ ,.']\d{3}){1,5}(?:[.,]\d\d?)?(?!\d)|\d{1,18}(?:[.,]\d{1,9})?"
    han_digit = f"[{''.join(_HAN_DIGITS)}十百千]"
    han = f"(?!一){han_digit}|{han_digit}(?=[万次回天人名件个])"  # alone, 一 is part of many other words
    return re.compile(
        r"(?P<iso>\d{4}[-/]\d\d[-/]\d\d)|(?P<month>\d\d?) ?[月월]"
        r"|(?P<label>(?:[#§]|\b[a-z]{1,10}-?)\d[a-z0-9]*(?:\.\d+)*|\b(?=\d+[a-f])[0-9a-f]{7,40}\b"
        r"|(?<!\d)\d{1,8}(?!\.\d{3}\.\d{3})(?:\.\d+){2,})"
        r"|(?P<clock>\d\d?:\d\d)"
        rf"|(?P<phrase>{_any_of([*neutral, *no_single_word])})"
        r"|(?P<minus>(?<![^\s(=])[-−])?(?P<sign>[$€£¥₩] ?)?"
        rf"(?P<amount>{digits}|{han_digit}{{2,7}}|{han}|{_any_of(_NUMBER_WORDS)})(?:st|nd|rd|th)?"
        rf"(?P<power>[万千만천]|k\b)?(?:[ -]?(?P<unit>{_any_of(_UNITS)}))?"
        rf"|(?P<titled>(?-i:[\u4e00-\u9fff]{{1,2}}|[\u30a0-\u30ff]{{2,8}}|[\uac00-\ud7af]{{1,3}} ?))"
        rf"(?:{_any_of(listed(WORDS['names']['titles']))})"
        rf"|(?P<word>@?{_LETTER}+(?:'t\b)?)",
        re.IGNORECASE,
    )


@lru_cache(maxsize=2_000)
def plain(text: str) -> str:
    """On one line, without markup, bullets or a list's numbers."""
    text = _LINE_START.sub("", unicodedata.normalize("NFKC", text).replace("’", "'").replace("ß", "ss"))
    return " ".join(_MARKUP.sub("", _WRAPPED_CJK.sub("", text)).split())


@lru_cache(maxsize=2_000)
def details(text: str) -> tuple[Detail, ...]:
    """Of a plain text, in order."""
    return tuple(
        Detail(*meaning, match[0], match.start()) for match in _scanner().finditer(text) for meaning in _read(match)
    )


def is_one_clause(text: str, start: int, end: int) -> bool:
    return not _CLAUSE_END.search(text, start, end)


def clause_around(text: str, start: int, end: int) -> str:
    begin = max((edge.end() for edge in _CLAUSE_END.finditer(text) if edge.end() <= start), default=0)
    stop = _CLAUSE_END.search(text, end)
    return text[begin : stop.start() if stop else None].strip()


def _read(match: re.Match[str]) -> list[_Meaning]:
    word = fold(match[0])
    if match["iso"]:
        year, month, day = map(Fraction, re.split("[-/]", word))
        return [(Aspect.NUMBER, "", day), (Aspect.DATE, "month", month), (Aspect.NUMBER, "", year)]
    if match["month"]:
        return [(Aspect.DATE, "month", Fraction(match["month"]))]
    if match["label"]:
        return [(Aspect.NUMBER, "label", word)]
    if match["clock"]:
        return [(Aspect.NUMBER, "clock", word.zfill(5))]
    if match["amount"]:
        group, size = _UNITS.get(fold(match["unit"] or match["sign"] or "").strip(), ("", "1"))
        power = _POWERS.get(fold(match["power"] or ""), 1)
        amount = _amount(fold(match["amount"])) * power * int(size)
        return [(Aspect.NUMBER, group, -amount if match["minus"] else amount)]
    if match["titled"]:
        return [(Aspect.NAME, "", match["titled"].strip())]
    return _read_word(match, word)


def _read_word(match: re.Match[str], word: str) -> list[_Meaning]:
    if word == "may" and _MAY_AS_A_MONTH.search(match.string, max(match.start() - 8, 0), match.end() + 2):
        return [(Aspect.DATE, "month", Fraction(5))]
    if word in _MEANINGS:
        return [_MEANINGS[word]]
    if match["word"] and word.endswith("n't"):
        return [_MEANINGS["not"]]
    return [(Aspect.NAME, "", word.removeprefix("@"))] if match["word"] and _is_a_name(match) else []


def _amount(text: str) -> Fraction:
    if text in _NUMBER_WORDS:
        return _NUMBER_WORDS[text]
    if text[0].isdigit():
        whole = re.sub(r"(?<!^0)[ ,.'](?=\d{3}(?!\d))|[ ']", "", text)
        units, _, decimals = whole.replace(",", ".").rpartition(".")
        return Fraction(f"{units.replace('.', '')}.{decimals}" if units else decimals)
    total = digit = 0
    for character in text:
        if character in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[character], 0
        else:
            digit = _HAN_DIGITS.get(character, 0)
    return Fraction(total + digit)


def _is_a_name(match: re.Match[str]) -> bool:
    """A handle, or a capital that neither the start of a sentence nor German grammar explains."""
    word, before = match[0], match.string[max(match.start() - 12, 0) : match.start()]
    if word.startswith("@"):
        return True
    if not (word[0].isupper() and terms(word)) or fold("".join(before.split()[-1:])) in _ARTICLES:
        return False
    if not _SENTENCE_START.search(before):
        return True
    is_a_field = before.rstrip().endswith((":", "|")) and not match.string[match.end() :].lstrip(". ")[:1].isalnum()
    return is_a_field or bool(_ACTS.match(match.string, match.end()))
