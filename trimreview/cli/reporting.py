"""Commands that only read: `scan` and `audit`. And `init`, which writes down what they detect."""

import shutil
from typing import TYPE_CHECKING

import click

from trimreview.cli.output import errors_as_json, say, say_json, say_lines, say_scan
from trimreview.cli.root import (
    ERROR,
    FORMATS,
    Invocation,
    exit_status,
    range_options,
    ref_option,
    root,
)

if TYPE_CHECKING:
    from trimreview.review.scope import Scope

format_option = click.option("--format", "form", type=FORMATS, default="text", help="Default: text.")


@root.command()
@range_options
@click.option("--commit", "commits", metavar="REV", multiple=True, help="Only this commit. May be repeated.")
@ref_option
@click.option("--top", metavar="N", type=click.IntRange(min=1), help="Show only the N likeliest losses.")
@format_option
@click.pass_obj
def scan(
    invocation: Invocation,
    since: str | None,
    everything: bool,
    seat: str | None,
    commits: tuple[str, ...],
    ref: str | None,
    top: int | None,
    form: str,
) -> int:
    """Report what the trims dropped. The repository is not changed."""
    with errors_as_json(form, "trims"):
        return print_scan(invocation, invocation.scope(since, everything, seat, commits), form, ref, top)


def print_scan(
    invocation: Invocation, scope: "Scope", form: str, ref: str | None = None, top: int | None = None
) -> int:
    if form == "json":
        with invocation.review(ref) as review:
            found = review.scan(since=scope.since, all=scope.everything, commits=scope.commits, seat=scope.seat)
        say_scan(found.with_only(found.open_flags[:top]) if top else found)
        return exit_status(bool(found.problems), bool(found.open_flags))

    from trimreview.inbox.elsewhere import with_warnings_of_elsewhere
    from trimreview.reports import scan as reports

    with invocation.review(ref) as review:
        session = review.session
        report = with_warnings_of_elsewhere(session, review.report(scope), scope.seat)
        shown = [*report.open_flags, *report.postponed, *report.notices, *report.cleared]
        ids = session.ids(scope, shown, review.progress)
        overview, caps = session.overview(), session.cap_usage()
    if form == "markdown":
        say(reports.as_markdown(report, ids, overview, caps, top))
    else:
        say_lines(reports.as_text(report, ids, overview, caps, top))
    return exit_status(bool(report.problems), bool(report.open_flags))


@root.command()
@format_option
@click.pass_obj
def audit(invocation: Invocation, form: str) -> int:
    """Report on the whole history: sections, caps, losses and decisions."""
    from trimreview.reports import audit as reports

    with errors_as_json(form, "files"), invocation.review() as review:
        review.session.refresh()
        result = review.session.audit(review.progress)
    if form == "json":
        say_json(reports.as_json(result))
    elif form == "markdown":
        say(reports.as_markdown(result))
    else:
        say_lines(reports.as_text(result, shutil.get_terminal_size().columns))
    return ERROR if result.report.problems else 0


@root.command()
@click.option("--usual-caps", is_flag=True, help="Set the usual caps, where a layout documents none.")
@click.pass_obj
def init(invocation: Invocation, usual_caps: bool) -> None:
    """Write what was detected as .trimreview.toml."""
    from trimreview.session.setup import write_config

    with invocation.review() as review:
        text = write_config(review.session.checkout, usual_caps=usual_caps)
    say(f"{text}\nWrote .trimreview.toml. Check it, and commit it.")
