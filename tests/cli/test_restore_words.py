"""What a restore writes, so that it reads right alone, and where that lasts."""

import json
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.cli.test_restore_places import restored
from tests.support.commands import LESSON, Operator, drop, handoff
from trimreview.config.model import Role
from trimreview.deciding.lost_words import lost_words, to_mend_with
from trimreview.formats import format_of, read_document
from trimreview.formats.base import Deleted, Style
from trimreview.git.place import Place
from trimreview.judging.cues import Reader
from trimreview.judging.verdict import Change, Fate, Kind, Verdict
from trimreview.record.restored import without_mark
from trimreview.review.scope import Scope
from trimreview.session import Session

READER = Reader({})


def words_for(text, quote, kind=Kind.OBLIGATION):
    """For the last item, or the first section, once a model has named the words that went."""
    source = read_document("HANDOFF.md", text)
    item = source.items[-1]
    if text.startswith("### "):
        item = source.items[0]._replace(end=item.end, text=text)
    verdict = Verdict(kind, Fate.LOST, 0.9, "", vanished=(quote,))
    opinion = SimpleNamespace(is_loss=True, lost=(quote,))
    trim = SimpleNamespace(role=Role.HANDOFF)
    return lost_words(SimpleNamespace(item=item, assessment=verdict, opinion=opinion, trim=trim), source, READER).text


@pytest.mark.parametrize(
    ("text", "quote", "words"),
    [
        (
            "- Tests pass. Ana is owed the pallet count. Lint is clean.",
            "owed the pallet",
            "Ana is owed the pallet count.",
        ),
        ("- **Dock two.** Swept today. Order new bumpers.", "order NEW bumpers", "Dock two: Order new bumpers."),
        ("- Lint is clean. The lift sticks. It needs oil.", "needs oil", "The lift sticks. It needs oil."),
        ("- Lint is clean. Ring Ana; ask for keys. All good.", "ask for keys", "Ring Ana; ask for keys."),
        ("- Lint is clean. Order new bumpers", "Order new bumper guards", "Order new bumpers."),
        ("- Lint is clean. Order bumpers.", "quite another thing", "Lint is clean. Order bumpers."),
        (
            "### Ramp trial\n\n- Ran twice.\n- Watch: slips, delay\n- Costs little.",
            "slips, delay",
            "Ramp trial: Watch: slips, delay",
        ),
        (
            "### Ramp trial\n\n- Ran.\n- Ask Ana.\n- Fine.\n- Buy grit.",
            "Ask Ana … Buy grit",
            "Ramp trial\n- Ask Ana.\n- Buy grit.",
        ),
        (
            "### Ramp trial\n\n- Ran.\n\nTo try it again, run:\n\n```\nramp up\n```",
            "try it again",
            "Ramp trial: To try it again, run:\n```\nramp up\n```",
        ),
    ],
)
def test_whole_sentences_come_back_with_their_context(text, quote, words):
    assert words_for(text, quote) == words


def test_a_mend_adds_only_the_sentences_that_a_model_named():
    source = read_document("a.md", "- The lift is slow. Tests ran twice. Ana is owed the count.\n")
    today, lost = read_document("a.md", "- The lift is slow.\n"), ("owed the count",)
    verdict = Verdict(Kind.OBLIGATION, Fate.WEAKENED, 0.9, "", vanished=lost)
    opinion = SimpleNamespace(is_loss=True, lost=lost)
    item = to_mend_with(
        SimpleNamespace(item=source.items[0], assessment=verdict, opinion=opinion), today.items[0].body, READER
    )
    text = format_of("a.md").mend(today, today.items[0], Deleted(item, source), Style(None, READER))
    assert text == "- The lift is slow. Ana is owed the count.\n"


def test_a_rule_comes_back_without_the_order_beside_it():
    text = "- Cancel the Harbour van hire. Never hire from Harbour again."
    assert words_for(text, "Never hire from Harbour", Kind.LESSON) == "Never hire from Harbour again."


def test_a_rule_goes_under_a_heading_for_rules_but_never_one_that_turns_it_round(work):
    after = "# H\n\n## Do not\n\n- Run.\n\n## Rules\n\n- Wear boots.\n\n## Status\n\n- Fine.\n"
    text = restored(work, "HANDOFF.md", f"{after}\n## Monday\n\n- {LESSON}\n", after, "Never")
    assert text == after.replace("boots.\n", f"boots.\n- {LESSON}\n")


def test_a_rule_does_not_go_to_a_file_that_is_written_anew_each_time(work):
    for number in range(5):
        work.commit({"HANDOFF.md": f"# H\n\n- Build {number} is green.\n", "TASKS.md": "# Tasks\n\n- [ ] Sweep\n"})
    after = "# H\n\n- Build 9 is green.\n"
    assert restored(work, "HANDOFF.md", f"# H\n\n- {LESSON}\n", after, "Never") == after
    assert f"\n- {LESSON}" in without_mark(work.read("TASKS.md"))


def test_a_corrected_fact_stays_corrected(work):
    rule = " Never move it while the belt runs, because it jams.\n"
    new = "# H\n\n## Rules\n\n- The scale is in bay nine."
    text = restored(
        work, "HANDOFF.md", "# H\n\n## Rules\n\n- The scale is in the old office." + rule, new + "\n", "scale"
    )
    assert text == new + rule


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("TASKS.md", "- [ ] Get the ramp inspected\n- [ ] Sweep\n", "- [x] Get the ramp inspected\n- [ ] Sweep\n"),
        ("TASKS.md", "- [ ] Paint the north ramp and tell the insurer\n", "- [x] Paint the north ramp\n"),
        (
            "TASKS.md",
            "## Open\n\n- [ ] Get the ramp inspected\n- [ ] Sweep\n\n## Done\n\n- [x] Mop\n",
            "## Open\n\n- [ ] Sweep\n\n## Done\n\n- [x] Mop\n- [x] Get the ramp inspected\n",
        ),
        (
            "tasks.json",
            *(f'[{{"id": 1, "title": "Get the ramp inspected", "status": "{s}"}}]' for s in ("open", "done")),
        ),
        ("tasks.yaml", *(f"- id: 1\n  title: Get the ramp inspected\n  status: {s}\n" for s in ("open", "done"))),
    ],
)
def test_a_tick_is_taken_back_in_place(work, path, before, after):
    work.commit({".trimreview.toml": f'[[seat]]\ntasks = ["{path}"]\n'})
    assert restored(work, path, before, after, "ramp") == before


@pytest.mark.parametrize(
    ("path", "old", "new", "mended"),
    [
        ("a.md", "- Stack 4 high.\n", "- Stack 6 high. Ana has the keys.\n", "- Stack 4 high. Ana has the keys.\n"),
        ("a.md", "- Never lend the van.\n", "- Lend the van.\n", None),
        ("a.md", "| Rent | 3 May |\n", "| Rent | 9 May |\n", None),
        ("a.json", '[{"text": "Pay the rent", "due": "05-03"}]', '[{"text": "Pay the rent", "due": "05-09"}]', None),
    ],
)
def test_a_changed_line_gets_its_old_wording_in_place(path, old, new, mended):
    source, today = read_document(path, old), read_document(path, new)
    deleted = Deleted(source.items[0], source, change=Change.CHANGED)
    assert format_of(path).mend(today, today.items[0], deleted, Style(None, READER)) == (mended or old)


def test_a_wrong_tick_goes_with_the_number_that_was_lowered():
    source, today = (read_document("a.md", line) for line in ("- [ ] Test 40 carts\n", "- [x] Test 4 carts\n"))
    deleted = Deleted(source.items[0], source, change=Change.TICKED)
    assert format_of("a.md").mend(today, today.items[0], deleted, Style(None, READER)) == source.text


def test_the_tick_of_another_task_with_like_words_stays(work):
    done = "- [x] Load the north van with pallet 4 carefully\n"
    text = restored(work, "TASKS.md", "- [ ] Load the north van with pallet 3\n", done, "pallet 3")
    assert done in text and "- [ ] Load the north van with pallet 3" in text


@pytest.mark.parametrize("options", [(), ("--in-place",), ("--whole", "file")])
@pytest.mark.parametrize("left", ["", "review:\n  by: the insurer\n"])
def test_a_nested_key_goes_back_into_the_front_matter(work, options, left):
    task = "---\ntitle: Paint\nstatus: {}\n{}---\n\nPaint the floor.\n"
    nested = "review:\n  by: the insurer\n  needs: a signed slip test\n"
    path = "backlog/tasks/task-1 - Paint.md"
    text = restored(work, path, task.format("To Do", nested), task.format("Doing", left), "slip", *options)
    assert text == task.format("Doing", nested)


def test_a_story_gets_its_criterion_back_and_is_open_again(work):
    def stories(*criteria):
        story = {"id": "S-1", "title": "Dock bookings", "acceptanceCriteria": [*criteria, "A driver can book a slot"]}
        return json.dumps({"userStories": [story | {"passes": not criteria}]})

    work.commit({"progress.txt": "Started.\n"})
    before = stories("A slot that is missed by ten minutes goes to the next driver in line")
    assert json.loads(restored(work, "prd.json", before, stories(), "missed")) == json.loads(before)


def test_no_note_is_overwritten_from_a_version_that_was_not_json(work):
    after = '{"next": [\n "Order the grit"\n]}\n'
    work.commit({"handoff.json": '{"next": [\n "Order the grit",\n "Promised Ana the pallet count by Friday"\n'})
    work.commit({"handoff.json": after})
    operator = Operator(work)
    operator.run("restore", operator.id("Promised"))
    assert "Order the grit" in json.loads(work.read("handoff.json"))["next"]


def test_every_destination_that_is_offered_works(work):
    drop(work, LESSON, beside={"CLAUDE.md": "## Rules\n\n- Use tabs.\n", "MEMORY.md": "## Lessons\n\n- Rest.\n"})
    with closing(Session(Place(work.root))) as session:
        session.refresh()
        (flag,) = session.report(Scope()).open_flags
        offered = session.destinations(flag)
        assert all(session.plan(flag, choice) for choice in offered.values())
    assert {"memory", "MEMORY.md › Lessons"} <= offered.keys()
    assert not any("CLAUDE" in name or name == "the task list" for name in offered)
    assert work.read("HANDOFF.md") == handoff()
