"""The one way in which a command prints. The linter refuses any other."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from trimreview.errors import TrimreviewError
from trimreview.outgoing import json_text, masked, outgoing

if TYPE_CHECKING:
    from rich.text import Text

    from trimreview.model.progress import Progress
    from trimreview.results import Scan


def say(text: str, *, err: bool = False) -> None:
    click.echo(outgoing(text), err=err)


def say_json(data: object, *, as_utf8: bool = False) -> None:
    text = json_text(masked(data), ensure_ascii=not as_utf8)
    click.echo(text.encode(errors="replace") if as_utf8 else text)


@contextmanager
def errors_as_json(form: str | None, entries: str) -> Iterator[None]:
    """A program that asked for JSON gets it after an error too, with its list of `entries` empty."""
    try:
        yield
    except TrimreviewError as error:
        if form == "json":
            say_json({"version": 1, "problems": [str(error)], entries: []})
        raise


def say_scan(scan: "Scan") -> None:
    click.echo(scan.as_json())  # it was masked as it was made


def say_lines(lines: Iterable["Text"]) -> None:
    if not sys.stdout.isatty():
        click.echo("\n".join(outgoing(line.plain) for line in lines))
        return
    from rich.console import Console
    from rich.text import Text

    shown = (line if (text := outgoing(line.plain)) == line.plain else Text(text, line.style) for line in lines)
    Console().print(Text("\n").join(shown), soft_wrap=True)


@contextmanager
def progress_line() -> Iterator["Progress"]:
    """A count on standard error, for work that takes more than a moment in a terminal."""
    due, watched, shown = time.monotonic() + 0.5, sys.stderr.isatty(), False

    def show(activity: str, done: int, total: int) -> None:
        nonlocal due, shown
        if watched and time.monotonic() > due:
            due, shown = time.monotonic() + 0.1, True
            click.echo(f"\r{activity}: {done:,} of {total:,}\x1b[K", err=True, nl=False)

    try:
        yield show
    finally:
        if shown:
            click.echo("\r\x1b[K", err=True, nl=False)
