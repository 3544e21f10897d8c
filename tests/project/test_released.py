"""What a release stored opens whole.

Release 0.1.0 (commit b155e9af22bb6284ee5443c4985baf0b54739c3e) wrote the config and every decision in the exported
history, and then printed the JSON beside it with `scan --all`.
"""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.operator import Operator
from tests.support.workspace import Workspace

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def stored(tmp_path):
    work = Workspace.create(tmp_path / "stored")
    export = (RELEASED / "0.1.0.fast-export").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], cwd=work.root, input=export, check=True)
    work.git("checkout", "-q", "main")
    return work


def outcomes(report):
    return {
        (trim["commit"], trim["signed_off"], item["id"], item["text"], item["start"], item["status"])
        for trim in report["trims"]
        for item in trim["items"]
    }


def test_every_decision_and_id_stands(stored):
    then, now = json.loads((RELEASED / "0.1.0.scan.json").read_text()), Operator(stored).scan("--all")
    assert {status for *_, status in outcomes(then)} == {"open", "restored", "stale", "closed", "waived"}
    assert (outcomes(now), now["problems"]) == (outcomes(then), [])
    assert now.keys() >= then.keys() and now["trims"][0]["items"][0].keys() >= then["trims"][0]["items"][0].keys()


def test_the_review_goes_on_from_the_stored_sign_off(stored):
    operator = Operator(stored)
    assert [item["status"] for item in operator.items()] == ["open", "restored", "stale", "open"]
    assert "4 → 5/50 lines" in operator.restore("warehouse", "--in-place")
    operator.do("stale", operator.id("refund"))
    operator.do("signoff")
    assert operator.run("scan").status == 0
    assert not stored.git("diff", "--diff-filter=MD", "HEAD~3", "--", ".trimreview", ".trimreview.toml")


def test_a_stored_decision_can_be_undone(stored):
    operator = Operator(stored)
    operator.do("undo")
    operator.do("undo")
    assert operator.statuses("pager") == operator.statuses("auditors") == ["open"]
    assert "auditors" not in stored.read("HANDOFF.md")
