"""Notice when one word makes a passage say something else, however alike the rest is."""

import re

from rapidfuzz.distance import Indel, Levenshtein

from trimreview.judging.words import OPPOSITES, TIME_TERMS, Terms, term_sequence, terms, tokens

_NAME = re.compile(r"`[^`]{1,60}`|\b\w+_\w+|(?<=[a-z,] )i?[A-Z][A-Za-z]+")
_CLAUSE_END = re.compile(r"[;:,(—–]|\.\s")
_FIRM = frozenset(["must", "never", "always", "required"])
_SOFT = frozenset(["may", "might", "could", "try", "optional", "optionally", "convenient", "ideally", "usually"])
_DENIALS = frozenset(["not", "don't", "never", "only"])
_SHORT = 12  # terms: a longer text differs from any other in some word


def names_another(text: str, other: str) -> bool:
    """Whether each of two short texts names something that the other does not: a product, a customer, a table."""
    ours, theirs = terms(text), terms(other)
    if max(len(ours), len(theirs)) > _SHORT:
        return False
    return bool(_names(text) - theirs) and bool(_names(other) - ours)


def swaps_a_word(text: str, other: str, *, only_names: bool = False) -> bool:
    """Whether the other repeats the text, but with another word in one place. It may be a synonym, unless a name."""
    ours, theirs = term_sequence(text), term_sequence(_CLAUSE_END.split(other.strip("*_ "))[0])
    for edit in Levenshtein.opcodes(ours, theirs) if len(ours) <= _SHORT else ():
        went, came = ours[edit.src_start : edit.src_end], theirs[edit.dest_start : edit.dest_end]
        if edit.tag == "replace" and edit.src_start and len(went) <= 2:
            is_inside = edit.src_end < len(ours) or len(ours) == len(theirs)
            is_new = terms(other).isdisjoint(went) and terms(text).isdisjoint(came)
            tells = not _names(text).isdisjoint(went) or (len(went) == 1 and not only_names)
            if is_inside and is_new and tells and TIME_TERMS.isdisjoint(went + came):
                return Indel.normalized_similarity(ours, theirs) >= 0.6
    return False


def is_about(text: str, path: str) -> bool:
    """Whether a path has every name in the text, and the opposite of none of its words."""
    ours, theirs = set(tokens(text)), set(tokens(path))
    return _names(text) <= terms(path) and not any(OPPOSITES.get(word, set()) & theirs - ours for word in ours)


def reversal(text: str, other: str) -> str | None:
    """The word of the text that the other has turned round or softened, in a sentence that is otherwise the same."""
    ours, theirs = set(tokens(text)), set(tokens(other))
    went, came = ours - theirs, theirs - ours
    if came & _SOFT and not theirs & _FIRM and (firm := went & _FIRM):
        return min(firm)
    if (went | came) & _DENIALS:  # "not unless" may have become "only if"
        return None
    turned = sorted(word for word in went if OPPOSITES.get(word, frozenset()) & came)
    return turned[0] if turned and _without(text, went) == _without(other, came) else None


def _names(text: str) -> Terms:
    return terms(" ".join(_NAME.findall(text))) - TIME_TERMS


def _without(text: str, words: set[str]) -> tuple[str, ...]:
    return term_sequence(" ".join(word for word in tokens(text) if word not in words))
