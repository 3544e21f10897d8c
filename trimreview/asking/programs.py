"""Run a model's program in an empty folder, with limits on its time and output, and end it on quitting."""

import os
import select
import selectors
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress

from trimreview.config.ask import tool_path
from trimreview.errors import NoAnswer
from trimreview.wording import one_line

MOST_ANSWER_BYTES = 4_000_000
_KEPT_ERROR_BYTES = 65536  # the last ones, which say why it failed


class Programs:
    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self._running: set[subprocess.Popen[bytes]] = set()
        self._lock, self._closed = threading.Lock(), False

    def run(
        self, command: Sequence[str], text: str, variables: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[str]:
        # Under a git hook, git's variables would lead the program back to the repository.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        with tempfile.TemporaryDirectory(prefix="trimreview-ask-") as empty:
            environment |= {"PATH": tool_path(command[0]), "PWD": empty, "TRIMREVIEW_ASK": "off", **(variables or {})}
            with self._start(command, empty, environment) as process:
                try:
                    out, errors = _exchange(process, text.encode(errors="replace"), self.timeout)
                except subprocess.TimeoutExpired as error:
                    raise NoAnswer(f"it gave no answer in {self.timeout:g} seconds") from error
                finally:
                    with self._lock:
                        self._running.discard(process)
                        _kill(process)
        return subprocess.CompletedProcess(command, process.returncode, out, errors)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._running:
                _kill(process)

    def _start(self, command: Sequence[str], folder: str, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise NoAnswer("the review was closed")
            try:
                process = subprocess.Popen(
                    command,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    cwd=folder,
                    env=environment,
                    start_new_session=True,  # so that its children can be ended, and none can prompt on our terminal
                )
            except OSError as error:
                way_out = "Check that it is on PATH, or name its folder as `path` under [ask] in your own config"
                raise NoAnswer(f"`{command[0]}` cannot be run ({error.strerror}). {way_out}") from error
            self._running.add(process)
        return process


def check_size(size: int) -> None:
    if size > MOST_ANSWER_BYTES:
        raise NoAnswer(f"its answer is longer than {MOST_ANSWER_BYTES // 10**6} MB, so the rest was not read")


def _exchange(process: subprocess.Popen[bytes], request: bytes, timeout: float) -> tuple[str, str]:
    """As `communicate`, which has no limit on what it reads."""
    assert process.stdin and process.stdout and process.stderr
    deadline, unsent = time.monotonic() + timeout, memoryview(request)
    out, errors = bytearray(), bytearray()
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdin, selectors.EVENT_WRITE)
        pipes.register(process.stdout, selectors.EVENT_READ, out)
        pipes.register(process.stderr, selectors.EVENT_READ, errors)
        while pipes.get_map():
            if (left := deadline - time.monotonic()) <= 0:
                raise subprocess.TimeoutExpired(process.args, timeout)
            for pipe, _ in pipes.select(left):
                if pipe.fileobj is process.stdin:
                    if not (unsent := _send_some(pipe.fd, unsent)):
                        pipes.unregister(process.stdin)
                        process.stdin.close()
                elif chunk := os.read(pipe.fd, 65536):
                    pipe.data.extend(chunk)
                else:
                    pipes.unregister(pipe.fileobj)
            check_size(len(out))
            del errors[:-_KEPT_ERROR_BYTES]
    process.wait(deadline - time.monotonic())
    return out.decode(errors="replace"), errors.decode(errors="replace")


def _send_some(pipe: int, unsent: memoryview) -> memoryview:
    """Return the rest."""
    try:
        return unsent[os.write(pipe, unsent[: select.PIPE_BUF]) :]
    except BrokenPipeError:  # it reads no more, and its status or answer will tell why
        return unsent[:0]


def output(done: subprocess.CompletedProcess[str]) -> str:
    if done.returncode:
        last = (done.stderr.strip() or done.stdout.strip()).rpartition("\n")[2]
        raise NoAnswer(f"it ended with status {done.returncode}: {one_line(last, 200) or 'no message'}")
    return done.stdout


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
