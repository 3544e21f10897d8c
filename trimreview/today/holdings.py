"""What the files hold today: whether a restore lasted, and whether an item's only copy is still there."""

from functools import cached_property

from trimreview.cache import Cache
from trimreview.checkout.checkout import Checkout
from trimreview.config.model import Role
from trimreview.git.repo import STORE
from trimreview.judging.index import Index
from trimreview.judging.verdict import Evidence, Fate, Kind
from trimreview.judging.words import terms
from trimreview.model.decision import Action, Decision, FileEdit, Watch
from trimreview.model.facts import Recovered
from trimreview.model.finding import Decided, Finding, HeldOutside, PartOf, Repeat, Shared, Status
from trimreview.model.trim import Trim
from trimreview.record.document import Document

_SAME_COPY = 0.7  # the share of its words that a copy keeps through an edit


def only_copy(finding: Finding) -> Evidence | None:
    """The passage outside the live files that keeps an item from being flagged."""
    verdict = finding.assessment
    if verdict.flagged or not verdict.evidence or verdict.kind is Kind.STATE:
        return None
    copy, opinion = verdict.evidence[0], finding.opinion
    if opinion and not (opinion.doubt or (opinion.source and opinion.source.path == copy.path)):
        return None  # the model did not miss it, for reasons of its own
    is_outside = copy.role == "outside" or not Role(copy.role).live
    is_archived_lesson = verdict.fate is Fate.KEPT and verdict.kind is Kind.LESSON
    return copy if is_outside and (verdict.fate in (Fate.BURIED, Fate.ELSEWHERE) or is_archived_lesson) else None


def watch_for(finding: Finding) -> Watch | None:
    item = finding.item.key, finding.trim.commit.id, finding.trim.path
    match finding.answer:
        case Decided(decision):
            return Watch(*item, decision=decision.name)
        case Recovered(commit):
            return Watch(*item, proof=commit)
        case Repeat(Trim() as first):
            return Watch(*item, proof=first.commit.id)
        case PartOf():
            return Watch(*item, proof=finding.trim.commit.id)
        case Repeat() | Shared() | HeldOutside():
            return Watch(*item)
    if finding.status is Status.CLEAR and (copy := only_copy(finding)):
        return Watch(*item, copy_path=copy.path, copy_key=copy.key)
    return None


class Holdings:
    """A quick look at one file answers nearly every question. Only when it fails is the whole record read."""

    def __init__(self, checkout: Checkout, cache: Cache) -> None:
        self._checkout, self._cache = checkout, cache
        self._keys: dict[str, frozenset[str]] = {}

    def due_for_a_look(self) -> set[tuple[str, str, str]]:
        """The commit, path and key of each signed-off item that may not be safe any more."""
        ledger = self._checkout.ledger
        watched = (watch for signoff in ledger.signoffs for watch in signoff.watched if not self._proof_stands(watch))
        unsettled = (d for d in ledger.in_force if d.name in self._not_written or d.action is Action.LATER)
        targets = (target for decision in unsettled for target in decision.items)
        return {(w.commit, w.path, w.key) for w in watched} | {(t.commit, t.path, t.key) for t in targets}

    def restore_lasted(self, finding: Finding, decision: Decision) -> bool:
        """If its commit did write the item, whichever commit took it out again is a trim, and answers for that."""
        return decision.name not in self._not_written or self._holds(finding)

    def recovery_lasted(self, finding: Finding, recovery: Recovered) -> bool:
        """A line that another branch put back may have gone in the merge, which takes it for this very deletion."""
        if finding.trim.is_gone:
            return True
        history = self._checkout.history
        return recovery.closed or history.leads_to(finding.trim.commit.id, recovery.commit) or self._holds(finding)

    def recovery_of_gone(self, flag: Finding) -> Recovered | None:
        """With no commits to follow, today's record must have the item, and not just what its trim had left."""
        from trimreview.judging.recovery import find_recovery

        checkout, trim, verdict = self._checkout, flag.trim, flag.assessment
        if not (found := find_recovery(flag.item, verdict, self._record, checkout.reader)):
            return None
        left = {*checkout.documents.document(trim.new_path, trim.new).keys, *(each.key for each in verdict.evidence)}
        key = found.entry.item.key
        if key == flag.item.key or (key not in left and verdict.fate is not Fate.KEPT):
            return Recovered(checkout.history.head or "", found.entry.path, found.closed)
        return None

    def _holds(self, finding: Finding) -> bool:
        from trimreview.judging.recovery import find_recovery

        return bool(find_recovery(finding.item, finding.assessment, self._record, self._checkout.reader))

    def has_copy(self, copy: Evidence) -> bool:
        """It may have been edited, or moved to any other document."""
        if copy.key in self._keys_of(copy.path):
            return True
        wanted = terms(copy.text)
        candidates = [*self._document(copy.path).items, *(entry.item for entry in self._record.candidates(wanted, 5))]
        if any(len(wanted & terms(item.text)) >= _SAME_COPY * len(wanted) for item in candidates):
            return True
        return any(copy.text in text for text in self._texts)

    def _proof_stands(self, watch: Watch) -> bool:
        if watch.decision:
            return watch.decision in self._checkout.ledger.names_in_force
        if watch.copy_path:
            return watch.copy_key in self._keys_of(watch.copy_path)
        return watch.proof in self._checkout.history.age

    @cached_property
    def _not_written(self) -> set[str]:
        """The restores whose text is not all in today's files, nor in the commit that now holds their decision."""
        restores = (decision for decision in self._checkout.ledger.in_force if decision.action is Action.RESTORE)
        missing = {d.path: d for d in restores if not all(self._keys_of(e.path).issuperset(e.wrote) for e in d.edits)}
        history, written = self._checkout.history, set[str]()
        for commit in history.ids:
            if len(written) == len(missing):
                break
            for path, old, _ in history.changes(commit):
                if path in missing and not old and all(self._has_written(commit, e) for e in missing[path].edits):
                    written.add(path)
        return {decision.name for path, decision in missing.items() if path not in written}

    def _has_written(self, commit: str, edit: FileEdit) -> bool:
        name = f"wrote {commit} {edit.path} {edit.wrote}"
        if self._cache.get(name, bool):
            return True
        documents = self._checkout.documents
        changed = {path: new for path, _, new in self._checkout.history.changes(commit)}
        document = documents.readable(edit.path, changed.get(edit.path) or documents.files(commit).get(edit.path))
        if has_written := bool(document and document.keys.issuperset(edit.wrote)):
            self._cache.put(name, True)
        return has_written

    @cached_property
    def _record(self) -> Index:
        index = Index()
        for path in self._checkout.files:
            if role := self._checkout.config.role(path):
                index.put(self._document(path), role)
        return index

    @cached_property
    def _texts(self) -> list[str]:
        return [self._document(path).text for path in self._checkout.files if not path.startswith(STORE)]

    def _keys_of(self, path: str) -> frozenset[str]:
        if path not in self._keys:
            self._keys[path] = self._document(path).keys
        return self._keys[path]

    def _document(self, path: str) -> Document:
        return self._checkout.readable(path) or Document.empty(path)
