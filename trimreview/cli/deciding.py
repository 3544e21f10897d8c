"""Commands that decide and commit, as the keys do."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from trimreview.cli.output import say
from trimreview.cli.root import ATTENTION, Invocation, has_terminal, range_options, ref_option, root
from trimreview.errors import NeedsConsent, NothingToSignOff

if TYPE_CHECKING:
    from trimreview.api import Review
    from trimreview.deciding.decide import Outcome


def _say(outcome: "Outcome") -> None:
    warning = f" {outcome.warning}." if outcome.warning else ""
    say(f"{outcome.commit[:7]} {outcome.summary}.{warning}")
    if outcome.cap_use:
        say(f"{outcome.cap_use}.")


def _mark_seen_if_typed(review: "Review", outcome: "Outcome") -> None:
    """What the operator types at a terminal is no news to them."""
    if has_terminal() and not outcome.decision.agent:
        review.mark_seen(outcome)


def _on_a_review(decide: Callable[..., "Outcome"]) -> Callable[..., None]:
    @wraps(decide)
    def command(invocation: Invocation, /, ref: str | None, **arguments: Any) -> None:
        with invocation.review(ref) as review:
            outcome = decide(review, **arguments)
            _mark_seen_if_typed(review, outcome)
        _say(outcome)

    return ref_option(click.pass_obj(command))


@root.command()
@click.argument("name", metavar="ID")
@click.option(
    "--to",
    type=click.Choice(["handoff", "tasks", "memory"]),
    help="By default, tasks go to tasks and lessons to memory.",
)
@click.option("--in-place", is_flag=True, help="Put it back where it was.")
@click.option("--owner", metavar="NAME", help="The task's owner. Default: the one that it names, or the seat.")
@click.option("--text", help="Write these words instead.")
@click.option("--file", metavar="PATH", help="Any handoff, task list or memory of the record.")
@click.option("--heading", metavar="TITLE", help="With --file: under this heading.")
@click.option("--whole", type=click.Choice(["section", "file"]), help="Put back all that its trim took from there.")
@click.option("--force", is_flag=True, help="Even over a cap, or if it looks like a secret.")
@ref_option
@click.pass_obj
def restore(invocation: Invocation, /, name: str, ref: str | None, **choices: Any) -> None:
    """Restore an item where it belongs, and commit."""
    if sum(bool(choices[place]) for place in ("to", "in_place", "file", "whole")) > 1:
        raise click.UsageError("Give only one of --to, --in-place, --file and --whole.")
    if choices["heading"] and not choices["file"]:
        raise click.UsageError("--heading needs --file.")
    if choices["whole"] and choices["text"]:
        raise click.UsageError("Give only one of --whole and --text.")
    with invocation.review(ref) as review:
        outcome = review.restore(name, **choices)
    _say(outcome)


@root.command()
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@_on_a_review
def stale(review: "Review", names: tuple[str, ...]) -> "Outcome":
    """Mark items stale, and their repeats too, and commit."""
    return review.stale(*names)


@root.command()
@click.argument("name", metavar="ID")
@click.option("--evidence", required=True, help="A commit, a ticket, or a sentence on how it ended.")
@_on_a_review
def close(review: "Review", name: str, evidence: str) -> "Outcome":
    """Close an item with evidence, and commit."""
    return review.close(name, evidence)


@root.command()
@click.argument("names", metavar="ID...", nargs=-1, required=True)
@_on_a_review
def later(review: "Review", names: tuple[str, ...]) -> "Outcome":
    """Keep flags for the next review, and commit."""
    return review.later(*names)


@root.command()
@click.argument("name", metavar="ID|PATH:LINE")
@_on_a_review
def pin(review: "Review", name: str) -> "Outcome":
    """Make any later loss of an item, or change to it, a flag."""
    return review.pin(name)


@root.command()
@_on_a_review
def undo(review: "Review") -> "Outcome":
    """Undo the last decision or sign-off, with a new commit."""
    return review.undo()


@root.command()
@range_options
@click.option("--force", is_flag=True, help="Record the flags that are still open as waived.")
@ref_option
@click.pass_obj
def signoff(
    invocation: Invocation, since: str | None, everything: bool, seat: str | None, force: bool, ref: str | None
) -> int:
    """Sign off the trims that `scan` reports, and commit."""
    from trimreview.inbox.elsewhere import unpushed_warnings
    from trimreview.inbox.survey import survey

    scope = invocation.scope(since, everything, seat)
    try:
        with invocation.review(ref) as review:
            review.session.recover()
            report = review.report(scope)
            of_the_model = report.opinions.warnings if report.opinions else ()
            for warning in (*report.narrowings, *of_the_model):
                say(str(warning), err=True)
            outcome = review.sign_off(force=force)
            _mark_seen_if_typed(review, outcome)
            unseen = unpushed_warnings(survey(review.session.checkout, is_side=True))
    except NothingToSignOff:
        say("Nothing to sign off.")
        return 0
    except NeedsConsent as question:
        say(f"Not signed off. {question} See `trimreview scan`, or add --force.", err=True)
        return ATTENTION
    _say(outcome)
    for warning in unseen:
        say(warning)
    return 0
