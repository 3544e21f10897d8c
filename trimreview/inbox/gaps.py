"""Name each live file that no place reads, and say how to cover it."""

import glob
import os
import shlex
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from rapidfuzz import fuzz, process

from trimreview.checkout.beside import holds_notes, leads_into, live_among, live_patterns
from trimreview.checkout.checkout import Checkout
from trimreview.checkout.load import files_left_out, untracked_seats
from trimreview.config.agent_memory import claude_memory
from trimreview.config.globs import is_glob, matches
from trimreview.config.loading import CONFIG_NAME, read_config
from trimreview.config.model import Config, Role
from trimreview.config.user import read_places
from trimreview.errors import ConfigError, Unreadable
from trimreview.git.branches import main_folder
from trimreview.git.history import Change
from trimreview.git.place import Place
from trimreview.git.repo import Repo
from trimreview.record.items import fold
from trimreview.wording import first_few

_LFS_POINTER = "version https://git-lfs."
_RECENT_COMMITS = 1000
_MISSPELT = 90  # how alike a path and its misspelling are, at least


def gaps_in_files(checkout: Checkout, untracked: Collection[str], folders: Collection[str]) -> Iterator[str]:
    """`folders` are the inner repositories and the links, which have gaps of their own."""
    config, files = checkout.config, checkout.files
    likely = files_left_out(checkout.repo, checkout.history, config, files)
    if left_out := [path for path in likely if not _was_taken_out(checkout, path)]:
        yield (
            f"Not searched, but likely part of the record: {first_few(left_out)}. "
            "List it in the config (as archive, if no agent loads it), or use `add` in the app's palette."
        )
    for path in filter(config.is_live, files):
        if checkout.documents.text_if_readable(files[path]).startswith(_LFS_POINTER):
            yield f"{path} is kept in Git LFS, so its commits hold only a pointer. Take it out of LFS."
    if checkout.history.head:
        yield from _unmatched(checkout, {*files, *untracked, *folders}, folders)


def _was_taken_out(checkout: Checkout, path: str) -> bool:
    """An earlier config listed it. It would still be watched, had no sign-off accepted that change."""
    repo = checkout.repo
    for change in _recent_changes(checkout):
        if change.path == CONFIG_NAME and change.old:
            with suppress(ConfigError, Unreadable):
                if read_config(repo.root / CONFIG_NAME, repo.root, trusted=False, data=repo.read(change.old)).listing(
                    path
                ):
                    return True
    return False


def _recent_changes(checkout: Checkout) -> Iterator[Change]:
    history = checkout.history
    return (change for commit in history.ids[:_RECENT_COMMITS] for change in history.changes(commit))


def _unmatched(checkout: Checkout, paths: Collection[str], folders: Collection[str]) -> Iterator[str]:
    """A task list may not have been needed yet, and a handoff may be deleted once it is read. Neither is a gap."""
    config = checkout.config
    patterns = [p for p in live_patterns(config) if not any(leads_into(p, folder) for folder in folders)]
    is_empty = patterns == list(live_patterns(config)) and not any(map(config.is_live, paths))
    if is_empty and not _was_committed(checkout, patterns):
        yield f"No file matches the record's patterns ({', '.join(patterns)}). Correct them in the config."
        return
    if not config.source:
        return
    others = [path for path in paths if not config.listing(path)]
    handoffs = [seat.patterns.get(Role.HANDOFF, ()) for seat in config.seats]
    absent = {p for p in patterns if not any(matches(p, path) for path in paths if config.listing(path))}
    for pattern in sorted(absent):
        is_the_handoff = any(pattern in own[:1] and absent.issuperset(own) for own in handoffs)
        if meant := _meant_by(pattern, others, is_the_handoff):
            yield f"{pattern} matches no file, and {meant} is not watched. Correct the config, or list both."
        elif is_the_handoff and not _was_committed(checkout, [pattern]):
            yield f"The handoff {pattern} matches no file. Correct it in the config, or take it out."


def _meant_by(pattern: str, paths: Collection[str], is_the_handoff: bool) -> str | None:
    """A file that is spelt nearly so, or a handoff that has moved."""
    if is_glob(pattern):
        return None
    name = fold(pattern).rpartition("/")[2]
    moved = (path for path in sorted(paths) if is_the_handoff and fold(path).rpartition("/")[2] == name)
    alike = process.extractOne(pattern, list(paths), scorer=fuzz.ratio, processor=fold, score_cutoff=_MISSPELT)
    return alike[0] if alike else next((path for path in moved if live_among(Config(()), [path])), None)


def _was_committed(checkout: Checkout, patterns: Collection[str]) -> bool:
    """On this branch, or in the history of its untracked files."""
    paths = {change.path for change in _recent_changes(checkout)}
    if untracked_seats(checkout.repo.root):
        private = Repo(Place(checkout.repo.root, untracked=True))
        paths.update(os.fsdecode(private.run("log", "--all", "--format=", "--name-only", "-z")).split("\0"))
    return any(matches(pattern, path) for path in paths for pattern in patterns)


def gaps_behind_links(checkout: Checkout, links: Collection[str]) -> Iterator[str]:
    """A link is never followed. It needs no following if what it leads to is watched anyway."""
    config, root = checkout.config, checkout.repo.root
    live = live_among(config, links)
    for path in links:
        target = Path(os.path.realpath(root / path))
        is_folder = os.path.isdir(target)  # noqa: PTH112 - pathlib's may raise
        if not (holds_notes(config, path) if is_folder else path in live and os.path.lexists(target)):
            continue
        if target.is_relative_to(root):
            inside = target.relative_to(root).as_posix()
            own = [file for file in checkout.files if file == inside or file.startswith(f"{inside}/")]
            behind = live_among(config, [path + file.removeprefix(inside) for file in own]) if is_folder else [path]
            if len(live_among(config, [inside + file.removeprefix(path) for file in behind])) < len(behind):
                yield f"{path} is a link to {inside}, which is not watched. List that in the config."
        elif not _is_listed(target):
            command = _adding(target if is_folder else target.parent)
            yield f"{path} is a link, so its trims are not seen. Run `{command}`."


def gaps_outside(checkout: Checkout) -> Iterator[str]:
    """Memory that is outside the repository has no history until its folder is listed."""
    main = main_folder(checkout.repo)
    patterns = [*checkout.config.outside_memory, f"{glob.escape(str(claude_memory(main)))}/MEMORY.md"]
    files = (Path(os.path.realpath(name)) for p in patterns for name in glob.glob(p, recursive=True))  # noqa: PTH207
    folders = {file.parent for file in files if file.is_file() and not file.is_relative_to(main)}
    for folder in sorted(folder for folder in folders if folders.isdisjoint(folder.parents)):
        if not _is_listed(folder):
            command = _adding(folder, "--memory-of", str(main))
            yield f"The memory in {folder} has no history, so its trims are not seen. Run `{command}`."


def _is_listed(path: Path) -> bool:
    return any(path.is_relative_to(place.path) for place in read_places())


def _adding(folder: Path, *options: str) -> str:
    return shlex.join(["trimreview", "repos", "add", str(folder), *options])
