"""Word an item so that it can be understood away from its list, table or section."""

import re
import textwrap
from collections.abc import Sequence
from itertools import takewhile

from trimreview.formats.markdown.read import items_in
from trimreview.judging.classify import LABEL, setting_of
from trimreview.judging.closure import marks_as_closed
from trimreview.judging.cues import Cue, Reader
from trimreview.judging.words import LISTS, TIME_TERMS, Terms, listed, terms, vocabulary
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, children, fold

STOPS = tuple(".!?;。！？；")
_CHANGES_THE_SENSE = re.compile(r"waiting|blocked|never|do not|don't|avoid")
_ONLY_SORTS = re.compile(rf"(?:{_CHANGES_THE_SENSE.pattern})(?: on| for| by| do)?(?: others)?\W*")
_FORBIDS = re.compile(r"(?:^|[.;:—] )\W*(?:never|do not|don't|avoid)\b")
_TURNED_DOWN = re.compile(
    r"\b(?:skipped|rejected|abandoned|declined|ruled out|out of scope|non.goals?|dead ends?|failed (?:approach|attempt)"
    r"|(?:not|won.t|didn.t) (?:do|fix|work))"
)
_NO_SUBJECT = TIME_TERMS | vocabulary(
    " ".join(word for words in LISTS["heading"].values() for word in listed(words))
    + " handoff handover session latest current active notes note steps step items work task context memory important"
    + " key general other misc restored operator project agent start here read first focus recommended known"
    + " immediate accumulated"
)
_DATE = r"\d{4}-\d\d-\d\d"
_DATE_OR_NUMBER = re.compile(rf"[(（][^()（）]*{_DATE}[^()（）]*[)）]|\[?{_DATE}[^\s,;:]*|^\W*[\d.]+[.)]\s|\*\*")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])")
_BOLD = re.compile(r"\*\*[^*]+\*\*")
_HEADING = re.compile(r"^#+ +(.*)")
_LONGEST_CONTEXT = 90
_LONGEST_LIST, _FAR_BELOW = 30, 100  # lines
PASSING_TITLE = re.compile(
    r"(?i)\d{4}-\d\d|\b(?:latest|last|this|previous|earlier|recent(?:ly)?|just|happened|today|yesterday|session \d+)\b"
)
_NAMES_A_TIME = re.compile(r"(?i)\W*(?:latest|last|previous|earlier|recent|soon|wave|session|iteration|cycle|round)\b")
_POINTS_BACK = re.compile(
    r"(?i)\W*(?:(?:so|but|and|if|when|until|never|do not|don't) )?"
    r"(?:(?:\w+ ){0,2}?(?:it|they|them|these|those|its|their)|this|that|both|the same|otherwise|instead|then)\b"
    r"|\W*(?:but|however|so|yet)\b"
)


def standing_alone(
    item: Item, source: Document, reader: Reader, sentences: Sequence[str] = (), *, with_list: bool = True
) -> str:
    """The item, or only some of its `sentences`, led by its subject. What was finished says so."""
    words = " ".join(sentences) or _all_of(item)
    if item.shape is Shape.NOTE:
        words = _with_its_title_ended(words, item)
    leads_in = with_list and (not sentences or words.rstrip("*").endswith((":", "：")))
    if leads_in and (below := introduced_by(item, source)):
        words += "\n" + _unheaded(source.lines[below[0].start - 1 : below[-1].end])
    has_title = any(other.shape is Shape.HEADING and other.depth == 1 for other in source.items[:10])
    headings = [title for title in item.headings[has_title:] if _bears_on(item, title, source)]
    context = _context(item._replace(headings=tuple(headings)), words, reader)
    words = f"{context}: {words}" if context else words
    return f"Done: {words}" if _is_finished(item, source, reader) else words


def leans_on_earlier(sentence: str) -> bool:
    """As "It must stay off" and "Never restart them" do."""
    return bool(_POINTS_BACK.match(sentence))


def subject_terms(title: str) -> Terms:
    """Those that say what it is about, and do not merely sort."""
    return terms(title) - _NO_SUBJECT


def topic_of(title: str, reader: Reader) -> str:
    """Without its date, and the parts that only sort or name a time."""
    return " — ".join(part for part in re.split(r" [—–-] |: ", _brief(title)) if _is_a_topic(part, reader))


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row)]


def _bears_on(item: Item, title: str, source: Document) -> bool:
    """In a log that has grown under one heading, what stands far below it is about something else."""
    line = max((o.start for o in source.items if o.start < item.start and o.body == title), default=item.start)
    is_far = item.start - line > _FAR_BELOW and item.shape is Shape.PARAGRAPH
    return not is_far or len(terms(title) & terms(item.body)) > 1


def _all_of(item: Item) -> str:
    if item.shape is Shape.ROW:
        titles, values = cells(item.lead), cells(item.body)
        labels = [f"{title}: " if title.strip("#") else "" for title in titles] if len(titles) == len(values) else []
        pairs = zip(labels or [""] * len(values), values, strict=True)
        return "; ".join(
            label + value for label, value in pairs if value.strip(" —-") and (label or not value.isdigit())
        )
    first, *parts = [item] if item.shape in (Shape.NOTE, Shape.CODE) else items_in(item.text) or [item]
    below = _unheaded(item.text.split("\n")[first.end :]) if parts else ""
    return f"{item.body}\n{below}" if below else item.body


def _with_its_title_ended(words: str, note: Item) -> str:
    """A note's title and description are fields, with no stop between them."""
    title = " ".join(note.text.partition("\n")[0].split())
    runs_on = words.startswith(f"{title} ") and not title.endswith((*STOPS, ":"))
    return f"{title}.{words[len(title) :]}" if runs_on else words


def _unheaded(lines: Sequence[str]) -> str:
    return textwrap.dedent("\n".join(_HEADING.sub(r"**\1**", line) for line in lines if line.strip(" -")))


def introduced_by(item: Item, source: Document) -> list[Item]:
    """A label, or a line that ends in a colon, says nothing without its list, table or code."""
    is_a_lead_in = item.text.rstrip("*_ ").endswith((":", "："))
    starts = [other.start for other in source.items] if is_a_lead_in else []
    if item.start not in starts or source.items[at := starts.index(item.start)].text != item.text:
        return []
    below = source.items[at + 1 :]
    if not below or below[0].shape is Shape.HEADING:
        return []
    if item.shape in (Shape.BULLET, Shape.HEADING):
        listed = children(source.items, at)
    elif below[0].shape is Shape.PARAGRAPH:
        listed = below[:1]
    else:
        shapes = (Shape.COLUMNS, Shape.ROW) if below[0].shape is Shape.COLUMNS else (below[0].shape,)
        listed = list(takewhile(lambda other: other.shape in shapes or other.depth > below[0].depth, below))
    return [other for other in listed if other.start <= item.end + _LONGEST_LIST]


def _is_finished(item: Item, source: Document, reader: Reader) -> bool:
    """It is ticked, or it describes a task whose own status line is closed."""
    if item.ticked is not None or reader.read(item.body).cues & (Cue.OBLIGATION | Cue.LESSON | Cue.DEFERRED):
        return bool(item.ticked)
    beside = (other for other in source.items if other.headings == item.headings and other.shape is not Shape.HEADING)
    is_closed = len(item.headings) > 1 and any(other.ticked is None and marks_as_closed(other) for other in beside)
    return is_closed or (setting_of(item, None, reader).finished and bool(reader.read(item.body).cues & Cue.IMPERATIVE))


def _context(item: Item, words: str, reader: Reader) -> str:
    """The line that a bullet hangs from, a heading without which it would say something else, or its subject."""
    title = "".join(item.headings[-1:])
    is_a_bullet = item.shape is Shape.BULLET
    if is_a_bullet and (sense := _CHANGES_THE_SENSE.match(fold(title))) and not item.lead:
        forbids_itself = sense[0] not in ("waiting", "blocked") and _FORBIDS.search(fold(words))
        adds_nothing = _ONLY_SORTS.fullmatch(fold(title)) and (fold(item.body).startswith(sense[0]) or forbids_itself)
        return ": ".join(filter(None, [_subject(item.headings[:-1], words, reader), "" if adds_nothing else title]))
    lead = _lead(item, reader) if is_a_bullet else ""
    if _TURNED_DOWN.search(fold(title)) and len(title.split()) < 7:
        return ": ".join(filter(None, [_subject(item.headings[:-1], words, reader), _brief(title), lead]))
    subject = _subject(item.headings, f"{lead} {words}", reader)
    if lead:
        return f"{subject}: {lead}" if subject and len(subject + lead) <= _LONGEST_CONTEXT else lead
    if subject:
        return subject
    # "Known issues" or "Deferred" is all that makes a bare fact or name matter.
    speaks_for_itself = reader.read(words).cues & (Cue.OWED | Cue.LESSON | Cue.GOAL | Cue.DEADLINE)
    gives_its_sense = reader.heading(title) & (Cue.OBLIGATION | Cue.LESSON | Cue.GOAL) and item.ticked is None
    is_put_off = reader.read(title).cues & Cue.DEFERRED
    return _brief(title) if is_put_off or (gives_its_sense and not speaks_for_itself) else ""


def _lead(item: Item, reader: Reader) -> str:
    """What a bullet hangs from, unless that says nothing, or is a report above a bullet that names its own subject."""
    is_a_lead_in = item.lead.rstrip("*").endswith((":", "：")) or _BOLD.fullmatch(item.lead.strip())
    if not (item.depth or is_a_lead_in):
        return ""
    label = LABEL.match(item.body)
    if label and len(subject_terms(label[0])) > 2 and _is_a_report(item.lead, reader):
        return ""
    sentences = [item.lead] if item.depth else _SENTENCE_END.split(item.lead)[-2:]
    leads = (_brief(sentence) for sentence in reversed(sentences))
    return next((lead for lead in leads if subject_terms(lead) or _gives_a_sense(lead)), "")


def _gives_a_sense(lead: str) -> bool:
    return bool(_CHANGES_THE_SENSE.search(fold(lead)) or _TURNED_DOWN.search(fold(lead)))


def _is_a_report(lead: str, reader: Reader) -> bool:
    cues = reader.read(lead).cues
    return bool(cues & (Cue.DONE | Cue.PAST)) and not (cues & (Cue.OWED | Cue.NEGATION) or _gives_a_sense(lead))


def _subject(headings: Sequence[str], words: str, reader: Reader) -> str:
    """What the nearest heading with a topic is about, unless the words name that themselves."""
    for heading in reversed(headings):
        if _NAMES_A_TIME.match(heading) and any(map(str.isdigit, heading.rpartition(" — ")[2])):
            continue  # the counts of its day
        if own := terms(subject := topic_of(heading, reader)):
            return "" if 2 * len(own & terms(words)) > len(own) else subject
    return ""


def _is_a_topic(title: str, reader: Reader) -> bool:
    """Not one that only sorts, as "Next steps" or "Latest session" does."""
    own = subject_terms(title)
    if _NAMES_A_TIME.match(title):
        return False
    cues = reader.heading(title)
    return len(own) > 1 and not cues & (Cue.DONE | Cue.PAST) if cues else bool(own)


def _brief(title: str) -> str:
    """Without its date, and cut at a break if it is long."""
    title = " ".join(_DATE_OR_NUMBER.sub(" ", title).split()).strip(" .:：—–-·,")
    if len(title) > _LONGEST_CONTEXT:
        title = re.split(r"[.:;,(] | [—–(-]|[。：，]", title)[0]
    return title if len(title) <= _LONGEST_CONTEXT else title[:_LONGEST_CONTEXT].rpartition(" ")[0] + "…"
