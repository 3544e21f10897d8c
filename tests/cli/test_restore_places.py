"""Where a restore goes when its old place has changed, what it writes, and each tool's own way."""

import json

import pytest
import yaml

from tests.support.commands import GOAL, LESSON, PROMISE, Operator, drop, handoff
from trimreview.record.restored import without_mark

RESTORED = "## Restored by the operator\n\n"


def restored(work, path, before, after, words, *options):
    """The file, without the marks, once the item with these words has been cut and restored."""
    work.commit({path: before})
    work.commit({path: after})
    Operator(work).restore(words, *options)
    return without_mark(work.read(path))


def test_no_old_heading_is_revived_and_the_item_keeps_its_subject(work):
    before = (
        "# H\n\n## Latest session, 2026-03-01 — Dock lease\n\n- Need to get it signed.\n- Need to ask Ana for keys.\n"
    )
    after = "# H\n\n## Latest session, 2026-03-02 — Scanners\n\n- All charged.\n"
    restored(work, "HANDOFF.md", before, after, "signed")
    Operator(work).restore("keys")
    items = "- Dock lease: Need to get it signed.\n- Dock lease: Need to ask Ana for keys.\n"
    assert without_mark(work.read("HANDOFF.md")) == f"{after}\n{RESTORED}{items}"
    assert work.read("HANDOFF.md").count("restored by the operator)") == 2


def test_a_goal_does_not_return_above_the_one_that_replaced_it(work):
    after = "# H\n\n## Goal\n\n- Open the second depot.\n"
    text = restored(work, "HANDOFF.md", f"# H\n\n## Goal\n\n- {GOAL}\n", after, "tenant")
    assert text == f"{after}\n{RESTORED}- {GOAL}\n"


def test_in_a_long_task_list_it_goes_near_the_top(work):
    queue = "# Queue\n\n" + "".join(f"## Q-{n} Shelf {n}\nOwner: ana\n\n" for n in range(1, 120))
    drop(work, PROMISE, beside={"TASKS.md": queue})
    Operator(work).restore("Promised")
    assert PROMISE in "".join(work.read("TASKS.md").split("\n")[:10])


def test_a_section_keeps_its_lines(work):
    section = "## Dock lease\nOwner: ana\nDue: Friday\nRisk: the rent must be agreed first\n"
    work.commit({"TASKS.md": "- [ ] Rotate logs\n"})
    restored(work, "HANDOFF.md", f"# H\n\n{section}".replace("## ", "### "), "# H\n", "lease", "--to", "tasks")
    assert without_mark(work.read("TASKS.md")).endswith("lease\n  Due: Friday\n  Risk: the rent must be agreed first\n")


@pytest.mark.parametrize(
    ("old", "cut", "mended"),
    [
        ("Lead time is four weeks. Never ship on a Sunday.", "Lead time is six weeks.", " Never ship on a Sunday."),
        (
            "Always ship crates from the north dock, because the ramp is level.",
            "Always ship crates from the south dock",
            ", because the ramp is level.",
        ),
        ("The shutter is old. It must stay shut in a gale.", "The shutter is old. It must stay sh", "ut in a gale."),
    ],
    ids=["a corrected value", "a corrected value in the same sentence", "a clipped stub"],
)
def test_a_mend_adds_only_what_was_lost(work, old, cut, mended):
    assert restored(work, "MEMORY.md", f"- {old}\n", f"- {cut}\n", old) == f"- {cut}{mended}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Do not stack", "Stack"),
        ("Always pass `-n 45` to", "Always pass `-n 4` to"),
        ("Always put two of", "Always put six of"),
    ],
)
def test_a_mend_gives_back_the_sense_that_was_flagged(work, old, new):
    rule = "# Rules\n- {} the crates in the cold room.\n"
    assert restored(work, "MEMORY.md", rule.format(old), rule.format(new), "crates") == rule.format(old)


def test_a_numbered_list_is_renumbered(work):
    before = f"1. Sweep the dock.\n2. {PROMISE}\n3. Label shelves.\n   - top first\n4. Lock up.\n"
    after = "1. Sweep the dock.\n2. Label shelves.\n   - top first\n3. Lock up.\n"
    assert restored(work, "HANDOFF.md", before, after, "Promised") == before
    Operator(work).do("undo")
    assert work.read("HANDOFF.md") == after


def test_an_id_that_another_task_has_taken_is_not_used_twice(work):
    text = restored(work, "TASKS.md", f"- [ ] T-2 {PROMISE}\n", "- [ ] T-2 Sweep the dock\n", "Promised")
    assert text == f"- [ ] T-2 Sweep the dock\n- [ ] T-3 {PROMISE}\n"


@pytest.mark.parametrize(("path", "dump"), [("tasks.json", json.dumps), ("tasks.yaml", yaml.safe_dump)])
def test_a_task_takes_the_highest_id_plus_one(work, path, dump):
    old, new = ({"id": 2, "title": title, "status": "pending"} for title in (PROMISE, "Sweep the dock"))
    text = restored(work, path, dump({"tasks": [old]}), dump({"tasks": [new]}), "Promised")
    assert yaml.safe_load(text) == {"tasks": [old | {"id": 3}, new]}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            f"# Ours\nnext:\n    - Sweep  # daily\n    - {PROMISE}  # hers\n\nowner: sam\n",
            "# Ours\nnext:\n    - Sweep  # daily\n\nowner: sam\n",
        ),
        (f"state: green\nnext:\n  - {PROMISE}\nowner: sam\n", "state: green\nnext: []\nowner: sam\n"),
        (f"state: green\nwork:\n  next:\n  - id: 1\n    title: >\n      {PROMISE}\n", "state: green\n"),
        (f"next: {LESSON}\n", f"next: {LESSON.partition(',')[0]}.\n"),
    ],
)
def test_yaml_keeps_its_comments_and_layout(work, before, after):
    work.write({".trimreview.toml": '[[seat]]\nhandoff = ["h.yaml"]'})
    text = restored(work, "h.yaml", before, after, "Promised" if "Promised" in before else "Never")
    assert text.replace('"', "") == before


def test_front_matter_never_gets_a_key_twice(work):
    after = "---\nnext_action: none\n---\n# H\n"
    work.commit({"HANDOFF.md": after.replace("none", PROMISE)})
    work.commit({"HANDOFF.md": after})
    operator = Operator(work)
    assert "newer next_action" in operator.refused("restore", operator.id("Promised"), "--in-place")
    operator.restore("Promised")
    assert work.read("HANDOFF.md").startswith(after) and PROMISE in work.read("HANDOFF.md")


@pytest.mark.parametrize("enclosed", ["<!--\n- [ ] An example\n-->\n", "```\n- [ ] An example\n```\n"])
def test_nothing_is_written_inside_a_comment_or_a_fence(work, enclosed):
    drop(work, PROMISE, beside={"TASKS.md": f"# Tasks\n\n{enclosed}"})
    Operator(work).restore("Promised")
    assert enclosed in work.read("TASKS.md") and PROMISE in work.read("TASKS.md")


def test_an_undo_leaves_json_valid_after_an_agents_edit(work):
    ours, theirs = json.dumps({"text": PROMISE}), json.dumps({"text": "Sweep the dock."})
    restored(work, "handoff.json", f"[\n{ours}\n]\n", "[\n\n]\n", "Promised")
    work.commit({"handoff.json": f"[\n{theirs},\n{ours}\n]\n"})
    Operator(work).do("undo")
    assert json.loads(work.read("handoff.json")) == [json.loads(theirs)]


def test_any_file_and_heading_can_be_chosen(work):
    drop(work, LESSON, beside={"MEMORY.md": "# M\n\n## Database\n\n- It is old.\n\n## People\n\n- Ana\n"})
    operator = Operator(work)
    name = operator.id("Never")
    assert "no heading" in operator.refused("restore", name, "--file", "MEMORY.md", "--heading", "Disks")
    assert "is no handoff" in operator.refused("restore", name, "--file", "../x.md")
    operator.restore("Never", "--file", "MEMORY.md", "--heading", "database", "--text", "Never at noon.\nAsk Ana.")
    assert "- It is old.\n- Never at noon.\n  Ask Ana.\n\n## People" in without_mark(work.read("MEMORY.md"))


@pytest.mark.parametrize("whole", ["file", "section"])
def test_a_wiped_file_comes_back_among_what_was_written_since(work, whole):
    state, rules = "## State\n\n- The staging cluster has {} nodes.\n", f"\n## Rules\n\n- {LESSON}\n"
    owed = f"\n## Owed\n\n- {PROMISE}\n- [x] Rotate logs\n"
    work.commit({"HANDOFF.md": "# H\n\n" + state.format(3) + owed + rules})
    work.commit({"HANDOFF.md": "# H\n\n" + state.format(4)})
    today = work.commit({"HANDOFF.md": "# H\n\n" + state.format(4) + "- All quiet.\n"})
    operator = Operator(work)
    operator.restore("Promised", "--whole", whole)
    assert work.read("HANDOFF.md") == work.git("show", f"{today}:HANDOFF.md") + "\n" + owed + (
        rules if whole == "file" else ""
    )
    assert operator.statuses("Never") == ["restored" if whole == "file" else "open"]
    operator.do("undo")
    assert not work.git("diff", today, "--", "HANDOFF.md")


FIELDS = "---\nid: task-7\ntitle: Paint the floor\nstatus: To Do\n---\n"
TASK = FIELDS + "\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n{}<!-- AC:END -->\n"
TASK_FILE = "backlog/tasks/task-7 - Paint-the-floor.md"


def test_backlog_gets_a_new_task_file(work):
    drop(work, PROMISE, beside={TASK_FILE: TASK.format("")})
    Operator(work).restore("Promised")
    (new,) = (work.root / "backlog/tasks").glob("task-8 - *.md")
    fields = yaml.safe_load(new.read_text().split("---")[1])
    assert (fields["id"], fields["title"], work.read(TASK_FILE)) == ("task-8", PROMISE[:-1], TASK.format(""))


def test_a_backlog_criterion_goes_between_its_markers(work):
    before = TASK.format("- [ ] #1 Lines must be yellow\n- [ ] #2 Ramps must get grit\n")
    assert restored(work, TASK_FILE, before, TASK.format("- [ ] #1 Ramps must get grit\n"), "yellow") == before


def test_a_task_file_that_went_is_one_flag_and_comes_back_whole(work):
    before = TASK.format("- [ ] #1 Lines must be yellow\n- [ ] #2 Ramps must get grit\n")
    work.commit({"backlog/tasks/task-1 - Sweep.md": "Sweep.\n"})
    assert restored(work, TASK_FILE, before, None, "yellow") == before
    assert Operator(work).statuses() == ["restored"]


def test_no_two_task_files_share_an_id(work):
    drop(work, PROMISE, beside={TASK_FILE: TASK.format("- [ ] #1 Lines must be yellow\n")})
    work.commit({TASK_FILE: None})
    operator = Operator(work)
    operator.restore("Promised")
    work.commit({"backlog/tasks/task-7 - Sweep.md": "Sweep.\n"})
    operator.restore("yellow")
    assert sorted(file.name[:6] for file in (work.root / "backlog/tasks").iterdir()) == ["task-7", "task-8", "task-9"]
    assert "id: task-9\n" in work.read(TASK_FILE.replace("7", "9"))


def test_a_gsd_to_do_is_a_file(work):
    work.commit({".planning/ROADMAP.md": "# Roadmap\n"})
    restored(work, ".planning/STATE.md", handoff(PROMISE), handoff(), "Promised")
    (new,) = (work.root / ".planning/todos/pending").iterdir()
    assert PROMISE in new.read_text() and work.read(".planning/ROADMAP.md") == "# Roadmap\n"


@pytest.mark.parametrize("entry", ["The depot has two docks.", "The depot has two docks.\nBoth face north."])
def test_a_hermes_lesson_is_an_entry_of_its_memory(work, entry):
    work.commit({"memories/USER.md": "Likes short answers."})
    text = restored(work, "memories/MEMORY.md", f"{entry}\n§\n{LESSON}", entry, "Never")
    assert (text.split("\n§\n"), work.read("memories/USER.md")) == ([entry, LESSON], "Likes short answers.")


def test_what_an_openclaw_daily_note_lost_goes_to_the_file_that_always_loads(work):
    work.commit({"MEMORY.md": "- Two docks.\n", "HEARTBEAT.md": "- Check mail.\n"})
    restored(work, "memory/2026-03-01.md", f"- {PROMISE}\n", "- Quiet.\n", "Promised")
    assert work.git("diff", "--name-only", "HEAD~", "--", "*.md") == "MEMORY.md"


def test_beads_needs_an_import_and_says_so_while_the_export_lacks_the_task(work):
    path, other = ".beads/issues.jsonl", json.dumps({"id": "w-1", "title": "Sweep", "status": "open"}) + "\n"
    work.commit({path: other + json.dumps({"id": "w-2", "title": PROMISE, "status": "open"}) + "\n"})
    work.commit({path: other})
    operator = Operator(work)
    assert "bd import" in operator.restore("Promised")
    assert operator.scan()["warnings"] == []
    work.commit({path: other})
    assert "bd import" in operator.scan()["warnings"][0]


CUSTOMERS = "# H\n\n{}## Depot\n\n### Waiting\n\n- Must chase the invoice.\n"
HARBOUR = "## Harbour\n\n### Waiting\n\n- Must send them the contract by Friday.\n\n"


@pytest.mark.parametrize("options", [("--in-place",), ("--whole", "section"), ("--whole", "file")])
def test_a_section_is_not_taken_for_another_with_the_same_title(work, options):
    before = CUSTOMERS.format(HARBOUR)
    assert restored(work, "HANDOFF.md", before, CUSTOMERS.format(""), "contract", *options) == before


def test_an_item_keeps_the_subject_above_its_own_heading(work):
    text = restored(work, "HANDOFF.md", CUSTOMERS.format(HARBOUR), CUSTOMERS.format(""), "contract")
    assert text.endswith(f"{RESTORED}- Harbour: Waiting: Must send them the contract by Friday.\n")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("| Who | What |\n|---|---|\n| Ana | {} |\n| Lee | Sweep |\n", "| Who | What |\n|---|---|\n| Lee | Sweep |\n"),
        ("Next\n----\n- {}\n- Sweep.\n", "Next\n----\n- Sweep.\n"),
        ("# H\n\n1. {}\n   - Tell Ana.\n2. Wash up.\n3. Sweep.\n", "# H\n\n1. Sweep.\n"),
    ],
)
def test_a_whole_file_comes_back_in_its_own_layout(work, before, after):
    before = before.format(PROMISE)
    assert restored(work, "HANDOFF.md", before, after, "Promised", "--whole", "file") == before


def test_a_whole_file_does_not_get_a_weakened_line_twice(work):
    cut = f"{LESSON.partition(',')[0]}."
    text = restored(work, "HANDOFF.md", handoff(PROMISE, LESSON), handoff(cut), "Promised", "--whole", "file")
    assert text == handoff(PROMISE, cut)


@pytest.mark.parametrize("subtask", [f"- {PROMISE}", f"- id: 2\n        title: {PROMISE}"])
def test_a_yaml_subtask_is_an_item_of_its_own(work, subtask):
    after = "tasks:\n  - id: 3\n    title: Renew the lease\n    status: open\n    subtasks:\n      - Read it\n"
    before = f"{after}      {subtask}\n"
    work.commit({"tasks.yaml": before})
    work.commit({"tasks.yaml": after})
    operator = Operator(work)
    (flag,) = [item for item in operator.items() if item["status"] == "open"]
    operator.do("restore", flag["id"])
    assert work.read("tasks.yaml") == before
    operator.do("undo")
    assert work.read("tasks.yaml") == after
