"""Give a weakened item its words back, without losing any that it has gained since."""

import re
from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz

from trimreview.formats.standalone import STOPS
from trimreview.judging.cues import Cue, Reader
from trimreview.judging.words import STOP_WORDS, terms, terms_of_token, tokens
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, fold

MENDABLE = (Shape.BULLET, Shape.PARAGRAPH, Shape.ROW, Shape.NOTE)
_STILL_ITSELF = 85
_MOST_COMPARED = 200
_REWORDED = 0.6  # the share of its words that a sentence keeps
_SUBJECT = re.compile(r".{3,60}? (?:is|are|lives|runs|sits) (?:(?:in|at|on|under|from) |(?=\d))")
_CLAUSE = re.compile(r"[,;:] | [—–(]|(?<![,;:]) (?:because|since|so that|unless|until) ")


def find_current_version(document: Document, key: str, wording: str) -> Item | None:
    """The surviving version, which may have been cut or reworded again."""
    if exact := next((item for item in document.items if item.key == key), None):
        return exact
    items, known = [item for item in document.items if item.shape in MENDABLE], _substance(wording)

    def is_related(own: set[str]) -> bool:
        """One holds nearly all of the other, which is no mere fragment of it."""
        fewer, more = sorted((len(own), len(known)))
        return fewer > 1 and len(own & known) >= 0.8 * fewer and fewer >= 0.3 * more

    related = [item for item in items if is_related(_substance(item.body))]
    closest = max(related, key=lambda item: fuzz.ratio(fold(item.body), fold(wording)), default=None)
    return closest if closest and fuzz.token_set_ratio(_plain(closest.body), _plain(wording)) >= _STILL_ITSELF else None


def later_versions(before: Document, today: Document) -> dict[Item, Item]:
    """The items that have been updated or cut short in their own section, each with what it is now."""
    new = defaultdict(list)
    for item in today.items:
        if item.key not in before.keys and item.shape in MENDABLE:
            new[item.headings[-1:]].append(item)
    return {
        old: item
        for old in before.items
        if old.key not in today.keys and old.shape in MENDABLE
        for item in new[old.headings[-1:]][:_MOST_COMPARED]
        if fuzz.ratio(old.body, item.body) >= _STILL_ITSELF or _is_cut_from(item.body, old.body)
    }


def merged(original: str, survivor: str, reader: Reader) -> str:
    """Today's wording, with what it lost. A value that has changed stays, unless that change is all that is wrong."""
    if _is_cut_from(survivor, original) or not _substance(survivor):
        return original
    words, changed = survivor, []
    for old in _sentences(original, reader):
        old = old.replace("**", "") if old.count("**") % 2 else old
        if _substance(old) <= _substance(words) and not _lost_a_negation(old, words, reader):
            continue
        new = max(_sentences(words, reader), key=lambda new: _likeness(old, new), default="")
        if _is_cut_from(new, old) and not new.count("**") % 2:
            words = words.replace(new, old, 1)
        elif tail := _lost_clause(old, new):
            words = words.replace(new, new.rstrip(".") + tail, 1)
        elif _likeness(old, new) >= _REWORDED or is_superseded(old, words, reader):
            changed.append((new, old))
        elif not all(word[0].isdigit() for word in _substance(old) - _substance(words)):
            words = _followed_by(words, old)
    return _with_old_values(words, changed) if words == survivor else words


def _followed_by(words: str, sentence: str) -> str:
    """It may have been the second half of a sentence."""
    stop = "" if words.rstrip("*").endswith(STOPS) else "."
    first = sentence.partition(" ")[0].rstrip(",")
    if first.isalpha() and first.islower() and not words.endswith(";"):
        sentence = sentence[0].upper() + sentence[1:]
    return f"{words}{stop} {sentence}"


def _with_old_values(words: str, changed: Iterable[tuple[str, str]]) -> str:
    for new, old in changed:
        if fuzz.ratio(_plain(old), _plain(new)) >= _STILL_ITSELF:
            words = words.replace(new, old, 1)
    return words


def reverted(original: str, survivor: str, reader: Reader) -> str:
    """The old wording, and after it any sentence that is about something new."""
    olds = _sentences(original, reader)
    news = _sentences(survivor, reader)
    changed = {max(news, key=lambda new: fuzz.ratio(old, new), default="") for old in olds}
    added = [new for new in news if new not in changed and all(_likeness(old, new) < _REWORDED for old in olds)]
    stop = "." if added and not original.rstrip("*").endswith(STOPS) else ""
    return " ".join([original + stop, *added])


def is_superseded(old: str, words: str, reader: Reader) -> bool:
    """It is a fact, and a sentence of today says something else of the same subject."""
    subject = _SUBJECT.match(fold(old))
    if (
        not subject
        or not terms(subject[0])
        or reader.read(old).cues & (Cue.OWED | Cue.LESSON | Cue.REASON | Cue.NEGATION)
    ):
        return False
    return any(fold(new).startswith(subject[0]) for new in _sentences(words, reader))


def _sentences(text: str, reader: Reader) -> list[str]:
    return [sentence.text for sentence in reader.read(text).sentences if sentence.text in text]


def _is_cut_from(short: str, full: str) -> bool:
    """Whether it has no word of its own, but for one that is clipped at its end."""
    is_clipped = len(short) > 10 and full.startswith(short.rstrip("….").rstrip())
    return is_clipped or set() < _substance(short) <= _substance(full)


def _lost_a_negation(old: str, words: str, reader: Reader) -> bool:
    alike = (new for new in reader.read(words).sentences if _is_cut_from(new.text, old))
    return any(reader.read(old).cues & ~new.cues & Cue.NEGATION for new in alike)


def _likeness(old: str, new: str) -> float:
    """The share of the shorter sentence that the other holds."""
    ours, theirs = _substance(old), _substance(new)
    return 1 if _is_cut_from(new, old) and len(theirs) > 1 else len(ours & theirs) / max(3, min(len(ours), len(theirs)))


def _lost_clause(old: str, new: str) -> str:
    """The end of a sentence whose start has become `new`, if that says little else."""
    own = _substance(new)
    for clause in _CLAUSE.finditer(old):
        head, tail = _substance(old[: clause.start()]), _substance(old[clause.start() :])
        is_the_head = len(head) > 2 and len(head & own) >= _REWORDED * len(head) and len(own) <= 2 * len(head)
        if is_the_head and len(tail - own) > 3 * len(tail & own - head):
            return old[clause.start() :]
    return ""


def _plain(text: str) -> str:
    return " ".join(tokens(text))


def _substance(text: str) -> set[str]:
    """Terms, and the numbers that they leave out: a newer count must not be overwritten."""
    return {word for token in tokens(text) if token not in STOP_WORDS for word in terms_of_token(token) or (token,)}
