"""What the config changes in judging, and the copies that earn only a notice."""

import pytest

from tests.support.commands import LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff

SEAT = '[[seat]]\nname = "ops"\nhandoff = ["HANDOFF.md"]\nmemory = ["MEMORY.md"]\nsummaries = ["compaction.md"]\n'
# From plain state to a plain promise. Some must score between each pair of thresholds.
GRADED = [
    "Build 412 is green.",
    "The importer skips rows with an empty currency column.",
    "Add a fourth node to the staging cluster.",
    "Check the staging cluster.",
    "Check the three staging nodes.",
    "Keep three nodes in the staging cluster for now.",
    "Resize the staging cluster.",
    "Restart staging nodes.",
    "The staging cluster might need a restart.",
    "The staging cluster should have three nodes at least.",
    "The staging cluster has a slow disk, so builds take longer.",
    "The importer might be slow on the staging cluster.",
    "Tidy up.",
    "Ask around.",
    "The exporter is slow because the disk is shared.",
    "Fixed the exporter. Maybe profile it later.",
    "The report was sent, but the appendix is missing.",
    PROMISE,
]


def configured(work, settings):
    work.write({"../own.toml": f"{SEAT}[judging]\n{settings}\n"})
    return Operator(work, "--config", str(work.root / "../own.toml"))


def judged(work, words, settings=""):
    """The one item with these words, under a config with this `[judging]` table."""
    (item,) = configured(work, settings).items(words)
    return item


def drop_sections(work, sections, kept=""):
    body = "".join(f"\n## {title}\n\n- {note}\n" for title, note in sections.items())
    work.commit({"HANDOFF.md": handoff() + body})
    work.commit({"HANDOFF.md": handoff() + kept})


def test_each_step_of_sensitivity_flags_more(work):
    for note in GRADED:
        drop(work, note)
    flagged = []
    for level in ("low", "normal", "high"):
        items = configured(work, f'sensitivity = "{level}"').items("", "--all")
        flagged.append({item["text"][2:] for item in items if item["flagged"]})
    low, normal, high = flagged
    assert {PROMISE} <= low < normal < high
    assert GRADED[0] not in high


@pytest.mark.parametrize("kind", ["obligation", "lesson", "goal"])
def test_an_extra_cue_word_gives_a_note_its_kind(work, kind):
    drop(work, "The canteen's marmalade quota is pinky sworn.")
    assert not judged(work, "marmalade")["flagged"]
    item = judged(work, "marmalade", f'cues.{kind} = ["pinky sworn"]')
    assert (item["kind"], item["status"]) == (kind, "open")


def test_an_extra_word_for_done_closes_a_promise(work):
    work.commit({"HANDOFF.md": handoff("Need to renew the partner gateway certificate.")})
    work.commit({"HANDOFF.md": handoff("Partner gateway certificate renewal squared away.")})
    assert judged(work, "gateway")["fate"] != "done"
    assert judged(work, "gateway", 'cues.done = ["squared away"]')["fate"] == "done"


def test_an_extra_word_for_a_reason_shows_that_a_rule_lost_it(work):
    work.commit({"HANDOFF.md": handoff("Never deploy the importer on Mondays forwhy suppliers upload catalogues.")})
    work.commit({"HANDOFF.md": handoff("Never deploy the importer on Mondays.")})
    assert "reason" not in judged(work, "importer")["why"]
    item = judged(work, "importer", 'cues.reason = ["forwhy"]')
    assert (item["fate"], item["status"]) == ("weakened", "open")
    assert "reason" in item["why"]


def test_an_ignored_section_is_silent_down_to_its_subsections_and_no_further(work):
    drop_sections(work, {"Scratch pad": f"{PROMISE}\n\n### More\n\n- {LESSON}", "Owed": OTHER_PROMISE})
    notes = (PROMISE, LESSON, OTHER_PROMISE)
    assert [judged(work, note)["status"] for note in notes] == ["open"] * 3
    items = [judged(work, note, 'ignore_sections = ["scratch"]') for note in notes]
    assert [(item["status"], item["notice"]) for item in items] == [("clear", False)] * 2 + [("open", False)]


def test_an_always_flagged_section_flags_plain_state_but_not_what_was_kept_or_done(work):
    watched = "Build 412 is green.\n- [x] Rotate the logs.\n- The office is in Oslo."
    drop_sections(work, {"Audit trail": watched, "Now": "The queue holds 30 jobs."}, kept="- The office is in Oslo.\n")
    assert not judged(work, "Build 412")["flagged"]
    work.write({".trimreview.toml": '[judging]\nflag_sections = ["AUDIT"]\n'})
    (flag,) = [item for item in Operator(work).items() if item["flagged"]]
    assert (flag["text"], flag["status"]) == ("- Build 412 is green.", "open")
    assert "config" in flag["why"]


@pytest.mark.parametrize(
    ("loads", "line", "unread"),
    [
        ("all", 20, False),
        ("start", 10, False),
        ("start", 11, True),
        ("ends", 7, False),
        ("ends", 8, True),
        ("ends", 18, True),
        ("ends", 19, False),
    ],
)
def test_a_copy_that_the_agent_never_loads_is_a_notice(work, loads, line, unread):
    config = f'{SEAT}[seat.caps]\nmemory = {{ lines = 10, loads = "{loads}" }}\n'
    memory = "".join(f"- {PROMISE}\n" if at == line else f"- Shelf {at} is full.\n" for at in range(1, 21))
    drop(work, PROMISE, beside={".trimreview.toml": config, "MEMORY.md": memory})
    (item,) = Operator(work).items(PROMISE)
    assert (item["fate"], item["notice"], item["flagged"]) == ("buried" if unread else "kept", unread, False)
    assert (item["evidence"][0]["path"], item["evidence"][0]["line"]) == ("MEMORY.md", line)


@pytest.mark.parametrize(
    ("path", "ignore"), [("scratch.md", ""), ("scratch.md", "scratch.md"), ("MEMORY.md", "MEMORY.md")]
)
def test_a_copy_that_git_does_not_track_is_a_notice_for_as_long_as_it_lasts(work, path, ignore):
    drop(work, PROMISE, beside={".trimreview.toml": SEAT, ".gitignore": ignore})
    work.write({path: f"- {PROMISE}\n"})
    operator = Operator(work)
    (item,) = operator.items()
    assert (item["fate"], item["status"], item["notice"]) == ("lost", "recovered", True)
    assert f"It is in {path}, which git does not track." in operator.do("scan")
    work.write({path: None})
    assert operator.statuses() == ["open"]


def test_a_copy_only_in_a_compaction_summary_is_a_notice(work):
    drop(work, PROMISE, beside={".trimreview.toml": SEAT, "compaction.md": f"- {PROMISE}\n"})
    (item,) = Operator(work).items()
    assert (item["flagged"], item["notice"], item["fate"]) == (False, True, "elsewhere")
    assert "compaction.md" in item["why"]
    assert not item["note"]
    work.commit({"compaction.md": "- The night was quiet.\n"})
    assert "Its last copy has gone from compaction.md." in Operator(work).run("scan").out
    assert Operator(work).statuses() == ["open"]
