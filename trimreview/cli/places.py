"""Commands for several places: `repos` and `inbox`."""

import os
import shlex
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trimreview.cli.output import errors_as_json, progress_line, say, say_json, say_lines
from trimreview.cli.root import (
    ERROR,
    FORMATS,
    Invocation,
    exit_status,
    has_terminal,
    open_app,
    root,
)
from trimreview.errors import NoRecord, TrimreviewError

if TYPE_CHECKING:
    from trimreview.git.place import Place

_PATH = click.Path(path_type=Path)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path.expanduser()))


@root.group()
def repos() -> None:
    """Keep the list of repositories and folders that the inbox shows."""


@repos.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=_PATH)
@click.option("-r", "--recursive", is_flag=True, help="Add the repositories under each folder.")
@click.option("--memory-of", metavar="REPOSITORY", type=_PATH, help="Count the folder as part of that record.")
@click.pass_obj
def add(invocation: Invocation, paths: tuple[Path, ...], recursive: bool, memory_of: Path | None) -> int:
    """List repositories. A folder that is none gets a private history."""
    from trimreview.config.user import Listed
    from trimreview.git.branches import main_folder
    from trimreview.git.repo import Repo
    from trimreview.inbox.listing import add_place, repositories_under
    from trimreview.inbox.places import memory_on_offer

    wanted = [found for path in map(_real, paths) for found in (repositories_under(path) if recursive else [path])]
    if not wanted:
        raise TrimreviewError(f"No repository was found under {paths[0]}. To list a plain folder, leave out -r.")
    owner, offered = memory_of and main_folder(Repo(_real(memory_of))), {}
    with suppress(TrimreviewError):  # a folder that is on offer here is this repository's memory
        offered = {folder.path: folder.memory_of for folder, _ in memory_on_offer(Repo(invocation.folder))}
    status, added = 0, {}
    for path in wanted:
        try:
            place = add_place(Listed(path, invocation.config and _real(invocation.config), owner or offered.get(path)))
        except TrimreviewError as error:
            is_skipped = recursive and isinstance(error, NoRecord)
            say(f"Skipped {path}: it has no record." if is_skipped else f"trimreview: {error}", err=True)
            status = status if is_skipped else ERROR
        else:
            added[place.path] = Repo(place.path)
    for path, repo in added.items():
        say(f"Listed {path}{f', with a private history in {repo.git_dir}' if repo.is_private else ''}.")
    offers = {
        folder.path: (folder, tool) for repo in reversed(added.values()) for folder, tool in memory_on_offer(repo)
    }
    for folder, tool in offers.values():
        command = shlex.join(["trimreview", "repos", "add", str(folder.path), "--memory-of", str(folder.memory_of)])
        say(f"{tool} keeps memory outside git. To review that too: {command}")
    return status if added else ERROR


@repos.command()
@click.argument("path", type=_PATH)
def remove(path: Path) -> None:
    """Take a place off the list. Nothing in it changes."""
    from trimreview.inbox.listing import remove_place

    history = remove_place(_real(path))
    say(f"Removed {_real(path)}.{f' Its private history stays in {history}.' if history else ''}")


@repos.command("list")
def list_places() -> None:
    """Print the listed places, one to a line."""
    from trimreview.config.user import read_places

    for place in (places := read_places()):
        notes = ["missing"] * (not place.path.is_dir())
        notes += [
            f"{label} {path}" for label, path in (("config", place.config), ("memory of", place.memory_of)) if path
        ]
        say(f"{place.path}  ({', '.join(notes)})" if notes else str(place.path))
    if not places:
        say("No places are listed. Add one with `trimreview repos add PATH`.", err=True)


@root.command()
@click.option("--fetch", is_flag=True, help="Fetch each repository's remotes first.")
@click.option("--format", "form", type=FORMATS, help="Print a report. In a terminal, the default is to open the app.")
@click.pass_obj
def inbox(invocation: Invocation, fetch: bool, form: str | None) -> int:
    """Review every listed place, and its branches."""
    from trimreview.heap import share_one_heap
    from trimreview.inbox.places import listed_places

    share_one_heap()
    if not form and has_terminal():
        return open_app(invocation, listed_places(), fetching=fetch)
    with errors_as_json(form, "places"):
        return print_inbox(invocation, listed_places(), form or "text", fetching=fetch)


def print_inbox(invocation: Invocation, places: "list[Place]", form: str, *, fetching: bool = False) -> int:
    from trimreview.config.ask import load_ask
    from trimreview.git.write.signals import finish_before_exit
    from trimreview.inbox.gather import gather
    from trimreview.reports import inbox as reports

    scope, ask = invocation.scope(None, False, None), load_ask(invocation.ask)
    with finish_before_exit(), progress_line() as progress:
        found = gather(places, scope, ask, progress, fetching=fetching)
    if form == "json":
        say_json(reports.as_json(found))
    elif form == "markdown":
        say(reports.as_markdown(found))
    else:
        say_lines(reports.as_text(found))
    return exit_status(
        bool(found.problems), bool(found.open_flags or found.report.uncommitted_flags or found.to_be_seen)
    )
