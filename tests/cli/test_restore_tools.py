"""Each tool's own files, ids and settings."""

import json
import re
import shutil

import pytest
import yaml

from tests.cli.test_outside_folders import NOTES, add
from tests.cli.test_restore_places import restored
from tests.support.commands import LESSON, PROMISE, Operator, drop, handoff
from tests.support.workspace import Workspace
from trimreview.config.agent_memory import claude_memory, memory_folders, seats_of_folder
from trimreview.config.detection import detect_seats
from trimreview.config.model import Config, Role
from trimreview.formats.task import free_id

SETTINGS = 'statuses: ["Queued", "Done"]\ntask_prefix: "dock"\n'
TASK = "---\nid: {}\ntitle: Paint the floor\nstatus: To Do\n---\n\n- [ ] #1 Lines must be yellow\n"


@pytest.mark.parametrize(
    ("folder", "settings"),
    [
        ("backlog", {"backlog/config.yml": SETTINGS}),
        (".backlog", {".backlog/config.yml": SETTINGS}),
        ("work/plan", {"backlog.config.yml": SETTINGS + 'backlog_directory: "work/plan"\n'}),
    ],
)
@pytest.mark.parametrize(("others", "new_id"), [((), "dock-1"), (("tasks/dock-2", "tasks/dock-2.7"), "dock-3")])
def test_a_backlog_task_has_the_folder_prefix_and_status_of_its_settings(work, folder, settings, others, new_id):
    files = {f"{folder}/{name} - A.md": "A.\n" for name in (*others, "decisions/decision-8", "drafts/draft-9")}
    drop(work, PROMISE, beside=files | settings)
    Operator(work).restore("Promised")
    (new,) = (work.root / folder / "tasks").glob("* - Promised*")
    fields = yaml.safe_load(new.read_text().split("---")[1])
    assert (new.name.split()[0], fields["id"], fields["status"]) == (new_id, new_id, "Queued")


@pytest.mark.parametrize(("rival", "number"), [("decisions/decision-1", "1.1"), ("tasks/task-1.1", "1.2")])
def test_a_backlog_subtask_keeps_its_id_or_else_its_parent(work, rival, number):
    path = "backlog/tasks/task-{} - Paint.md"
    work.commit({"backlog/tasks/task-1 - Floor.md": "Floor.\n", path.format("1.1"): TASK.format("TASK-1.1")})
    work.commit({path.format("1.1"): None})
    work.commit({f"backlog/{rival} - Other.md": "Other.\n"})
    Operator(work).restore("yellow")
    assert work.read(path.format(number)) == TASK.format(f"TASK-{number}")


def test_a_gsd_workstream_is_a_record_without_a_state_at_the_root(work):
    stream = ".planning/workstreams/docks"
    paths = [f"{stream}/{name}.md" for name in ("STATE", "ROADMAP", "REQUIREMENTS")]
    config = Config(detect_seats(paths, {}))
    assert list(map(config.role, paths)) == [Role.HANDOFF, Role.TASKS, Role.TASKS]
    restored(work, paths[0], handoff(PROMISE), handoff(), "Promised")
    (new,) = (work.root / ".planning/todos/pending").iterdir()
    assert PROMISE in new.read_text()


def test_a_mended_bead_is_newer_than_the_databases(work):
    bead = {"id": "bd-1", "title": "Paint the floor", "status": "open", "updated_at": "2020-01-01T00:00:00Z"}
    whole = bead | {"acceptance_criteria": "The lines must be yellow, because the insurer asks for it"}
    text = restored(work, ".beads/issues.jsonl", json.dumps(whole) + "\n", json.dumps(bead) + "\n", "Paint")
    mended = json.loads(text)
    assert mended["updated_at"] > bead["updated_at"] and mended | {"updated_at": bead["updated_at"]} == whole


def test_an_id_is_taken_whether_it_is_a_number_or_a_string():
    assert free_id({"id": 2}, [{"id": "1"}, {"id": "2"}]) == "3"


def test_hermes_has_the_limit_of_its_settings(tmp_path):
    settings = "memory:\n  memory_char_limit: 5000\n"
    (tmp_path / "config.yaml").write_text(settings)
    (seat,) = seats_of_folder(tmp_path / "memories", ["MEMORY.md"])
    assert (seat.caps["MEMORY.md"].chars, seat.caps["USER.md"].chars) == (5000, 1375)
    files = {"config.yaml": settings, "memories/MEMORY.md": "A.\n"}
    config = Config(detect_seats(files, {}, lambda path: files.get(path, "")))
    assert (config.seats[0].name, config.cap("memories/MEMORY.md").chars) == ("main", 5000)


def test_claude_names_a_projects_folder_in_its_own_way(tmp_path, own_home, monkeypatch):
    assert claude_memory(tmp_path / "a🚢").parent.name.endswith("-a--")
    long = tmp_path / ("a" * 220)
    folder = own_home / ".claude/projects" / (re.sub("[^A-Za-z0-9]", "-", str(long))[:200] + "-1x2y") / "memory"
    folder.mkdir(parents=True)
    assert claude_memory(long) == folder
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("CLAUDE_CODE_PROJECT_DIR_NAME", "docks")
    assert claude_memory(long) == tmp_path / "projects/docks/memory"


def test_profiles_and_subagents_memory_are_found(tmp_path, own_home, monkeypatch):
    monkeypatch.setenv("OPENCLAW_STATE_DIR", str(own_home / "state"))
    names = (".openclaw-work/workspace", "state/workspace", ".claude/agent-memory/tester", ".codex/memories")
    for name in names:
        (own_home / name).mkdir(parents=True)
    assert memory_folders(tmp_path).keys() == {own_home / name for name in names}


def test_a_loss_in_codexs_memory_is_seen_although_its_git_is_made_anew(own_home):
    folder = Workspace(own_home / ".codex/memories")

    def consolidate(text):
        shutil.rmtree(folder.root / ".git", ignore_errors=True)
        folder.write({"MEMORY.md": text})
        folder.git("init")
        folder.git("add", ".")
        folder.git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "Baseline")

    consolidate(NOTES)
    add(folder.root, {})
    consolidate(NOTES.replace(f"- {LESSON}\n", ""))
    assert Operator(folder).statuses(LESSON) == ["open"]
