"""Find the trims in a scope, judge them, and give each finding its status."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from trimreview.checkout.checkout import Checkout
from trimreview.errors import TrimreviewError
from trimreview.history.cache_warmer import CacheWarmer
from trimreview.history.verdict_store import VerdictStore
from trimreview.ledger.signoffs import SignOffs
from trimreview.model.decision import Start
from trimreview.model.progress import Progress
from trimreview.model.report import Report, Reviewed
from trimreview.model.trim import Trim
from trimreview.review import scope as ranges
from trimreview.review.health import file_problems, range_problems, record_warnings
from trimreview.review.scope import Range, Scope
from trimreview.review.second_look import SecondLook
from trimreview.status.resolve import resolve
from trimreview.today.today import Today
from trimreview.wording import local_time

if TYPE_CHECKING:
    from trimreview.asking.opinions import Opinions

_LISTED_AHEAD = 40  # trims: a screenful


class Scanner:
    def __init__(self, store: VerdictStore) -> None:
        self._store = store
        self.opinions: Opinions | None = None
        self._first_review: dict[Scope, Start] = {}  # kept, so that new commits push no trim out of it

    def scan(
        self, checkout: Checkout, scope: Scope, progress: Progress, due: Callable[[], bool] | None = None
    ) -> Iterator[Report]:
        """Judge newest first. Yields a partial report whenever one is `due`, and the whole one at the end."""
        history, opinions = checkout.history, self.opinions
        today = Today(checkout, self._store, opinion_on=opinions.on) if opinions else Today(checkout, self._store)
        seat = checkout.config.seat(scope.seat) if scope.seat else None
        commits, span = self._range(checkout, scope)
        second_look, shared = SecondLook(checkout, today.holdings, commits, scope), history.ancestors(scope.after or ())
        narrowings = tuple(narrowing for narrowing in checkout.config.narrowings if narrowing.commit not in shared)
        outline = Report((), span, ranges.start_of(history, commits), narrowings=narrowings)
        problems = range_problems(checkout, commits)
        warnings = list(record_warnings(checkout, second_look.reverts))
        trims: list[Reviewed] = []
        commits = [commit for commit in second_look.commits if commit not in shared]
        if opinions:
            opinions.collect(checkout)

        def report() -> Report:
            resolved = second_look.sift(resolve(trims, checkout.ledger.came_after))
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
        yield report()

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
        if scope.since:
            return ranges.since(history, scope.since)
        if scope.everything:
            return Range(history.ids, "the whole history")
        if scope.after is not None:
            shared = history.ancestors(scope.after)
            return Range([commit for commit in history.ids if commit not in shared], "since the branch began")
        if checkout.repo.place.untracked:
            return Range(history.ids, "since the last sign-off")
        if checkout.ledger.has_begun:
            return Range(ranges.commits_from(history, checkout.ledger.starts), "since the last sign-off")
        starts = [self._first(checkout, scope), *checkout.ledger.starts]
        return Range(ranges.commits_from(history, starts), f"since {local_time(min(s.time for s in starts))}")

    def _first(self, checkout: Checkout, scope: Scope) -> Start:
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
