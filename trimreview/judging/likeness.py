"""Tell whether two sentences are the same but for their details."""

import re
from functools import lru_cache

from trimreview.judging.changes import without_details
from trimreview.judging.cues import Sentence
from trimreview.judging.details import WORDS, Aspect, details, plain
from trimreview.judging.words import IS_CJK, Terms, terms_of_token

_ALIKE = 0.75  # the share of their other words that two versions of a sentence have in common
_HIRAGANA = re.compile("[\u3040-\u309f]")


def may_be_alike(old: Sentence, new: Sentence) -> bool:
    """A quick test, for a sentence that has many to be compared with. Finding their details is slow."""
    shared = len(old.terms & new.terms)
    return shared > 0 and 3 * shared >= min(len(old.terms), len(new.terms))


def is_alike(old: str, new: str) -> bool:
    """Whether two sentences are the same, but for their details and any exception that the second one adds."""
    exception = next((detail for detail in details(plain(new)) if detail.group == "exception"), None)
    ours, theirs = gist(old), gist(new)
    if exception and ours and ours == gist(plain(new)[: exception.start]):
        return True
    return _overlap(ours, theirs) or _overlap(gist(old, with_names=False), gist(new, with_names=False))


@lru_cache(maxsize=2_000)
def gist(text: str, *, with_names: bool = True) -> Terms:
    """What a sentence is about, beside its details. Only the start of a word counts, which suits any language."""
    found: set[str] = set()
    for word in without_details(plain(text), set(Aspect) - {Aspect.NAME} if with_names else set(Aspect)):
        if IS_CJK.match(word):
            found.update(set(_HIRAGANA.sub("", word)).difference(WORDS["binding"]["grammar"]))
        else:
            found.update(term[:4] for term in terms_of_token(word))
    return Terms(found)


def _overlap(ours: Terms, theirs: Terms) -> bool:
    return bool(ours) and 2 * len(ours & theirs) >= _ALIKE * (len(ours) + len(theirs))
