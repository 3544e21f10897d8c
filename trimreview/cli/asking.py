"""The `ask` command."""

from contextlib import closing

import click

from trimreview.cli.output import say
from trimreview.cli.root import ATTENTION, Invocation, root
from trimreview.errors import TrimreviewError


@root.command()
@click.option("--check", is_flag=True, help="Score the model on built-in cases. Sends nothing of any repository.")
@click.pass_obj
def ask(invocation: Invocation, check: bool) -> int:
    """Name the model that reads the night, or check that it is fit to."""
    from trimreview.asking.check import Check
    from trimreview.config.ask import load_ask
    from trimreview.git.write.signals import finish_before_exit

    settings = load_ask(invocation.ask)
    if not check:
        say(f"Asking {settings.name}." if settings else "No model is asked.")
        return 0
    if not settings:
        raise TrimreviewError("No model is turned on. Name one, as in `trimreview --ask claude ask --check`.")
    with finish_before_exit(), closing(Check(settings)) as running:  # so that SIGTERM ends the calls too
        score = running.score()
    say(str(score))
    if settings.way == "folder" and score.unanswered:
        say(f"Answer the requests in {settings.target}, then check again.")
    return 0 if score.is_fit else ATTENTION
