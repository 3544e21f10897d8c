"""Each commit's trims, verdicts and recoveries, worked out once and then remembered."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from trimreview.config.model import Role
from trimreview.git.history import Commit, History
from trimreview.git.trees import Files
from trimreview.history.cache import Cache
from trimreview.history.contexts import ContextBuilder
from trimreview.history.documents import Documents
from trimreview.history.recoveries import LaterWriting, Recovered
from trimreview.history.related_work import RelatedWork
from trimreview.history.trims import deleted_items, trims_of
from trimreview.judging.judge import Judge
from trimreview.judging.sections import judge_items
from trimreview.judging.verdict import Evidence, Fate, Kind, RelatedCommit, Verdict
from trimreview.model.finding import Finding, Status
from trimreview.model.trim import Trim, TrimRef
from trimreview.record.items import Item, as_item

Revise = Callable[[Sequence[Finding]], list[Finding]]


class VerdictStore:
    """For one thread at a time."""

    def __init__(self, documents: Documents, history: History) -> None:
        config = documents.config
        self.documents, self.judge = documents, Judge(config.judging)
        roots = [commit for commit, parents in history.parents.items() if not parents]  # deepening moves them
        self.cache = Cache(repr((str(documents.repo.common_dir), roots, config.seats, config.judging, config.former)))
        self.contexts = ContextBuilder(documents, self.cache)
        self._work = RelatedWork(documents)
        self.judged = 0  # trims, leaving out those that the cache had
        self._trims: dict[str, list[Trim]] = {}
        self._findings: dict[TrimRef, tuple[Finding, ...]] = {}
        self._recovered: dict[str, list[Recovered | None]] = {}
        self._later = LaterWriting(documents, history, self.judge.reader)

    def trims(self, history: History, commit: str) -> list[Trim]:
        if commit not in self._trims:
            rows = self._cached(
                f"trims {commit}", lambda: list(map(_pack_trim, trims_of(self.documents, history, commit)))
            )
            place = self.documents.repo.place.key
            self._trims[commit] = [_unpack_trim(history.commit(commit), row, place) for row in rows]
        return self._trims[commit]

    def as_committed(self, history: History, trim: Trim) -> tuple[Finding, ...]:
        """A trim's findings, with nothing known of what came later."""
        if trim.ref not in self._findings:
            self._findings[trim.ref] = _as_findings(trim, list(map(_unpack, self.remember(history, trim))))
        return self._findings[trim.ref]

    def findings(self, history: History, trim: Trim, revise: Revise = list) -> tuple[Finding, ...]:
        """The same, with the flags that later commits recovered. Ask newest first: that is the cheap way."""
        findings = revise(self.as_committed(history, trim))
        # Words cannot tell when a loss is recovered that they did not see.
        if flags := [f for f in findings if f.copy_gone or (f.verdict.flagged and f.verdict.fate is not Fate.KEPT)]:
            for flag, recovery in zip(flags, self._recoveries(history, trim, flags), strict=True):
                if recovery:
                    commit, closed, note = recovery
                    recovered = replace(flag, status=Status.RECOVERED, proof=commit, put_back=not closed, note=note)
                    findings[flag.number] = recovered
        return tuple(findings)

    def uncommitted(self, history: History, trim: Trim, files: Files) -> tuple[Finding, ...]:
        return _as_findings(trim, self._judge(history, trim, files))

    def remember(self, history: History, trim: Trim) -> list[Any]:
        """A trim's verdicts, as the cache holds them."""

        def judge() -> list[Any]:
            self.judged += 1
            return [_pack(*judged) for judged in self._judge(history, trim, self.documents.files(trim.commit.id))]

        return self._cached(f"verdicts {_name(trim)}", judge)

    def _judge(self, history: History, trim: Trim, files: Files) -> list[tuple[Item, Verdict]]:
        context = self.contexts.build(history, trim, self.documents.files(trim.parent), files)
        judged = judge_items(self.judge, deleted_items(self.documents, trim), context)
        past = self.contexts.past(history, trim)

        def with_commits(item: Item, verdict: Verdict) -> Verdict:
            return replace(verdict, commits=self._work.commits(self.judge.match(item, context), past))

        return [(item, with_commits(item, v) if v.flagged else v) for item, v in judged]

    def _recoveries(self, history: History, trim: Trim, flags: Sequence[Finding]) -> list[Recovered | None]:
        if not self._later.can_reach(history, trim.commit.id):
            self._later = LaterWriting(self.documents, history, self.judge.reader)
        key = f"recoveries {_name(trim)} {self._later.latest_work} {[flag.number for flag in flags]}"
        if key not in self._recovered:
            self._recovered[key] = self._cached(key, lambda: self._later.recoveries(trim.commit.id, flags))
        return self._recovered[key]

    def _cached(self, key: str, work_out: Callable[[], list[Any]]) -> list[Any]:
        rows: list[Any] | None = self.cache.get(key)
        if rows is None:
            rows = work_out()
            if not self.documents.problems:  # the next run has to meet, and report, the same problem
                self.cache.put(key, rows)
        return rows


def _name(trim: Trim) -> str:
    """The same in every work tree and branch, which share the cache."""
    return f"{trim.commit.id} {trim.parent} {trim.path}"


def _as_findings(trim: Trim, judged: Sequence[tuple[Item, Verdict]]) -> tuple[Finding, ...]:
    return tuple(
        Finding(trim, number, item, verdict, Status.OPEN if verdict.flagged else Status.CLEAR)
        for number, (item, verdict) in enumerate(judged)
    )


def _pack_trim(trim: Trim) -> list[Any]:
    return [trim.seat, trim.role, trim.path, trim.new_path, trim.old, trim.new, trim.parent, trim.keys]


def _unpack_trim(commit: Commit, row: list[Any], place: str) -> Trim:
    seat, role, path, new_path, old, new, parent, keys = row
    return Trim(commit, seat, Role(role), path, new_path, old, new, parent, tuple(keys), place)


def _pack(item: Item, v: Verdict) -> list[Any]:
    return [item, v.kind, v.fate, v.score, v.why, v.flagged, v.notice, v.evidence, v.vanished, v.is_plain, v.commits]


def _unpack(row: list[Any]) -> tuple[Item, Verdict]:
    fields, kind, fate, score, why, flagged, notice, evidence, vanished, is_plain, related = row
    passages = tuple(Evidence(*passage) for passage in evidence)
    commits = tuple(RelatedCommit(*row[:3], *map(tuple, row[3:])) for row in related)
    return as_item(fields), Verdict(
        Kind(kind), Fate(fate), score, why, flagged, notice, passages, tuple(vanished), is_plain, commits
    )
