"""Follow pinned and restored items through their rewordings."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.lookups import decided_item
from trimreview.git.trees import Files
from trimreview.history.verdict_store import VerdictStore
from trimreview.judging.verdict import Fate
from trimreview.judging.words import terms
from trimreview.model.decision import Action, Decision, Wording
from trimreview.model.facts import Pinned
from trimreview.model.finding import Finding
from trimreview.model.trim import Trim
from trimreview.record.document import Document
from trimreview.record.items import Item

if TYPE_CHECKING:
    from trimreview.today.pin_judge import PinJudge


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
    def judge(self) -> "PinJudge":
        from trimreview.today.pin_judge import PinJudge

        return PinJudge(self._checkout)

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
        pins, verdict = self._by_key[key], self.judge.verdict(finding, files)
        if verdict.flagged:
            pin = next((pin for pin in reversed(pins) if self._holds_for(pin, finding.trim)), None)
            return Pinned(pin.decision, verdict) if pin else None
        is_after = self._checkout.ledger.came_after(finding.trim, pins[0].decision)
        return (
            Pinned(pins[0].decision, verdict)
            if finding.verdict.flagged and is_after and self.judge.was_closed(finding, files)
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
                verdict = finding and self.judge.verdict(finding, None)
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
        trim = findings[0].trim
        lines = [item.start for item in self._checkout.documents.document(trim.path, trim.old).items if item.key == key]
        return next((f for f in findings for line in lines if f.item.start <= line <= f.item.end), None)
