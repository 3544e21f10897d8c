"""Each case's history, built as a real repository and scanned."""

import json

import pytest

from tests.cases import CASES
from tests.support.commands import Operator
from tests.support.workspace import Workspace
from trimreview.demo.build import build_history


def one_line(item: dict) -> str:
    return " ".join(item["text"].split())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, tmp_path):
    build_history(tmp_path, case["commit"])
    ran = Operator(Workspace(tmp_path)).run("scan", "--all", "--format", "json")
    report = json.loads(ran.out)
    items = [item for trim in report["trims"] for item in trim["items"]]

    # A flag stands for the quotes that it holds, or else for itself, so that a false alarm shows in the diff.
    flags = [one_line(item) for item in items if item["status"] == "open"]
    found = [name for flag in flags for name in [quote for quote in case["open"] if quote in flag] or [flag]]
    assert sorted(found) == sorted(case["open"])
    for field in ("fate", "kind"):
        for quote, expected in case.get(field, {}).items():
            assert expected in [item[field] for item in items if quote in one_line(item)], quote
    assert (ran.status, report["problems"]) == (1 if case["open"] else 0, [])


def test_no_case_is_misspelt_or_named_twice():
    assert {key for case in CASES for key in case} <= {"name", "open", "fate", "kind", "commit"}
    commit_keys = {key for case in CASES for commit in case["commit"] for key in commit}
    assert commit_keys <= {"message", "files", "edits", "parents"}
    assert len({case["name"] for case in CASES}) == len(CASES)
