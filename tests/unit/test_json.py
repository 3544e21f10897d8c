import json
import random
import re
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.commands import LESSON, OTHER_PROMISE, PROMISE, Operator
from trimreview import open_review
from trimreview.deciding.commands import Choice, Restore
from trimreview.errors import Refused
from trimreview.formats import read_document
from trimreview.formats.json import write
from trimreview.review.scope import Scope

MEMO = json.dumps([{"kind": "fact", "text": "See http://a/#b,]"}, {"kind": "goal", "text": "Ship it"}], indent=2)
names = st.sampled_from(["text", "Title", "kind", "id", "status", "done", "notes", "\ud800"])
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.just("\ud800"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=8,
)


def notes(text, path="memo.json"):
    return [(item.start, item.end, item.headings, item.body) for item in read_document(path, text).items]


def test_a_memo_is_cut_into_notes_under_their_kinds():
    assert notes(MEMO) == [(2, 5, ("fact",), "See http://a/#b,]"), (6, 9, ("goal",), "Ship it")]
    assert notes('{"goals": [\n"Ship it"]}') == [(2, 2, ("goals",), "Ship it")]


def test_a_reason_is_part_of_its_note():
    assert notes('[{"text": "Refund once", "why": "no undo"}]')[0][3] == "Refund once no undo"


@pytest.mark.parametrize("text", [MEMO.replace("}\n]", "},\n]"), f"```json\n{MEMO}\n```\n", f"//\n{MEMO}"])
def test_slips_of_hand_editing_change_no_note(text):
    assert [note[2:] for note in notes(text)] == [note[2:] for note in notes(MEMO)]


def test_a_comment_is_a_note():
    assert notes(f"{MEMO}\n// Ask Ana first") == [*notes(MEMO), (11, 11, (), "Ask Ana first")]


def test_a_damaged_line_spoils_no_other():
    text = '{"id": "t-1", "title": "Call", "status": "closed"}\n{"title": "Cut o\n{"title": "Pay"}\n'
    items = read_document("issues.jsonl", text).items
    assert [(item.start, item.body, item.ticked) for item in items] == [
        (1, "t-1: Call", True),
        (2, '{"title": "Cut o', None),
        (3, "Pay", None),
    ]


def test_json_that_is_nested_too_deeply_is_read_as_text():
    assert len(notes("[" * 100_000 + '"Ship it"' + "]" * 100_000)) == 1


@given(values, st.sampled_from([None, 2]), st.integers(0, 200), st.sampled_from(["a.json", "a.jsonl"]))
def test_notes_keep_true_line_ranges_even_when_the_file_is_cut_short(value, indent, length, path):
    whole = json.dumps(value, indent=indent)
    for document in (read_document(path, whole), read_document(path, whole[:length])):
        for item in document.items:
            assert 1 <= item.start <= item.end <= len(document.lines)
            assert "".join((item.text, *item.headings)).encode()


CONFIG = {".trimreview.toml": '[[seat]]\nname = "a"\nhandoff = ["memo.json"]\ntasks = ["issues.jsonl"]'}
TASK = {
    "id": "app-1",
    "title": "Handle expired refresh tokens",
    "description": OTHER_PROMISE,
    "acceptance_criteria": ["Users must stay signed in after the rotation.", "Document the retry policy for support."],
    "notes": LESSON,
    "status": "open",
    "priority": 2,
    "issue_type": "bug",
    "assignee": "ana",
    "due_at": "2027-03-05",
    "updated_at": "2026-12-01T10:00:00Z",
    "labels": ["auth"],
    "dependencies": [{"depends_on_id": "app-0", "type": "blocks", "created_at": "2026-12-01T10:00:00Z"}],
}
KEYS = ["text", "title", "Summary", "notes", "id", "kind", "status", "owner", "acceptance", "labels", "goals", "next"]


def lines(*tasks):
    return "".join(json.dumps(task) + "\n" for task in tasks)


@pytest.mark.parametrize("marks", [{}, {"id": "s-4"}, {"kind": "handoff"}])
def test_the_lists_of_a_handoff_are_items_and_go_back_where_they_were(work, marks):
    full = {**marks, "status": "in progress", "summary": "Billing", "goals": ["Halve churn"], "next": [PROMISE]}
    work.commit({**CONFIG, "memo.json": json.dumps(full, indent=1)})
    work.commit({"memo.json": json.dumps(full | {"goals": [], "next": []}, indent=1)})
    operator = Operator(work)
    assert [(item["text"], item["status"]) for item in operator.items()] == [("Halve churn", "open"), (PROMISE, "open")]
    operator.restore("Promised")
    operator.restore("churn")
    assert work.read("memo.json") == json.dumps(full, indent=1)


@pytest.mark.parametrize("field", ["description", "acceptance_criteria", "notes", "assignee", "due_at"])
def test_a_task_that_loses_a_field_is_flagged_and_mended(work, field):
    work.commit({**CONFIG, "issues.jsonl": lines(TASK)})
    work.commit({"issues.jsonl": lines({name: TASK[name] for name in TASK if name != field} | {"priority": 1})})
    operator = Operator(work)
    assert operator.statuses() == ["open"]
    operator.restore("app-1")
    assert work.read("issues.jsonl") == lines(TASK | {"priority": 1})


def test_times_counters_and_progress_are_no_trim(work):
    def record(day, status):
        stamps = {"updated_at": f"2026-12-0{day}T10:00:00Z", "priority": day, "content_hash": f"abcdef{day}0"}
        memo = json.dumps({"summary": "Billing", "goals": ["Halve churn"], **stamps})
        return {"memo.json": memo, "issues.jsonl": lines(TASK | stamps | {"status": status})}

    work.commit(CONFIG | record(1, "open"))
    work.commit(record(2, "in_progress"))
    assert Operator(work).items() == []


@pytest.mark.parametrize("change", [{"assignee": "bo"}, {"due_at": "2027-04-09"}, {"labels": []}, {"status": "closed"}])
def test_a_task_that_is_only_updated_raises_no_flag(work, change):
    short = {name: TASK[name] for name in ("id", "title", "status", "assignee", "due_at", "labels")}
    work.commit({**CONFIG, "issues.jsonl": lines(TASK | {"id": "app-2"}, short)})
    work.commit({"issues.jsonl": lines(TASK | {"id": "app-2"}, short | change)})
    assert Operator(work).statuses() == ["clear"]


def test_a_subtask_goes_back_to_its_own_task(work):
    def plan(*owed):
        tasks = [{"id": 1, "title": "Logs", "subtasks": ["Rotate the logs"]}, {"id": 2, "title": "Bills"}]
        tasks[1]["subtasks"] = [{"title": title} for title in owed]
        return json.dumps({"tasks": tasks}, indent=2)

    work.commit({**CONFIG, "memo.json": plan(PROMISE)})
    work.commit({"memo.json": plan()})
    Operator(work).restore("Promised")
    assert work.read("memo.json") == plan(PROMISE)


def test_a_task_and_its_subtask_restored_together_come_back_once(work):
    plan = json.dumps([{"title": OTHER_PROMISE, "subtasks": [PROMISE]}], indent=2)
    work.commit({**CONFIG, "memo.json": plan})
    work.commit({"memo.json": "[]"})
    with open_review(work.root) as review:
        flags = review.session.report(Scope()).open_flags
        review.session.decide(Restore(tuple(flags), Choice(in_place=True)))
    assert (len(flags), work.read("memo.json")) == (2, plan)


def grow(rng, serials, depth=0, key=""):
    """A JSON value whose strings all differ. A short kind or status only labels its note, so here they are long."""
    roll = rng.random()
    if depth > 11 or roll < 0.2 * min(depth, 3):
        word = f"word{next(serials)}x"
        return f"Waiting for {word}" if key in ("kind", "status") else rng.choice([word, f"Send {word}", 7, None])
    if roll < 0.7 and depth:
        return [grow(rng, serials, depth + 1) for _ in range(rng.randint(0, 3))]
    return {name: grow(rng, serials, depth + 1, name) for name in rng.sample(KEYS, rng.randint(1, 4))}


def prune(rng, value):
    if isinstance(value, dict):
        return {name: prune(rng, member) for name, member in value.items() if rng.random() > 0.2}
    return [prune(rng, member) for member in value if rng.random() > 0.2] if isinstance(value, list) else value


def versions(seed, path):
    """The text of a file before and after a trim, and the words that went."""
    rng, serials = random.Random(seed), count()
    whole = [grow(rng, serials) for _ in range(3)]
    pair = whole, [prune(rng, value) for value in whole]
    old, new = (lines(*tops) if path.endswith("l") else json.dumps(tops[0], indent=seed % 3 or None) for tops in pair)
    return old, new, [word for n in range(next(serials)) if (word := f"word{n}x") in old and word not in new]


@pytest.mark.parametrize("path", ["memo.json", "issues.jsonl"])
def test_every_deleted_string_belongs_to_an_item_and_restoring_keeps_valid_json(path):
    for seed in range(300):
        old, new, gone = versions(seed, path)
        before, after = read_document(path, old), read_document(path, new)
        deleted_items = before.missing_from(after)
        assert [word for word in gone if not any(word in item.text for item in deleted_items)] == [], seed
        for item in deleted_items:
            with suppress(Refused):
                text = write.put_back(after, before, item, None)
                for whole in text.splitlines() if path.endswith("l") else [text]:
                    json.loads(whole)
                assert all(word in text for word in re.findall(r"word\d+x", new + item.body)), seed


def test_every_deleted_string_is_reported(work):
    for seed in range(10):
        old, new, gone = versions(seed, "issues.jsonl")
        work.commit({**CONFIG, "issues.jsonl": old})
        commit = work.commit({"issues.jsonl": new})
        reported = " ".join(item["text"] for item in Operator(work).items("", "--commit", commit))
        assert [word for word in gone if word not in reported] == [], seed


def test_a_file_that_is_one_task_stays_one_item_with_its_log():
    task = {"ref": "9k", "title": "Publish the crate", "status": "done", "logs": [{"msg": "Waiting on the registry."}]}
    (item,) = read_document("task.json", json.dumps(task, indent=2)).items
    assert item.ticked
    assert "Waiting on the registry." in item.body
