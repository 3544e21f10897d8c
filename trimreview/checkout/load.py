"""Load a config: the one that was named, the repository's own, or what can be detected."""

import glob
import os
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from trimreview.checkout.beside import is_for_agents, untracked_files
from trimreview.checkout.submodule import seats_within, superproject
from trimreview.config.agent_memory import belongs_to
from trimreview.config.detection import LOOKED_FOR, detect_seats, left_out
from trimreview.config.detection.cuts import Edits
from trimreview.config.loading import CONFIG_NAME, read_config
from trimreview.config.model import Config, Role, Seat
from trimreview.config.user import Listed, read_places, read_user_memory, user_config
from trimreview.encoding import decode
from trimreview.errors import ConfigError, NoRecord, TrimreviewError, Unreadable
from trimreview.git.branches import main_folder
from trimreview.git.history import History
from trimreview.git.place import Place
from trimreview.git.private import private_git_dir
from trimreview.git.repo import Repo
from trimreview.git.trees import Files, pointers_in, staged_files
from trimreview.model.decision import is_decision

FOLDER_CONFIG = "trimreview.toml"  # in a private history's git folder
_RECENT_COMMITS = 1000
_LATEST_COMMITS = 100


def load_config(repo: Repo, history: History) -> Config:
    own, named = repo.root / CONFIG_NAME, named_config(repo)
    committed = None if repo.has_work_tree or not history.head else repo.blob_at(history.head, CONFIG_NAME)
    if named:
        config = read_config(named, repo.root, trusted=not _is_committed(repo, named))
    elif committed:
        config = read_config(own, repo.root, trusted=False, data=repo.read(committed))
    elif own.is_symlink() and not _real(own).is_relative_to(repo.root):
        raise ConfigError(f"{own} is a link that leads outside the repository. Name the file with --config instead.")
    else:
        config = read_config(own, repo.root, trusted=False) if own.exists() or own.is_symlink() else Config(())
    seats = config.seats or _detect(repo, history, ConfigError if named or os.path.lexists(own) else NoRecord)
    return replace(config, seats=seats, outside_memory=config.outside_memory + _outside_memory(repo))


def named_config(repo: Repo) -> Path | None:
    """The one that the operator gave, or that was written for a folder outside git."""
    is_its_own = repo.is_private and not (repo.place.untracked or (repo.root / CONFIG_NAME).exists())
    return repo.place.config or (repo.git_dir / FOLDER_CONFIG if is_its_own else None)


def config_stamp(repo: Repo) -> tuple[int, ...]:
    """Changes when the config file or the user's own is edited, made or removed."""
    files = (named_config(repo) or repo.root / CONFIG_NAME, repo.git_dir / FOLDER_CONFIG, user_config())
    return tuple(file.stat().st_mtime_ns if os.path.isfile(file) else 0 for file in files)  # noqa: PTH113 - pathlib's may raise


def _outside_memory(repo: Repo) -> tuple[str, ...]:
    """A repository and its listed memory folders are one record, so each is searched for what the other lost."""
    main, listed = main_folder(repo), read_places()
    globs = [pattern for root in dict.fromkeys([repo.root, main]) for pattern in read_user_memory(root)]
    if not repo.is_private or repo.place.untracked:
        folders = (place.path for place in listed if place.path != main and belongs_to(place, main))
        return (*globs, *(f"{glob.escape(str(folder))}/**/*.md" for folder in folders))
    own = next((place for place in listed if place.path == repo.root), Listed(repo.root))
    owners = {place.path: place.config for place in listed if place != own and belongs_to(own, place.path)}
    if own.memory_of:
        owners.setdefault(own.memory_of, None)
    return (*globs, *(file for folder, config in owners.items() for file in _live_files(Place(folder, config=config))))


def _live_files(place: Place) -> list[str]:
    with suppress(TrimreviewError), closing(Repo(place)) as repo:  # without it, there are only more flags
        if not repo.is_private:
            config = load_config(repo, History(repo, repo.head()))
            return [glob.escape(str(repo.root / path)) for path in staged_files(repo) if config.is_live(path)]
    return []


def detected_seats(repo: Repo, history: History, also: Collection[str] = ()) -> tuple[Seat, ...]:
    """Among the tracked files, and `also` these."""
    if repo.place.untracked:
        return untracked_seats(repo.root)
    present = _without_decisions(staged_files(repo))
    if seats := _as_a_submodule(repo, history, present):
        return seats
    for commits in (history.ids[:_RECENT_COMMITS], history.ids):
        edits = _edits(history, commits)
        if seats := detect_seats({*present, *also}, edits.counts, partial(_text, repo, present), edits):
            return seats
    return ()


def _as_a_submodule(repo: Repo, history: History, present: Files) -> tuple[Seat, ...]:
    """What the config around it lists or, with none, what its files are by their paths from there."""
    if not (outer := superproject(repo)):
        return ()
    prefix, edits = f"{repo.root.relative_to(outer).as_posix()}/", _edits(history, history.ids[:_RECENT_COMMITS]).counts
    paths, file = {*present, *edits}, outer / CONFIG_NAME
    if file.is_file() and (seats := seats_within(read_config(file, outer, trusted=False), prefix, paths)):
        return seats
    if not is_for_agents(prefix):
        return ()
    found = detect_seats(
        {prefix + path for path in present},
        {prefix + path: times for path, times in edits.items()},
        lambda path: _text(repo, present, path.removeprefix(prefix)),
    )
    return seats_within(Config(found), prefix, paths)


def _seats_beside(repo: Repo) -> tuple[Seat, ...]:
    """For a repository that commits none of its record: untracked files, links, and inner repositories."""
    pointers = pointers_in(repo, repo.head() or "HEAD")
    paths = [*untracked_files(repo, Config(())), *pointers.links]
    folders = [*pointers.submodules, *(path.rstrip("/") for path in paths if (repo.root / path).is_dir())]
    memory = tuple(f"{glob.escape(folder)}/**/MEMORY.md" for folder in folders if is_for_agents(folder))
    seats = detect_seats(paths, {}) or untracked_seats(repo.root)
    return seats or ((Seat("main", {Role.MEMORY: memory}),) if memory else ())


def untracked_seats(root: Path) -> tuple[Seat, ...]:
    """Those that were written down for a work tree's untracked files."""
    file = private_git_dir(root, untracked=True) / FOLDER_CONFIG
    return read_config(file, root, trusted=False).seats if file.is_file() else ()


def _detect(repo: Repo, history: History, failure: type[ConfigError]) -> tuple[Seat, ...]:
    if seats := detected_seats(repo, history):
        return seats
    if not history.head:
        raise failure(f"{repo.root} has no commits yet, so there is nothing to review. Commit a handoff first.")
    if not repo.is_private and (seats := _seats_beside(repo)):
        return seats
    raise failure(
        f"No handoff, task list or memory was found in {repo.root}. Looked for {LOOKED_FOR}, in any letter case.\n"
        f"Name your files in {CONFIG_NAME}:\n\n"
        '[[seat]]\nname = "main"\nhandoff = ["notes/current.md"]\ntasks = ["notes/open.md"]'
    )


def files_left_out(repo: Repo, history: History, config: Config, files: Files) -> dict[str, Role]:
    """Those that recent commits treat as part of the record, with the role that each would have."""
    files = _without_decisions(files)
    return left_out(config, files, _edits(history, history.ids[:_LATEST_COMMITS]), partial(_text, repo, files))


def _edits(history: History, commits: Sequence[str]) -> Edits:
    text = lru_cache(4)(partial(_blob_text, history.repo))  # one change's old side is the next one's new side
    return Edits([[each for each in history.changes(commit) if not is_decision(each.path)] for commit in commits], text)


def _without_decisions(files: Files) -> Files:
    """There may be thousands."""
    return {path: blob for path, blob in files.items() if not is_decision(path)}


def _text(repo: Repo, files: Files, path: str) -> str:
    return _blob_text(repo, files[path]) if path in files else ""


def _blob_text(repo: Repo, blob: str) -> str:
    try:
        return decode(repo.read(blob))
    except Unreadable:
        return ""


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises for a loop of links


def _is_committed(repo: Repo, file: Path) -> bool:
    spellings = (_real(file.parent) / file.name, _real(file))
    inside = [path.relative_to(repo.root).as_posix() for path in spellings if path.is_relative_to(repo.root)]
    return bool(inside) and not staged_files(repo).keys().isdisjoint(inside)
