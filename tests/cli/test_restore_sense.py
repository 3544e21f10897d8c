"""A restored note keeps its sense: it is no task unless it was one, and stands where it will last."""

import pytest

from tests.cli.test_restore_places import RESTORED, restored
from tests.cli.test_restore_words import words_for
from tests.support.commands import LESSON, PROMISE, RECORD, Operator, handoff
from trimreview.formats.merging import merged
from trimreview.judging.cues import reader_for
from trimreview.record.restored import without_mark

PARTS = ("ramp", "hoist", "shutter", "leveller", "gantry", "stairway")
PAINTS = ("red", "grey", "blue")


@pytest.mark.parametrize(
    ("heading", "note", "path", "written"),
    [
        ("Blockers", "The side gate squeaks. Left as is.", "MEMORY.md", "- {}"),
        ("Known issues", "The scale drifts in frost.", "MEMORY.md", "- Known issues: {}"),
        ("Known issues", "The scale drifts. Order a new cell.", "TASKS.md", "- [ ] {}"),
        ("Next steps", "A heater for the scale.", "TASKS.md", "- [ ] Next steps: {}"),
    ],
)
def test_a_caveat_is_no_task(work, heading, note, path, written):
    work.commit(RECORD)
    restored(work, "HANDOFF.md", f"# H\n\n## {heading}\n\n- {note}\n", "# H\n", note)
    assert without_mark(work.read(path)) == f"{RECORD[path]}{written.format(note)}\n"


def test_a_roadmap_is_the_last_task_file_to_be_chosen(work):
    for number in range(3):
        work.commit({"ROADMAP.md": f"# Roadmap\n\n- [ ] Depot {number}\n", "docs/ISSUES.md": "- [ ] Sweep\n"})
    restored(work, "HANDOFF.md", "# H\n\n- Need to order grit.\n", "# H\n", "grit")
    assert "grit" in work.read("docs/ISSUES.md")


@pytest.mark.parametrize(
    ("heading", "fits"),
    [("Payroll decisions", False), ("Findings", False), ("Payroll\n\n### Rules", False), ("Migration rules", True)],
)
def test_a_rule_goes_under_no_heading_on_another_subject(work, heading, fits):
    memory = f"# M\n\n## {heading}\n\n- Ask Ana first.\n"
    work.commit({"MEMORY.md": memory})
    restored(work, "HANDOFF.md", f"# H\n\n- {LESSON}\n", "# H\n", "Never")
    assert without_mark(work.read("MEMORY.md")) == memory + ("" if fits else f"\n{RESTORED}") + f"- {LESSON}\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            "# H\n\n## Rejected\n\nA second ramp: we must keep the bay.",
            "Rejected: A second ramp: we must keep the bay.",
        ),
        ("# H\n\nThe depot moves in May. We will:\n\n- Tell the drivers", "The depot moves in May: Tell the drivers"),
        ("- Ran all the carts:\n  - Tall wire cart on ice: it tips over.", "Tall wire cart on ice: it tips over."),
        ("- Ran all the carts:\n  - One tips over.", "Ran all the carts: One tips over."),
    ],
)
def test_an_item_brings_the_words_that_give_its_sense_and_no_others(text, words):
    assert words_for(text, "") == words


def test_the_title_of_one_day_gives_only_its_topic():
    text = "### Recent work (2026-03-01) — Ramp trial\n\n- Ran.\n- Ask Ana.\n\n#### Skipped\n\n- Grit: we must save."
    assert words_for(text, "Ask Ana … we must save") == "Ramp trial\n- Ask Ana.\n- Skipped: Grit: we must save."


def test_a_wordy_item_leaves_its_reports_behind(work):
    reports = (
        "The canteen floor was polished overnight by the usual firm from town. Lighting in aisle four was "
        "replaced by the electrician from the harbour, and all of the forklifts were on charge well before dawn. "
    )
    owed = "We promised customs a recount of the cage by Friday. The spare key hangs behind the door of the gatehouse."
    assert restored(work, "HANDOFF.md", f"# H\n\n{reports}{owed}\n", "# H\n", "cage") == f"# H\n\n- {owed}\n"


def test_a_rule_is_not_mended_into_the_report_of_one_day(work):
    after = f"# H\n\n## What just happened\n\n- {LESSON.partition(',')[0]}.\n"
    text = restored(work, "HANDOFF.md", f"# H\n\n## Rules\n\n- {LESSON}\n", after, "locks")
    assert text == f"{after}\n{RESTORED}- {LESSON}\n"


@pytest.mark.parametrize(
    ("note", "words"),
    [("Lift crates by hand; do not use the hoist.", "{}"), ("Use the hoist in frost.", "Avoid: {}")],
)
def test_avoid_leads_no_note_that_has_its_own_ban(note, words):
    assert words_for(f"# H\n\n## Avoid\n\n- {note}", "") == words.format(note)


def test_a_title_does_not_run_into_its_description(work):
    task = '{"title": "Weigh the crates", "description": "Finance needs the totals by Friday.", "status": "open"}'
    work.commit({".trimreview.toml": '[[seat]]\nhandoff = "HANDOFF.md"\ntasks = "t.json"\n', "HANDOFF.md": "# H\n"})
    work.commit({"t.json": f"[{task}]"})
    work.commit({"t.json": "[]"})
    Operator(work).restore("Weigh", "--to", "handoff")
    assert "- Weigh the crates. Finance needs the totals by Friday." in work.read("HANDOFF.md")


def test_a_file_that_agents_took_out_of_git_is_not_committed_again(work):
    work.commit({"HANDOFF.md": handoff(), "TASKS.md": f"# Tasks\n\n- [ ] {PROMISE}\n- [ ] Sweep the yard.\n"})
    work.commit({"TASKS.md": "# Tasks\n\n- [ ] Sweep the yard.\n"})
    work.commit({"TASKS.md": None, ".gitignore": "TASKS.md\n"})
    Operator(work).restore("invoice")
    assert PROMISE in work.read("HANDOFF.md") and not work.git("ls-files", "TASKS.md")


def test_a_dated_title_leaves_no_bracket_and_but_brings_what_it_answers():
    words = "Salt is cheap. But wet carts must not cross it."
    text = f"# H\n\n## [2026-03-01] Ramp grit\n\n{words} The bin is blue."
    assert words_for(text, "wet carts must not cross it") == f"Ramp grit: {words}"


def test_half_a_sentence_that_is_mended_in_opens_with_a_capital():
    old, new = "Carts are weighed at the gate; heavy loads wait for the crane driver.", "Carts are weighed at the gate."
    words = merged(old, f"{new} Scales were replaced.", reader_for({}))
    assert words == f"{new} Scales were replaced. Heavy loads wait for the crane driver."


def test_a_rule_file_that_went_whole_brings_back_its_rules_and_not_its_tour(work):
    rules = [f"- Never use the {part} in frost, because ice on it has thrown loaded carts before.\n" for part in PARTS]
    tour = [f"- The {part} was {paint} in the spring of that year.\n" for part in PARTS for paint in PAINTS]
    text = "".join(["# Depot\n\n## Rules\n\n", *rules, "\n## Status\n\n", *tour])
    work.commit({"HANDOFF.md": handoff(), "AGENTS.md": text, **RECORD})
    work.commit({"AGENTS.md": "See the wiki.\n"})
    Operator(work).restore("Never use the ramp")
    memory = work.read("MEMORY.md")
    assert all(f"Never use the {part}" in memory for part in PARTS) and "spring" not in memory
