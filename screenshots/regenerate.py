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
from trimreview.demo.build import build_demo, build_other_places

MORNING = int(datetime(2026, 3, 10, 8, 30, tzinfo=UTC).timestamp())
FOLDER = Path(__file__).parent


async def shoot(screen: AppDriver, name: str) -> None:
    await screen.until(lambda: screen.app.review.preview or not screen.state.finding)
    picture = screen.app.export_screenshot(title="trimreview", simplify=True)
    without_web_fonts = re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.DOTALL)
    fonts = "Fira Code, Menlo, Consolas, DejaVu Sans Mono, monospace"
    (FOLDER / f"{name}.svg").write_text(without_web_fonts.replace("Fira Code, monospace", fonts), encoding="utf-8")


async def photograph(demo: Path) -> None:
    async with open_app(demo, (80, 24)) as screen:
        await screen.press(*["left"] * len(screen.state.rows), "n")
        await screen.press("T")
        await shoot(screen, "narrow")
    save_places([Listed(place.folder) for place in build_other_places(demo, MORNING)])
    async with open_app(None, (140, 40)) as screen:
        await screen.click("Rewrite before")
        await shoot(screen, "review")
        await screen.press("l", "j", "space", "space")
        await shoot(screen, "flags")
        await screen.press("escape")
        await screen.click("Move the waiting")
        await screen.press("v")
        await shoot(screen, "evidence")
        await screen.press("escape", "a")
        await screen.sees("an upper bound")
        await screen.click("TASKS.md ops")
        await shoot(screen, "audit")
        await screen.press("escape")
        while screen.state.report.open_flags:
            await screen.press("s" if screen.state.finding.verdict.kind == "goal" else "r")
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
