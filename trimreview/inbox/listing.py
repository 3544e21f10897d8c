"""Keep the operator's list of places."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from trimreview.checkout.load import FOLDER_CONFIG
from trimreview.config.agent_memory import seats_of_folder
from trimreview.config.user import Listed, read_places, save_places
from trimreview.errors import GitError, NotARepository, Refused
from trimreview.git.branches import main_folder
from trimreview.git.place import Place
from trimreview.git.private import is_codex_memory, private_git_dir
from trimreview.git.repo import Repo
from trimreview.git.write.snapshot import files_in, start_history
from trimreview.session import Session

_DEEPEST = 5
_NEVER_SEARCHED = ("node_modules", "vendor", "venv", "__pycache__")


def add_place(wanted: Listed) -> Listed:
    """A path in a repository stands for the repository. Any other folder gets a private history."""
    if not wanted.path.is_dir():
        raise Refused(f"{wanted.path} is not a folder.")
    root = _repository_around(wanted.path, needs_commits=bool(wanted.memory_of))
    place = wanted._replace(path=root or wanted.path)
    if not root:
        _give_a_history(place.path)
    with closing(Session(Place(place.path, config=place.config))) as session:  # which fails if it has no record
        session.refresh()
        main = main_folder(session.repo)
        if not session.repo.is_private and (history := private_git_dir(main)).exists():
            history.rename(f"{history}-until-{time.time():.0f}")
    place, listed = place._replace(path=main), read_places()
    earlier = next((other for other in listed if other.path == main), place)
    place = Listed(main, place.config or earlier.config, place.memory_of or earlier.memory_of)
    if place not in listed:
        save_places([*(other for other in listed if other != earlier), place])
    return place


def remove_place(path: Path) -> Path | None:
    """Returns the private history that is left behind, if it has one."""
    listed = read_places()
    if all(place.path != path for place in listed):
        with suppress(GitError):  # as it was when it was added
            path = main_folder(Repo(path))
    if (staying := [place for place in listed if place.path != path]) == listed:
        raise Refused(f"{path} is not listed. See `trimreview repos list`.")
    save_places(staying)
    return private_git_dir(path) if private_git_dir(path).exists() else None


def repositories_under(folder: Path) -> Iterator[Path]:
    """It does not look inside a repository, or in a hidden folder."""
    for parent, folders, files in os.walk(folder):
        if ".git" in (*folders, *files):
            yield Path(parent)
        is_last = ".git" in (*folders, *files) or len(Path(parent).relative_to(folder).parts) >= _DEEPEST
        folders[:] = [] if is_last else sorted(f for f in folders if f[0] != "." and f not in _NEVER_SEARCHED)


def _repository_around(folder: Path, *, needs_commits: bool) -> Path | None:
    """None also for a folder of which the repository tracks nothing, as in a home folder that is kept in git."""
    if is_codex_memory(folder):
        return None
    try:
        repo = Repo(folder)
    except NotARepository as error:
        if (folder / "HEAD").is_file() and (folder / "objects").is_dir():
            raise Refused(f"{folder} is a bare repository. List a clone or a work tree of it.") from error
        return None
    is_tracked = folder == repo.root or repo.run("ls-files", "--", str(folder))
    return repo.root if is_tracked and (repo.head() or not needs_commits) else None


def _give_a_history(folder: Path) -> None:
    from trimreview.config.writing import format_config

    seats = seats_of_folder(folder, files_in(folder))
    if not (config := start_history(folder) / FOLDER_CONFIG).exists():
        config.touch(0o600)
        config.write_text(format_config(seats), encoding="utf-8")
