"""Which words are ids, and what an id does for judging."""

import pytest

from tests.support.commands import Operator, drop, handoff
from trimreview.record.items import tickets


@pytest.mark.parametrize(
    "name", ["T-12", "ops-7b", "#41", "bd-a3f8", "BD-9xq", "bd-kw2", "bd-a3f8.2", "shop-07c1de", "shop-k2x9"]
)
def test_an_id(name):
    assert tickets(f"Closed ({name}), and then {name}.") == [name.lower()] * 2


@pytest.mark.parametrize(
    "word",
    [
        *("follow-up", "hard-faded", "bd-rom", "utf-8", "python-3.12", "linux-arm64", "linux-x64", "aws-ec2"),
        *("react-i18n", "run-e2e", "use-oauth2", "every-10min", "needs-2fa", "support-24x7", "apache-log4j"),
        *("bd-a3f8c21d9", "logs/bd-a3f8", "fe80a1b2-a3f8-c4d2-b9e1-00aa11bb22cc"),
    ],
)
def test_no_id(word):
    assert tickets(f"See {word} first.") == []


@pytest.mark.parametrize(("closed", "fate"), [("bd-a3f8", "done"), ("bd-a3f9", "lost")])
def test_a_task_is_closed_under_its_hash_and_no_other(work, closed, fate):
    work.commit({"HANDOFF.md": handoff("bd-a3f8: Need to renew the certificate for the partner gateway.")})
    work.commit({"HANDOFF.md": handoff()}, f"Closed {closed}")
    assert [item["fate"] for item in Operator(work).items("bd-a3f8")] == [fate]


def test_a_later_close_under_a_hash_recovers_the_task(work):
    drop(work, "bd-a3f8: Need to renew the certificate for the partner gateway.")
    assert Operator(work).statuses() == ["open"]
    work.commit({"HANDOFF.md": handoff("[x] bd-a3f8")})
    assert Operator(work).statuses() == ["recovered"]
