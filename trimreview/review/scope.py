"""Which commits a review covers, and which of their trims are signed off."""

import re
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from trimreview.errors import TrimreviewError, Unreadable
from trimreview.git.history import History
from trimreview.review.documents import Documents
from trimreview.review.ledger import Decision, Ledger, SignedTrim, Start, is_decision, read_decision
from trimreview.review.trims import Trim

FIRST_REVIEW_TRIMS = 20
_DAY = 24 * 3600
_SECONDS = {"m": 60, "h": 3600, "d": _DAY, "w": 7 * _DAY, "mo": 30 * _DAY, "y": 365 * _DAY}
_AGO = re.compile(
    r"(\d{1,4})[ .]*(mo(?:nths?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?|y(?:ears?)?)(?:[ .]ago)?"
)
_KEY_PREFIX = 8


@dataclass(frozen=True)
class Scope:
    """With no range, the trims that are waiting for a sign-off."""

    since: str | None = None
    everything: bool = False
    commits: tuple[str, ...] = ()
    seat: str | None = None
    after: tuple[str, ...] | None = None  # for a side branch: the commits at which its own history begins

    def __post_init__(self) -> None:
        if sum(map(bool, (self.since, self.everything, self.commits))) > 1:
            raise TrimreviewError("Give only one of --since, --all and --commit.")

    @property
    def is_default(self) -> bool:
        return not (self.since or self.everything or self.commits)


class Range(NamedTuple):
    commits: Sequence[str]  # newest first
    span: str


def local_time(seconds: int, pattern: str = "%a %d %b %Y %H:%M") -> str:
    return datetime.fromtimestamp(seconds).strftime(pattern)


def parse_date(text: str) -> int | None:
    """Git's own parser takes any nonsense for "now", which would look like a night with no trims."""
    text = text.strip()
    midnight = datetime.now().replace(hour=0, minute=0, second=0, microsecond=0)
    if (days := {"today": 0, "yesterday": 1}.get(text.lower())) is not None:
        return int((midnight - timedelta(days)).timestamp())
    if ago := _AGO.fullmatch(text.lower()):
        return max(0, int(time.time()) - int(ago[1]) * _SECONDS["mo" if ago[2].startswith("mo") else ago[2][0]])
    with suppress(ValueError, OverflowError, OSError):
        return max(0, int(datetime.fromisoformat(text).timestamp()))
    return None


def since(history: History, text: str) -> Range:
    if commit := history.repo.resolve(text):
        later = history.repo.commits_between(commit, history.head or commit)
        return Range([c for c in history.ids if c in later], f"since {commit[:7]}")
    if (moment := parse_date(text)) is None:
        raise TrimreviewError(
            f"{text!r} is neither a commit nor a date. Try 2026-03-01, '3 days ago', 12h, yesterday or HEAD~10."
        )
    return Range([c for c in history.ids if history.times[c] >= moment], f"since {local_time(moment)}")


def first_review(history: History, count_trims: Callable[[str], int]) -> Start:
    """The last 24 hours, and never fewer than the latest trims."""
    yesterday = time.time() - _DAY
    length = max((at for at, commit in enumerate(history.ids, 1) if history.times[commit] >= yesterday), default=0)
    found = 0
    for at, commit in enumerate(history.ids):
        if found >= FIRST_REVIEW_TRIMS:
            break
        found, length = found + count_trims(commit), max(length, at + 1)
    return start_of(history, history.ids[:length])


def start_of(history: History, commits: Sequence[str]) -> Start:
    """The edge of a range: the parents that lie outside it."""
    if not commits:
        return Start(tuple(history.ids[:1]), int(time.time()))
    after = {parent for commit in commits for parent in history.parents[commit]}.difference(commits)
    return Start(tuple(sorted(after)), history.commit(commits[-1]).authored)


def commits_from(history: History, starts: Sequence[Start]) -> list[str]:
    """The commits after any of these starts, old ones that a merge has brought in among them."""
    covered: set[str] = set()
    for start in starts:
        later = history.age.keys() - history.ancestors(start.after)
        if any(commit not in history.age for commit in start.after):
            recent = (commit for commit in later if history.times[commit] >= start.time)
            later = {commit for commit in recent if history.commit(commit).authored >= start.time}
        covered |= later
    return [commit for commit in history.ids if commit in covered]


def signature(trim: Trim) -> SignedTrim:
    return SignedTrim(trim.commit.id, trim.path, " ".join(sorted({key[:_KEY_PREFIX] for key in trim.keys})))


def has_key(signed: SignedTrim, key: str) -> bool:
    return key[:_KEY_PREFIX] in signed.keys.split()


def came_before(trim: Trim, decision: Decision, documents: Documents) -> bool:
    """Whether the trim was made without knowing of the decision."""
    return decision.path not in documents.files(trim.parent)


class Withdrawal(NamedTuple):
    """A decision that a commit undid or reverted."""

    commit: str
    parent: str
    decision: Decision
    reverted: bool


def withdrawals(history: History, documents: Documents, ledger: Ledger, commits: Sequence[str]) -> list[Withdrawal]:
    by_path = {decision.path: decision for decision in ledger.decisions}
    by_name = {decision.name: decision for decision in ledger.decisions}
    found = []
    for commit in filter(history.parents.__getitem__, commits):
        parent = history.parents[commit][0]
        for path, old, new in history.changes(commit):
            if not old and path in by_path and (undone := by_name.get(by_path[path].undoes)):
                found.append(Withdrawal(commit, parent, undone, reverted=False))
            elif old and not new and is_decision(path) and path not in by_path:
                with suppress(Unreadable):  # deleting a damaged one is the cure
                    found.append(Withdrawal(commit, parent, read_decision(documents, old), reverted=True))
    return found


class SignOffs:
    """A sign-off rests on the decisions before it. When one of them is withdrawn, its trim is to be reviewed again."""

    def __init__(self, ledger: Ledger, history: History, documents: Documents, commits: Sequence[str]) -> None:
        self._documents, self._signoffs = documents, ledger.signoffs
        self._withdrawals = withdrawals(history, documents, ledger, commits)
        self._withdrawn: dict[tuple[str, str], list[Withdrawal]] = defaultdict(list)
        for withdrawal in self._withdrawals:
            for target in withdrawal.decision.items:
                self._withdrawn[target.path, target.key].append(withdrawal)
        self._signed: dict[tuple[str, str], list[Decision]] = defaultdict(list)
        for signoff in ledger.signoffs:
            for trim in signoff.trims:
                self._signed[trim.commit, trim.path].append(signoff)
        self._rewritten = [
            (signoff, keys)
            for signoff in ledger.signoffs
            if (keys := {key for t in signoff.trims if t.commit not in history.age for key in t.keys.split()})
        ]

    @property
    def reverts(self) -> list[Withdrawal]:
        """Those that no sign-off has seen."""
        reverted = (withdrawal for withdrawal in self._withdrawals if withdrawal.reverted)
        return [
            withdrawal
            for withdrawal in reverted
            if not any(self._follows(signoff, [withdrawal]) for signoff in self._signoffs)
        ]

    def name(self, trim: Trim) -> bool:
        """Whether a sign-off was of this very commit."""
        return (trim.commit.id, trim.path) in self._signed

    def cover(self, trim: Trim) -> bool:
        """After a rebase or squash, a trim is signed off if all that it deleted was."""
        withdrawn = [withdrawal for key in trim.keys for withdrawal in self._withdrawn.get((trim.path, key), ())]
        if signoffs := self._signed.get((trim.commit.id, trim.path)):
            return any(self._follows(signoff, withdrawn) for signoff in signoffs)
        prefixes = {key[:_KEY_PREFIX] for key in trim.keys}
        signed = [
            keys
            for signoff, keys in self._rewritten
            if prefixes & keys and came_before(trim, signoff, self._documents) and self._follows(signoff, withdrawn)
        ]
        return not prefixes.difference(*signed)

    def _follows(self, signoff: Decision, withdrawn: Sequence[Withdrawal]) -> bool:
        return all(signoff.path not in self._documents.files(withdrawal.parent) for withdrawal in withdrawn)
