"""Photograph the real app on the demo repository: python -m screenshots.regenerate"""

import asyncio
import os
import re
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

from tests.support.app_driver import AppDriver, open_app
from trimreview.config.user import Listed, save_places
from trimreview.demo.build import RECORDED_ANSWERS, build_demo, build_other_places

MORNING = int(datetime(2026, 3, 10, 8, 30, tzinfo=UTC).timestamp())
FOLDER = Path(__file__).parent


async def shoot(screen: AppDriver, name: str) -> None:
    await screen.until(lambda: screen.app.review.preview or not screen.state.finding)
    picture = screen.app.export_screenshot(title="trimreview", simplify=True)
    picture = picture.replace("<svg ", '<svg xml:space="preserve" ', 1)  # some viewers drop leading spaces
    without_web_fonts = re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    fonts = "Fira Code, Menlo, Consolas, DejaVu Sans Mono, monospace"
    (FOLDER / f"{name}.svg").write_text(without_web_fonts.replace("Fira Code, monospace", fonts), encoding="utf-8")


async def photograph(demo: Path) -> None:
    async with open_app(demo, (80, 24)) as screen:
        await screen.press("theme")
        await shoot(screen, "narrow")
    async with open_app(demo, (140, 40)) as screen:
        await screen.press("a")
        await screen.sees("an upper bound")
        await screen.click("TASKS.md ops")
        await shoot(screen, "audit")
    save_places([Listed(place.folder) for place in build_other_places(demo, MORNING)])
    async with open_app(None, (120, 32), ask=RECORDED_ANSWERS) as screen:
        await screen.until(lambda: screen.item and not screen.state.is_reading)
        await shoot(screen, "review")
        await screen.press("tab")
        await shoot(screen, "commits")
        await screen.press("tab", "l", "j", "space", "space")
        await shoot(screen, "flags")
        await screen.press("escape")
        for _ in list(screen.state.queue.cards):
            await screen.press("s" if screen.state.finding.assessment.kind == "goal" else "r")
        await screen.press("o")
        await shoot(screen, "sign-off")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, patch("time.time", return_value=MORNING):
        os.environ |= {"TZ": "UTC", "TRIMREVIEW_CACHE": f"{scratch}/cache", "TRIMREVIEW_THEME": "dark"}
        os.environ |= {f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("CONFIG", "STATE", "DATA")}
        os.environ.pop("NO_COLOR", None)
        time.tzset()
        build_demo(Path(scratch, "shop"), MORNING)
        asyncio.run(photograph(Path(scratch, "shop")))


if __name__ == "__main__":
    main()
