"""Gather from the repository what a model needs to know of a trim, as that trim's commit left it."""

from collections.abc import Iterator, Sequence
from itertools import islice

from trimreview.asking.evidence import Asked, Example, TrimEvidence
from trimreview.asking.request import Request
from trimreview.checkout.checkout import Checkout
from trimreview.checkout.lookups import decided_item
from trimreview.git.repo import STORE
from trimreview.history.trims import differences
from trimreview.history.verdict_store import VerdictStore
from trimreview.judging.context import TrimContext
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.pointers import file_pointers
from trimreview.ledger.ledger import read_ledger
from trimreview.model.decision import SETTLING
from trimreview.model.trim import Trim
from trimreview.record.document import Document
from trimreview.record.items import Item

_MOST_FILES = 12  # outside the record
_MOST_EXAMPLES = 40


def requests_for(checkout: Checkout, store: VerdictStore, trim: Trim, size: int) -> list[Request]:
    """About each item that is flagged, or has no exact copy."""
    documents, history = checkout.documents, checkout.history
    findings = store.as_committed(history, trim)
    context = store.contexts.build(history, trim, documents.files(trim.parent), documents.files(trim.commit.id))
    if not (asked := [found for found in findings if found.verdict.flagged or not context.record.copies(found.item)]):
        return []
    with documents.overlooking_problems():
        beyond = _beyond_the_record(checkout, trim, context, [finding.item for finding in asked])
        examples = list(islice(_past_decisions(checkout, trim), _MOST_EXAMPLES))
    past = store.contexts.past(history, trim)
    dated = [Asked(f.number, f.item, [history.commit(c).subject for c in past.commits_since(f.item)]) for f in asked]
    return TrimEvidence(context, beyond, examples, checkout.reader).requests(dated, size)


def _beyond_the_record(checkout: Checkout, trim: Trim, context: TrimContext, items: Sequence[Item]) -> Index:
    """The documents that new or deleted text points to, and what the commit wrote in other documents."""
    documents, config = checkout.documents, checkout.config
    new = [entry.item for entry in context.added if entry.path == trim.new_path]
    pointers = (pointer for item in (*new, *items) for pointer in file_pointers(item, trim.new_path, context.documents))
    led_to = sorted({pointer.path for pointer in pointers if pointer.path and not config.listing(pointer.path)})
    passages = {path: context.read(path).items for path in led_to[:_MOST_FILES]}
    changes = sorted(differences(documents.files(trim.parent), documents.files(trim.commit.id)))
    written = [c for c in changes if c.new and not (config.listing(c.path) or c.path.startswith(STORE))]
    for path, old, _ in written[:_MOST_FILES]:
        before = documents.readable(path, old) or Document.empty(path)
        passages.setdefault(path, context.read(path).missing_from(before))
    index = Index()
    index.add([Entry(path, None, item) for path, found in passages.items() for item in found])
    return index


def _past_decisions(checkout: Checkout, trim: Trim) -> Iterator[Example]:
    """Newest first. Only those made before the trim count, or each decision would change every request."""
    documents, history = checkout.documents, checkout.history
    for decision in reversed(read_ledger(documents.repo, trim.parent, history.age, documents.files).in_force):
        for target in decision.items if decision.action in SETTLING else ():
            for parent in history.parents.get(target.commit, ())[:1]:
                if item := decided_item(documents, parent, target):
                    yield Example(decision.action, item.body)
