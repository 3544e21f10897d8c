"""Run the app, and make the decisions that are queued however it is ended."""

import os
import signal
import sys
import time
from functools import partial
from threading import Thread
from types import FrameType

from trimreview.git.write.signals import finish_before_exit
from trimreview.tui.app import TrimReviewApp
from trimreview.tui.commands.remotes import fetch_all
from trimreview.tui.first_run import something_to_ask
from trimreview.tui.workers import Workers

_SECONDS_TO_CLOSE = 2.0
_SECONDS_UNREMARKED = 1.0
_SECONDS_BETWEEN_LOOKS = 0.5
_KEYBOARD = 0  # standard input


def run_app(workers: Workers, *, has_chosen_a_model: bool, fetching: bool = False) -> int:
    """Returns the app's exit status."""
    app = TrimReviewApp(workers, partial(something_to_ask, workers, has_chosen_a_model=has_chosen_a_model))
    if fetching:
        fetch_all(app.review)

    def leave(status: int) -> None:
        app.exit(return_code=status)
        workers.finish()
        time.sleep(_SECONDS_TO_CLOSE)
        os._exit(status)  # Textual waits for ever on a terminal that has gone

    def on_signal(number: int, _: FrameType | None) -> None:
        Thread(target=leave, args=(128 + number,), daemon=True).start()

    def leave_with_the_terminal() -> None:
        """Under `nohup` no signal tells of it, and Textual reads a closed terminal in a tight loop."""
        if os.isatty(_KEYBOARD):
            while os.isatty(_KEYBOARD):
                time.sleep(_SECONDS_BETWEEN_LOOKS)
            leave(128 + signal.SIGHUP)

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, on_signal)
    Thread(target=leave_with_the_terminal, daemon=True).start()
    with finish_before_exit():
        app.run()
        if not workers.finish(_SECONDS_UNREMARKED) and not app.return_code:
            print("Finishing…", file=sys.stderr)
        workers.finish()
    return app.return_code or 0
