"""The main screens, character for character. Set UPDATE_SNAPSHOTS=1 to accept a change, then read its diff."""

import os
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.app_driver import open_app
from trimreview.demo.build import build_demo

MORNING = int(datetime(2026, 3, 10, 8, 30, tzinfo=UTC).timestamp())
SNAPSHOTS = Path(__file__).with_name("snapshots")


@pytest.fixture
def demo(tmp_path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        patch.setattr(time, "time", lambda: MORNING)
        time.tzset()
        build_demo(tmp_path / "demo", MORNING)
        yield tmp_path / "demo"
    time.tzset()


@pytest.mark.parametrize(
    ("name", "size", "keys", "last_drawn"),
    [
        ("review", (140, 40), "", ""),
        ("commits", (140, 40), ["tab"], ""),
        ("narrow", (80, 24), "", ""),
        ("help", (100, 50), "?", ""),
        ("sign-off", (140, 40), "o", ""),
        ("audit", (140, 40), "a", "an upper bound"),
    ],
)
async def test_a_screen_looks_as_it_did(demo, name, size, keys, last_drawn):
    async with open_app(demo, size) as screen:
        await screen.until(lambda: screen.app.review.preview)
        await screen.press(*keys)
        await screen.sees(last_drawn)
        shown = "".join(f"{line.rstrip()}\n" for line in screen.lines)
    snapshot = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(shown, encoding="utf-8")
    assert shown == snapshot.read_text(encoding="utf-8")
