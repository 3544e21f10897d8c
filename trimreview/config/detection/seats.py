"""Sort the record's files into seats."""

import glob
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence

from trimreview.config.detection.files import RULES, File, folder_role, is_unnamed_note, words_of
from trimreview.config.globs import compile_glob, is_glob, matches, may_vary
from trimreview.config.layouts import Layouts
from trimreview.config.model import LIVE_ROLES, Role, Seat
from trimreview.record.items import fold

MAIN_SEAT = "main"
_SERIES = re.compile(r"^\d|\d{3}|session|hand ?(off|over)|^(current|latest|next)$")  # names that are nobody's
_PLAIN = re.compile(r"\b(tasks?|todos?|backlog|queue|memory|lessons|learnings)\b")
_PLANS = re.compile(r"\b(roadmap|requirements|spec(ification)?s?)\b")  # no place for a stray task
_UNWRITABLE = re.compile(r"[\x00-\x1f\x7f\\\ud800-\udfff]|^\s|\s$|^~(?=/)")  # what a config cannot spell
_LEAST = 3  # files
_NUMBERED = re.compile(r"(?<=\d)[^/]*?(?=/|\.\w+$)")  # all after its first digit
_NAME = re.compile(r"(?<=/)[^/]+(?=\.\w+$)")
_LAST_FOLDER = re.compile(r"(?<=/)[^/]+(?=/[^/]+$)")


def name_seats(found: Sequence[File]) -> None:
    homes = _homes(found)
    names: dict[str, str] = {MAIN_SEAT: MAIN_SEAT}  # one spelling for each

    def spelt(name: str) -> str:
        name = unicodedata.normalize("NFC", _UNWRITABLE.sub("?", name)).strip() or MAIN_SEAT
        return names.setdefault(words_of(name) or fold(name), name)

    for file in found:
        parents = (tuple(file.folders[:depth]) for depth in range(1, len(file.folders) + 1))
        folder = file.folders[-1] if file.folders else ""
        if home := next((parent for parent in parents if parent in homes), None):
            file.seat = spelt(home[-1])
            if not file.pattern.startswith("/".join(home) + "/"):
                file.pattern = ""  # the glob would take in other seats' files
        elif file.role is Role.HANDOFF and folder_role(folder) is Role.HANDOFF:
            file.seat = None if _SERIES.search(file.stem) else spelt(file.title)
        elif is_unnamed_note(file) and fold(folder) in RULES["seat_folders"]:
            file.seat = spelt(file.title)
    for file in found:
        if not file.seat and file.stem != MAIN_SEAT and file.stem in names:  # as in tasks/NAME.md
            file.seat, file.pattern = names[file.stem], ""


def _homes(found: Sequence[File]) -> set[tuple[str, ...]]:
    """The folders that each hold one seat: those in `agents/`, and siblings with handoffs of one name."""
    homes: set[tuple[str, ...]] = set()
    siblings = defaultdict(set)
    for file in found:
        folders = tuple(file.folders)
        depth = next((at for at, folder in enumerate(folders[:-1], 2) if fold(folder) in RULES["seat_folders"]), 0)
        if depth and _may_name_seat(folders[depth - 1]):
            homes.add(folders[:depth])
        elif file.role is Role.HANDOFF and file.present and folders and _may_name_seat(folders[-1]):
            siblings[folders[:-1], fold(file.name)].add(folders)
    twins = ({home for home in group if not _SERIES.search(words_of(home[-1]))} for group in siblings.values())
    return homes.union(*(group for group in twins if len(group) > 1))


def _may_name_seat(name: str) -> bool:
    return not (folder_role(name) or words_of(name) in RULES["shared_folders"])


def narrow_globs(found: Sequence[File], skipped: Collection[str]) -> None:
    """Name live files one by one where their glob would take in a template."""
    globs = {file.pattern for file in found if file.pattern and file.role in LIVE_ROLES}
    too_wide = {pattern for pattern in globs if any(matches(pattern, path) for path in skipped)}
    for file in found:
        if file.pattern in too_wide:
            file.pattern = ""


def gather(found: Sequence[File], layouts: Layouts, paths: Collection[str]) -> tuple[Seat, ...]:
    """`paths` are all the text files, in the record or not."""
    found = sorted(found, key=_precedence)
    names = _seat_names(found)
    shared = [file for file in found if file.seat not in names]
    seats = []
    for name in names:
        own = [file for file in found if file.seat == name]
        own += [file for file in shared if file.role is not Role.HANDOFF or name == MAIN_SEAT]
        patterns = {role: with_globs([_listed(file) for file in own if file.role is role], paths) for role in Role}
        seats.append(layouts.seat(name, patterns, [file.path for file in own]))
    return tuple(seats)


def _seat_names(found: Sequence[File]) -> list[str]:
    live = [file for file in found if file.role in LIVE_ROLES]
    names = sorted({file.seat for file in live if file.seat})
    if live and (not names or any(file.role is Role.HANDOFF and not file.seat for file in live)):
        return [MAIN_SEAT, *(name for name in names if name != MAIN_SEAT)]
    return names


def _precedence(file: File) -> tuple[object, ...]:
    """Restores go to the first file of a role, so the plainest one that still exists comes first."""
    is_plain = file.role is Role.HANDOFF or _PLAIN.search(file.stem)
    return (
        file.is_only_cut,
        file.seat is None,
        bool(file.pattern),
        not file.present,
        bool(_PLANS.search(file.stem)),
        not is_plain,
        -file.edits,
        file.path,
    )


def _listed(file: File) -> str:
    needs_glob = _UNWRITABLE.search(file.path) or is_glob(file.path)
    return _UNWRITABLE.sub("?", file.pattern or (glob.escape(file.path) if needs_glob else file.path))


def with_globs(listed: Sequence[str], paths: Collection[str]) -> tuple[str, ...]:
    """A glob may take in no other of these `paths`. The first file stays as it is, since restores go there."""
    patterns = list(dict.fromkeys(listed))
    for varying in (_NAME, _LAST_FOLDER, _NUMBERED):
        series = defaultdict(set)
        for path in (pattern for pattern in patterns if not may_vary(pattern)):
            series[varying.sub("*", path)].add(path)
        for wider, members in series.items():
            if len(members) >= _LEAST and all(p in members for p in paths if compile_glob(wider).match(fold(p))):
                patterns = [*patterns[:1], *(wider if pattern in members else pattern for pattern in patterns)]
    return tuple(dict.fromkeys(patterns))
