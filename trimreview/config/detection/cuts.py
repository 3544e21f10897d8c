"""Find the files that are cut again and again, in any language and under any name."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from trimreview.config.detection.files import PROSE, RULES, File, words_of
from trimreview.git.history import Change

_LEAST_CUTS = 3
_MOST_FILES, _MOST_VERSIONS = 25, 20  # that are read
_STRETCH = 50  # commits in a row. Of these, the shares that must change a file:
_BUSY_BESIDE_BUSIER, _BUSY = 0.5, 0.15
_BUSY_OUT_OF_SIGHT = 0.05  # in a hidden folder: its edits, against those of the busiest file
_CODE_IN_A_MANUAL = 0.2  # the share of its text
_FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
_NUMBER = re.compile(r"\w*\d\w*")
_SENTENCE = re.compile(r"\b\w+\W+\w+\W+\w|[^\W\x00-\u0dff]{4}")  # three words, or a script without spaces


class Edits:
    """What some commits, newest first, did to each path."""

    def __init__(self, commits: Sequence[Iterable[Change]] = (), text: Callable[[str], str] = lambda _: "") -> None:
        self._commits, self._text = len(commits), text
        self._changes: dict[str, dict[int, Change]] = defaultdict(dict)
        for age, changes in enumerate(commits):
            for change in changes:
                self._changes[change.path][age] = change
        self.counts = {path: len(changes) for path, changes in self._changes.items()}

    def often_cut(self, files: Iterable[File], all_files: Iterable[File]) -> list[File]:
        """Those of `files`. Manuals are cut too, so a file must also stand out among `all_files`."""
        most = max((file.edits for file in all_files if _may_be_notes(file)), default=0)
        busy = [file for file in files if _may_be_notes(file) and self._is_busy(file, most)]
        busy.sort(key=lambda file: -file.edits)
        return [file for file in busy[:_MOST_FILES] if not self.is_for_readers(file) and self._is_cut(file)]

    def _is_busy(self, file: File, most: int) -> bool:
        ages = list(self._changes.get(file.path, ()))
        if len(ages) <= _LEAST_CUTS:
            return False
        if file.path.startswith("."):
            return file.edits >= _BUSY_OUT_OF_SIGHT * most
        peak = max(bisect_left(ages, age + _STRETCH) - at for at, age in enumerate(ages))
        return peak / min(_STRETCH, self._commits) >= (_BUSY if 2 * file.edits >= most else _BUSY_BESIDE_BUSIER)

    def _is_cut(self, file: File) -> bool:
        cuts = 0
        for _, old, new in islice(self._changes[file.path].values(), _MOST_VERSIONS):
            cuts += bool(old and new and _loses_words(self._text(old), self._text(new)))
            if cuts == _LEAST_CUTS:
                return True
        return False

    def is_for_readers(self, file: File) -> bool:
        """A generated file, or a manual's page."""
        _, old, new = next(iter(self._changes[file.path].values()))
        text = self._text(new or old or "")
        if re.search(RULES["content"]["generated"], text[:300], re.IGNORECASE):
            return True
        if not file.folders or file.path.startswith("."):
            return False
        is_named_so = any(re.search(RULES["content"]["manual"], words_of(name)) for name in (*file.folders, file.title))
        return is_named_so or sum(map(len, _FENCED.findall(text))) > _CODE_IN_A_MANUAL * len(text)


def _may_be_notes(file: File) -> bool:
    defines_an_agent = file.folders[-2:] == [".claude", "agents"]
    is_for_programs = file.ending == "txt" and re.search(RULES["content"]["for_programs"], file.stem)
    is_for_readers = re.search(RULES["content"]["for_readers"], file.stem)
    return file.ending in PROSE and not (defines_an_agent or is_for_programs or is_for_readers)


def _loses_words(old: str, new: str) -> bool:
    """A line in which only a count, a date or an id changed has lost none."""
    old_lines, new_lines = set(old.splitlines()), set(new.splitlines())
    added = {_NUMBER.sub("", line).strip() for line in new_lines - old_lines}
    gone = {_NUMBER.sub("", line).strip() for line in old_lines - new_lines}
    return any(map(_SENTENCE.search, gone - added))
