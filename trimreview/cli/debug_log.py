"""The log file that TRIMREVIEW_DEBUG turns on."""

import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from trimreview.cli.output import say
from trimreview.outgoing import outgoing


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return outgoing(super().format(record))


def is_debugging() -> bool:
    return bool(os.environ.get("TRIMREVIEW_DEBUG"))


@contextmanager
def debug_log() -> Iterator[None]:
    """Log to a file, since the app owns the terminal. GitPython's logger names each git command."""
    from platformdirs import user_log_path

    folder = user_log_path("trimreview")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # a traceback may quote a repository's text
    loggers = [logging.getLogger(name) for name in ("trimreview", "git")]
    with closing(logging.FileHandler(folder / "debug.log", encoding="utf-8", errors="backslashreplace")) as handler:
        handler.setFormatter(_Formatter("%(asctime)s %(process)d %(threadName)s %(name)s: %(message)s"))
        for logger in loggers:
            logger.addHandler(handler)
            logger.setLevel(logging.DEBUG)
        try:
            yield
        finally:
            for logger in loggers:
                logger.removeHandler(handler)
                logger.setLevel(logging.NOTSET)
            say(f"trimreview: the log is in {handler.baseFilename}", err=True)
