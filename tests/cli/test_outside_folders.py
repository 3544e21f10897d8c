"""Memory that is kept outside git."""

import re
import shutil

import pytest

from tests.support.commands import LESSON, PROMISE, Operator, handoff
from tests.support.places import begin, inbox, work_tree
from tests.support.workspace import Workspace
from trimreview.git.private import private_git_dir

NOTES = f"# Deploys\n\n- Prefer small deploys.\n- {LESSON}\n"


def add(folder, files, *options):
    folder = Workspace(folder)
    folder.write(files)
    Operator(folder).do("repos", "add", str(folder.root), *options)
    return folder


def contents(folder):
    return {str(path.relative_to(folder.root)): path.is_file() and path.read_bytes() for path in folder.root.rglob("*")}


@pytest.fixture
def claudes(work, own_home):
    return own_home / ".claude" / "projects" / re.sub("[^A-Za-z0-9]", "-", str(work.root)) / "memory"


def test_its_trims_are_restored_and_undone_and_it_gains_no_file(tmp_path):
    folder = add(tmp_path / "notes", {"deploys.md": NOTES, ".gitignore": "*\n"})
    operator, cut = Operator(folder), NOTES.replace(f"- {LESSON}\n", "")
    folder.write({"deploys.md": cut})
    before = contents(folder)
    assert [(place["path"], place["open"]) for place in inbox(operator)["places"]] == [(str(folder.root), 1)]
    operator.restore(LESSON)
    assert LESSON in folder.read("deploys.md") and contents(folder).keys() == before.keys()
    assert operator.statuses() == ["restored"]
    operator.do("undo")
    assert (contents(folder), operator.statuses()) == (before, ["open"])
    operator.type("signoff", "--force")
    assert operator.run("init").status == 2 and contents(folder) == before
    assert operator.run("inbox").status == 0


def test_its_history_is_the_users_alone_and_holds_only_notes(tmp_path):
    folder = add(tmp_path / "notes", {"deploys.md": NOTES, "token.json": "{}"})
    git_dir = private_git_dir(folder.root)
    assert [path for path in (git_dir, *git_dir.rglob("*")) if path.stat().st_mode & 0o077] == []
    assert folder.git(f"--git-dir={git_dir}", "ls-tree", "--name-only", "HEAD") == "deploys.md"


def test_a_file_that_is_deleted_or_new_is_seen(tmp_path):
    folder = add(tmp_path / "notes", {"deploys.md": NOTES})
    folder.write({"deploys.md": None, "HANDOFF.md": handoff(PROMISE)})
    (card,) = Operator(folder).scan()["cards"]
    assert Operator(folder).id(LESSON) in card["items"]
    folder.write({"HANDOFF.md": handoff()})
    assert Operator(folder).statuses(PROMISE) == ["open"]


def test_a_folder_that_has_gone_is_a_problem(work, tmp_path):
    shutil.rmtree(add(tmp_path / "notes", {"deploys.md": NOTES}).root)
    assert "is missing" in inbox(Operator(work))["problems"][0]


def test_a_folder_that_the_repository_around_it_does_not_track_gets_its_own_history(work):
    begin(work).commit({".gitignore": "own/\n", "docs/a.md": "Text.\n"})
    add(work.root / "own", {"deploys.md": NOTES})
    Operator(work).do("repos", "add", str(work.root / "docs"))
    assert Operator(work).do("repos", "list").split() == [str(work.root / "own"), str(work.root)]


def test_the_tools_folders_are_offered_and_never_added_unasked(work, own_home, claudes):
    folders = [claudes, own_home / ".hermes" / "memories", own_home / ".openclaw" / "workspace"]
    for folder in folders:
        Workspace(folder).write({"MEMORY.md": NOTES})
    said = Operator(begin(work)).do("repos", "add", str(work.root))
    assert all(f"repos add {folder} --memory-of {work.root}" in said for folder in folders)
    assert len(inbox(Operator(work))["places"]) == 1


def test_listed_memory_is_part_of_the_record_in_linked_work_trees_too(work, claudes):
    tree = work_tree(begin(work, LESSON), "agent")
    tree.commit({"HANDOFF.md": handoff()})
    Workspace(claudes).write({"deploys.md": NOTES})
    assert Operator(tree).statuses() == ["open"]
    add(claudes, {})
    assert Operator(tree).statuses() == ["recovered"]


def test_what_moves_from_the_folder_into_its_repository_is_not_lost(work, tmp_path):
    folder = add(tmp_path / "notes", {"deploys.md": NOTES}, "--memory-of", str(begin(work).root))
    folder.write({"deploys.md": NOTES.replace(f"- {LESSON}\n", "")})
    assert Operator(folder).statuses() == ["open"]
    work.commit({"MEMORY.md": NOTES})
    assert Operator(folder).statuses() == ["recovered"]


def test_another_repositorys_memory_keeps_nothing_for_this_one(work, own_home):
    begin(work, LESSON).commit({"HANDOFF.md": handoff()})
    add(own_home / ".hermes" / "memories", {"MEMORY.md": LESSON})
    assert Operator(work).statuses() == ["open"]


def test_hermes_keeps_its_entries_and_its_cap(own_home):
    folder = add(
        own_home / ".hermes" / "memories",
        {"MEMORY.md": f"The shop runs on two hosts.\n§\n{LESSON}", "USER.md": "Likes tea."},
    )
    folder.write({"MEMORY.md": "The shop runs on two hosts."})
    assert "/2,200 chars" in Operator(folder).restore(LESSON)
    assert f"\n§\n{LESSON}" in folder.read("MEMORY.md") and folder.read("USER.md") == "Likes tea."


@pytest.mark.parametrize("command", [["init"], ["install-hook", "claude"]])
def test_no_command_adds_a_file_to_the_folder(tmp_path, command):
    folder = add(tmp_path / "notes", {"MEMORY.md": NOTES})
    ran = Operator(folder).run(*command)
    assert ran.status == 2 and "Nothing is added" in ran.err
    assert [file.name for file in folder.root.iterdir()] == ["MEMORY.md"]


def test_a_folder_that_gains_commits_of_its_own_is_a_problem_until_it_is_added_again(work, tmp_path):
    folder = Workspace.create(tmp_path / "notes")  # as OpenClaw leaves its workspace
    add(folder.root, {"MEMORY.md": NOTES}, "--memory-of", str(begin(work).root))
    folder.write({"MEMORY.md": "# Deploys\n"})
    assert Operator(folder).statuses(LESSON) == ["open"]
    folder.commit({})
    assert "has become a repository" in inbox(Operator(work))["problems"][0]
    add(folder.root, {})
    assert "Nothing to review" in Operator(work).do("inbox")


def test_a_link_that_leaves_the_folder_is_named(tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "real.md").write_text(NOTES)
    (tmp_path / "notes" / "MEMORY.md").symlink_to(tmp_path / "real.md")
    assert "MEMORY.md is a link" in Operator(add(tmp_path / "notes", {"a.md": NOTES})).do("inbox")
