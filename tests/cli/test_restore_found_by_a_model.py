"""From a model's answer to the restored text, the settled card, and the undo."""

import pytest

from tests.support.commands import Operator
from tests.support.model import Model
from trimreview.record.restored import without_mark

RECORD = {
    "HANDOFF.md": "# Handoff\n\n- The yard is quiet.\n",
    "TASKS.md": "# Tasks\n\n- [ ] Order new badges.\n",
    "MEMORY.md": "# Memory\n\n- Prefer small loads.\n",
}
REPORT = (
    "The night shift unloaded eleven trailers and the scanners held up well. Two pallets of tinned fruit arrived "
    "dented and were photographed. {}The canteen had its floor polished. Lighting in aisle four was replaced, and the "
    "electrician left at six. All forklifts were on charge by dawn."
)
COUNT = "Marta expects a recount of the bonded cage from us."
TRIAL = (
    "\n### Ramp trial\n\n- Ran twice on Monday.\n- Twelve carts took part.\n"
    "- Wet carts slide backwards on the steel plate.\n- The photos were filed.\n"
)
HOIST = "- The blue hoist lifts crates to the mezzanine{}.\n"
PERMIT = "- [{}] Get the sprinkler permit stamped{}\n"


@pytest.fixture
def restored(work, tmp_path):
    """The files that a restore changes, after a night in which one file had these endings."""

    def restore(path, endings, words, *, is_unflagged=False, **answer):
        for ending in endings:
            night = work.commit(RECORD | {path: RECORD[path] + ending})
        if is_unflagged:
            assert "open" not in Operator(work).statuses()
        model = Model(tmp_path / "model", {words: {"p": 90, **answer}, "*": {"rest": "harmless"}})
        operator = Operator(work, "--ask", model.spec)

        def open_flags():
            return [item["id"] for item in operator.items() if item["status"] == "open"]

        (flag,) = open_flags()
        operator.do("restore", flag)
        written = {name: without_mark(work.read(name)) for name in RECORD if work.git("diff", night, "--", name)}
        assert open_flags() == []
        operator.do("undo")
        assert not work.git("diff", night, "--", *RECORD)
        assert open_flags() == [flag]
        return {name: text.removeprefix(RECORD[name]) for name, text in written.items()}

    return restore


@pytest.mark.parametrize("fate", ["lost", "weakened"])
def test_one_sentence_of_a_long_paragraph_that_went(restored, fate):
    endings = [f"\n{REPORT.format(f'{COUNT} ')}\n", ""]
    written = restored("HANDOFF.md", endings, "Marta", fate=fate, quote="a recount of the bonded", kind="obligation")
    assert written == {"TASKS.md": f"- [ ] {COUNT}\n"}


@pytest.mark.parametrize(
    ("fate", "written"),
    [("lost", {"TASKS.md": f"- [ ] {COUNT}\n"}), ("weakened", {"HANDOFF.md": f"\n{REPORT.format(f'{COUNT} ')}\n"})],
)
def test_one_sentence_of_a_long_paragraph_that_stayed(restored, fate, written):
    endings = [f"\n{REPORT.format(middle)}\n" for middle in (f"{COUNT} ", "")]
    assert restored("HANDOFF.md", endings, "Marta", fate=fate, quote=COUNT, kind="obligation") == written


def test_a_rule_is_not_tacked_on_to_a_report_that_kept_other_words_of_its_paragraph(restored):
    kept = "The dock has new scanners, ramps, chargers, floor markings and pallet racks"
    rule = "Count the cage after any move; sealing and shipping wait for a signature."
    report = "- Pallet racks, floor markings, chargers, ramps and scanners were all fitted at the dock."
    endings = [f"\n## Brief\n\n{kept}. {rule}\n", f"\n## Built\n\n{report}\n"]
    answer = {"fate": "weakened", "quote": "sealing and shipping wait for a signature.", "kind": "lesson"}
    assert restored("HANDOFF.md", endings, "sealing", **answer) == {"MEMORY.md": f"- Brief: {rule}\n"}


def test_a_changed_task_does_not_go_back_under_a_line_that_makes_it_optional(restored):
    task = "Before the next audit, have the dock scales calibrated by the maker."
    now = "\n## Next\n\n1. Sweep.\n{}\n## Later\n\n- Optional work only:\n  - paint the lines\n{}"
    endings = [now.format(f"2. {task}\n", ""), now.format("", "  - have the dock scales calibrated by the maker\n")]
    written = restored("HANDOFF.md", endings, "next audit", fate="changed", quote="Before the next audit")
    assert written == {"HANDOFF.md": endings[0]}


def test_a_ban_that_another_ban_replaced_comes_back(restored):
    ban = "Do not move the blue dock hoist; the hand winch is its spare."
    endings = [f"- {ban}\n", "- Do not oil the blue dock hoist; the hand winch is stiff.\n"]
    written = restored("HANDOFF.md", endings, "Do not move", fate="weakened", quote=ban, kind="lesson")
    assert written == {"MEMORY.md": f"- {ban}\n"}


def test_a_problem_comes_back_with_what_was_to_be_done_about_it(restored):
    problem, task = "The two gate signs give different opening hours.", "We should reprint one of them."
    endings = [f"\n{problem} Both are green. {task} The posts are sound.\n", ""]
    written = restored("HANDOFF.md", endings, "gate signs", fate="lost", quote=problem, kind="obligation")
    assert written == {"TASKS.md": f"- [ ] {problem} {task}\n"}


def test_one_sentence_of_a_long_row(restored):
    table = "\n| Job | Notes |\n|---|---|\n| Gate | Oiled. |\n"
    endings = [f"{table}| Stock | {REPORT.format(f'{COUNT} ')} |\n", table]
    written = restored("HANDOFF.md", endings, "Marta", fate="lost", quote=COUNT, kind="obligation")
    assert written == {"TASKS.md": f"- [ ] Job: Stock; Notes: {COUNT}\n"}


def test_a_sentence_that_was_cut_down_to_a_clause_is_not_doubled(restored):
    title, rest = "North harbour grain shed roof and floor refit", "brighter lamps and a second exit."
    endings = [f"- {title}. Needs wider forklift bays, {rest}\n", f"- {title} — wider forklift bays.\n"]
    written = restored("HANDOFF.md", endings, "North", fate="weakened", quote=rest)
    assert written == {"HANDOFF.md": endings[0]}


def test_one_line_of_a_folded_section(restored):
    written = restored("HANDOFF.md", [TRIAL, ""], "Wet carts", fate="lost", quote="Wet carts slide", kind="lesson")
    assert written == {"MEMORY.md": "- Ramp trial: Wet carts slide backwards on the steel plate.\n"}


@pytest.mark.parametrize("quote", ["two at a time", "words that it never had"])
def test_a_weakened_line(restored, quote):
    endings = [HOIST.format(", two at a time"), HOIST.format("")]
    written = restored("HANDOFF.md", endings, "hoist", is_unflagged=True, fate="weakened", quote=quote, kind="lesson")
    assert written == {"HANDOFF.md": endings[0]}


def test_a_changed_line(restored):
    endings = [HOIST.format(" on weekdays"), HOIST.format(" on weekends")]
    written = restored(
        "HANDOFF.md", endings, "hoist", is_unflagged=True, fate="changed", quote="on weekdays", kind="lesson"
    )
    assert written == {"HANDOFF.md": endings[0]}


def test_only_the_changed_sentence_is_taken_back(restored):
    line = "- We have {} carts in service. Visitors sign in at the {} gate. The van has done {} miles.\n"
    endings = [line.format(40, "north", 900), line.format(52, "south", 950)]
    written = restored("HANDOFF.md", endings, "Visitors", fate="changed", quote="at the north gate", kind="lesson")
    assert written == {"HANDOFF.md": line.format(52, "north", 950)}


@pytest.mark.parametrize("quote", ["Get the sprinkler permit stamped", ""])
def test_a_wrong_tick(restored, quote):
    endings = [PERMIT.format(" ", ""), PERMIT.format("x", " (form is in the post)")]
    written = restored(
        "TASKS.md", endings, "sprinkler", is_unflagged=True, fate="ticked", quote=quote, kind="obligation"
    )
    assert written == {"TASKS.md": PERMIT.format(" ", " (form is in the post)")}


@pytest.mark.parametrize(
    "later",
    ["The blue hoist lifts sealed crates to the mezzanine", "Crates reach the upper mezzanine by the blue hoist"],
)
def test_a_survivor_that_was_reworded_again(restored, later):
    endings = [HOIST.format(", two at a time"), HOIST.format(""), f"- {later}.\n"]
    written = restored("HANDOFF.md", endings, "two at a", fate="weakened", quote="two at a time", kind="lesson")
    assert written == {"HANDOFF.md": f"- {later}, two at a time.\n"}


@pytest.mark.parametrize("quote", ["on weekdays", ""])
def test_a_changed_line_that_was_reworded_again(restored, quote):
    later = "- On weekends, crates reach the upper mezzanine by the blue hoist.\n"
    endings = [HOIST.format(" on weekdays"), HOIST.format(" on weekends"), later]
    written = restored("HANDOFF.md", endings, "weekdays", fate="changed", quote=quote, kind="lesson")
    assert written == {"HANDOFF.md": endings[0]}
