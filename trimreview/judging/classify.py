"""What is at stake in a sentence: its kind, from its own cues and from where it stands."""

import re
from collections.abc import Collection
from typing import NamedTuple

from trimreview.config.model import Role
from trimreview.judging.cues import Cue, Reader, Reading, Sentence
from trimreview.judging.verdict import Kind
from trimreview.judging.words import has_no_cue_language
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, children, own_ticket

LABEL = re.compile(r"[^:：.`]{1,30}[:：](?![/\d])")
_MUST_DO = re.compile(r"\W*(?:(?:i|we|you)\s+)?(?:must|should)\s+(?!not|never|always|be\b|only)", re.IGNORECASE)
_WE_MUST = re.compile(r"\b(?:i|we) must (?!not|never|always)", re.IGNORECASE)
_MEASUREMENT = re.compile(
    r"[^:：]{1,40}[:：][\s*`~$€£]*\d\S*(?: \S+){0,2}$|\W*\d[\d,.%]* (?:\w+ ){1,2}(?:is|are|was|were) "
)
_STATES_A_FACT = re.compile(r"\b(?:is|are|was|were|has|have)\b|\d", re.IGNORECASE)
_BAN = re.compile(r"\W*(?:never|always|do not|don.t|avoid)\b", re.IGNORECASE)
_ORDER = re.compile(rf"^(?:[^:]{{1,30}}:)?{_BAN.pattern}|\b(?:must|should not|only ever|not allowed)\b", re.IGNORECASE)
_BY_CUE = ((Cue.GOAL, Kind.GOAL), (Cue.OBLIGATION, Kind.OBLIGATION), (Cue.LESSON, Kind.LESSON))
_BY_WEIGHT = tuple(Kind)
_BY_ROLE = {Role.TASKS: Kind.OBLIGATION, Role.MEMORY: Kind.LESSON}
_SORTING = Cue.GOAL | Cue.OBLIGATION | Cue.LESSON | Cue.DONE | Cue.PAST | Cue.STATE


class Setting(NamedTuple):
    """What an item's place says of it."""

    kind: Kind | None = None
    stated: bool = False  # by a box, label or heading, and not merely by the file's role
    finished: bool = False  # it stands among finished things


def setting_of(item: Item, role: Role | None, reader: Reader) -> Setting:
    if item.ticked is not None:
        return Setting(Kind.OBLIGATION, stated=True, finished=item.ticked)
    if item.shape in (Shape.CODE, Shape.COLUMNS):
        return Setting()
    label = LABEL.match(item.body)
    own = item.body if item.shape is Shape.HEADING else label[0] if label else ""
    lead = item.lead if item.shape is Shape.BULLET and len(item.lead) < 80 else ""
    named = (
        reader.heading(own),
        reader.heading(lead) or _lead_in(lead, reader),
        *map(reader.heading, item.headings[::-1]),
    )
    titles = [cues & _SORTING for cues in named if cues & _SORTING]
    # A finished heading settles all that is under it, but for a part that is named as still open.
    if titles and (
        titles[0] & Cue.DONE
        or titles[0] & ~Cue.STATE == Cue.PAST
        or (not titles[0] & Cue.OBLIGATION and any(t & Cue.DONE for t in titles))
    ):
        return Setting(finished=True)
    for cue, kind in _BY_CUE:
        if titles and titles[0] & cue:
            return Setting(kind, stated=True)
    if item.shape is Shape.HEADING and own_ticket(item):
        return Setting(Kind.OBLIGATION, stated=True)
    return Setting(None if titles or not role or item.shape is Shape.FIELD else _BY_ROLE.get(role))


def _lead_in(lead: str, reader: Reader) -> int:
    """A list takes its kind from a sentence that leads into it, as in "Before the launch we must collect:"."""
    if not lead.rstrip("*").endswith((":", "：")) or not (sentences := reader.read(lead).sentences):
        return 0
    kind = Kind.OBLIGATION if _WE_MUST.search(lead) else kind_of(sentences[-1], Setting())
    return next((cue for cue, own in _BY_CUE if own is kind), 0)


def kinds_in(item: Item, role: Role | None, reader: Reader) -> set[Kind]:
    """Every kind that an item may be, erring on the side of its mattering."""
    setting = setting_of(item, role, reader)
    kinds = {kind_of(sentence, setting) for sentence in reader.read(item.body).sentences}
    return {Kind.STATE} if item.ticked else kinds | {setting.kind or Kind.STATE}


def is_standing_rule(reading: Reading, setting: Setting) -> bool:
    """A rule that an agent must know before it acts. A mere finding can wait in the archive."""
    orders = any(_ORDER.search(sentence.text) for sentence in reading.sentences)
    return orders or (setting.kind is Kind.LESSON and setting.stated and bool(reading.cues & Cue.IMPERATIVE))


def weightiest(kinds: Collection[Kind]) -> Kind:
    return next((kind for kind in _BY_WEIGHT if kind in kinds), Kind.STATE)


def kind_of(sentence: Sentence, setting: Setting) -> Kind:
    cues = sentence.cues
    stated = setting.kind if setting.stated else None
    is_status = cues & Cue.STATE and not cues & (Cue.OWED | Cue.LESSON)
    dated = cues & Cue.DEADLINE and not (cues & (Cue.DONE | Cue.PAST) or setting.finished or is_status)
    if stated in (Kind.GOAL, Kind.LESSON):
        return Kind.OBLIGATION if stated is Kind.LESSON and dated and cues & Cue.OBLIGATION else stated
    if cues & Cue.GOAL and not cues & Cue.DONE:
        return Kind.GOAL
    is_history = setting.finished and cues & Cue.PAST
    if is_history and cues & Cue.DONE and not cues & (Cue.DEFERRED | Cue.UNDONE | Cue.NEGATION | Cue.LESSON):
        return Kind.STATE
    if not cues & (Cue.OBLIGATION | Cue.LESSON) and _is_a_report(sentence, setting):
        return Kind.STATE
    if dated or (_MUST_DO.match(sentence.text) and not cues & (Cue.REASON | Cue.CONDITION)):
        return Kind.OBLIGATION
    explained_order = cues & Cue.IMPERATIVE and cues & Cue.REASON and not cues & Cue.QUESTION
    if stated or (cues & Cue.OBLIGATION and not explained_order):
        is_a_ban = cues & Cue.LESSON and cues & Cue.NEGATION and not (stated and cues & Cue.OBLIGATION)
        return Kind.LESSON if is_a_ban and _BAN.match(sentence.text) else Kind.OBLIGATION
    if cues & Cue.LESSON:
        return Kind.LESSON
    if cues & Cue.IMPERATIVE:
        is_a_rule = cues & (Cue.REASON | Cue.CONDITION) and not cues & Cue.QUESTION
        return setting.kind or (Kind.LESSON if is_a_rule else Kind.OBLIGATION)
    if cues & Cue.DEFERRED:
        return Kind.OBLIGATION
    is_a_reading = cues & Cue.PAST and sentence.numbers and sentence.words < 14
    return Kind.LESSON if cues & Cue.REASON and sentence.words > 6 and not (is_history or is_a_reading) else Kind.STATE


def _is_a_report(sentence: Sentence, setting: Setting) -> bool:
    """A measurement, a short remark on the past, or a step of something that is finished."""
    if sentence.cues & Cue.IMPERATIVE:
        return setting.finished
    remark = sentence.cues & Cue.PAST and sentence.words < 9 and not sentence.cues & (Cue.NEGATION | Cue.DEFERRED)
    return bool(remark or _MEASUREMENT.match(sentence.text))


def evictable(document: Document, role: Role, reader: Reader) -> list[Item]:
    """The facts and state of a file, from the top. Whatever may be a goal, obligation or lesson stays."""
    items, cueless = document.items, has_no_cue_language(document.text)

    def is_plain_state(item: Item) -> bool:
        if kinds_in(item, role if role is Role.TASKS else None, reader) != {Kind.STATE}:
            return False
        if item.ticked or any(
            reader.heading(title) & (Cue.STATE | Cue.DONE | Cue.PAST) for title in item.headings[-1:]
        ):
            return True
        doubtful = cueless or reader.read(item.body).cues & (Cue.NEGATION | Cue.DEADLINE | Cue.REASON)
        return not doubtful and (role is not Role.MEMORY or bool(_STATES_A_FACT.search(item.body)))

    return [
        item
        for at, item in enumerate(items)
        if item.shape in (Shape.BULLET, Shape.PARAGRAPH, Shape.ROW, Shape.NOTE)
        and not (item.depth or children(items, at) or item.body.rstrip("*").endswith(":"))
        and is_plain_state(item)
    ]
