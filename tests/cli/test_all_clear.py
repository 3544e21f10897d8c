"""Whatever was not read is named, and a healthy repository is all clear."""

import re
import time

import pytest

from tests.support.commands import LESSON, OTHER_PROMISE, PROMISE, RECORD, Operator, handoff
from tests.support.places import begin, inbox, listed, on_branch, open_by_ref, work_tree
from tests.support.workspace import Workspace
from trimreview.inbox import side_branches

CONFIG = '[[seat]]\nhandoff = ["HANDOFF.md"]\ntasks = ["TASKS.md"]\n'
NOTES = f"# Memory\n\n- Prefer small deploys.\n- {LESSON}\n"


def is_all_clear(work, *options):
    """`scan` and the digest agree, in words and in JSON."""
    operator = Operator(work, *options)
    operator.do("repos", "add", str(work.root))
    texts = (operator.run(command).out for command in ("scan", "inbox"))
    answers = {bool(re.search("Nothing to review|No open flags", text)) for text in texts}
    (answer,) = answers | {operator.scan()["all_clear"], inbox(operator)["all_clear"]}
    return answer


def gaps(work, *options):
    ran = Operator(work, *options).run("scan")
    assert ran.status == 0, ran.err
    return "\n".join(line for line in ran.out.splitlines() if line.startswith("Not covered"))


def submodule(work, folder, files):
    source = Workspace.create(work.root.with_name("source"))
    source.commit(files)
    work.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(source.root), folder)
    work.commit({})
    return Workspace(work.root / folder)._with_identity()


def test_a_healthy_repository_is_all_clear(work):
    begin(work, PROMISE).commit({"AGENTS.md": NOTES, ".gitignore": "node_modules/\nbuild/\nCLAUDE.local.md\n"})
    (work.root / "CLAUDE.md").symlink_to("AGENTS.md")
    submodule(work, "libs/parser", {"TODO.md": "- [ ] Parse dates.\n", "CLAUDE.md": NOTES})
    work_tree(work, "agent").write({"HANDOFF.md": handoff(PROMISE, OTHER_PROMISE)})
    work.write({"node_modules/a/HANDOFF.md": handoff(), "build/TODO.md": "- [ ] x\n", "CLAUDE.local.md": NOTES})
    assert is_all_clear(work)
    work.write({"node_modules/a/HANDOFF.md": None, "build/TODO.md": None})
    work.git("submodule", "deinit", "-q", "--all")
    assert is_all_clear(work) and len(inbox(Operator(work))["places"]) == 1


@pytest.mark.parametrize("config", [{}, {".trimreview.toml": CONFIG}], ids=["detected", "configured"])
def test_an_ignored_handoff_is_reviewed_and_restored_without_touching_git(work, config):
    work.commit({".gitignore": "HANDOFF.md\n", **RECORD, **config})
    work.write({"HANDOFF.md": handoff(PROMISE)})
    before = {file: file.read_bytes() for file in (work.root / ".git").rglob("*") if file.is_file()}
    assert is_all_clear(work)
    work.write({"HANDOFF.md": handoff()})
    assert "HANDOFF.md, which git does not track, has 1 open flag" in gaps(work) and not is_all_clear(work)
    operator, ref = Operator(work), ("--ref", ":untracked")
    assert operator.run("inbox").status == operator.run("scan", *ref).status == 1
    operator.do("restore", operator.items(PROMISE, *ref)[0]["id"], *ref)
    assert PROMISE in work.read("HANDOFF.md") and is_all_clear(work)
    operator.do("undo", *ref)
    assert work.read("HANDOFF.md") == handoff() and not is_all_clear(work)
    operator.do("signoff", "--force", *ref)
    assert is_all_clear(work)
    assert before == {file: file.read_bytes() for file in (work.root / ".git").rglob("*") if file.is_file()}
    assert not work.git("status", "--porcelain")


@pytest.mark.parametrize("path", ["HANDOFF.md", ".planning/STATE.md", "memory-bank/activeContext.md"])
def test_a_record_that_is_wholly_ignored_is_found_and_its_deletion_is_a_flag(work, path):
    work.commit({".gitignore": path.partition("/")[0]})
    work.write({path: handoff(PROMISE)})
    assert is_all_clear(work)
    work.write({path: None})
    assert path in gaps(work)
    Operator(work).do("signoff", "--force", "--ref", ":untracked")
    assert is_all_clear(work)


def test_an_item_that_moves_to_a_tracked_file_is_not_lost_and_a_cut_there_is_one_flag(work):
    work.commit({".gitignore": "HANDOFF.md\n", **RECORD})
    work.write({"HANDOFF.md": handoff(PROMISE)})
    assert is_all_clear(work)
    work.commit({"HANDOFF.md": handoff(), "TASKS.md": RECORD["TASKS.md"] + f"- [ ] {PROMISE}\n"})
    assert is_all_clear(work)
    work.commit(RECORD)
    assert {place["ref"]: place["open"] for place in inbox(Operator(work))["places"]} == {
        "refs/heads/main": 1,
        ":untracked": 0,
    }


def test_a_work_tree_has_untracked_files_of_its_own(work):
    work.commit({".gitignore": "HANDOFF.md\n", **RECORD})
    tree = work_tree(work, "agent")
    tree.write({"HANDOFF.md": handoff(PROMISE)})
    assert is_all_clear(work)
    tree.write({"HANDOFF.md": handoff()})
    assert "../agent/HANDOFF.md" in gaps(work) and Operator(work).run("inbox").status == 1
    work.git("worktree", "remove", str(tree.root))
    assert "was removed with 1 open flag" in gaps(work)
    work.git("worktree", "add", str(tree.root), "agent")
    Operator(tree).do("signoff", "--force", "--ref", ":untracked")
    work.git("worktree", "remove", str(tree.root))
    assert is_all_clear(work)


def test_a_config_that_drops_an_ignored_handoff_hides_nothing(work):
    work.commit({".gitignore": "HANDOFF.md\n", **RECORD})
    work.write({"HANDOFF.md": handoff(PROMISE)})
    assert is_all_clear(work)
    work.commit({"HANDOFF.md": handoff(), ".trimreview.toml": '[[seat]]\ntasks = ["TASKS.md"]\n'})
    assert "HANDOFF.md, which git does not track, has 1 open flag" in gaps(work)


@pytest.mark.parametrize(
    ("folder", "path", "beside"),
    [
        (".claude", "memory/MEMORY.md", RECORD),
        ("memory", "deploys.md", {"main.py": ""}),
        ("kb", "ops.md", {**RECORD, ".trimreview.toml": '[[seat]]\nmemory = ["kb/*.md"]\n'}),
    ],
)
def test_memory_in_a_submodule_is_a_place_or_is_named(work, folder, path, beside):
    work.commit(beside)
    inner = submodule(work, folder, {path: NOTES})
    assert is_all_clear(work)
    inner.commit({path: NOTES.replace(f"- {LESSON}\n", "")})
    assert f"{folder}/{path} has 1 open flag" in gaps(work) and Operator(work).run("inbox").status == 1
    Operator(inner).restore(LESSON)
    assert is_all_clear(work)
    work.commit({})
    inner.git("checkout", "-q", "HEAD~2")
    assert "lacks the commit that is recorded" in gaps(work)
    work.git("submodule", "deinit", "-f", folder)
    assert f"git submodule update --init {folder}" in gaps(work) and not is_all_clear(work)


@pytest.mark.parametrize("is_linked", [False, True])
def test_an_uncommitted_cut_in_any_work_tree_is_named(work, is_linked):
    begin(work, PROMISE)
    (work_tree(work, "agent") if is_linked else work).write({"HANDOFF.md": handoff()})
    assert "1 flag not committed yet" in gaps(work) and not is_all_clear(work)
    digest = Operator(work).run("inbox", "--format", "markdown")
    assert digest.status == 1 and "Promised finance" in digest.out


def test_a_sparse_checkout_hides_nothing(work):
    work.commit({"notes/HANDOFF.md": handoff(PROMISE), "src/main.py": ""})
    work.git("sparse-checkout", "set", "src")
    assert is_all_clear(work)


def test_an_old_branch_is_reviewed_unless_it_was_squashed_in(work, monkeypatch):
    work.clock = int(time.time()) - 90 * 24 * 3600
    operator = listed(begin(work, PROMISE, OTHER_PROMISE))
    on_branch(work, "older", PROMISE)
    on_branch(work, "old", OTHER_PROMISE)
    on_branch(work, "squashed", PROMISE, OTHER_PROMISE, LESSON)
    work.commit({"HANDOFF.md": handoff(PROMISE, OTHER_PROMISE, LESSON)})
    assert open_by_ref(operator) == {"main": 0, "old": 1, "older": 1}
    monkeypatch.setattr(side_branches, "MOST_OLD", 1)
    assert "were not read: older" in gaps(work)


def link_out(work, name, target):
    Workspace(work.root.with_name("outside")).write({"MEMORY.md": NOTES})
    (work.root / name).symlink_to(work.root.with_name("outside") / target)
    work.commit({})


@pytest.mark.parametrize(("name", "target"), [("LESSONS.md", "MEMORY.md"), ("memory", ".")])
def test_a_link_out_is_named_until_its_folder_is_listed(work, name, target):
    link_out(begin(work), name, target)
    assert f"{name} is a link" in gaps(work) and not is_all_clear(work)
    Operator(work).do("repos", "add", str(work.root.with_name("outside")))
    assert is_all_clear(work)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"HANDOFF.md": "version https://git-lfs.github.com/spec/v1\noid sha256:12ab\nsize 9\n"}, "Git LFS"),
        ({".trimreview.toml": CONFIG, "handoff/HANDOFF.md": handoff()}, "handoff/HANDOFF.md is not watched"),
        ({".trimreview.toml": CONFIG, "HANDOF.md": handoff()}, "HANDOF.md is not watched"),
        ({".trimreview.toml": CONFIG}, "The handoff HANDOFF.md matches no file"),
    ],
)
def test_a_live_file_that_is_not_read_is_named(work, files, said):
    work.commit(RECORD | files)
    assert said in gaps(work) and not is_all_clear(work)


def test_a_link_to_a_file_that_is_not_watched_is_named(work):
    (work.root / "HANDOFF.md").symlink_to("docs/today.md")
    work.commit({"docs/today.md": handoff(PROMISE), ".trimreview.toml": CONFIG, **RECORD})
    assert "HANDOFF.md is a link to docs/today.md" in gaps(work)


def test_a_file_left_out_is_named(work):
    for number in range(3):
        work.commit({"HANDOFF.md": handoff(), "TODO.md": "- [ ] Order a badge.\n" * number, ".trimreview.toml": CONFIG})
    assert "likely part of the record: TODO.md" in gaps(work) and not is_all_clear(work)


def test_outside_memory_is_named_until_it_has_a_history(work, tmp_path):
    outside = Workspace(tmp_path / "outside")
    outside.write({"MEMORY.md": NOTES})
    (config := tmp_path / "config.toml").write_text(f'{CONFIG}memory = ["{outside.root}/*.md"]\n')
    options = ("--config", str(config))
    assert "has no history" in gaps(begin(work), *options) and not is_all_clear(work, *options)
    Operator(work).do("repos", "add", str(outside.root), "--memory-of", str(work.root))
    assert is_all_clear(work, *options)
    outside.write({"MEMORY.md": "# Memory\n"})
    assert "outside/MEMORY.md has" in gaps(work, *options)


def test_an_item_that_moves_into_a_submodule_of_notes_is_not_lost(work):
    inner = submodule(begin(work, LESSON), ".claude", {"memory/MEMORY.md": "# Memory\n"})
    inner.commit({"memory/MEMORY.md": NOTES})
    work.commit({"HANDOFF.md": handoff()})
    assert Operator(work).statuses(LESSON) == ["recovered"]


def test_a_handoff_that_git_stops_tracking_is_watched_on(work):
    begin(work, PROMISE).git("rm", "-q", "--cached", "HANDOFF.md")
    work.commit({".gitignore": "HANDOFF.md\n"})
    assert is_all_clear(work)
    work.write({"HANDOFF.md": handoff()})
    assert not is_all_clear(work)
