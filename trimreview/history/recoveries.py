"""Follow flagged items forward in time, to the commit that recovered them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from operator import attrgetter

from trimreview.git.history import History
from trimreview.git.repo import OUR_SUBJECT
from trimreview.judging.cues import Reader
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.model.decision import is_decision
from trimreview.model.facts import Recovered
from trimreview.model.finding import Finding
from trimreview.record.items import Item, Shape, content_key

_PASSAGE = attrgetter("path", "item.key", "item.headings")


def is_agents_work(history: History, commit: str) -> bool:
    """Our own commits recover nothing: their effect is the decision, which can be undone."""
    is_ours = history.commit(commit).subject.startswith(OUR_SUBJECT)
    return not (is_ours and any(is_decision(change.path) for change in history.changes(commit)))


class LaterWriting:
    """An index of what was written after some commit. It can only be moved back in time."""

    def __init__(self, written: Callable[[History, str], list[Entry]], history: History, reader: Reader) -> None:
        self._written, self._history, self._reader = written, history, reader
        self._later = Index()
        self._written_in: dict[object, str] = {}  # the first commit to write each passage
        self._age = 0

    @cached_property
    def latest_work(self) -> str:
        """The newest commit that could recover anything."""
        return next((commit for commit in self._history.ids if is_agents_work(self._history, commit)), "")

    def can_reach(self, history: History, commit: str) -> bool:
        return history is self._history and self._age <= history.age[commit]

    def recoveries(self, commit: str, flags: Sequence[Finding]) -> list[Recovered | None]:
        """For each flag of this commit."""
        from trimreview.judging.recovery import find_recovery

        history = self._history
        for later in history.ids[self._age : history.age[commit]]:
            if is_agents_work(history, later):
                entries = [_subject(history, later), *self._written(history, later)]
                self._later.add(entries)
                self._written_in |= dict.fromkeys(map(_PASSAGE, entries), later)
        self._age = history.age[commit]
        found = (find_recovery(flag.item, flag.assessment, self._later, self._reader) for flag in flags)
        return [self._describe(*recovery) if recovery else None for recovery in found]

    def _describe(self, entry: Entry, closed: bool) -> Recovered:
        return Recovered(self._written_in[_PASSAGE(entry)], entry.path if entry.role else "", closed)


def _subject(history: History, commit: str) -> Entry:
    subject = history.commit(commit).subject
    return Entry(commit, None, Item(1, 1, subject, subject, content_key(subject), Shape.PARAGRAPH))
