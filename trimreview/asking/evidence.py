"""Choose what a reader needs in order to judge a trim's items."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from trimreview.asking.request import INSTRUCTION, Line, Request, Subject, fitting, in_batches, make_request, quoted
from trimreview.judging.context import TrimContext
from trimreview.judging.cues import Reader
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.verdict import Evidence
from trimreview.judging.words import Terms, terms
from trimreview.record.items import Item
from trimreview.record.secrets import mask_secrets

_MOST_PARTS = 12  # sentences of one item that get a search of their own
_LEAST_GAIN = 0.12  # the share of an item that a further passage must add
_BACKGROUND_PER_ITEM = 600  # characters


class Asked(NamedTuple):
    number: int
    item: Item
    commits_since: Sequence[str]  # the subjects of those made since it was written, newest first


class Example(NamedTuple):
    """A decision of the operator's."""

    action: str
    text: str


class TrimEvidence:
    def __init__(self, context: TrimContext, beyond: Index, examples: Sequence[Example], reader: Reader) -> None:
        """`beyond` has passages outside the record: those that the commit wrote, and those that pointers lead to."""
        self._context, self._beyond, self._examples, self._reader = context, beyond, examples, reader

    def requests(self, asked: Sequence[Asked], size: int) -> list[Request]:
        """Each is at most `size` characters long. Items get two thirds of the room."""
        room = size - len(INSTRUCTION) - 50
        for_items = 2 * room // 3
        subjects = [self._subject(each, for_items) for each in asked]
        return [
            make_request(self._background(batch, room - for_items), batch) for batch in in_batches(subjects, for_items)
        ]

    def _subject(self, asked: Asked, room: int) -> Subject:
        item, own = asked.item, terms(asked.item.text)
        text = quoted(item.text, room // 2)
        place = quoted(" > ".join(filter(None, [*item.headings[-2:], item.lead])), 160)
        left = room - len(text) - len(place) - 30
        examples = list(fitting(self._like_examples(own), left // 4))
        lines = chain(self._passages(item, own), self._commits(own, asked.commits_since))
        evidence = list(fitting(lines, left - sum(len(str(line)) + 3 for line in examples) - 30))
        return Subject(asked.number, text, place, evidence, examples, is_whole=len(text) < room // 2)

    def _passages(self, item: Item, own: Terms) -> Iterator[Line]:
        """The closest new passage, and then whichever hold most of what is still unexplained."""
        context, weights = self._context, self._context.record.weights(own)
        parts = [sentence.terms for sentence in self._reader.read(item.text).sentences[:_MOST_PARTS]]
        searches = dict.fromkeys([own, *parts])
        found = [*context.record.copies(item), *(e for part in searches for e in context.record.candidates(part, 5))]
        found += [copy for new in context.fresh.candidates(own, 3) for copy in context.record.copies(new.item)]
        found += [entry for part in searches for entry in self._beyond.candidates(part, 2)]
        pool = sorted(set(found), key=lambda entry: (not context.is_new(entry), len(entry.terms), entry.order))

        def weight(wanted: Terms, entry: Entry) -> int:
            return sum(weights[term] for term in wanted & entry.terms)

        missing, least = own, _LEAST_GAIN * sum(weights.values())
        length = min(900, max(320, len(item.body) + 120))
        for turn in range(6):
            new = [entry for entry in pool if context.is_new(entry) and weight(own, entry) > least]
            # The first two are judged on the whole item: a second home for it is evidence too.
            wanted = own if turn < 2 else missing
            best = max(new if new and not turn else pool, key=lambda entry: weight(wanted, entry), default=None)
            if not best or weight(wanted, best) <= least:
                return
            yield self._line("~", best, own, length)
            pool = [entry for entry in pool if entry.item.key != best.item.key]
            missing -= best.terms

    def _line(self, mark: str, entry: Entry, wanted: Terms, length: int) -> Line:
        context, item = self._context, entry.item
        source = (
            context.record.evidence(entry)
            if entry.role
            else Evidence(entry.path, item.start, "outside", item.text, item.key)
        )
        facts = ["new"] if mark == "~" and context.is_new(entry) else []
        if not entry.live:
            facts.append(entry.role or "outside the notes")
        elif not context.loads(entry):
            facts.append("past the part that is read")
        where = [] if entry.path == context.after.path else [quoted(entry.path, 200)[-50:]]
        where += [quoted(heading, 40) for heading in item.headings[-1:]]
        box = {True: "[x] ", False: "[ ] ", None: ""}[item.ticked]
        label = f"{mark} ({', '.join([*facts, *where])})" if facts or where else mark
        return Line(label, box + self._matching_part(item.body, wanted, length), source)

    def _matching_part(self, text: str, wanted: Terms, length: int) -> str:
        """A long passage's sentences that share most with the item, in their order."""
        if len(text) <= length:
            return quoted(text, length)
        sentences = self._reader.read(mask_secrets(text)).sentences  # first, since a secret may span two
        chosen: list[int] = []
        used = 0
        for at in sorted(range(len(sentences)), key=lambda at: -len(wanted & sentences[at].terms)):
            if not chosen or used + len(sentences[at].text) <= length:
                chosen.append(at)
                used += len(sentences[at].text) + 3
        return quoted(" … ".join(sentences[at].text for at in sorted(chosen)), length)

    def _commits(self, own: Terms, subjects: Sequence[str]) -> Iterator[Line]:
        weights = self._context.record.weights(own)
        alike = [subject for subject in dict.fromkeys(subjects) if len(own & terms(subject)) >= 2]
        alike.sort(key=lambda subject: -sum(weights[term] for term in own & terms(subject)))
        return (Line("commit since it was written:", quoted(subject, 140)) for subject in alike[:2])

    def _like_examples(self, own: Terms) -> Iterator[Line]:
        shared = [(len(own & terms(example.text)), example) for example in self._examples]
        shared.sort(key=lambda pair: -pair[0])
        for count, example in shared[:2]:
            if count >= max(2, len(own) / 4):
                yield Line(f'the operator once chose "{example.action}" for:', quoted(example.text, 200))

    def _background(self, batch: Sequence[Subject], room: int) -> list[Line]:
        """What the commit says and did. Few items get less of it."""
        context, room = self._context, min(room, 1200 + _BACKGROUND_PER_ITEM * len(batch))
        gone = "" if context.after.text else ", now deleted"
        about = [
            Line(f"file ({context.role}{gone}):", quoted(context.before.path, 200)),
            Line("message:", quoted(context.message, room // 4)),
        ]
        if context.changed_paths:
            about.append(
                Line("other files changed:", quoted(" ".join(dict.fromkeys(context.changed_paths)), room // 10))
            )
        subjects = (message.strip().partition("\n")[0] for message in context.earlier_messages)
        about += fitting((Line("earlier commit:", quoted(subject, 120)) for subject in subjects), room // 6)
        return list(fitting(chain(about, self._other_additions(batch)), room))

    def _other_additions(self, batch: Sequence[Subject]) -> Iterator[Line]:
        """What the commit wrote that no item's passages show, the most relevant first."""
        context, wanted = self._context, Terms().union(*(terms(subject.text) for subject in batch))
        shown = {line.source.key for subject in batch for line in subject.evidence if line.source}
        added = sorted(context.added, key=lambda e: (e.path != context.after.path, -len(wanted & e.terms), e.order))
        for new in (entry for entry in added if entry.item.key not in shown):
            for entry in [copy for copy in context.record.copies(new.item) if copy.path == new.path][:1]:
                yield self._line("added", entry, wanted, 300)
