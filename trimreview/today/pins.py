"""Follow pinned and restored items through their rewordings. Any loss of one, or change to it, is a flag."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.lookups import decided_item
from trimreview.git.trees import Files
from trimreview.history.verdict_store import VerdictStore
from trimreview.judging.closure import is_closed, stands_closed
from trimreview.judging.entry import Entry
from trimreview.judging.rewording import change_of_sense
from trimreview.judging.verdict import Change, Evidence, Fate, Kind, Verdict
from trimreview.judging.weakening import vanished_runs
from trimreview.judging.words import Terms, terms
from trimreview.model.decision import Action, Decision, Wording
from trimreview.model.facts import Pinned, Recovered
from trimreview.model.finding import Finding
from trimreview.model.trim import Trim
from trimreview.record.document import Document
from trimreview.record.items import Item, own_ticket
from trimreview.record.restored import is_ours, without_mark

_EDITED = 0.6  # the share of their words that two versions of one item have in common


class Step(NamedTuple):
    """What the next trim of a pinned item did to it."""

    commit: str
    fate: str
    text: str  # before the trim
    path: str  # of the version that survives, or else of the trim
    key: str


class Pin(NamedTuple):
    decision: Decision
    wordings: list[Wording]  # oldest first
    end: Step | None  # the trim that closed or lost it


class Pins:
    def __init__(self, checkout: Checkout, store: VerdictStore) -> None:
        self._checkout, self._store = checkout, store

    @cached_property
    def pins(self) -> list[Pin]:
        """Oldest first."""
        return [
            self._follow(decision, wording)
            for decision in self._checkout.ledger.in_force
            if decision.action in (Action.PIN, Action.RESTORE)
            for wording in decision.pinned
        ]

    def standing(self, wording: Wording) -> tuple[Document, Item] | None:
        """Where a live file holds it today."""
        for document in sorted(self._live, key=lambda document: document.path != wording.path):
            if wording.key in document.keys:
                return document, next(item for item in document.items if item.key == wording.key)
        return None

    @cached_property
    def _live(self) -> list[Document]:
        checkout = self._checkout
        return list(filter(None, map(checkout.readable, filter(checkout.config.is_live, checkout.files))))

    def among(self, findings: Sequence[Finding], files: Files | None) -> dict[int, Pinned]:
        """For the findings of one trim, by number. `files` are those that an uncommitted one leaves."""
        found = {}
        for key in self._by_key.keys() & findings[0].trim.keys:
            if (finding := self._finding_with(key, findings)) and (pinned := self._pinned(finding, key, files)):
                found[finding.number] = pinned
        return found

    def _pinned(self, finding: Finding, key: str, files: Files | None) -> Pinned | None:
        """A pin raises a flag that words did not, and takes theirs away once the record shows the item as closed."""
        pins, verdict = self._by_key[key], self._strict_verdict(finding, files)
        if verdict.flagged:
            pin = next((pin for pin in reversed(pins) if self._holds_for(pin, finding.trim)), None)
            return Pinned(pin.decision, verdict) if pin else None
        is_after = self._checkout.ledger.came_after(finding.trim, pins[0].decision)
        return (
            Pinned(pins[0].decision, verdict)
            if finding.verdict.flagged and is_after and self._was_closed(finding, files)
            else None
        )

    @cached_property
    def _by_key(self) -> dict[str, list[Pin]]:
        found: dict[str, list[Pin]] = {}
        for pin in self.pins:
            for wording in pin.wordings:
                found.setdefault(wording.key, []).append(pin)
        return found

    def _holds_for(self, pin: Pin, trim: Trim) -> bool:
        age = self._checkout.history.age
        was_closed = pin.end and pin.end.fate == Fate.DONE and age.get(trim.commit.id, -1) < age[pin.end.commit]
        return self._checkout.ledger.came_after(trim, pin.decision) and not was_closed

    def _follow(self, decision: Decision, first: Wording) -> Pin:
        wordings, after = [first], decision.items[0].commit if decision.items else ""
        while not self.standing(wordings[-1]) and (step := self._next_step(decision, wordings[-1].key, after)):
            if step.fate not in (Fate.KEPT, Fate.WEAKENED):
                return Pin(decision, wordings, step)
            wordings.append(Wording(step.path, step.key))
            after = step.commit
        if wordings == [first] and not self.standing(first):
            wordings += self._after_a_rebase(decision, first.path)
        return Pin(decision, wordings, None)

    def _after_a_rebase(self, decision: Decision, path: str) -> Iterator[Wording]:
        """A rebase can renumber a restored task in the very commit that wrote it, so that no trim shows that."""
        checkout = self._checkout
        if len(decision.items) > 1:
            return
        for target in decision.items:
            for parent in checkout.history.parents.get(target.commit, ())[:1]:
                was, today = decided_item(checkout.documents, parent, target), checkout.readable(path)
                wanted = terms(was.body) if was else None
                like = (i for i in (today.items if today else ()) if wanted and wanted <= terms(i.body))
                yield from (Wording(path, item.key) for item in islice(like, 1))

    def _next_step(self, decision: Decision, key: str, after: str) -> Step | None:
        """It is cached, or every run would read the history since the oldest restore."""
        cache, name = self._store.cache, f"step {decision.name} {key} {after}"
        if (known := cache.get(name, Step)) and known.commit in self._checkout.history.age:
            return known
        with self._checkout.documents.overlooking_problems():
            step = next(self._steps(decision, key, after), None)
        if step:
            cache.put(name, step)
        return step

    def _steps(self, decision: Decision, key: str, after: str) -> Iterator[Step]:
        history, decided = self._checkout.history, decision.seconds
        recent = [commit for commit in history.ids if history.times[commit] >= decided]
        for commit in reversed(history.ids[: history.age[after]] if after in history.age else recent):
            for trim in self._store.trims(history, commit):
                if key not in trim.keys or not (
                    decision.action is Action.PIN or self._checkout.ledger.came_after(trim, decision)
                ):
                    continue
                finding = self._finding_with(key, self._store.as_committed(history, trim))
                verdict = finding and self._strict_verdict(finding, None)
                if finding and verdict and verdict.fate in (Fate.KEPT, Fate.WEAKENED) and verdict.evidence:
                    yield Step(
                        commit, verdict.fate, finding.item.body, verdict.evidence[0].path, verdict.evidence[0].key
                    )
                elif finding and verdict:
                    yield Step(commit, Fate.LOST if verdict.flagged else Fate.DONE, finding.item.body, trim.path, key)

    def _finding_with(self, key: str, findings: Sequence[Finding]) -> Finding | None:
        """Its own, or that of the section which went with it."""
        if own := next((finding for finding in findings if finding.item.key == key), None):
            return own
        lines = [item.start for item in self._before(findings[0]).items if item.key == key]
        return next((f for f in findings for line in lines if f.item.start <= line <= f.item.end), None)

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

    def _strict_verdict(self, finding: Finding, files: Files | None) -> Verdict:
        """Only a live copy that says the same, or a close that is written in the record, accounts for a pinned item."""
        verdict, item = finding.verdict, finding.item
        if is_ours(item.body) or self._was_closed(finding, files):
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

    def _was_closed(self, finding: Finding, files: Files | None) -> bool:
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
