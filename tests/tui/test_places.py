"""Several places on one screen, and their remotes."""

import os
import resource
import shutil
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

from tests.support.app_driver import open_app
from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff
from tests.support.places import begin, inbox, listed, on_branch, open_by_ref, with_remote, work_tree
from tests.support.workspace import Workspace
from tests.unit.test_detection import rewrite
from trimreview.config.user import Listed, save_places
from trimreview.review.scope import Scope


async def test_one_queue_and_one_sign_off_make_a_commit_in_each_place(work, tmp_path):
    other, tree = Workspace.create(tmp_path / "other"), work_tree(begin(work, PROMISE, GOAL), "agent")
    tree.commit({"HANDOFF.md": handoff(GOAL)})
    on_branch(work, "side", PROMISE)
    drop(other, LESSON)
    operator = listed(work, other)
    async with open_app() as screen:
        assert all(label in screen.lines[1] for label in ("work ✓", "agent ● 1", "side ● 1", "other ● 1"))
        await screen.press("r", "r", "r", "o")
        assert "3 trims in 3 places" in screen.text
        await screen.answer("y")
        assert "Nothing to review" in screen.lines[0] and "Nothing to review" in operator.do("inbox")
        await screen.press("u")
        assert [place["trims"] for place in inbox(operator)["places"]] == [0, 1, 1, 1]
    assert PROMISE in tree.read("TASKS.md") and GOAL in work.git("show", "side:HANDOFF.md")
    assert LESSON in other.read("HANDOFF.md")


async def test_the_review_of_a_repository_takes_in_a_work_tree_as_it_comes_and_goes(work):
    begin(work, PROMISE)
    async with open_app(work.root) as screen:
        assert "work · main" in screen.lines[0] and "Nothing to review" in screen.text
        tree = work_tree(work, "agent")
        tree.commit({"HANDOFF.md": handoff()})
        await screen.until(lambda: screen.item == PROMISE and "work · agent" in screen.lines[0])
        work.git("merge", "-q", "agent")
        work.git("worktree", "remove", str(tree.root))
        await screen.until(lambda: not screen.state.snapshot.has_several and screen.item == PROMISE)
        await screen.press("s")
    assert Operator(work).statuses() == ["stale"]


async def test_a_missing_place_is_never_all_clear_and_the_others_are_signed_off(work, tmp_path):
    drop(work, PROMISE)
    other = begin(Workspace.create(tmp_path / "other"))
    operator = listed(other, work)
    shutil.rmtree(other.root)
    async with open_app() as screen:
        await screen.press("s", "o")
        assert "Not signed off. other:" in screen.text
        await screen.answer("y")
        assert "Incomplete" in screen.lines[0] and "Nothing to review" not in screen.text
    assert [place["trims"] for place in inbox(operator)["places"]] == [0, 0]


async def test_a_shared_loss_is_signed_off_once_and_returns_if_its_decision_goes(work):
    operator = listed(begin(work, PROMISE))
    on_branch(work, "one"), on_branch(work, "two")
    async with open_app() as screen:
        await screen.press("s", "o")
        await screen.answer("y")
        assert "Nothing to review" in screen.lines[0]
    assert open_by_ref(operator) == {"main": 0}
    work.git("branch", "-D", "one")
    assert open_by_ref(operator) == {"main": 0, "two": 1}


async def test_a_morning_with_a_remote(work):
    agent = with_remote(begin(work, PROMISE))
    agent.commit({"HANDOFF.md": handoff()})
    agent.git("push", "-q")
    async with open_app(work.root) as screen:
        await screen.press("fetch")
        await screen.until(lambda: screen.item == PROMISE and "Read-only" in screen.text)
        assert "work ✓ ↓1" in screen.lines[1]
        await screen.press("fast_forward")
        await screen.until(lambda: "work · main" in screen.lines[0] and not screen.state.snapshot.has_several)
        await screen.press("r", "o")
        await screen.answer("y")
        assert "main has 2 decisions not pushed" in screen.text
        agent.git("pull", "-q")
        assert PROMISE not in agent.read("TASKS.md")
        await screen.press("push")
        assert "not pushed" not in screen.text
    agent.git("pull", "-q")
    assert PROMISE in agent.read("TASKS.md")


async def test_a_push_says_first_which_other_commits_would_go_and_sends_no_later_one(work):
    agent = with_remote(begin(work, PROMISE))
    work.commit({"HANDOFF.md": handoff()}, "Half-made change")
    async with open_app(work.root) as screen:
        await screen.press("s", "push")
        assert "1 other commit: “Half-made change”" in screen.text
        seen, _ = work.git("rev-parse", "HEAD"), work.commit({"main.py": "pass\n"})
        await screen.answer("1")
    assert agent.git("ls-remote", "origin", "main").split()[0] == seen


async def test_nothing_is_forced_when_the_remote_has_moved_on(work):
    drop(work, PROMISE, OTHER_PROMISE)
    agent = with_remote(work)
    theirs = agent.commit({"main.py": "pass\n"})
    agent.git("push", "-q")
    async with open_app(work.root) as screen:
        await screen.press("s", "push")
        assert "has changed since the last fetch" in screen.warning
        ours = work.git("rev-parse", "HEAD")
        await screen.press("fetch", "push")
        assert "each have commits" in screen.warning
        assert (agent.git("ls-remote", "origin", "main").split()[0], work.git("rev-parse", "HEAD")) == (theirs, ours)
        await screen.press("fast_forward", "push")
    agent.git("pull", "-q")
    assert agent.git("rev-parse", "HEAD^1", "HEAD^2").split() == [ours, theirs]


async def test_a_fast_forward_never_overwrites_an_agents_edit(work):
    agent = with_remote(begin(work, PROMISE))
    agent.commit({"HANDOFF.md": handoff()})
    agent.git("push", "-q")
    work.write({"HANDOFF.md": (edited := handoff(PROMISE, "Halfway through the export."))})
    work.git("config", "merge.autoStash", "true")
    async with open_app(work.root) as screen:
        await screen.press("fetch", "fast_forward")
        assert "would be overwritten" in screen.warning
    assert (work.read("HANDOFF.md"), work.git("stash", "list")) == (edited, "")


async def test_a_remote_that_wants_a_password_fails_at_once_and_is_no_all_clear(work, tmp_path, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    (asking := tmp_path / "ask").write_text(f"#!/bin/sh\ntouch {tmp_path}/asked\n")
    asking.chmod(0o755)
    monkeypatch.setenv("GIT_ASKPASS", str(asking))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        begin(work).git("remote", "add", "origin", f"http://127.0.0.1:{server.server_port}/shop")
        async with open_app(work.root) as screen:
            await screen.press("fetch")
            assert "prompts disabled" in screen.warning and "Incomplete" in screen.lines[0]
        server.shutdown()
    assert not (tmp_path / "asked").exists()


async def test_a_file_that_another_place_left_out_can_be_added_as_archive(work, tmp_path):
    other = Workspace.create(tmp_path / "other")
    rewrite(other, "HANDOFF.md", 8)
    rewrite(other, "docs/ledger.md")
    drop(work, PROMISE)
    listed(work, other)
    async with open_app() as screen:
        assert screen.state.here.identity.name == "work" and "docs/ledger.md" in screen.text
        await screen.press("add", "2")
        await screen.until(lambda: not screen.state.report.gaps)
    assert 'archive = ["ARCHIVE.md", "docs/ledger.md"]' in other.read(".trimreview.toml")


async def test_memory_outside_git_is_offered_and_then_reviewed(work, own_home):
    begin(work)
    (folder := Workspace(own_home / ".hermes" / "memories")).write({"MEMORY.md": f"Two hosts.\n§\n{LESSON}"})
    async with open_app(work.root) as screen:
        await screen.sees("memory outside git (ctrl+p › add)")
        await screen.press("add", "1")
    folder.write({"MEMORY.md": "Two hosts."})
    async with open_app(work.root) as screen:
        await screen.until(lambda: screen.item == LESSON)
        assert "hermes/memories" in screen.lines[0] and "memory outside git" not in screen.text


async def test_a_push_brings_back_no_commit_that_was_taken_off_the_remote(work):
    drop(work, PROMISE)
    agent = with_remote(work)
    agent.git("push", "-qf", "origin", "HEAD~:main")
    async with open_app(work.root) as screen:
        await screen.press("s", "push")
        assert "has changed since the last fetch" in screen.warning
    assert agent.git("ls-remote", "origin", "main").split()[0] == agent.git("rev-parse", "HEAD~")


async def test_an_ignored_handoff_of_a_work_tree_is_restored_and_an_uncommitted_cut_is_never_all_clear(work):
    work.commit({".gitignore": "HANDOFF.md\n", "MEMORY.md": f"# Memory\n\n- {LESSON}\n"})
    tree = work_tree(work, "agent")
    tree.write({"HANDOFF.md": handoff(PROMISE)})
    Operator(work).do("scan")
    tree.write({"HANDOFF.md": handoff(), "MEMORY.md": "# Memory\n"})
    async with open_app(work.root) as screen:
        await screen.until(lambda: screen.item == PROMISE)
        await screen.press("r")
        assert PROMISE in tree.read("HANDOFF.md") and "1 flag not committed yet" in screen.lines[0]


async def test_what_was_not_read_is_named_in_place_of_all_clear(work):
    work.commit({"HANDOFF.md": "version https://git-lfs.github.com/spec/v1\n"})
    async with open_app(work.root) as screen:
        assert "Git LFS" in screen.text and "Nothing to review" not in screen.text


async def test_a_hit_of_the_search_is_pinned(work):
    begin(work)
    async with open_app(work.root) as screen:
        await screen.press("slash", *"nodes")
        await screen.sees("1 passage")
        await screen.press("asterisk")
    assert work.git("log", "-1", "--format=%s") == "trimreview: Pin the item at HANDOFF.md:3"


async def test_a_flag_stays_on_screen_when_its_branch_is_deleted_and_can_be_restored(work):
    begin(work)
    work.git("switch", "-qc", "side")
    drop(work, PROMISE)
    work.git("switch", "-q", "main")
    async with open_app(work.root) as screen:
        await screen.until(lambda: screen.item == PROMISE)
        work.git("branch", "-D", "side")
        await screen.until(lambda: not screen.state.snapshot.has_several and screen.item == PROMISE)
        assert "An earlier review flagged it" in screen.text
        await screen.press("r")
    assert PROMISE in work.read("TASKS.md")


async def test_a_range_of_commits_is_no_problem_for_untracked_files(work):
    trim = drop(work, PROMISE)
    work.write({"TODO.md": "- [ ] Order new badges.\n"})
    async with open_app(work.root, scope=Scope(since=f"{trim}~1")) as screen:
        assert len(screen.workers.all) == 2 and screen.item == PROMISE and not screen.state.report.problems


async def test_more_places_than_files_may_be_open_all_open(work, tmp_path):
    drop(work, PROMISE)
    copies = [shutil.copytree(work.root, tmp_path / f"copy{number}") for number in range(36)]
    save_places([Listed(copy) for copy in copies])
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/dev/fd")) + 120, limits[1]))  # noqa: PTH208
    try:
        async with open_app() as screen:
            assert (len(screen.state.snapshot.report.open_flags), screen.state.snapshot.report.problems) == (36, ())
            await screen.press("fetch")  # work for every place at once
            assert "No repository here has a remote" in screen.warning
        assert [place["open"] for place in inbox(Operator(work))["places"]] == [1] * 36
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
