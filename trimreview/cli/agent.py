"""Commands for the agent's side: `guard`, `brief` and `tidy`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from trimreview.cli.output import say, say_json
from trimreview.cli.root import Invocation, exit_status, root, seat_option
from trimreview.errors import ConfigError, NoRecord
from trimreview.wording import one_line

if TYPE_CHECKING:
    from trimreview.guard.hosts import HookEvent
    from trimreview.tidy.tidy import Tidied


@root.command()
@click.option("--staged", is_flag=True, help="Judge the index, not the work tree.")
@click.option("--since", metavar="DATE|REV", help="Also judge the commits after this, as in CI.")
@seat_option
@click.option(
    "--hook",
    type=click.Choice(["claude-stop"]),
    help="Answer as the stop hook of Claude Code, Codex, Gemini or Cursor.",
)
@click.pass_obj
def guard(invocation: Invocation, staged: bool, since: str | None, seat: str | None, hook: str | None) -> int:
    """Judge edits that are not committed yet."""
    seat = seat or invocation.seat
    if hook:
        _stop_hook(invocation, seat)
        return 0
    from trimreview.guard.check import BYPASS_ENV, is_allowed
    from trimreview.guard.explain import explain
    from trimreview.review.scope import Scope

    try:
        with invocation.review() as review:
            result = review.session.guard(Scope(since=since or invocation.since, seat=seat), only_staged=staged)
            allowed, switch = is_allowed(), f"{BYPASS_ENV}=1"
            hint = f"If this is on purpose, run the command again with {switch} set."
            text = explain(result, f"Let through by {switch}." if allowed else hint)
    except NoRecord:  # a hook must let such a repository commit
        say("Nothing to guard: no handoff, task list or memory was found.")
        return 0
    for problem in result.problems:
        say(f"trimreview: {problem}", err=True)
    if result.problems and not allowed:
        say(f"trimreview: not everything could be judged. To go ahead anyway, set {switch}.", err=True)
    if text or not result.problems:
        say(text or "No loss found in these edits.")
    return 0 if allowed else exit_status(bool(result.problems), result.blocks)


def _stop_hook(invocation: Invocation, seat: str | None) -> None:
    from trimreview.guard.hosts import read_event

    event = read_event(sys.stdin.read())
    if event.is_repeat:
        return
    texts, blocks = [], False
    for place in _where_it_happened(invocation, event):
        text, blocks_here = _judge_turn(place, seat, event.session)
        if text:
            texts.append(text if place.folder in (event.folder, invocation.folder) else f"In {place.folder}:\n{text}")
        blocks |= blocks_here
    if texts:
        say_json(event.answer("\n".join(texts), blocks=blocks))


def _where_it_happened(invocation: Invocation, event: "HookEvent") -> list[Invocation]:
    if invocation.folder != Path():
        return [invocation]
    return [replace(invocation, folder=folder) for folder in event.folders()]


def _judge_turn(invocation: Invocation, seat: str | None, session: str) -> tuple[str, bool]:
    from trimreview.guard.check import is_allowed
    from trimreview.guard.explain import explain
    from trimreview.guard.last_checked import raises_anew

    try:
        with invocation.review() as review:
            result = review.session.guard_turn(seat)
            text = explain(result, "If this is on purpose, say so and stop again.")
            blocks = raises_anew(review.session.repo, session, result) if session else result.blocks
    except NoRecord:
        return "", False
    except ConfigError as error:
        # Nobody sees standard error, and a guard that is off must not look like one that found nothing.
        return f"trimreview guard did not run: {error}", False
    text = "\n".join(filter(None, [text, *(f"trimreview: {problem}" for problem in result.problems)]))
    return text, blocks and not is_allowed()


@root.command()
@seat_option
@click.option(
    "--hook",
    type=click.Choice(["session-start"]),
    help="Answer as the start hook of Claude Code, Codex, Gemini or Cursor.",
)
@click.pass_obj
def brief(invocation: Invocation, seat: str | None, hook: str | None) -> int:
    """Tell an agent what the operator restored, and is still open."""
    from trimreview.guard.hosts import read_event

    event = read_event((not sys.stdin.isatty() and sys.stdin.read().strip()) or "{}") if hook else None
    try:
        with (_where_it_happened(invocation, event)[0] if event else invocation).review() as review:
            review.session.refresh()
            text, problems = review.session.brief(seat or invocation.seat), review.session.problems
    except NoRecord:
        text, problems = "", []
    for problem in problems:
        say(f"trimreview: {problem}", err=True)
    if event and text:
        say_json(event.context(text), as_utf8=True)
    elif not event and (text or not problems):
        say(text or "Nothing that the operator restored is still open.")
    return exit_status(bool(problems), False)


@root.command("install-hook")
@click.argument("hosts", nargs=-1, required=True, type=click.Choice(["claude", "codex", "gemini", "cursor"]))
@click.pass_obj
def install_hook(invocation: Invocation, hosts: tuple[str, ...]) -> None:
    """Have these tools run the brief at the start, and the guard after each turn. Does not commit."""
    from trimreview.session.setup import install_hooks

    with invocation.review() as review:
        paths = install_hooks(review.session.checkout, hosts)
    say(f"The brief and the guard are in {', '.join(paths)}.")
    if {"codex", "gemini"}.intersection(hosts):
        say("Codex and Gemini skip a project's hooks until you trust them there.")


@root.command()
@click.option("--evict", is_flag=True, help="Also move the oldest facts and state, until each file fits its cap.")
@click.option("--dry-run", is_flag=True, help="Say what would move, and change nothing.")
@seat_option
@click.pass_obj
def tidy(invocation: Invocation, evict: bool, dry_run: bool, seat: str | None) -> int:
    """Move closed sections to the archive. Does not commit."""
    with invocation.review() as review:
        results = review.session.tidy(evict=evict, seat=seat or invocation.seat, dry_run=dry_run)
        problems = review.session.problems
    for result in results:
        _print_tidied(result)
    for problem in problems:
        say(f"trimreview: {problem}", err=True)
    if results and dry_run:
        say("That was a dry run: nothing was changed.")
    if not results and not problems:
        say("Nothing to tidy.")
    return exit_status(bool(problems), any(result.full for result in results))


def _print_tidied(result: "Tidied") -> None:
    path, archive = result.path, result.archive
    for verb, items in (("Archived", result.sections), ("Evicted", result.evicted)):
        for item in items:
            say(f"{verb} from {path} to {archive}: {one_line(item.body, 200)}")
    if not result.over:
        return
    state = f"{path} is {'full' if result.full else 'over its cap'} ({result.over})"
    if result.role == "tasks":
        say(f"{state}. Open tasks are never evicted: close some with evidence, or raise the cap.")
    elif result.full:
        say(
            f"{state}, and was left as it is: there is too little plain fact or state to make room, "
            "and goals, obligations and lessons are never evicted. Move some to another file, or raise the cap."
        )
    else:
        say(f"{state}. `trimreview tidy --evict` moves the oldest facts and state to the archive.")
