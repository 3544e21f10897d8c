"""Decision files outlive the release that wrote them."""

import pytest

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff
from trimreview.model.decision import FOLDER

# Never regenerate these: they stand for files in people's repositories, item keys and line hashes included.
FORMAT_1 = {
    "20261225-053300-restore-e0fda04f": """
        {"version": 1, "action": "restore", "name": "20261225-053300-restore-e0fda04f", "sequence": 1,
         "time": "2026-12-25T05:33:00+00:00", "by": "Operator <operator@example.com>",
         "items": [{"key": "1ccf042268a21621", "commit": "be46dc1d27a41fa9895acde16018b0bd22274d1a",
         "path": "HANDOFF.md", "seat": "main", "kind": "goal"}], "edits": [{"path": "HANDOFF.md", "created": false,
         "wrote": ["1ccf042268a21621"], "dropped": [], "hunks": [{"line": 3, "above": "b8bcce730936", "removed": [],
         "added": ["b0bd07921127"]}]}]}""",
    "20261225-053301-stale-b31067ef": """
        {"version": 1, "action": "stale", "name": "20261225-053301-stale-b31067ef", "sequence": 2,
         "time": "2026-12-25T05:33:01+00:00", "by": "Operator <operator@example.com>",
         "items": [{"key": "43e3500b4d907f22", "commit": "be46dc1d27a41fa9895acde16018b0bd22274d1a",
         "path": "HANDOFF.md", "seat": "main", "kind": "obligation"}]}""",
    "20261225-053302-close-1a7d48bd": """
        {"version": 1, "action": "close", "name": "20261225-053302-close-1a7d48bd", "sequence": 3,
         "time": "2026-12-25T05:33:02+00:00", "by": "Operator <operator@example.com>",
         "items": [{"key": "5747e3bc86f1fd17", "commit": "be46dc1d27a41fa9895acde16018b0bd22274d1a",
         "path": "HANDOFF.md", "seat": "main", "kind": "lesson"}], "evidence": "In the runbook"}""",
    "20261225-053302-stale-4ea0c720": """
        {"version": 1, "action": "stale", "name": "20261225-053302-stale-4ea0c720", "sequence": 4,
         "time": "2026-12-25T05:33:02+00:00", "by": "Operator <operator@example.com>",
         "items": [{"key": "12cd869b637e6e04", "commit": "be46dc1d27a41fa9895acde16018b0bd22274d1a",
         "path": "HANDOFF.md", "seat": "main", "kind": "obligation"}]}""",
    "20261225-053303-undo-30f28dad": """
        {"version": 1, "action": "undo", "name": "20261225-053303-undo-30f28dad", "sequence": 5,
         "time": "2026-12-25T05:33:03+00:00", "by": "Operator <operator@example.com>",
         "undoes": "20261225-053302-stale-4ea0c720"}""",
    "20261225-053303-signoff-a46f00a4": """
        {"version": 1, "action": "signoff", "name": "20261225-053303-signoff-a46f00a4", "sequence": 6,
         "time": "2026-12-25T05:33:03+00:00", "by": "Operator <operator@example.com>",
         "items": [{"key": "12cd869b637e6e04", "commit": "be46dc1d27a41fa9895acde16018b0bd22274d1a",
         "path": "HANDOFF.md", "seat": "main", "kind": "obligation"}],
         "trims": [{"commit": "be46dc1d27a41fa9895acde16018b0bd22274d1a", "path": "HANDOFF.md",
         "keys": "12cd869b 1ccf0422 43e3500b 5747e3bc"}], "began": {"after": [], "time": 1798155239}}""",
}


def test_format_1_files_still_decide_and_can_be_undone(work):
    drop(work, GOAL, PROMISE, LESSON, OTHER_PROMISE)
    work.commit({"HANDOFF.md": handoff(GOAL)} | {f"{FOLDER}{name}.json": text for name, text in FORMAT_1.items()})
    operator = Operator(work)
    assert operator.statuses() == ["restored", "stale", "closed", "waived"]
    assert operator.items() == []
    for _ in range(4):
        operator.do("undo")
    assert work.read("HANDOFF.md") == handoff()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 1, "action": "sta', "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "action": "stale", "items": [{"key": 7}]}', "damaged"),
        ('{"version": 4}', "Upgrade trimreview"),
    ],
)
def test_an_unreadable_decision_is_a_named_problem(work, text, cause):
    work.commit({"HANDOFF.md": handoff(), f"{FOLDER}odd.json": text})
    operator = Operator(work)
    assert cause in operator.scan()["problems"][0]
    assert "odd.json" in operator.refused("signoff")
    work.commit({f"{FOLDER}odd.json": None})
    assert operator.run("scan").status == 0
