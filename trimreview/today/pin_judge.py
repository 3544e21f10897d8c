"""Judge a pinned item: any loss of it, or change to it, is a flag."""

from msgspec.structs import replace

from trimreview.checkout.checkout import Checkout
from trimreview.git.trees import Files
from trimreview.judging.closure import is_closed, stands_closed
from trimreview.judging.entry import Entry
from trimreview.judging.rewording import change_of_sense
from trimreview.judging.verdict import Change, Evidence, Fate, Kind, Verdict
from trimreview.judging.weakening import vanished_runs
from trimreview.judging.words import Terms, terms
from trimreview.model.facts import Recovered
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.record.items import Item, own_ticket
from trimreview.record.restored import is_ours, without_mark

_EDITED = 0.6  # the share of their words that two versions of one item have in common


class PinJudge:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout

    def _before(self, finding: Finding) -> Document:
        return self._checkout.documents.document(finding.trim.path, finding.trim.old)

    def _successor(self, finding: Finding, files: Files | None) -> tuple[str, Item] | None:
        """What the trim wrote in its place. The judge's evidence may be an older copy, or another task."""
        trim, documents, own = finding.trim, self._checkout.documents, _terms(finding.item)

        def likeness(candidate: tuple[str, Item]) -> tuple[bool, float]:
            theirs = _terms(candidate[1])
            is_same = not change_of_sense(finding.item.body, candidate[1].body)
            return is_same, len(own & theirs) / max(len(own), 1) - len(theirs - own) / 1000

        new = documents.document(trim.new_path, trim.new).missing_from(self._before(finding))
        written = [(trim.new_path, item) for item in new if own & _terms(item) or not own]
        edited = [each for each in written if len(own & _terms(each[1])) >= _EDITED * len(own | _terms(each[1]))]
        return max(edited or [*self._evidence(finding, files)[1], *written], key=likeness, default=None)

    def _evidence(self, finding: Finding, files: Files | None) -> tuple[Document, list[tuple[str, Item]]]:
        """The judge's first passage, and its file."""
        if not finding.verdict.evidence:
            return Document.empty(""), []
        documents, (path, _, _, _, key) = self._checkout.documents, finding.verdict.evidence[0]
        files = documents.files(finding.trim.commit.id) if files is None else files
        document = documents.readable(path, files.get(path)) or Document.empty(path)
        return document, [(path, item) for item in document.items if item.key == key]

    def verdict(self, finding: Finding, files: Files | None) -> Verdict:
        """Only a live copy that says the same, or a close that is written in the record, accounts for a pinned item."""
        verdict, item = finding.verdict, finding.item
        if is_ours(item.body) or self.was_closed(finding, files):
            return replace(verdict, fate=Fate.DONE, flagged=False, why="The record shows it as closed.")
        flag = replace(verdict, score=1.0, flagged=True, notice=False, is_plain=True)
        if verdict.flagged:
            return flag
        flag = replace(flag, kind=Kind.OBLIGATION if verdict.kind is Kind.STATE else verdict.kind, fate=Fate.LOST)
        successor = self._successor(finding, files)
        role = successor and self._checkout.config.role(successor[0])
        if verdict.fate is Fate.BURIED or not (successor and role and role.live):
            return replace(flag, why="It is pinned, and no file that agents load holds it.")
        path, later = successor
        evidence, own, theirs = (Evidence(path, later.start, role, later.text, later.key),), _terms(item), _terms(later)
        if not (change := change_of_sense(item.body, later.body)):
            return replace(verdict, fate=Fate.KEPT, evidence=evidence)
        if 2 * len(own & theirs) < len(own):
            return replace(flag, evidence=evidence, why="It is pinned, and the record has little of it left.")
        flag = replace(flag, fate=Fate.WEAKENED, evidence=evidence, why=f"It is pinned. {change}")
        if theirs < own and (runs := vanished_runs(without_mark(item.body), theirs)):
            return replace(flag, vanished=tuple(run.text for run in runs))
        return replace(flag, vanished=(without_mark(item.body),), change=Change.CHANGED)

    def is_back(self, flag: Finding, recovery: Recovered) -> bool:
        """Words that would do for another item do not for a pinned one."""
        checkout = self._checkout
        versions = (files.get(recovery.path) for files in (checkout.documents.files(recovery.commit), checkout.files))
        documents = (checkout.documents.readable(recovery.path, blob) for blob in versions if blob)
        own = _terms(flag.item)
        alike = (item for document in filter(None, documents) for item in document.items if own <= _terms(item))
        return recovery.closed or any(not change_of_sense(flag.item.body, item.body) for item in alike)

    def was_closed(self, finding: Finding, files: Files | None) -> bool:
        checkout, verdict = self._checkout, finding.verdict
        if stands_closed(self._before(finding), finding.item, checkout.reader):
            return True
        if verdict.flagged:
            return False
        document, passages = self._evidence(finding, files)
        for path, item in passages:
            says_so = verdict.fate is Fate.DONE and is_closed(Entry(path, None, item), checkout.reader)
            if says_so or stands_closed(document, item, checkout.reader):
                return True
        return False


def _terms(item: Item) -> Terms:
    return terms(without_mark(item.body)).difference([own_ticket(item)])
