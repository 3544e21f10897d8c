"""The command line. Each command imports what it needs when it runs, so that the others start quickly."""

import atexit
import gc
import io
import sys
import traceback
from contextlib import nullcontext
from typing import NoReturn

import click

from trimreview.cli import agent, asking, deciding, demo, places, reporting  # noqa: F401 - these add their commands
from trimreview.cli.debug_log import debug_log, is_debugging
from trimreview.cli.output import say
from trimreview.cli.root import ERROR, root
from trimreview.errors import NeedsConsent, TrimreviewError

INTERRUPTED = 130


def main() -> NoReturn:
    gc.set_threshold(5_000_000)  # a scan makes millions of small objects, and next to no cycles
    atexit.register(gc.freeze)  # or freeing a large record, object by object, would take a second
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Run one command, and return its exit status."""
    status = _run(arguments)
    # Claude Code takes status 2 as an order to block, which an error of ours must never give.
    # Any two of the three words will do, since the third may be the one that was mistyped.
    words = {word for argument in arguments for word in argument.split("=")}
    hooks = ({"guard", "--hook", "claude-stop"}, {"brief", "--hook", "session-start"})
    is_hook = any(len(words & hook) > 1 for hook in hooks)
    return 0 if is_hook else status


def _run(arguments: list[str]) -> int:
    try:
        with debug_log() if is_debugging() else nullcontext():
            return int(root.main(arguments, "trimreview", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        say(usage.getvalue().rstrip(), err=True)
    except click.Abort:
        say("Stopped.", err=True)
        return INTERRUPTED
    except SystemExit as error:  # click's answer to a closed pipe would read as "flags are open"
        return ERROR if error.code == 1 else int(error.code or 0)
    except (TrimreviewError, OSError) as error:
        insist = " Add --force to go ahead." if isinstance(error, NeedsConsent) else ""
        say(f"trimreview: {error}{insist}", err=True)
    except Exception as error:  # Python's own status for a crash is 1, which here means "flags are open"
        in_short = f"trimreview: unexpected error: {error!r}. Set TRIMREVIEW_DEBUG=1 for a traceback."
        say(traceback.format_exc() if is_debugging() else in_short, err=True)
    return ERROR
