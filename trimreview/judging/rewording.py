"""Tell whether a new wording says exactly what the old one did. It is for pinned items, so any doubt is a change."""

import re

from trimreview.judging.changes import what_changed, without_details
from trimreview.judging.details import Aspect, plain
from trimreview.judging.words import IS_CJK, terms_of_token, tokens
from trimreview.record.restored import without_mark

_FILLERS = frozenset(["a", "an", "the", "any", "is", "are", "be", "that", "please", "to", "of", "it", "its"])
_LIMITS = frozenset(["unless", "except", "only", "if", "until", "instead", "obsolete", "superseded", "optional"])
_OWN_ID = re.compile(r"^\[?[A-Za-z]\w{0,9}-\d{1,6}\b\W*")  # a merge may renumber a task
_SIGN = re.compile(r"(?<![-=])[<>≤≥]=?|(?<![\w-])[-−+](?=\d)")
_REMARK = re.compile(r"(?<=[.;!?])\s|(?<=[。；])|[()]|\s[—–-]\s")
_MOST_NAMED = 4


def change_of_sense(old: str, new: str) -> str:
    """What differs, in a sentence. Empty for other markup, order or grammar, and for a remark that was only added."""
    old, new = (_OWN_ID.sub("", plain(without_mark(text))) for text in (old, new))
    if old == new:
        return ""
    kept, remarks = _without_remarks(old, new)
    added = (d for d in what_changed("", remarks) if d.aspect in (Aspect.NEGATION, Aspect.STRENGTH))
    if differences := [*what_changed(old, kept), *added]:
        return " ".join(map(str, differences[:_MOST_NAMED]))
    ours, theirs = _words(old), _words(kept)
    went = [word for stem, word in ours.items() if stem not in theirs]
    came = [word for stem, word in theirs.items() if stem not in ours]
    came += [word for word in tokens(remarks) if word in _LIMITS]
    if went or came:
        sides = (("lost", went), ("gained", came))
        return " ".join(f'It {verb} "{" ".join(words[:_MOST_NAMED])}".' for verb, words in sides if words)
    return "Two of its words changed places." if _is_a_swap(tokens(old), tokens(kept)) else ""


def _without_remarks(old: str, new: str) -> tuple[str, str]:
    """The sentences of the new text that continue the old one, and those that are new."""
    ours, kept, remarks = _words(old), list[str](), list[str]()
    for part in _REMARK.split(new):
        words = _words(part)
        is_old = part.strip() in old or 2 * len(words.keys() & ours) > len(words)
        (kept if is_old else remarks).append(part)
    if not remarks or ours.keys() - _words(" ".join(kept)):
        return new, ""
    return " ".join(kept), " ".join(remarks)


def _words(text: str) -> dict[str, str]:
    """By stem. Small words count too: "before" is not "after"."""
    found = {sign: sign for sign in _SIGN.findall(text)}
    for word in without_details(text):
        if IS_CJK.match(word):
            found |= {character: character for character in word}
        elif word not in _FILLERS:
            found[next(iter(terms_of_token(word)), word)] = word
    return found


def _is_a_swap(old: list[str], new: list[str]) -> bool:
    """As from "Ann pays Bob" to "Bob pays Ann". The two sides of "and" may change places."""
    moved = [at for at, (ours, theirs) in enumerate(zip(old, new, strict=False)) if ours != theirs]
    if len(old) != len(new) or len(moved) != 2 or sorted(old) != sorted(new):
        return False
    return old[moved[0] + 1 : moved[1]] not in ([], ["and"], ["or"])
