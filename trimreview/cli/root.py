"""The bare command, which opens the review, and what all the others share."""

import gc
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import trimreview
from trimreview.cli.output import progress_line, say
from trimreview.errors import NoPlaces, NotARepository, TrimreviewError
from trimreview.wording import count

if TYPE_CHECKING:
    from trimreview.api import Review
    from trimreview.config.ask import Ask
    from trimreview.git.place import Place
    from trimreview.review.scope import Scope

ATTENTION, ERROR = 1, 2
_Command = TypeVar("_Command", bound=Callable[..., Any])


@dataclass(frozen=True)
class Invocation:
    """The options that come before the command."""

    folder: Path
    config: Path | None
    ask: "str | Ask | None"
    since: str | None
    everything: bool
    seat: str | None

    @contextmanager
    def review(self, ref: str | None = None) -> Iterator["Review"]:
        """Print after leaving it, when the progress line has been cleared."""
        review = None
        try:
            with (
                progress_line() as progress,
                trimreview.open_review(
                    self.folder, config=self.config, ask=self.ask, ref=ref, progress=progress
                ) as review,
            ):
                yield review
        finally:
            if review:
                for repair in review.repairs:
                    say(repair, err=True)

    def scope(self, since: str | None, everything: bool, seat: str | None, commits: tuple[str, ...] = ()) -> "Scope":
        from trimreview.review.scope import Scope

        return Scope(since or self.since, everything or self.everything, commits, seat or self.seat)


seat_option = click.option("--seat", metavar="NAME", help="Only this seat's files.")
ref_option = click.option("--ref", metavar="REF", help="This branch, in place of the one that is checked out.")
FORMATS = click.Choice(["text", "json", "markdown"])


def range_options(command: _Command) -> _Command:
    since = click.option("--since", metavar="DATE|REV", help="Trims after a date (2026-03-01, 12h) or a commit.")
    everything = click.option("--all", "everything", is_flag=True, help="The whole history.")
    return since(everything(seat_option(command)))


@click.group(invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-C", "folder", metavar="DIR", type=click.Path(path_type=Path), default=".", help="The repository.")
@click.option("--config", metavar="FILE", type=click.Path(path_type=Path), help="Use this instead of .trimreview.toml.")
@click.option(
    "--ask",
    metavar="SPEC",
    help="Have a model read the night: claude, codex, llm, openai:MODEL, command:CMD, folder:DIR or off.",
)
@range_options
@click.version_option(trimreview.__version__, prog_name="trimreview", message="%(prog)s %(version)s")
@click.pass_context
def root(context: click.Context, /, **options: Any) -> int:
    """Review what AI agents trimmed from their handoff, task and memory files.

    With no command, opens the review or, outside a repository, the inbox. Exit status: 0 all is well, 1
    something needs attention, 2 an error or a refusal.
    """
    context.obj = invocation = Invocation(**options)
    if context.invoked_subcommand:
        return 0
    if not has_terminal():
        raise TrimreviewError("The review needs a terminal. For a report, run `trimreview scan` or `trimreview inbox`.")
    from trimreview.inbox.places import listed_places

    try:
        return open_app(invocation)
    except NotARepository as error:
        if invocation.folder != Path():
            raise
        try:
            places = listed_places()
        except NoPlaces as empty:
            raise TrimreviewError(f"{error} {empty}") from error
    from trimreview.heap import share_one_heap

    share_one_heap()
    return open_app(invocation, places)


def exit_status(has_problems: bool, needs_attention: bool) -> int:
    if has_problems:
        return ERROR
    return ATTENTION if needs_attention else 0


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def open_app(invocation: Invocation, places: "Sequence[Place]" = (), *, fetching: bool = False) -> int:
    """With no places, the repository at hand, its branches and its memory."""
    from trimreview.config.ask import has_chosen, load_ask
    from trimreview.git.place import Place
    from trimreview.git.write.signals import finish_before_exit
    from trimreview.tui.workers import Workers

    scope, ask = invocation.scope(None, False, None), load_ask(invocation.ask)
    gc.set_threshold(100_000, 50, 100)  # more often than a command, so that no search holds up a key
    gc.freeze()  # modules are never garbage, and a search among them would delay the first card
    sys.setswitchinterval(0.001)  # or a scan would make the screen wait at each of its reads and writes
    here = Place(invocation.folder, config=invocation.config)
    with finish_before_exit(), Workers(places, scope, ask) if places else Workers.around(here, scope, ask) as workers:
        from trimreview.tui.run import run_app  # the first place is already being scanned

        gc.freeze()
        status = run_app(workers, has_chosen_a_model=has_chosen(invocation.ask), fetching=fetching)
    for failure, times in (failures := Counter(workers.unseen_failures())).items():
        say(f"trimreview: {count(times, 'decision')} not made. {failure}", err=True)
    if status > ERROR:  # a signal ended it
        return status
    return ERROR if status or failures else 0
