"""Which of an item's words a restore writes: whole sentences that went, and the context that they need."""

import re
from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import fuzz, process

from trimreview.config.model import LIVE_ROLES, Role
from trimreview.formats.standalone import (
    PASSING_TITLE,
    STOPS,
    cells,
    introduced_by,
    leans_on_earlier,
    standing_alone,
    topic_of,
)
from trimreview.judging.classify import Setting, kind_of
from trimreview.judging.cues import Cue, Reader, Sentence
from trimreview.judging.verdict import Fate, Kind
from trimreview.judging.words import Terms, terms, tokens
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape

_LONG = 1200  # characters: such an item or section is mostly a report of its day
_WORDY = 300  # characters: such an item can spare what it only reports
_SAME_WORDS = 75  # how alike a quote and its passage are, at least
_SAME_SENTENCE = 60  # how alike a sentence and its later version are, at least
_ASIDE = re.compile(r'\([^()]*\)|"[^"]*"|“[^”]*”')
_TITLE = re.compile(r"\W{0,3}\*\*[^*]{3,90}\*\*:?|[^:：.]{3,40}[:：](?=\s)")
_DONE_ONCE = re.compile(
    r"(?i)\W*(?:(?:please|now|first|then|also)\W+)?(?:delete|remove|drop|shut down|take down|send|email|reply to"
    r"|migrate|rename|move|revert|cancel|close|merge|publish|deploy|create|set up|install|fix|finish)"
    r" (?:the|that|this)\b"
)
_EACH_TIME = re.compile(r"(?i)\b(?:each|every|whenever|when|before|after|first|instead|only)\b")


class LostWords(NamedTuple):
    text: str
    is_partial: bool = False  # some of the item is left out, so it cannot go back as it stood


def lost_words(finding: Finding, source: Document, reader: Reader) -> LostWords:
    item, verdict = finding.item, finding.assessment
    if item.shape is Shape.CODE:
        lines = (line.strip() for line in item.text.split("\n") if not line.lstrip().startswith(("```", "~~~")))
        kept = verdict.evidence[0].text if verdict.evidence else ""
        return LostWords(standing_alone(item, source, reader, [line for line in lines if line not in kept]))
    whole = LostWords(standing_alone(item, source, reader))
    if item.shape is Shape.FIELD:
        return whole
    parts = [part for part in source.items if item.start <= part.start <= item.end]
    if item.shape is Shape.NOTE or len(parts) < 2:
        return _of_one(finding, item, source, reader) or whole
    return _of_section(finding, parts, source, reader) or whole


def _is_exact(finding: Finding) -> bool:
    """Whether `vanished` is all that went. By words alone, it is only the weightiest sentence of a lost item."""
    return finding.assessment.fate is Fate.WEAKENED or _is_named(finding)


def _is_named(finding: Finding) -> bool:
    return bool(finding.opinion and finding.opinion.is_loss and finding.opinion.lost)


def holds_what_was_named(finding: Finding, words: str) -> bool:
    """A mend takes a like sentence for a rewording, where the model saw another rule."""
    return not _is_named(finding) or terms(" ".join(finding.assessment.vanished)) <= terms(words)


def to_mend_with(finding: Finding, survivor: str, reader: Reader) -> Item:
    """The sentences that a model has named, each in its place among today's. The rest may have changed rightly."""
    item = finding.item
    olds = [sentence.text for sentence in reader.read(item.body).sentences]
    went = _holding(finding.assessment.vanished, olds)
    if not (_is_named(finding) and 0 < len(went) < len(olds) and item.shape in (Shape.BULLET, Shape.PARAGRAPH)):
        return item
    kept, coming_back = {}, terms(" ".join(olds[at] for at in went))
    for new in reader.read(survivor).sentences:
        if old := process.extractOne(new.text, olds, scorer=fuzz.ratio, score_cutoff=_SAME_SENTENCE):
            gained = new.terms - terms(old[0])
            kept[old[2]] = old[0] if len(gained) > 1 and gained <= coming_back else new.text  # or those stand twice
    if (first := min(went)) and olds[first - 1].endswith((";", "；")):  # or it would begin in mid-sentence
        kept.setdefault(first - 1, olds[first - 1])
    kept |= {at: olds[at] for at in went}
    body = " ".join(
        text if at + 1 in kept and text.rstrip("*").endswith(STOPS) else _ended(text, is_continued=False)
        for at, text in sorted(kept.items())
    )
    return item._replace(body=body, text=item.text[: max(0, item.text.find(item.body.split()[0]))] + body)


def _of_section(finding: Finding, parts: Sequence[Item], source: Document, reader: Reader) -> LostWords | None:
    """The parts that hold the words. A short section, or a record that was lost nearly whole, stays together."""
    item = finding.item
    chosen = [parts[at] for at in sorted(_holding(finding.assessment.vanished, [part.body for part in parts]))]
    is_one_entry = finding.trim.role is not Role.HANDOFF and not (item.shape is Shape.HEADING and item.depth == 1)
    is_a_record = is_one_entry and 4 * sum(len(part.text) for part in chosen) > len(item.text)
    if not _is_exact(finding) and (len(item.text) <= _LONG or is_a_record):
        return None
    if chosen == parts[:1] or len(chosen) in (0, len(parts)):  # a title stands for all that is under it
        return None
    listed = {below for part in chosen for below in introduced_by(part, source)}
    chosen = [part for part in chosen if part != parts[0] and part.shape is not Shape.HEADING] or chosen
    chosen = [part for part in chosen if part not in listed] or chosen
    if len(chosen) == 1:
        words = _of_one(finding, chosen[0], source, reader)
        return LostWords(words.text if words else standing_alone(chosen[0], source, reader), is_partial=True)
    name = (PASSING_TITLE.search(parts[0].body) and topic_of(parts[0].body, reader)) or parts[0].body.rstrip(":")
    title = standing_alone(parts[0], source, reader, [name], with_list=False)
    below = (
        standing_alone(part._replace(headings=part.headings[len(item.headings) + 1 :]), source, reader)
        for part in chosen
    )
    return LostWords("\n".join([title, *("- " + words.replace("\n", "\n  ") for words in below)]), is_partial=True)


def _of_one(finding: Finding, item: Item, source: Document, reader: Reader) -> LostWords | None:
    """None if all of it is needed."""
    verdict, sentences = finding.assessment, reader.read(item.body).sentences
    if item.shape is Shape.ROW:
        return _of_row(finding, item, source, reader)
    if len(sentences) < 2:
        return None
    went = _holding(verdict.vanished, [sentence.text for sentence in sentences])
    if _is_exact(finding) and went:
        chosen = _with_context(went | _what_to_do(went, sentences, verdict.kind), sentences)
    elif len(item.body) > _LONG and went:
        matter = {at for at, sentence in enumerate(sentences) if kind_of(sentence, Setting()) is not Kind.STATE}
        chosen = _with_context(went | matter, sentences)
    else:
        standing = [terms(passage.text) for passage in verdict.evidence if passage.role in LIVE_ROLES]
        missing = went | {at for at, sentence in enumerate(sentences) if not _stands_in(standing, sentence)}
        if len(item.body) > _WORDY and went:
            missing -= {at for at in missing - went if _only_reports(sentences[at], reader)}
        chosen = _with_context(missing, sentences) if missing else set()
    if verdict.kind is Kind.LESSON:  # read as a rule, it would be obeyed again and again
        chosen -= {at for at in chosen - went if _is_one_time_order(sentences[at])}
    if len(chosen) in (0, len(sentences)):
        return None
    texts = [_ended(sentences[at].text, is_continued=at + 1 in chosen) for at in sorted(chosen)]
    if 0 not in chosen and (title := _TITLE.match(item.body)):
        texts.insert(0, title[0].replace("**", "").rstrip(".:：") + ":")
    return LostWords(standing_alone(item, source, reader, texts), is_partial=True)


def _of_row(finding: Finding, row: Item, source: Document, reader: Reader) -> LostWords | None:
    """Its short cells say what it is. Of a long one, only the sentences that went."""

    def lost_from(cell: str) -> str:
        sentences = [sentence.text for sentence in reader.read(cell).sentences]
        went = _holding(finding.assessment.vanished, sentences) if len(cell) > _WORDY else ()
        return " ".join(sentences[at] for at in sorted(went)) or cell

    own = cells(row.body)
    if not _is_named(finding) or (lost := list(map(lost_from, own))) == own:
        return None
    return LostWords(standing_alone(row._replace(body=" | ".join(lost)), source, reader), is_partial=True)


def _what_to_do(went: Collection[int], sentences: Sequence[Sentence], kind: Kind) -> set[int]:
    """If a task's words only state its problem, the next sentence that asks for something."""
    asking = [at for at, sentence in enumerate(sentences) if sentence.cues & Cue.OWED and at >= min(went)]
    return set(asking[:1]) if kind is Kind.OBLIGATION else set()


def _holding(quotes: Sequence[str], texts: Sequence[str]) -> set[int]:
    """The places of the texts that a quote lies in or runs through."""
    plain = ["".join(tokens(text)) for text in texts]
    whole, ends, found = "".join(plain), list(accumulate(map(len, plain))), set()
    for piece in re.split(r"…|\.\.\.", "…".join(quotes)):
        if span := _span("".join(tokens(piece)), whole):
            shared = (
                min(end, span.stop) - max(end - len(text), span.start) for text, end in zip(plain, ends, strict=True)
            )
            found |= {at for at, length in enumerate(shared) if length >= max(1, min(4, len(span), len(plain[at])))}
    return found


def _span(quote: str, text: str) -> range:
    if (start := text.find(quote)) >= 0:
        return range(start, start + len(quote))
    near = fuzz.partial_ratio_alignment(quote[:300], text, score_cutoff=_SAME_WORDS)
    return range(near.dest_start, near.dest_start + len(quote)) if near else range(0)


def _with_context(went: Collection[int], sentences: Sequence[Sentence]) -> set[int]:
    """With the rest of each sentence, the one that it leans on, its reason, and an opening that names its subject."""
    chosen = set(went)
    for at in range(min(went) + 1, len(sentences)):
        is_its_reason = sentences[at].cues & Cue.REASON and leans_on_earlier(sentences[at].text)
        if at - 1 in chosen and (is_its_reason or sentences[at - 1].text.endswith((";", "；"))):
            chosen.add(at)
    for at in reversed(range(1, len(sentences))):
        is_leaning = at in went and leans_on_earlier(sentences[at].text)
        if is_leaning or (at in chosen and sentences[at - 1].text.endswith((";", "；"))):
            chosen.add(at - 1)
    first = sentences[0]
    if not _TITLE.match(first.text) and any(first.terms & sentences[at].terms for at in chosen):
        chosen.add(0)
    return chosen


def _stands_in(passages: Sequence[Terms], sentence: Sentence) -> bool:
    return len(sentence.terms) > 3 and any(sentence.terms <= passage for passage in passages)


def _only_reports(sentence: Sentence, reader: Reader) -> bool:
    """It tells what was done, and neither asks nor warns of anything, its asides and quotes apart."""
    own = reader.sentence(_ASIDE.sub("", sentence.text))
    return (
        bool(own.cues & (Cue.DONE | Cue.PAST)) and not own.cues & Cue.NEGATION and kind_of(own, Setting()) is Kind.STATE
    )


def _is_one_time_order(sentence: Sentence) -> bool:
    is_general = sentence.cues & (Cue.LESSON | Cue.CONDITION | Cue.NEGATION) or _EACH_TIME.search(sentence.text)
    is_dated = sentence.cues & Cue.DEADLINE and sentence.cues & Cue.OWED
    return bool(is_dated or _DONE_ONCE.match(sentence.text)) and not is_general


def _ended(sentence: str, *, is_continued: bool) -> str:
    """Without half of a pair of bold marks, and with a stop where what followed is left out."""
    if sentence.count("**") % 2:
        sentence = sentence.replace("**", "")
    if is_continued or sentence.rstrip("*_)\"'").endswith((":", "：")):
        return sentence
    sentence = sentence.rstrip(";；")
    return sentence if sentence.rstrip("*_)\"'").endswith(STOPS) else f"{sentence}."
