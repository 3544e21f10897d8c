"""Find the trims in a scope, judge them, and give each finding its status."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from trimreview.checkout.checkout import Checkout
from trimreview.errors import TrimreviewError
from trimreview.history.cache_warmer import CacheWarmer
from trimreview.history.verdict_store import VerdictStore
from trimreview.ledger.signoffs import SignOffs
from trimreview.model.decision import Start
from trimreview.model.facts import Opinion
from trimreview.model.finding import Finding
from trimreview.model.progress import Progress
from trimreview.model.report import Report, Reviewed
from trimreview.model.trim import Trim
from trimreview.review import scope as ranges
from trimreview.review.health import file_problems, range_problems, record_warnings
from trimreview.review.raised import RaisedFlags, name_of
from trimreview.review.scope import Range, Scope
from trimreview.review.second_look import SecondLook
from trimreview.status.resolve import resolve
from trimreview.today.cleared import ClearedAtSignOff
from trimreview.today.holdings import Holdings
from trimreview.today.today import Today
from trimreview.wording import local_time

if TYPE_CHECKING:
    from trimreview.asking.opinions import Opinions

_LISTED_AHEAD = 40  # trims: a screenful


class Scanner:
    def __init__(self, store: VerdictStore, *, keeps_flags: bool = False) -> None:
        """A review `keeps_flags` from one run to the next. The guard and the audit do not."""
        self._store, self._keeps_flags = store, keeps_flags
        self.opinions: Opinions | None = None
        self._first_review: dict[Scope, Start] = {}  # kept, so that new commits push no trim out of it

    def scan(
        self, checkout: Checkout, scope: Scope, progress: Progress, due: Callable[[], bool] | None = None
    ) -> Iterator[Report]:
        """Judge newest first. Yields a partial report whenever one is `due`, and the whole one at the end."""
        history, opinions = checkout.history, self.opinions
        holdings = Holdings(checkout, self._store.cache)
        unsafe = holdings.due_for_a_look()
        raised = RaisedFlags(checkout, self._store, scope, unsafe)
        if self._keeps_flags:
            raised.read()
        opinion_on = self._opinion_on(checkout, raised.due)
        today = Today(checkout, self._store, opinion_on=opinion_on, raised=raised.due, holdings=holdings)
        seat = checkout.config.seat(scope.seat) if scope.seat else None
        commits, span = self._range(checkout, scope)
        second_look = SecondLook(checkout, {*unsafe, *raised.due}, commits, scope)
        shared = history.ancestors(scope.after or ())
        narrowings = tuple(narrowing for narrowing in checkout.config.narrowings if narrowing.commit not in shared)
        outline = Report((), span, ranges.start_of(history, commits), narrowings=narrowings)
        problems = [*range_problems(checkout, commits), *raised.problems]
        warnings = list(record_warnings(checkout, second_look.reverts))
        trims: list[Reviewed] = []
        commits = [commit for commit in second_look.commits if commit not in shared]
        if opinions:
            opinions.collect(checkout)

        # They count as the newest, so that a squash's own trim takes a flag over.
        gone = [Reviewed(f[0].trim, today.with_facts(f, f[0].trim.keys), signed_off=True) for f in raised.gone]

        def report(*, is_whole: bool = False) -> Report:
            everything = resolve([*gone, *trims], checkout.ledger.came_after)
            if is_whole and self._keeps_flags:
                warnings.extend(raised.keep(self._under_review(checkout, scope, everything)))
            resolved = second_look.sift(everything)
            asked, (unreadable, unread) = opinions.count(resolved) if opinions else None, file_problems(checkout)
            return replace(
                outline,
                trims=resolved,
                problems=(*problems, *unreadable, *unread),
                unread=unread,
                warnings=(*warnings, *(asked.warnings if asked else ())),
                opinions=asked,
                waiting=opinions.waiting() if opinions else (),
            )

        # With no list to show first, each trim is judged as it is found, while its files are still at hand.
        judged, ahead = 0, _LISTED_AHEAD if due else 0
        with CacheWarmer(self._store, history, commits, seat) as warmer:
            for done, commit in enumerate(commits):
                progress("Reading commits", done, len(commits))
                warmer.consider(done)
                trims += second_look.to_judge(self._trims(checkout, commit, scope))
                is_last = done + 1 == len(commits)
                while len(trims) - judged > (0 if is_last else ahead):
                    if is_last:
                        progress("Judging", judged, len(trims))
                    if due and due():
                        yield report()
                    trim = trims[judged].trim
                    findings = today.with_facts(self._store.as_committed(history, trim), second_look.due_in(trim))
                    trims[judged] = replace(trims[judged], findings=findings)
                    judged += 1
        self._store.cache.save()
        yield report(is_whole=True)

    def _opinion_on(self, checkout: Checkout, raised: Container[object]) -> Callable[[Finding], Opinion | None]:
        """What another clone's model cleared settles no flag that was raised here."""
        opinions, cleared = self.opinions, ClearedAtSignOff(checkout.ledger) if self._keeps_flags else None

        def opinion_on(finding: Finding) -> Opinion | None:
            if opinions and (opinion := opinions.on(finding)):
                return opinion
            if cleared and finding.verdict.flagged and name_of(finding) not in raised:
                return cleared.on(finding)
            return None

        return opinion_on

    def raised(self, checkout: Checkout) -> Scope:
        """The commits of the flags that reviews have kept."""
        raised = RaisedFlags(checkout, self._store, Scope(everything=True))
        raised.read()
        commits = {commit for commit, _, _ in raised.due if commit in checkout.history.age}
        return Scope(commits=tuple(commits), gone=tuple(findings[0].trim.commit.id for findings in raised.gone))

    def _under_review(self, checkout: Checkout, scope: Scope, trims: list[Reviewed]) -> list[Reviewed]:
        """A look at old history adds nothing to the next review."""
        if scope.is_default:
            return trims
        if scope.commits or scope.gone or not any(reviewed.open_flags for reviewed in trims):
            return []
        with checkout.documents.overlooking_problems():
            commits = set(self._range(checkout, Scope(seat=scope.seat, after=scope.after)).commits)
        return [reviewed for reviewed in trims if reviewed.trim.commit.id in commits]

    def unsigned(self, checkout: Checkout, scope: Scope) -> int:
        """How many trims wait for a sign-off. None is judged."""
        commits, _ = self._range(checkout, scope)
        signoffs = SignOffs(checkout.ledger, checkout.history, commits)
        return sum(not signoffs.cover(trim) for commit in commits for trim in self._trims(checkout, commit, scope))

    def earliest_start(self, checkout: Checkout, scope: Scope, shown: Start | None) -> Start:
        """Where a first sign-off begins. However narrow it is, it drops nothing that a plain review would show."""
        seats = [seat.name for seat in checkout.config.seats] if scope.seat else []
        starts = [*filter(None, [shown]), *(self._first(checkout, Scope(seat=seat)) for seat in (None, *seats))]
        history = checkout.history
        longest = max((ranges.commits_from(history, [start]) for start in starts), key=len)
        return ranges.start_of(history, [commit for commit in longest if not history.is_cut_off(commit)])

    def _trims(self, checkout: Checkout, commit: str, scope: Scope) -> list[Trim]:
        seat = checkout.config.seat(scope.seat) if scope.seat else None
        return [trim for trim in self._store.trims(checkout.history, commit) if not seat or seat.lists(trim.path)]

    def _range(self, checkout: Checkout, scope: Scope) -> Range:
        history = checkout.history
        if scope.commits:
            ordered = sorted(set(named_commits(checkout, scope.commits)), key=history.age.__getitem__)
            return Range(ordered, f"commit {ordered[0][:7]}" if len(ordered) == 1 else f"{len(ordered)} commits")
        if scope.gone:
            return Range([], "commits that are gone")
        if scope.since:
            return ranges.since(history, scope.since)
        if scope.everything:
            return Range(history.ids, "the whole history")
        from_now = checkout.config.start
        if scope.after is not None:
            unreviewed = (from_now.after, *from_now.branches) if from_now else ()
            shared = history.ancestors([*scope.after, *unreviewed])
            return Range([commit for commit in history.ids if commit not in shared], "since the branch began")
        if checkout.repo.place.untracked:
            return Range(history.ids, "since the last sign-off")
        if checkout.ledger.has_begun:
            return Range(ranges.commits_from(history, checkout.ledger.starts), "since the last sign-off")
        starts = [self._first(checkout, scope), *checkout.ledger.starts]
        span = f"since {local_time(min(start.time for start in starts))}"
        span += " (earlier trims were not reviewed)" if from_now else ""
        return Range(ranges.commits_from(history, starts), span)

    def _first(self, checkout: Checkout, scope: Scope) -> Start:
        if from_now := checkout.config.start:
            return Start((from_now.after,), from_now.time)
        if scope not in self._first_review:
            start = ranges.first_review(checkout.history, lambda commit: len(self._trims(checkout, commit, scope)))
            self._first_review[scope] = start
        return self._first_review[scope]


def checkout_for(checkout: Checkout, scope: Scope) -> Checkout:
    """One whose history has the scope's commits."""
    return checkout.including(named_commits(checkout, scope.commits))


def named_commits(checkout: Checkout, revisions: Sequence[str]) -> Iterator[str]:
    for revision in revisions:
        if not (commit := revision if revision in checkout.history.age else checkout.repo.resolve(revision)):
            raise TrimreviewError(f"{revision!r} names no commit. See `git log` for those that exist.")
        yield commit
