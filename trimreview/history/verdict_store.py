"""Each commit's trims, verdicts and recoveries, worked out once and then remembered."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace

from trimreview.cache import Cache
from trimreview.config.model import Role
from trimreview.formats import forget_parsed_text
from trimreview.git.history import History
from trimreview.git.trees import Files
from trimreview.history.contexts import ContextBuilder
from trimreview.history.documents import Documents
from trimreview.history.recoveries import LaterWriting
from trimreview.history.related_work import RelatedWork
from trimreview.history.trims import deleted_items, may_have_trims, trims_of
from trimreview.history.written import added_entries
from trimreview.judging.cues import Reader, reader_for
from trimreview.judging.entry import Entry
from trimreview.judging.verdict import Verdict
from trimreview.judging.words import terms
from trimreview.model.facts import Recovered
from trimreview.model.finding import Finding
from trimreview.model.trim import Trim, TrimRef
from trimreview.record.items import Item

if TYPE_CHECKING:
    from trimreview.judging.judge import Judge


_T = TypeVar("_T")


class VerdictStore:
    """For one thread at a time."""

    def __init__(self, documents: Documents, history: History) -> None:
        config = documents.config
        self.documents, self._reader = documents, reader_for(config.judging.cues)
        roots = [commit for commit, parents in history.parents.items() if not parents]  # deepening moves them
        seats = [dataclasses.replace(seat, restore_to={}) for seat in config.seats]  # which changes no verdict
        self.cache = Cache(repr((str(documents.repo.common_dir), roots, seats, config.judging, config.former)))
        self.contexts = ContextBuilder(documents, self.cache)
        self._work = RelatedWork(documents)
        self.judged = 0  # trims, leaving out those that the cache had
        self._trims: dict[str, list[Trim]] = {}
        self._findings: dict[TrimRef, tuple[Finding, ...]] = {}
        self._recovered: dict[str, list[Recovered | None]] = {}
        self._later = LaterWriting(self.written, history, self._reader)

    @cached_property
    def judge(self) -> "Judge":
        """It is slow to import, and a run that finds every verdict in the cache never needs it."""
        from trimreview.judging.judge import Judge

        return Judge(self.documents.config.judging)

    def rest(self, history: History) -> None:
        """Keep the verdicts, and free all that it took to reach them."""
        self.cache.close()
        has_judged = self.contexts.index.size > 0
        self.documents.forget()
        self.contexts.forget()
        self._work.forget()
        self._later = LaterWriting(self.written, history, self._reader)
        if has_judged:
            _free_what_places_share(self._reader)

    def trims(self, history: History, commit: str) -> list[Trim]:
        if not may_have_trims(self.documents, history, commit):  # quicker than asking the cache
            return []
        if commit not in self._trims:
            trims = self._cached(f"trims {commit}", list[Trim], lambda: trims_of(self.documents, history, commit))
            place = self.documents.repo.place.key  # a repository's work trees and branches share the cache
            self._trims[commit] = [replace(trim, place=place) for trim in trims]
        return self._trims[commit]

    def written(self, history: History, commit: str) -> list[Entry]:
        """What a commit wrote into the record. A merge writes nothing."""
        changes = history.changes(commit)
        if len(history.parents[commit]) > 1 or not any(self.documents.config.role(each.path) for each in changes):
            return []

        def read() -> list[tuple[str, Role | None, Item]]:
            return [(entry.path, entry.role, entry.item) for entry in added_entries(self.documents, changes)]

        return [Entry(*row) for row in self._cached(f"written {commit}", list[tuple[str, Role | None, Item]], read)]

    def as_committed(self, history: History, trim: Trim) -> tuple[Finding, ...]:
        """A trim's findings, with nothing known of what came later."""
        if trim.ref not in self._findings:
            self._findings[trim.ref] = _as_findings(trim, self.verdicts(history, trim))
        return self._findings[trim.ref]

    def uncommitted(self, history: History, trim: Trim, files: Files) -> tuple[Finding, ...]:
        return _as_findings(trim, self._judge(history, trim, files))

    def verdicts(self, history: History, trim: Trim) -> list[tuple[Item, Verdict]]:
        def judge() -> list[tuple[Item, Verdict]]:
            self.judged += 1
            return self._judge(history, trim, self.documents.files(trim.commit.id))

        return self._cached(f"verdicts {_name(trim)}", list[tuple[Item, Verdict]], judge)

    def _judge(self, history: History, trim: Trim, files: Files) -> list[tuple[Item, Verdict]]:
        from trimreview.history.wholes import went_with
        from trimreview.judging.sections import judge_items

        context = self.contexts.build(history, trim, self.documents.files(trim.parent), files)
        judged = judge_items(self.judge, deleted_items(self.documents, trim), context)
        past = self.contexts.past(history, trim)

        wholes = went_with(judged, context)

        def in_context(item: Item, verdict: Verdict) -> Verdict:
            commits = self._work.commits(self.judge.match(item, context), past)
            is_promise = self._reader.is_promise(item.text)
            return replace(verdict, commits=commits, went_with=wholes.get(item, ""), is_promise=is_promise)

        return [(item, in_context(item, v) if v.flagged else v) for item, v in judged]

    def recoveries(self, history: History, flags: Sequence[Finding]) -> list[Recovered | None]:
        """For flags of one trim. Ask newest first: that is the cheap way."""
        trim = flags[0].trim
        if not self._later.can_reach(history, trim.commit.id):
            self._later = LaterWriting(self.written, history, self._reader)
        asked = [(flag.number, flag.assessment.fate, flag.assessment.vanished) for flag in flags]
        key = f"recoveries {_name(trim)} {self._later.latest_work} {asked}"
        if key not in self._recovered:
            self._recovered[key] = self._cached(
                key, list[Recovered | None], lambda: self._later.recoveries(trim.commit.id, flags)
            )
        return self._recovered[key]

    def _cached(self, key: str, kind: type[_T], work_out: Callable[[], _T]) -> _T:
        if (value := self.cache.get(key, kind)) is None:
            value = work_out()
            if not self.documents.problems:  # the next run has to meet, and report, the same problem
                self.cache.put(key, value)
        return value


def _free_what_places_share(reader: Reader) -> None:
    from trimreview.heap import give_back_free_memory
    from trimreview.judging.elsewhere import indexed

    forget_parsed_text()
    for remembered in (terms, reader.read, reader.sentence, indexed):
        remembered.cache_clear()
    give_back_free_memory()


def _name(trim: Trim) -> str:
    """The same in every work tree and branch, which share the cache."""
    return f"{trim.commit.id} {trim.parent} {trim.path}"


def _as_findings(trim: Trim, judged: Sequence[tuple[Item, Verdict]]) -> tuple[Finding, ...]:
    return tuple(Finding(trim, number, item, verdict) for number, (item, verdict) in enumerate(judged))
