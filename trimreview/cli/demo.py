"""The `demo` command."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from trimreview.cli.output import say
from trimreview.cli.reporting import print_scan
from trimreview.cli.root import Invocation, has_terminal, open_app, root


@root.command()
@click.option(
    "--keep",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Build it in this new folder, and leave it.",
)
@click.pass_obj
def demo(invocation: Invocation, keep: Path | None) -> int:
    """Open a morning in several throw-away places. Sends nothing without --ask."""
    import tempfile

    from trimreview.demo.build import RECORDED_ANSWERS, build_demo, build_other_places

    with tempfile.TemporaryDirectory(prefix="trimreview-demo-") as scratch, _leaving_no_trace(Path(scratch, "own")):
        folder = keep or Path(scratch, "shop")
        build_demo(folder)
        places = build_other_places(folder)
        invocation = replace(invocation, folder=folder, config=None, ask=invocation.ask or RECORDED_ANSWERS)
        if has_terminal():
            return open_app(invocation, places)

        if invocation.ask is RECORDED_ANSWERS:
            say("The demo shows recorded answers, which a model gave earlier. Nothing is sent.")
        if invocation.seat or invocation.since:  # these may name what only the first place has
            places = places[:1]
        for place in places:
            say("")
            print_scan(replace(invocation, folder=place.folder), invocation.scope(None, False, None), "text")
        return 0


@contextmanager
def _leaving_no_trace(folder: Path) -> Iterator[None]:
    """It works on a copy of the user's config, so their keys apply. The cache's variable reaches child processes."""
    from trimreview.config.user import user_config
    from trimreview.folders import own_folders_in

    config, cache = user_config(), os.environ.get("TRIMREVIEW_CACHE", "")
    with own_folders_in(folder):
        user_config().parent.mkdir(parents=True)
        if config.is_file():
            shutil.copyfile(config, user_config())
        os.environ["TRIMREVIEW_CACHE"] = str(folder / "cache")
        try:
            yield
        finally:
            os.environ["TRIMREVIEW_CACHE"] = cache
