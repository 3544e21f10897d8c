"""`restore`, through the command line and real commits."""

import json

import pytest

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff
from trimreview import open_review
from trimreview.deciding.commands import Choice, Restore
from trimreview.errors import NeedsConsent
from trimreview.record.restored import without_mark
from trimreview.review.scope import Scope

RECORD = {"TASKS.md": "# Tasks\n\n- [ ] Rotate logs\n", "MEMORY.md": "# Memory\n\n- The office is in Oslo.\n"}


def config(*lines: str) -> dict[str, str]:
    return {".trimreview.toml": "\n".join(["[[seat]]", 'name = "ops"', 'handoff = ["HANDOFF.md"]', *lines])}


def origin(work, commit):
    day = work.git("log", "-1", "--format=%ad", "--date=short-local", commit)
    return f"commit {commit[:10]} of {day}, restored by the operator"


def test_the_sorting_rule_in_one_commit(work):
    first = work.commit({"HANDOFF.md": handoff(PROMISE.replace("corrected", "fixed")), **RECORD})
    drop(work, PROMISE, LESSON, GOAL)
    with open_review(work.root) as review:
        flags = review.session.report(Scope(since="HEAD~")).open_flags
        review.session.decide(Restore(tuple(flags)))
    assert work.read("TASKS.md") == f"{RECORD['TASKS.md']}- [ ] {PROMISE} (owner: main, from {origin(work, first)})\n"
    written = origin(work, work.git("rev-parse", "HEAD~2"))
    assert work.read("MEMORY.md") == f"{RECORD['MEMORY.md']}- {LESSON} (from {written})\n"
    assert work.read("HANDOFF.md") == handoff(f"{GOAL} (from {written})")
    assert (work.git("rev-list", "--count", "HEAD"), work.git("status", "--porcelain")) == ("4", "")
    assert Operator(work).statuses()[-3:] == ["restored"] * 3


def test_the_operator_chooses(work):
    drop(work, PROMISE, LESSON, GOAL, beside=RECORD)
    operator = Operator(work)
    assert "empty" in operator.refused("restore", operator.id("Goal"), "--text", " ")
    operator.restore("Promised", "--in-place")
    operator.restore("Goal", "--to", "memory")
    operator.restore("Never", "--to", "tasks", "--owner", "Ana", "--text", "Schedule the migration.")
    assert work.read("HANDOFF.md") == handoff(PROMISE)
    assert GOAL in work.read("MEMORY.md")
    assert "- [ ] Schedule the migration. (owner: Ana, from commit " in work.read("TASKS.md")


def test_a_weakened_item_is_mended_without_raising_a_flag(work):
    work.commit({"HANDOFF.md": handoff(LESSON), **RECORD})
    work.commit({"HANDOFF.md": handoff(LESSON.partition(",")[0] + ".")})
    operator = Operator(work)
    operator.restore("Never")
    assert (work.read("HANDOFF.md"), work.read("MEMORY.md")) == (handoff(LESSON), RECORD["MEMORY.md"])
    assert operator.statuses() == ["restored"]


def test_a_changed_value_is_put_right_in_its_own_line(work):
    work.commit({"HANDOFF.md": handoff("Never retry more than 3 times."), **RECORD})
    work.commit({"HANDOFF.md": handoff("Never retry more than 30 times.")})
    operator = Operator(work)
    operator.restore("Never")
    assert work.read("HANDOFF.md") == handoff("Never retry more than 3 times.")
    assert operator.statuses() == ["restored"]


def test_a_section_becomes_one_task_with_its_own_id_and_owner(work):
    tasks = "# Tasks\n\n## T-2 Rotate logs\nOwner: bo\n"
    first = work.commit({"HANDOFF.md": f"{handoff()}\n## T-7 Export\nOwner: ana\n\n- {PROMISE}\n", "TASKS.md": tasks})
    work.commit({"HANDOFF.md": handoff()})
    Operator(work).restore("T-7")
    assert (
        work.read("TASKS.md") == f"{tasks}\n## T-7 Export\nOwner: ana\nOrigin: {origin(work, first)}\n\n- {PROMISE}\n"
    )


def test_an_id_that_was_dropped_is_not_given_out_again(work):
    work.commit({"TASKS.md": "- [ ] T-1 Rotate logs\n- [ ] T-2 Patch the queue\n"})
    drop(work, PROMISE, beside={"TASKS.md": "- [ ] T-1 Rotate logs\n"})
    Operator(work).restore("Promised")
    assert f"- [ ] T-3 {PROMISE}" in work.read("TASKS.md")


@pytest.mark.parametrize("memory", ["none", "symlink", "instructions"])
def test_with_no_safe_destination_it_goes_back_in_place(work, memory):
    lesson = LESSON.replace("orders", "注文")
    files = {"instructions": {"CLAUDE.md": "- Hi\n"}}
    if memory == "symlink":
        work.write({"other.txt": "- Hi\n"})
        (work.root / "MEMORY.md").symlink_to("other.txt")
    drop(work, lesson, beside=config('memory = ["MEMORY.md", "CLAUDE.md"]') | files.get(memory, {}))
    Operator(work).restore("Never")
    assert without_mark(work.read("HANDOFF.md")) == handoff(lesson)


def test_restore_to_opens_an_instruction_file_and_creates_a_task_list(work):
    seat = config('memory = ["CLAUDE.md"]', 'tasks = ["todo/*.md"]')
    seat[".trimreview.toml"] += '\nrestore_to = { memory = "CLAUDE.md", tasks = "todo/open.md" }'
    drop(work, LESSON, PROMISE, beside=seat | {"CLAUDE.md": "- Use tabs.\n"})
    operator = Operator(work)
    operator.restore("Never")
    operator.restore("Promised")
    assert without_mark(work.read("CLAUDE.md")) == f"- Use tabs.\n- {LESSON}\n"
    assert PROMISE in work.read("todo/open.md")
    operator.do("undo")
    assert not (work.root / "todo/open.md").exists()


def drop_from_instructions(work, note, left="", *, seat=(), beside=None):
    files = config('memory = ["AGENTS.md", "MEMORY.md"]', 'tasks = ["TASKS.md"]', *seat) | (beside or {})
    work.commit({**files, "AGENTS.md": f"- Use tabs.\n- {note}\n"})
    work.commit({"AGENTS.md": f"- Use tabs.\n{left}"})


@pytest.mark.parametrize(
    ("note", "files", "home"),
    [
        (PROMISE, ["TASKS.md", "MEMORY.md", "HANDOFF.md"], "TASKS.md"),
        (PROMISE, ["MEMORY.md", "HANDOFF.md"], "MEMORY.md"),
        (GOAL, ["TASKS.md", "MEMORY.md", "HANDOFF.md"], "MEMORY.md"),
        (LESSON, ["TASKS.md", "HANDOFF.md"], "HANDOFF.md"),
    ],
)
def test_what_an_instruction_file_lost_goes_to_another_file(work, note, files, home):
    drop_from_instructions(work, note, beside={name: (RECORD | {"HANDOFF.md": handoff()})[name] for name in files})
    Operator(work).restore(note)
    assert work.git("diff", "--name-only", "HEAD~", "--", "*.md") == home
    assert note in work.read(home)


@pytest.mark.parametrize("left", ["", f"- {LESSON.partition(',')[0]}.\n"], ids=["lost", "weakened"])
def test_an_instruction_file_is_not_written_even_by_force(work, left):
    drop_from_instructions(work, LESSON, left, beside=RECORD)
    operator = Operator(work)
    refusal = operator.refused("restore", operator.id("because"), "--in-place", "--force")
    assert "AGENTS.md instructs every agent" in refusal
    assert "restore_to" in refusal
    operator.restore("because", "--force")
    assert work.read("AGENTS.md") == f"- Use tabs.\n{left}"
    assert without_mark(work.read("MEMORY.md")) == f"{RECORD['MEMORY.md']}- {LESSON}\n"


def test_with_only_an_instruction_file_the_refusal_says_how_to_open_it(work):
    drop_from_instructions(work, LESSON)
    operator = Operator(work)
    assert "AGENTS.md instructs every agent" in operator.refused("restore", operator.id("because"), "--force")


def test_an_instruction_file_that_restore_to_names_is_mended(work):
    cut = f"- {LESSON.partition(',')[0]}.\n"
    drop_from_instructions(work, LESSON, cut, seat=['restore_to = { memory = "AGENTS.md" }'], beside=RECORD)
    Operator(work).restore("because")
    assert work.read("AGENTS.md") == f"- Use tabs.\n- {LESSON}\n"


@pytest.mark.parametrize(
    ("later", "path"), [({"docs/HANDOFF.md": handoff()}, "docs/HANDOFF.md"), ({"README": "Hi"}, "HANDOFF.md")]
)
def test_a_file_that_was_renamed_or_deleted(work, later, path):
    drop(work, GOAL, beside={".trimreview.toml": '[[seat]]\nname = "ops"\nhandoff = ["**/HANDOFF.md"]'})
    work.commit({"HANDOFF.md": None, **later})
    Operator(work).restore("Goal")
    assert f"- {GOAL}\n" in without_mark(work.read(path))


def test_a_json_memo(work):
    memo = json.dumps({"notes": [{"text": GOAL}, {"text": "The queue is green."}]}, indent=4)
    work.commit({".trimreview.toml": '[[seat]]\nname = "ops"\nhandoff = ["memo.json"]', "memo.json": memo})
    work.commit({"memo.json": json.dumps({"notes": [{"text": "The queue is green."}]}, indent=4)})
    Operator(work).restore("Goal")
    assert work.read("memo.json") == memo


def test_refusals_name_their_cause(work):
    drop(work, GOAL, PROMISE)
    work.commit({"HANDOFF.md": handoff(GOAL)})
    operator = Operator(work)
    goal, promise = operator.id("Goal"), operator.id("Promised")
    assert "already has it" in operator.refused("restore", goal)
    assert "No item has the id" in operator.refused("restore", "00000000")
    assert "no tasks file" in operator.refused("restore", promise, "--to", "tasks")
    assert "needs evidence" in operator.refused("close", promise, "--evidence", " ")
    operator.do("stale", promise)
    assert "already stale" in operator.refused("restore", promise)


def test_a_hard_cap_refuses_unless_forced_and_the_text_is_wrapped(work):
    drop(work, GOAL, beside=config("[seat.caps]", "handoff = { lines = 4, width = 45 }"))
    operator = Operator(work)
    assert "5/4 lines" in operator.refused("restore", operator.id("Goal"), "--in-place")
    assert "over its cap" in operator.restore("Goal", "--in-place", "--force")
    assert work.read("HANDOFF.md") == handoff("Goal: move every tenant onto the regional\n  ledger this quarter.")


def test_a_soft_cap_only_warns(work):
    drop(work, GOAL, beside=config("[seat.caps]", "handoff = { lines = 3, soft = true }"))
    assert "3 → 4/3 lines, which is over its cap" in Operator(work).restore("Goal")


def test_evicting_makes_room_and_is_undone_with_the_restore(work):
    drop(work, GOAL, beside=config('archive = ["ARCHIVE.md"]', "[seat.caps]", "handoff = { lines = 3 }"))
    before = work.git("ls-files", "--stage", "*.md")
    with open_review(work.root) as review:
        flag = review.session.report(Scope()).open_flags[0]
        oldest = review.session.plan(flag, Choice()).before.items[1]
        with pytest.raises(NeedsConsent, match="over its cap"):
            review.session.decide(Restore((flag,)))
        review.session.decide(Restore((flag,), evict=(("HANDOFF.md", oldest),)))
    assert without_mark(work.read("HANDOFF.md")) == f"# Handoff\n\n- {GOAL}\n"
    assert "three nodes" in work.read("ARCHIVE.md")
    Operator(work).do("undo")
    assert work.git("ls-files", "--stage", "*.md") == before
    assert Operator(work).statuses() == ["open"]


def test_a_secret_asks_first_and_stays_out_of_decisions_and_messages(work):
    drop(work, "The staging password is hunter2x9.")
    operator = Operator(work)
    name = operator.id("[masked]")
    assert "password or key" in operator.refused("restore", name)
    assert "password or key" in operator.refused("close", name, "--evidence", "The password is now hunter3x9.")
    operator.do("restore", name, "--force")
    assert "hunter2x9" in work.read("HANDOFF.md")
    operator.do("undo")
    assert "hunter" not in work.git("log", "-p", "--", ".trimreview")


def test_an_agents_uncommitted_edits_stay_out_of_the_commit(work):
    drop(work, GOAL)
    work.write({"HANDOFF.md": handoff(OTHER_PROMISE)})
    Operator(work).restore("Goal")
    assert without_mark(work.git("show", "HEAD:HANDOFF.md")) == handoff(GOAL).strip()
    assert without_mark(work.read("HANDOFF.md")) == handoff(GOAL, OTHER_PROMISE)


def test_evicting_a_json_note_archives_all_its_fields(work):
    fact = {"text": "The queue is green.", "source": "ci", "seen": 3}
    seat = '[[seat]]\nname = "ops"\nhandoff = ["memo.json"]\narchive = ["ARCHIVE.md"]'
    work.commit({".trimreview.toml": seat, "memo.json": json.dumps([fact, {"text": GOAL}])})
    work.commit({"memo.json": json.dumps([fact])})
    with open_review(work.root) as review:
        flag = review.session.report(Scope()).open_flags[0]
        note = review.session.plan(flag, Choice()).before.items[0]
        review.session.decide(Restore((flag,), evict=(("memo.json", note),)))
    assert json.loads(work.read("memo.json")) == [{"text": GOAL}]
    assert json.dumps(fact) in work.read("ARCHIVE.md")


@pytest.mark.parametrize("options", [(), ("--in-place", "--force")])
@pytest.mark.parametrize("place", ["the work tree", "the index"])
@pytest.mark.parametrize("path", ["HANDOFF.md", "TASKS.md"])
def test_what_an_agent_has_put_back_but_not_committed_gets_no_twin(work, path, place, options):
    drop(work, PROMISE, beside=RECORD)
    operator, committed = Operator(work), work.read(path)
    work.write({path: f"{committed}- {PROMISE}\n"})
    if place == "the index":
        work.git("add", path)
        work.write({path: committed})
    assert f"{path} already has it in {place}" in operator.refused("restore", operator.id("Promised"), *options)


def test_restores_to_one_task_list_in_two_clones_merge_by_union(work, tmp_path):
    drop(work, PROMISE, OTHER_PROMISE, beside=RECORD | {".gitattributes": "TASKS.md merge=union\n"})
    other = work.clone(tmp_path / "other")
    Operator(work).restore("Promised")
    Operator(other).restore("TLS")
    work.git("pull", "--no-rebase", "--no-edit", str(other.root), "HEAD")
    assert [work.read("TASKS.md").count(f"- [ ] {task} (owner") for task in (PROMISE, OTHER_PROMISE)] == [1, 1]
    assert Operator(work).statuses() == ["restored"] * 2
