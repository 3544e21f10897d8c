"""Notice a password or key before it is shown, sent or written back: deleting it may have been the point."""

import re
from collections.abc import Iterator
from string import punctuation

from trimreview.record.secret_forms import FORMS, Form

MASK = "[masked]"
_SHORTEST = 7
_BY_START = {start: [form for form in FORMS if start in form.starts] for each in FORMS for start in each.starts}
_WITH_NO_START = [form for form in FORMS if not form.starts]


def mask_secrets(text: str, within: str = "") -> str:
    """A few words may have lost the name that marks them as a secret, so give the text that they came from."""
    parts, done = [], 0
    for start, end in sorted(_spans(text)):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    masked = "".join([*parts, text[done:]])
    known = {piece for start, end in _spans(within) for piece in _pieces(within[start:end])}
    if not known:
        return masked
    return re.sub(r"\S+", lambda word: word[0] if known.isdisjoint(_pieces(word[0])) else MASK, masked)


def looks_secret(text: str) -> bool:
    return any(_spans(text))


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for form, match in _matches(text):
        group = match.lastindex or 0
        if form.accepts(match[group]):
            yield match.span(group)


def _matches(text: str) -> Iterator[tuple[Form, re.Match[str]]]:
    """Finding a form's first letters is many times quicker than searching with its pattern."""
    if len(text) < _SHORTEST:
        return
    for form in _WITH_NO_START:
        yield from ((form, match) for match in form.pattern.finditer(text))
    lower = text.replace("İ", "I").lower()  # the one letter that would grow, and shift the rest
    for start in filter(lower.__contains__, _BY_START):
        for found in re.finditer(re.escape(start), lower):
            for form in _BY_START[start]:
                if match := form.pattern.match(text, found.start()):
                    yield form, match


def _pieces(secret: str) -> set[str]:
    secret = secret.lower()
    return {*(word.strip(punctuation) for word in secret.split()), *re.findall(r"[^\W_]{4,}", secret)} - {""}
