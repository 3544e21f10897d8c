"""Work trees, local branches and remotes' branches as places."""

import shutil
import time

import pytest

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, handoff
from tests.support.places import begin, first_id, inbox, listed, on_branch, open_by_ref, with_remote, work_tree
from trimreview import open_review


@pytest.fixture
def operator(work):
    return listed(begin(work, PROMISE, OTHER_PROMISE))


def test_a_loss_in_a_work_tree_is_restored_there_beside_the_agents_edits(work, operator):
    tree, main = work_tree(work, "agent"), work.git("rev-parse", "main")
    tree.commit({"HANDOFF.md": handoff(OTHER_PROMISE)})
    tree.write({"HANDOFF.md": handoff(OTHER_PROMISE, "Halfway through the export.")})
    assert [(p["path"], p["open"]) for p in inbox(operator)["places"]] == [(str(work.root), 0), (str(tree.root), 1)]
    operator.do("restore", first_id(operator), "--ref", "agent")
    assert PROMISE in tree.read("TASKS.md") and tree.git("status", "--porcelain") == "M HANDOFF.md"
    assert (work.git("rev-parse", "main"), open_by_ref(operator)) == (main, {"main": 0, "agent": 0})


def test_a_branch_that_is_not_checked_out_takes_every_decision_and_no_file_changes(work, operator):
    on_branch(work, "side")
    main, index = work.git("rev-parse", "main"), (work.root / ".git" / "index").read_bytes()
    ids = {item["text"][2:]: item["id"] for item in operator.items("", "--ref", "side")}
    operator.do("restore", ids[PROMISE], "--ref", "side")
    operator.do("stale", ids[OTHER_PROMISE], "--ref", "side")
    operator.do("undo", "--ref", "side")
    assert PROMISE in work.git("show", "side:TASKS.md") and open_by_ref(operator) == {"main": 0, "side": 1}
    operator.type("signoff", "--force", "--ref", "side")
    assert open_by_ref(operator) == {"main": 0}
    assert (work.git("rev-parse", "main"), (work.root / ".git" / "index").read_bytes()) == (main, index)
    assert not (work.root / ".trimreview").exists() and PROMISE not in work.read("TASKS.md")


def test_a_plain_scan_keeps_its_status_and_names_the_other_branches(work, operator):
    on_branch(work, "side", PROMISE)
    assert operator.scan()["warnings"] == ["side has 1 unreviewed trim. `trimreview` shows them."]
    assert "side has 1" in operator.do("scan")
    operator.do("signoff", "--force", "--ref", "side")
    assert operator.scan()["warnings"] == []


def test_a_branch_with_no_trim_of_its_own_is_no_place(work, operator):
    work.git("branch", "same")
    work.git("switch", "-qc", "code")
    work.commit({"main.py": "pass\n"})
    work.git("switch", "-q", "main")
    assert open_by_ref(operator) == {"main": 0}


def test_a_handoff_that_only_a_branch_has_is_found(work, operator):
    work.git("switch", "-qc", "side")
    work.commit({"agents/tax/HANDOFF.md": handoff(LESSON)})
    work.commit({"agents/tax/HANDOFF.md": handoff()})
    work.git("switch", "-q", "main")
    assert open_by_ref(operator) == {"main": 0, "side": 1}


def test_a_loss_that_several_branches_share_is_one_flag(work, operator):
    on_branch(work, "one", OTHER_PROMISE)
    on_branch(work, "two", OTHER_PROMISE)
    work.git("branch", "three", "one")
    assert open_by_ref(operator) == {"main": 0, "one": 1, "two": 0}
    operator.do("stale", first_id(operator), "--ref", "one")
    assert sum(open_by_ref(operator).values()) == 0
    work.git("branch", "-D", "one", "three")
    assert open_by_ref(operator) == {"main": 0, "two": 1}


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
@pytest.mark.parametrize("decision", ["restore", "stale"])
@pytest.mark.parametrize("is_merged_first", [False, True])
def test_a_decision_follows_a_loss_through_a_merge(work, operator, how, decision, is_merged_first):
    def merge():
        work.git("merge", "-q", "--no-commit", how, "side")
        work.commit({}, "Take the side branch")

    on_branch(work, "side", OTHER_PROMISE)
    if is_merged_first:
        merge()
    assert sum(open_by_ref(operator).values()) == 1
    operator.do(decision, first_id(operator), *([] if is_merged_first else ["--ref", "side"]))
    if not is_merged_first:
        merge()
    assert sum(open_by_ref(operator).values()) == 0 and operator.run("scan").status == 0
    assert (PROMISE in work.read("TASKS.md")) == (decision == "restore")


def test_a_restore_on_a_side_branch_does_not_excuse_the_main_one(work, operator):
    on_branch(work, "side", OTHER_PROMISE)
    operator.do("restore", first_id(operator), "--ref", "side")
    work.commit({"HANDOFF.md": handoff(OTHER_PROMISE)})
    assert open_by_ref(operator)["main"] == 1


def test_a_fetched_loss_on_the_main_branch_waits_for_a_fast_forward(work, operator):
    agent = with_remote(work)
    agent.commit({"HANDOFF.md": handoff(OTHER_PROMISE)})
    agent.git("push", "-q")
    assert open_by_ref(operator) == {"main": 0}
    assert open_by_ref(operator, "--fetch") == {"main": 0, "origin/main": 1}
    assert inbox(operator)["places"][0]["behind"] == 1
    assert "Fast-forward main" in operator.refused("restore", first_id(operator), "--ref", "origin/main")
    work.git("merge", "-q", "--ff-only")
    operator.do("restore", first_id(operator), "--ref", "origin/main")
    assert "main has 2 decisions not pushed" in operator.do("signoff")
    assert inbox(operator)["places"][0]["unpushed"] == 2 and "not pushed" in operator.scan()["warnings"][0]


def test_a_decision_on_a_branch_that_only_the_remote_has_makes_a_local_one(work, operator):
    agent = with_remote(work)
    on_branch(agent, "night", OTHER_PROMISE)
    agent.git("push", "-q", "origin", "night")
    assert open_by_ref(operator, "--fetch") == {"main": 0, "origin/night": 1}
    operator.do("restore", first_id(operator), "--ref", "origin/night")
    assert [(p["ref"], p["open"], p["unpushed"]) for p in inbox(operator)["places"][1:]] == [("refs/heads/night", 0, 1)]
    assert work.git("rev-parse", "night~", "night@{upstream}").split() == [agent.git("rev-parse", "night")] * 2


def test_a_fetch_that_fails_is_a_problem(work, operator):
    shutil.rmtree(with_remote(work).root.with_name("origin.git"))
    ran = operator.run("inbox", "--fetch")
    assert ran.status == 2 and "origin was not fetched" in ran.out


def test_a_branch_in_use_elsewhere_is_never_moved(work, operator):
    tree = work_tree(work, "agent")
    tree.commit({"HANDOFF.md": handoff(OTHER_PROMISE)})
    name, tip = first_id(operator), tree.git("rev-parse", "HEAD")
    tree.git("-c", "sequence.editor=sed -i s/pick/edit/", "rebase", "-qi", "main")
    assert "is rebasing it" in operator.refused("stale", name, "--ref", "agent")
    tree.git("rebase", "--abort")
    shutil.rmtree(tree.root)
    assert open_by_ref(operator) == {"main": 0, "agent": 1}
    assert "worktree prune" in operator.refused("stale", name, "--ref", "agent")
    assert work.git("rev-parse", "agent") == tip


def test_a_revision_that_is_no_branch_can_only_be_read(work, operator):
    commit = on_branch(work, "side", OTHER_PROMISE)
    (item,) = operator.items("", "--ref", commit)
    assert "is no branch" in operator.refused("stale", item["id"], "--ref", commit)
    assert "names no branch" in operator.refused("scan", "--ref", "--all")


def test_a_program_decides_on_the_branch_that_it_scanned(work, operator):
    main, _ = work.git("rev-parse", "main"), on_branch(work, "side", OTHER_PROMISE)
    with open_review(work.root) as review:
        (flag,) = review.scan(ref="side").open_flags
        review.restore(flag.id)
        assert review.sign_off().commit == work.git("rev-parse", "side")
    assert PROMISE in work.git("show", "side:TASKS.md") and work.git("rev-parse", "main") == main


@pytest.mark.parametrize("signed", [["--ref", "side"], []], ids=["there", "on main"])
def test_once_reviews_have_begun_no_flag_expires(work, operator, monkeypatch, signed):
    work.commit({"HANDOFF.md": handoff(PROMISE, OTHER_PROMISE).replace("three", "four")})
    on_branch(work, "side", OTHER_PROMISE)
    if signed:
        operator.do("later", first_id(operator), *signed)
    operator.do("signoff", *signed)
    monkeypatch.setattr(time, "time", lambda now=time.time(): now + 40 * 24 * 3600)  # noqa: B008
    assert open_by_ref(operator)["side"] == 1


def test_a_loss_in_a_branchs_merge_is_found(work, operator):
    work.git("branch", "side")
    work.commit({"HANDOFF.md": handoff(PROMISE, OTHER_PROMISE, LESSON)})
    work.git("switch", "-q", "side")
    work.commit({"main.py": "pass\n"})
    work.git("merge", "-q", "--strategy=ours", "--no-edit", "main")
    work.git("switch", "-q", "main")
    assert open_by_ref(operator) == {"main": 0, "side": 1}


def test_two_remotes_branches_of_one_name_are_both_places(work, operator):
    agent = with_remote(work)
    work.git("remote", "add", "fork", str(agent.root))
    on_branch(agent, "first", PROMISE), on_branch(agent, "night", OTHER_PROMISE)
    agent.git("push", "-q", "origin", "first:night")
    agent.git("branch", "-qD", "first")
    assert open_by_ref(operator, "--fetch") == {"main": 0, "fork/night": 1, "origin/night": 1}
    assert "start another branch" in operator.refused("stale", first_id(operator), "--ref", "fork/night")


def test_a_fetch_prunes_the_remotes_branches_and_never_the_operators_tags(work, operator):
    with_remote(work)
    work.git("update-ref", "refs/remotes/origin/gone", "HEAD")
    inbox(operator, "--fetch")
    assert "gone" not in work.git("branch", "--remotes")
    work.git("config", "--add", "remote.origin.fetch", "+refs/tags/*:refs/tags/*")
    work.git("tag", "mine")
    assert (inbox(operator, "--fetch")["problems"], work.git("tag")) == ([], "mine")


@pytest.mark.parametrize(("on_main", "left"), [(handoff(LESSON, GOAL), 1), (None, 0)], ids=["one item", "the file"])
def test_a_card_is_another_branchs_only_if_all_its_losses_are(work, on_main, left):
    operator = listed(begin(work, PROMISE, LESSON, GOAL))
    work.commit({".trimreview.toml": '[[seat]]\nhandoff = ["HANDOFF.md"]\ntasks = ["TASKS.md"]\n'})
    work_tree(work, "agent").commit({"HANDOFF.md": None}, "Start afresh")
    work.commit({"HANDOFF.md": on_main})
    assert open_by_ref(operator) == {"main": 1, "agent": left}
    operator.do("stale", first_id(operator))
    assert (open_by_ref(operator), operator.run("inbox").status) == ({"main": 0, "agent": left}, left)
