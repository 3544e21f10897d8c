"""Which commits a review covers, and which of their trims are signed off."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from trimreview.errors import TrimreviewError
from trimreview.git.history import History
from trimreview.model.decision import Start
from trimreview.model.trim import Trim
from trimreview.wording import local_time

FIRST_REVIEW_TRIMS = 20
_DAY = 24 * 3600
_SECONDS = {"m": 60, "h": 3600, "d": _DAY, "w": 7 * _DAY, "mo": 30 * _DAY, "y": 365 * _DAY}
_AGO = re.compile(
    r"(\d{1,4})[ .]*(mo(?:nths?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?|y(?:ears?)?)(?:[ .]ago)?"
)


@dataclass(frozen=True)
class Scope:
    """With no range, the trims that are waiting for a sign-off."""

    since: str | None = None
    everything: bool = False
    commits: tuple[str, ...] = ()
    seat: str | None = None
    after: tuple[str, ...] | None = None  # for a side branch: the commits at which its own history begins
    gone: tuple[str, ...] = ()  # like `commits`, for those that only their flags are left of

    @classmethod
    def of(cls, trim: Trim) -> "Scope":
        return cls(gone=(trim.commit.id,)) if trim.is_gone else cls(commits=(trim.commit.id,))

    def __post_init__(self) -> None:
        if sum(map(bool, (self.since, self.everything, self.commits))) > 1:
            raise TrimreviewError("Give only one of --since, --all and --commit.")

    @property
    def is_default(self) -> bool:
        return not (self.since or self.everything or self.commits or self.gone)

    @property
    def names_commits(self) -> bool:
        """Which another history does not have."""
        return bool(self.commits or (self.since and not parse_date(self.since)))


class Range(NamedTuple):
    commits: Sequence[str]  # newest first
    span: str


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
