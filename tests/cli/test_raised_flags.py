"""A flag that a review has raised stays until it is decided or recovered, whatever happens to the history."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, RECORD, Operator, drop, handoff

DAY = 24 * 3600
LOSSES = (PROMISE, OTHER_PROMISE, LESSON, GOAL)


def open_flags(work, *options):
    return [item for item in Operator(work).items("", *options) if item["status"] == "open"]


def collect_garbage(work):
    work.git("reflog", "expire", "--expire=now", "--all")
    work.git("gc", "-q", "--prune=now")


def flag_on_a_branch(work):
    work.commit({"HANDOFF.md": handoff(), **RECORD})
    work.git("switch", "-qc", "side")
    drop(work, PROMISE)
    work.git("switch", "-q", "main")
    (flag,) = open_flags(work, "--ref", "side")
    return flag


def squash_and_delete(work):
    work.git("merge", "--squash", "side")
    work.commit({}, "Export (#7)")
    work.git("branch", "-D", "side")
    collect_garbage(work)


def make_anew(work):
    shutil.rmtree(work.root / ".git")
    work.init().commit({})


def kept_in(home):
    (file,) = home.rglob("raised/*.db")
    return file


@pytest.mark.parametrize(
    ("command", "status"),
    [
        (["restore"], "restored"),
        (["restore", "--in-place"], "restored"),
        (["stale"], "stale"),
        (["close", "--evidence", "It was sent."], "closed"),
    ],
)
def test_a_flag_outlives_its_branch_and_the_cache_and_is_decided_as_any_other(work, own_home, command, status):
    flag, operator = flag_on_a_branch(work), Operator(work)
    assert open_flags(work) == []
    squash_and_delete(work)
    shutil.rmtree(own_home / ".cache")
    assert [(each["id"], each["text"]) for each in open_flags(work)] == [(flag["id"], flag["text"])]
    operator.do(*command, flag["id"])
    assert (operator.scan()["trims"], operator.statuses()) == ([], [status])
    assert (PROMISE[:-1] in work.read("TASKS.md") + work.read("HANDOFF.md")) == (status == "restored")
    operator.do("undo")
    assert [each["id"] for each in open_flags(work)] == [flag["id"]]


def test_every_loss_on_a_card_outlives_its_branch(work):
    work.commit({"HANDOFF.md": handoff(), **RECORD})
    work.git("switch", "-qc", "side")
    work.commit({"HANDOFF.md": handoff(*LOSSES)})
    work.commit({"HANDOFF.md": None})
    work.commit({"HANDOFF.md": handoff()})
    before = Operator(work).scan()["cards"]
    work.git("switch", "-q", "main")
    squash_and_delete(work)
    assert [card["items"] for card in Operator(work).scan()["cards"]] == [card["items"] for card in before]
    assert sum(len(card["items"]) for card in before) == len(LOSSES)


def test_such_a_flag_can_wait_for_the_next_review_and_be_waived(work):
    flag, operator = flag_on_a_branch(work), Operator(work)
    squash_and_delete(work)
    assert operator.run("signoff").status == 1
    operator.do("later", flag["id"])
    operator.do("signoff")
    assert len(open_flags(work)) == 1
    operator.do("signoff", "--force")
    assert (operator.scan()["trims"], operator.statuses()) == ([], ["waived"])


@pytest.mark.parametrize(("command", "left"), [("stale", 0), ("restore", 1)])
def test_of_the_decisions_on_an_abandoned_branch_only_a_restore_is_missed(work, command, left):
    Operator(work).do(command, flag_on_a_branch(work)["id"], "--ref", "side")
    assert open_flags(work) == []
    work.git("branch", "-D", "side")
    assert len(open_flags(work)) == left


def test_a_rebased_branch_keeps_its_own_flag(work):
    flag_on_a_branch(work)
    work.commit({"code.py": "pass\n"})
    work.git("rebase", "-q", "main", "side")
    work.git("switch", "-q", "main")
    assert (len(open_flags(work)), len(open_flags(work, "--ref", "side"))) == (0, 1)


@pytest.mark.parametrize(("merges", "left"), [(True, 1), (False, 0)])
def test_a_cut_of_what_the_main_branch_had_is_one_flag_if_it_is_merged_and_none_if_not(work, merges, left):
    work.commit({"HANDOFF.md": handoff(PROMISE)})
    work.git("switch", "-qc", "side")
    work.commit({"HANDOFF.md": handoff()})
    assert len(open_flags(work)) == 1
    work.git("switch", "-q", "main")
    squash_and_delete(work) if merges else work.git("branch", "-D", "side")
    assert len(Operator(work).items()) == len(open_flags(work, "--all")) == left


def test_a_flag_outlives_a_history_that_is_made_anew_until_its_item_is_back(work):
    drop(work, PROMISE, beside=RECORD)
    (flag,) = open_flags(work)
    make_anew(work)
    assert [each["id"] for each in open_flags(work)] == [flag["id"]]
    work.commit({"HANDOFF.md": handoff(PROMISE)})
    assert Operator(work).scan()["trims"] == []


def test_a_decided_flag_stays_decided_in_a_history_that_is_made_anew(work):
    drop(work, PROMISE, OTHER_PROMISE, beside=RECORD)
    operator = Operator(work)
    operator.restore(PROMISE)
    operator.do("stale", operator.id(OTHER_PROMISE))
    make_anew(work)
    assert operator.scan()["trims"] == []


@pytest.mark.parametrize(("is_recent", "left"), [(True, 1), (False, 0)])
def test_only_a_flag_of_the_first_review_outlasts_its_window(work, is_recent, left):
    work.clock -= 5 * DAY
    drop(work, PROMISE)
    if is_recent:
        assert len(open_flags(work, "--all")) == 1
    for build in range(22):
        work.commit({"HANDOFF.md": handoff(f"Build {build} is green.")})
    assert len(open_flags(work, "--all")) == len(open_flags(work, "--since", "1y")) == 1
    assert len(open_flags(work)) == left


def test_a_sign_off_by_a_clone_that_saw_no_flag_does_not_settle_it(work, tmp_path):
    work.commit({"HANDOFF.md": handoff(PROMISE)})
    work.commit({"HANDOFF.md": handoff()})
    assert len(open_flags(work)) == 1
    config = tmp_path / "blind.toml"
    config.write_text('[judging]\nignore_sections = ["Handoff"]\n')
    Operator(work, "--config", str(config)).do("signoff")
    assert len(open_flags(work)) == 1


def test_a_flag_that_only_a_model_raised_stays_when_the_model_is_off(work, tmp_path):
    drop(work, "Build 412 is green.")
    assert open_flags(work) == []
    answer = tmp_path / "answer.json"
    answer.write_text('{"answers": [{"item": "i1", "fate": "lost", "p": 90, "quote": "", "why": "It is needed."}]}')
    assert Operator(work, "--ask", f"command:cat {answer}").run("scan").status == 1
    (flag,) = open_flags(work)
    Operator(work).do("stale", flag["id"])
    assert open_flags(work) == []


def test_keeping_flags_changes_nothing_in_the_repository_and_is_private(work, own_home):
    drop(work, PROMISE)
    before = {file: file.read_bytes() for file in work.root.rglob("*") if file.is_file()}
    open_flags(work)
    assert {file: file.read_bytes() for file in work.root.rglob("*") if file.is_file()} == before
    assert kept_in(own_home).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("fault", ["damaged", "format 9"])
def test_a_file_of_flags_that_cannot_be_read_is_a_problem(work, own_home, fault):
    drop(work, PROMISE)
    open_flags(work)
    if fault == "damaged":
        kept_in(own_home).write_text("Not a database. " * 20)
    else:
        with closing(sqlite3.connect(kept_in(own_home))) as database:
            database.execute("PRAGMA user_version = 9")
    ran = Operator(work).run("scan")
    assert (ran.status, fault in ran.out, "1 open flag" in ran.out) == (2, True, True)


@pytest.mark.parametrize("command", [["restore"], ["stale"], ["close", "--evidence", "It was sent."]])
def test_an_undo_reopens_every_loss_on_a_card_that_outlived_its_branch(work, command):
    work.commit({".trimreview.toml": '[[seat]]\nhandoff = ["HANDOFF.md"]\n'})
    work.git("switch", "-qc", "side")
    work.commit({"HANDOFF.md": handoff(*LOSSES)})
    work.commit({"HANDOFF.md": None})
    operator = Operator(work)
    (card,) = operator.scan()["cards"]
    work.git("switch", "-q", "main")
    squash_and_delete(work)
    operator.do(*command, card["id"])
    assert operator.scan()["cards"] == operator.scan("--all")["cards"] == []
    work.commit({"code.py": "pass\n"})
    assert operator.scan()["cards"] == []
    operator.do("undo")
    assert [each["items"] for each in operator.scan()["cards"]] == [card["items"]]
