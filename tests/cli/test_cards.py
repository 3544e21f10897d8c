"""Cards by words alone."""

import json
from itertools import product

import pytest

from tests.support.commands import LESSON, PROMISE, RECORD, Operator, drop, handoff
from tests.support.places import inbox, listed
from trimreview import open_review

TASKS = [
    f"Must {task} before the audit."
    for task in ("oil the crane", "label each fuse box", "tin the roof", "drain both boilers")
]
TWO_FILES = '[[seat]]\nhandoff = ["HANDOFF.md", "OLD.md"]\ntasks = ["TASKS.md"]\n'


def listing(title, *items):
    return f"# {title}\n\n" + "".join(f"- {item}\n" for item in items)


def test_a_card_has_the_contracts_fields_in_every_report(work):
    commit = drop(work, PROMISE, beside={"TASKS.md": listing("Tasks", "Order badges.", PROMISE)})
    work.commit({"TASKS.md": listing("Tasks", "Order badges.")})
    operator = Operator(work)
    (card,), name = operator.scan()["cards"], operator.id("finance")
    assert (card["id"], card["items"], card["lost"], card["change"], card["owed"]) == (
        name,
        [name],
        PROMISE,
        "lost",
        True,
    )
    assert card["what"] == "A promise went from TASKS.md, and no live file has it." and card["commit"] != commit
    operator.do("repos", "add", str(work.root))
    assert json.loads(operator.run("inbox", "--format", "json").out)["places"][0]["cards"] == [card]
    for command, form in product(("scan", "inbox"), ("text", "markdown")):
        assert all(words in operator.run(command, "--format", form).out for words in (PROMISE, card["what"], name))
    with open_review(work.root) as review:
        assert review.scan().cards[0].lost == PROMISE


def test_a_weakened_items_card_has_only_the_words_that_went(work):
    work.commit({"HANDOFF.md": handoff(LESSON)})
    work.commit({"HANDOFF.md": handoff(LESSON.partition(",")[0] + ".")})
    (card,) = Operator(work).scan()["cards"]
    assert card["change"] == "weakened" and "locks the orders table" in card["lost"] and "Never" not in card["lost"]


@pytest.fixture
def deleted(work):
    files = {".trimreview.toml": TWO_FILES, "HANDOFF.md": handoff(), "TASKS.md": listing("Tasks", "Order badges.")}
    work.commit(files | {"OLD.md": listing("Old", PROMISE, *TASKS)})
    work.commit({"OLD.md": None})
    return Operator(work)


@pytest.mark.parametrize("decision", [["stale"], ["later"], ["restore"], ["restore", "--to", "tasks"]])
def test_a_deleted_file_is_one_card_that_one_decision_settles(work, deleted, decision):
    (card,) = deleted.scan()["cards"]
    assert len(card["items"]) == 5 and card["what"] == "OLD.md was deleted, with 5 items that no live file has."
    deleted.do(*decision, card["id"])
    assert deleted.run("scan").status == 0
    if decision[0] == "restore":
        assert all(task in work.read("TASKS.md" if decision[1:] else "OLD.md") for task in TASKS)
    deleted.do("undo")
    assert [each["items"] for each in deleted.scan()["cards"]] == [card["items"]]


def test_restoring_other_words_leaves_the_rest_of_the_file_open(deleted):
    deleted.do("restore", deleted.scan()["cards"][0]["id"], "--text", "Send the export.")
    assert [len(card["items"]) for card in deleted.scan()["cards"]] == [4]


def test_an_entry_that_went_whole_is_one_card_but_a_promise_keeps_its_own(work):
    entry = "\n## Yard\n\n- It is swept daily.\n\n### Before the audit\n\n" + "".join(
        f"- {t}\n" for t in (*TASKS[:3], PROMISE)
    )
    work.commit({"HANDOFF.md": handoff() + entry})
    work.commit({"HANDOFF.md": handoff() + entry.partition("\n###")[0], "yard.py": "pass"})
    cards = Operator(work).scan()["cards"]
    assert sorted((card["owed"], len(card["items"])) for card in cards) == [(False, 3), (True, 1)]


@pytest.mark.parametrize(("standing", "steps", "cards"), [(0, 20, 1), (2, 20, 4), (0, 0, 4)])
def test_a_long_plan_that_is_written_anew_each_time_is_one_card(work, standing, steps, cards):
    work.commit({"HANDOFF.md": listing("Plan", "The yard has two gates.")})
    state = [f"Bay {number} is empty." for number in range(steps)]
    for count in range(standing + 1):
        work.commit({"HANDOFF.md": listing("Plan", *TASKS, *state, *["It rained."] * count)})
    work.commit({"HANDOFF.md": listing("Plan", "The yard is dry.")})
    operator = Operator(work)
    tasks = {item["id"] for item in operator.items("before the audit")}
    assert sum(not tasks.isdisjoint(card["items"]) for card in operator.scan()["cards"]) == cards


@pytest.mark.parametrize(("old", "new", "changes"), [("1.5%", "15%", ["changed"]), ("1,500 EUR", "1500 EUR", [])])
def test_a_decimal_point_is_part_of_a_rule(work, old, new, changes):
    rule = "Never give a discount above {} without asking the owner."
    work.commit({"HANDOFF.md": handoff(rule.format(old))})
    work.commit({"HANDOFF.md": handoff(rule.format(new))})
    operator = Operator(work)
    cards = operator.scan()["cards"]
    assert [card["change"] for card in cards] == changes
    for card in cards:
        operator.do("restore", card["id"])
        assert work.read("HANDOFF.md") == handoff(rule.format(old)) and operator.run("scan").status == 0


def test_the_inbox_lists_a_cards_items_as_a_scan_does_after_an_amend(work, deleted):
    deleted.scan()
    work.git("commit", "-q", "--amend", "-m", "Tidy")
    (card,) = deleted.scan()["cards"]
    assert inbox(listed(work))["places"][0]["cards"] == [card] and len(card["items"]) == 5


@pytest.mark.parametrize("options", [[], ["--in-place"]])
@pytest.mark.parametrize(
    "versions",
    [
        [f"{PROMISE} {LESSON}", PROMISE],
        [f"{PROMISE} {LESSON} {TASKS[0]}", f"{PROMISE} {TASKS[0]}", PROMISE],
        [LESSON, LESSON.partition(",")[0] + "."],
    ],
    ids=["two cuts", "three cuts", "one sentence"],
)
def test_an_item_that_went_piece_by_piece_comes_back_whole_and_once(work, versions, options):
    for version in versions:
        work.commit({"HANDOFF.md": handoff(version), **RECORD})
    work.commit({"HANDOFF.md": handoff()})
    operator = Operator(work)
    (card,) = operator.scan()["cards"]
    operator.do("restore", card["id"], *options)
    record = "".join(map(work.read, ["HANDOFF.md", *RECORD]))
    assert all(record.count(sentence.strip(".")) == 1 for sentence in versions[0].split(". "))
    assert record.count("Never run") == 1 and operator.run("scan").status == 0
    operator.do("undo")
    assert [each["items"] for each in operator.scan()["cards"]] == [card["items"]]
