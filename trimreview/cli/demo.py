"""The `demo` command."""

from dataclasses import replace
from pathlib import Path

import click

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
    """Open one night's trims in several throw-away places."""
    import tempfile

    from trimreview.demo.build import build_demo, build_other_places

    with tempfile.TemporaryDirectory(prefix="trimreview-demo-") as scratch:
        folder = keep or Path(scratch, "shop")
        build_demo(folder)
        places = build_other_places(folder)
        invocation = replace(invocation, folder=folder, config=None)
        if has_terminal():
            return open_app(invocation, places)

        print_scan(invocation, invocation.scope(None, False, None), "text")
        return 0
