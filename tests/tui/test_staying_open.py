"""No keys end the app by accident, and it does end with its terminal."""

import os
import pty
import random
import signal
import subprocess
import sys

import pytest

from tests.support.app_driver import open_app
from tests.support.commands import LESSON, OTHER_PROMISE, PROMISE, RECORD, drop, subjects
from trimreview.tui.commands import BY_NAME


@pytest.mark.parametrize("keys", [["enter"] * 2, ["enter"] * 4, ["enter", "escape"]], ids=" ".join)
async def test_a_doubled_key_in_the_palette_runs_its_command_once(work, keys):
    trim = drop(work, PROMISE, OTHER_PROMISE, beside=RECORD)
    async with open_app(work.root) as screen:
        await screen.press("ctrl+p", *BY_NAME["stale"].meaning[:14])
        await screen.until(lambda: "and its repeats too" in screen.text and "Restore it" not in screen.text)
        await screen.burst(keys)
        await screen.idle()
        assert len(subjects(work, trim)) == 1 or "escape" in keys
        assert screen.app.is_running


@pytest.mark.parametrize("seed", range(3))
async def test_random_keys_never_end_it(work, seed):
    drop(work, PROMISE, OTHER_PROMISE, LESSON, beside=RECORD)
    keys = [key for name, own in BY_NAME.items() if name != "quit" for key in own.default.split(",")]
    keys += ["enter", "escape", "ctrl+p"] * 8
    chance = random.Random(seed)
    async with open_app(work.root, size=(80, 24)) as screen:
        for _ in range(20):
            await screen.burst([key for key in chance.choices(keys, k=2) for _ in range(chance.randint(1, 2))])
        assert screen.app.is_running and screen.app.return_code is None
    assert work.git("status", "--porcelain") == ""


def test_it_ends_when_its_terminal_closes_and_no_signal_comes(work):
    drop(work, PROMISE)
    ours, its = pty.openpty()
    command = [sys.executable, "-m", "trimreview", "-C", work.root]
    with subprocess.Popen(command, stdin=its, stdout=its, stderr=its, start_new_session=True) as app:
        try:
            os.close(its)
            shown = b""
            while b"HANDOFF" not in shown:
                shown += os.read(ours, 65536)
            os.close(ours)
            assert app.wait(30) == 128 + signal.SIGHUP
        finally:
            app.kill()
