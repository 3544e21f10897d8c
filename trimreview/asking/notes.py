"""This morning's live record, and as much of it as a request has room for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from trimreview.asking.request import Line, quoted
from trimreview.checkout.checkout import Checkout
from trimreview.config.model import Role
from trimreview.judging.index import Index
from trimreview.judging.verdict import Evidence
from trimreview.judging.words import terms
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape

_NEAR = 0.4  # the share of an item's terms that a passage about it has
_LONGEST = 2000  # characters of one passage


class Notes:
    def __init__(self, checkout: Checkout, head: str) -> None:
        self._config, self._documents = checkout.config, checkout.documents
        files = checkout.documents.files(head)
        live = (
            checkout.documents.readable(path, files[path]) for path in sorted(files) if checkout.config.is_live(path)
        )
        self._files = [document for document in live if document]
        self._index = Index()
        for document in self._files:
            self._index.put(document, self._config.role(document.path))
        self._text = " ".join(" ".join(document.text.split()) for document in self._files)

    def holds(self, words: str) -> bool:
        return words in self._text

    def copy_of(self, item: Item) -> Evidence | None:
        return next(map(self._index.evidence, self._index.copies(item)), None)

    def nearest(self, text: str, most: int) -> list[Evidence]:
        wanted = terms(text)
        entries = sorted(self._index.candidates(wanted, 8), key=lambda entry: (-len(wanted & entry.terms), entry.order))
        return [self._index.evidence(e) for e in entries[:most] if len(wanted & e.terms) >= max(2, _NEAR * len(wanted))]

    def lines(self, asked: Sequence[str], since: str, room: int, *, with_the_rest: bool) -> list[Line]:
        """First what was written after the commit `since`, then what is most like the items, and then the rest."""
        earlier = self._documents.files(since)
        near = {(found.path, found.key) for text in asked for found in self.nearest(text, 2)}
        ranked = []
        for document in self._files:
            before = self._documents.readable(document.path, earlier.get(document.path)) or Document.empty(
                document.path
            )
            is_handoff, is_touched = self._config.role(document.path) is Role.HANDOFF, before.text != document.text
            for item in document.items:
                is_new, is_near = item.key not in before.keys, (document.path, item.key) in near
                if is_new or is_near or with_the_rest:
                    rank = not (is_near or (is_new and is_handoff)), not is_new, not is_handoff, not is_touched
                    ranked.append((rank, document.path, item))
        chosen: dict[str, list[Item]] = defaultdict(list)
        for _, path, item in sorted(ranked, key=lambda each: each[0]):
            cost = min(len(item.body), _LONGEST) + 10 + (0 if path in chosen else len(path) + 40)
            if cost <= room:
                chosen[path].append(item)
                room -= cost
        return [line for document in self._files for line in self._file_lines(document, chosen[document.path])]

    def _file_lines(self, document: Document, items: list[Item]) -> Iterator[Line]:
        role = self._config.role(document.path) or ""
        if items:
            yield Line(
                f"file ({role}{'' if len(items) == len(document.items) else ', in part'}):", quoted(document.path, 200)
            )
        for item in sorted(items, key=lambda item: item.start):
            source = Evidence(document.path, item.start, role, item.text, item.key)
            yield Line(
                "#" if item.shape is Shape.HEADING else "|", quoted(with_box(item), _LONGEST), source, is_proof=True
            )


def with_box(item: Item) -> str:
    return {True: "[x] ", False: "[ ] ", None: ""}[item.ticked] + item.body
