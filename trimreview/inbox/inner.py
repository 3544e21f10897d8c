"""The places inside a work tree: its untracked files, and the repositories in which it keeps part of its record."""

import json
import shlex
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import replace

from trimreview.checkout.beside import holds_notes, is_plain_file, live_among
from trimreview.checkout.checkout import Checkout
from trimreview.checkout.load import FOLDER_CONFIG, detected_seats, load_config, untracked_seats
from trimreview.config.detection import detect_seats
from trimreview.config.loading import CONFIG_NAME
from trimreview.config.model import INSTRUCTION_FILES, Config, Role, Seat
from trimreview.errors import NoRecord, TrimreviewError
from trimreview.git.history import History
from trimreview.git.place import Place
from trimreview.git.private import ORIGIN, histories_of_removed_work_trees
from trimreview.git.repo import Repo
from trimreview.git.trees import paths_in, staged_files
from trimreview.record.items import fold
from trimreview.review.raised_file import RaisedFile
from trimreview.wording import count, first_few


def untracked_place(checkout: Checkout, untracked: Collection[str]) -> Place | None:
    """It begins with the first live file that git does not track, and lasts, since its flags may still be open."""
    repo, head = checkout.repo, checkout.history.head
    new = {*staged_files(repo), *untracked}.difference(paths_in(repo, head) if head else ())
    live = [path for path in live_among(checkout.config, sorted(new)) if is_plain_file(repo, path)]
    if live:
        _watch(checkout, live, new)
    return Place(repo.root, config=repo.place.config, untracked=True) if untracked_seats(repo.root) else None


def _watch(checkout: Checkout, live: Collection[str], new: Collection[str]) -> None:
    """The seats that are written down only ever grow, so no file's trims drop out of the review."""
    repo, config = checkout.repo, checkout.config
    known = Config(untracked_seats(repo.root))
    if all(map(known.is_live, live)):
        return
    from trimreview.config.writing import format_config
    from trimreview.git.write.snapshot import start_history, write_private_file

    seats = _joined(known.seats, config.seats)
    if not config.source:
        # Beside the committed files, a name may get no role that it has on its own.
        for found in (detected_seats(repo, checkout.history, also=new), detect_seats(new, {})):
            seats = seats if all(map(Config(seats).is_live, live)) else _joined(seats, found)
    git_dir = start_history(repo.root, untracked=True)
    write_private_file(git_dir / ORIGIN, json.dumps([str(repo.common_dir), str(repo.root)]))
    write_private_file(git_dir / FOLDER_CONFIG, format_config(seats))


def gaps_of_removed_work_trees(repo: Repo) -> Iterator[str]:
    for git_dir, folder in histories_of_removed_work_trees(repo.common_dir):
        if flags := [each for each in RaisedFile(repo, git_dir).standings() if not (each.decision or each.recovery)]:
            yield (
                f"The work tree {folder} was removed with {count(len(flags), 'open flag')} in its untracked files. "
                f"Add it again with `git worktree add` and decide, or delete {git_dir}."
            )


def _joined(first: Collection[Seat], second: Collection[Seat]) -> tuple[Seat, ...]:
    seats = {seat.name: seat for seat in first}
    for seat in second:
        known = seats.get(seat.name, seat)
        patterns = {r: tuple(dict.fromkeys([*known.patterns.get(r, ()), *seat.patterns.get(r, ())])) for r in Role}
        seats[seat.name] = replace(known, patterns=patterns, caps={**seat.caps, **known.caps})
    return tuple(seats.values())


def inner_repository(checkout: Checkout, folder: str, recorded: str | None) -> tuple[Place | None, list[str]]:
    """Its place, if it holds part of the record, and its gaps. `recorded` is the commit of a submodule."""
    config, root = checkout.config, checkout.repo.root / folder
    is_expected = holds_notes(config, folder)
    update = shlex.join(["git", "submodule", "update", "--init", folder])
    if not (root / ".git").exists():
        gap = f"The submodule {folder} is not checked out, so any notes in it were not read. Run `{update}`."
        return None, [gap] if is_expected else []
    if not (is_expected or recorded):
        return None, []
    try:
        with closing(Repo(root)) as inner:
            live = live_among(config, [f"{folder}/{path}" for path in staged_files(inner)])
            has_notes = any(map(config.is_live if config.source else _is_a_note, live))
            if inner.common_dir == checkout.repo.common_dir or not (is_expected or has_notes):
                return None, []
            history = History(inner, inner.head())
            own = _config_of(inner, history)
    except TrimreviewError as error:
        return None, [f"{folder} was not read. {error}"] if is_expected else []
    gaps = []
    if own and recorded and recorded not in history.age:
        gaps.append(f"The submodule {folder} lacks the commit that is recorded for it. Run `{update}`.")
    if missed := [path for path in live if not (own and own.is_live(path.removeprefix(f"{folder}/")))]:
        gaps.append(f"{first_few(missed)}: in a repository that does not watch it. List it in {folder}/{CONFIG_NAME}.")
    return Place(root) if own else None, gaps


def _config_of(inner: Repo, history: History) -> Config | None:
    try:
        return load_config(inner, history)
    except NoRecord:
        return None


def _is_a_note(path: str) -> bool:
    """A library has its own to-do list and instructions, which are no part of this record."""
    is_instructions = fold(path).rpartition("/")[2] in INSTRUCTION_FILES or "/." in path
    return not is_instructions and Config(detect_seats([path], {})).role(path) in (Role.HANDOFF, Role.MEMORY)
