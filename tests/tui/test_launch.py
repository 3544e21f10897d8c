"""Most of a launch is spent on imports, so what is loaded before the first card is counted."""

import os
import subprocess
import sys

from tests.support.commands import Operator
from tests.support.workspace import Workspace

MOST_OF_OURS = 225
NOT_YET = (
    "trimreview.asking",
    "trimreview.audit",
    "trimreview.deciding.decide",
    "trimreview.deciding.restoring",
    "trimreview.formats.merging",
    "trimreview.git.write.commit",
    "trimreview.judging.judge",
    "trimreview.judging.matching",
    "trimreview.reports",
    "textual.widgets._text_area",
    "tomlkit",
    "yaml",
)
# The preview of a restore is the first thing that follows the first card.
LAUNCH = """
import os, pathlib, sys
from trimreview.cli.root import Invocation, open_app
from trimreview.tui import previewer

def report(*_):
    pathlib.Path(sys.argv[2]).write_text(" ".join(sys.modules))
    os._exit(0)

previewer.preview = report
open_app(Invocation(pathlib.Path(sys.argv[1]), None, "off", None, False, None))
"""


def test_the_first_card_waits_for_no_module_that_it_does_not_need(demo, tmp_path):
    Operator(Workspace(demo)).scan()
    headless = os.environ | {"TEXTUAL_DRIVER": "textual.drivers.headless_driver:HeadlessDriver"}
    command = [sys.executable, "-c", LAUNCH, demo, tmp_path / "modules"]
    subprocess.run(command, env=headless, stdin=subprocess.DEVNULL, check=True, timeout=60)
    loaded = (tmp_path / "modules").read_text().split()
    assert "trimreview.widgets.card_pane" in loaded
    assert [name for name in NOT_YET if name in loaded] == []
    assert sum(name.startswith("trimreview") for name in loaded) <= MOST_OF_OURS
