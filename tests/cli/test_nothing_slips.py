"""An item stays in the default review until a live file holds it or the operator has decided it."""

import json
import shutil

import pytest

from tests.support.commands import LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff
from tests.support.model import Model
from trimreview import open_review

TASKS = {"TASKS.md": "- [ ] Rotate logs\n"}
CONFIG = '[[seat]]\nname = "ops"\nhandoff = ["HANDOFF.md"]\ntasks = ["TASKS.md"]\narchive = ["ARCHIVE.md"]\n'


def open_flags(work, *options):
    return [item for item in Operator(work).items("", *options) if item["status"] == "open"]


@pytest.mark.parametrize("is_signed", [False, True])
def test_a_restore_that_an_amend_took_out_is_open_again_and_can_be_decided_again(work, is_signed):
    drop(work, PROMISE, beside=TASKS)
    operator = Operator(work)
    operator.restore("Promised")
    if is_signed:
        operator.do("signoff")
        work.git("reset", "-q", "--soft", "HEAD~")
    work.write(TASKS)
    work.git("commit", "-qa", "--amend", "--no-edit")
    (flag,) = open_flags(work)
    assert "Operator restored it to TASKS.md on " in flag["note"] and "did not last" in flag["note"]
    operator.do("restore", flag["id"])
    assert operator.statuses() == ["restored"]


def test_a_restored_item_that_is_later_finished_stays_restored(work):
    drop(work, PROMISE, beside=TASKS)
    Operator(work).restore("Promised")
    work.commit({"TASKS.md": work.read("TASKS.md").replace("[ ]", "[x]")})
    work.commit(TASKS)
    assert (Operator(work).statuses("Promised")[0], open_flags(work)) == ("restored", [])


def test_a_recovery_that_is_dropped_after_the_sign_off_reopens_its_flag(work):
    trim = drop(work, PROMISE, beside=TASKS)
    back = work.commit({"TASKS.md": f"- [ ] Rotate logs\n- [ ] {PROMISE}\n"})
    Operator(work).do("signoff")
    assert Operator(work).scan()["trims"] == []
    work.git("rebase", "-q", "--onto", trim, back)
    assert len(open_flags(work)) == 1


@pytest.mark.parametrize(("note", "status"), [(PROMISE, "open"), (LESSON, "clear")])
def test_a_copy_is_not_missed_if_the_model_did_not_miss_the_item_unless_it_is_a_promise(work, tmp_path, note, status):
    work.commit({"HANDOFF.md": handoff(note), ".trimreview.toml": CONFIG})
    work.commit({"HANDOFF.md": handoff(), "docs/scratch.md": f"- {note}\n"})
    operator = Operator(work, "--ask", Model(tmp_path / "model", {"*": {"rest": "harmless"}}).spec)
    assert operator.statuses() == ["clear"]
    work.commit({"docs/scratch.md": "- Nothing.\n"})
    assert operator.statuses() == [status]


@pytest.mark.parametrize("is_signed", [False, True])
@pytest.mark.parametrize("note", [PROMISE, LESSON])
@pytest.mark.parametrize("copy", ["ARCHIVE.md", "docs/scratch.md"])
def test_an_item_is_open_once_its_last_copy_goes(work, copy, note, is_signed):
    work.commit({"HANDOFF.md": handoff(note), ".trimreview.toml": CONFIG})
    work.commit({"HANDOFF.md": handoff(), copy: f"- {note}\n"})
    operator = Operator(work)
    if is_signed:
        operator.do("signoff")
    work.commit({copy: None, "docs/moved.md": f"- {note}\n"})
    assert open_flags(work) == []
    work.commit({"docs/moved.md": "- Nothing.\n"})
    (flag,) = open_flags(work)
    assert (flag["note"], operator.run("signoff").status) == (f"Its last copy has gone from {copy}.", 1)
    operator.do("signoff", "--force")
    assert operator.scan()["trims"] == []


def test_a_copy_that_goes_back_to_a_live_file_raises_nothing(work):
    work.commit({"HANDOFF.md": handoff(PROMISE), ".trimreview.toml": CONFIG})
    work.commit({"HANDOFF.md": handoff(), "ARCHIVE.md": f"- {PROMISE}\n"})
    Operator(work).do("signoff")
    work.commit({"ARCHIVE.md": None, "TASKS.md": f"- [ ] {PROMISE}\n"})
    assert Operator(work).scan()["trims"] == []


def test_a_squash_does_not_lend_a_cut_the_sign_off_of_a_harmless_move(work):
    work.commit({"HANDOFF.md": handoff(PROMISE), **TASKS})
    work.commit({"HANDOFF.md": handoff(), "TASKS.md": f"- [ ] Rotate logs\n- [ ] {PROMISE}\n"})
    Operator(work).do("signoff")
    work.commit(TASKS)
    work.git("reset", "--soft", "HEAD~3")
    work.commit({})
    assert len(open_flags(work)) == 1
    Operator(work).do("signoff", "--force")
    assert Operator(work).scan()["trims"] == []


def test_undoing_a_restore_whose_whole_story_was_squashed_raises_a_flag(work):
    work.commit({"HANDOFF.md": handoff(), **TASKS})
    drop(work, PROMISE)
    Operator(work).restore("Promised")
    work.git("reset", "--soft", "HEAD~3")
    work.commit({})
    Operator(work).do("undo")
    assert len(open_flags(work)) == 1


def test_a_line_that_one_branch_put_back_and_the_merge_dropped_is_open(work):
    work.commit({"HANDOFF.md": handoff(PROMISE), **TASKS})
    work.git("switch", "-qc", "side")
    work.commit({"HANDOFF.md": handoff()}, "Cut")
    work.git("switch", "-q", "main")
    work.commit({"HANDOFF.md": handoff(), "ARCHIVE.md": f"- {PROMISE}\n"})
    work.commit({"HANDOFF.md": handoff(PROMISE), "ARCHIVE.md": None})
    work.git("merge", "-q", "--no-edit", "side")
    assert (work.read("HANDOFF.md"), len(open_flags(work))) == (handoff(), 1)


def test_an_untracked_copy_is_watched_after_the_sign_off(work):
    drop(work, PROMISE)
    work.write({"scratch.md": f"- {PROMISE}\n"})
    Operator(work).do("signoff")
    assert Operator(work).scan()["trims"] == []
    work.write({"scratch.md": None})
    assert len(open_flags(work)) == 1


NARROWER = {
    "a section is ignored": CONFIG + '[judging]\nignore_sections = ["Handoff"]\n',
    "the file is dropped": CONFIG.replace('["HANDOFF.md"]', "[]"),
    "the file becomes an archive": CONFIG.replace('["HANDOFF.md"]', "[]").replace("ARCHIVE.md", "HANDOFF.md"),
    "the seat is replaced": '[[seat]]\nname = "other"\ntasks = ["TASKS.md"]\n',
}


@pytest.mark.parametrize("edit", NARROWER)
def test_a_narrower_config_hides_nothing_until_a_sign_off_accepts_it(work, edit):
    work.commit({"HANDOFF.md": handoff(PROMISE, OTHER_PROMISE), ".trimreview.toml": CONFIG, **TASKS})
    work.write({"HANDOFF.md": handoff(OTHER_PROMISE), ".trimreview.toml": NARROWER[edit]})
    work.git("add", "-A")
    operator = Operator(work)
    guarded = operator.run("guard", "--staged")
    assert (guarded.status, "narrowed the config" in guarded.out) == (1, True)
    work.commit({})
    assert (len(open_flags(work)), "narrowed the config" in operator.scan()["warnings"][0]) == (1, True)
    assert "accepting 1 change to the config" in operator.do("signoff", "--force")
    work.commit({"HANDOFF.md": handoff()})
    assert (open_flags(work), operator.scan()["warnings"]) == ([], [])


def test_a_squash_does_not_pass_off_a_narrowing_as_one_that_was_accepted(work):
    narrow = {".trimreview.toml": NARROWER["a section is ignored"]}
    work.commit({"HANDOFF.md": handoff(PROMISE), ".trimreview.toml": CONFIG})
    work.commit(narrow)
    work.commit({".trimreview.toml": CONFIG})
    Operator(work).do("signoff")
    work.commit({"HANDOFF.md": handoff(), **narrow})
    work.git("reset", "--soft", "HEAD~3")
    work.commit({})
    assert len(open_flags(work)) == 1


def test_a_first_config_that_comes_with_a_cut_is_not_trusted(work):
    work.commit({"HANDOFF.md": handoff(PROMISE), **TASKS})
    work.commit({"HANDOFF.md": handoff(), ".trimreview.toml": NARROWER["the file is dropped"]})
    assert len(open_flags(work)) == 1


def test_a_narrowing_alone_is_something_to_review(work):
    work.commit({"HANDOFF.md": handoff(), ".trimreview.toml": CONFIG, **TASKS})
    work.commit({".trimreview.toml": NARROWER["a section is ignored"]})
    assert "a change to the config waits" in Operator(work).do("scan")
    Operator(work).do("signoff")
    assert "Nothing to review" in Operator(work).do("scan")


def test_a_moved_handoff_keeps_its_earlier_losses(work):
    drop(work, PROMISE, beside={".trimreview.toml": CONFIG})
    work.commit({"HANDOFF.md": None, "a/HANDOFF.md": handoff(), ".trimreview.toml": CONFIG.replace("HAND", "a/HAND")})
    assert len(open_flags(work)) == len(open_flags(work, "--seat", "ops")) == 1


@pytest.mark.parametrize("narrow", [("--since", "HEAD~"), ("--commit", "HEAD"), ("--seat", "b")])
def test_a_narrow_first_sign_off_drops_no_other_flag(work, narrow):
    a, b = "agents/a/HANDOFF.md", "agents/b/HANDOFF.md"
    work.clock -= 5 * 24 * 3600
    work.commit({a: handoff(PROMISE), b: handoff("Build 0 is green.")})
    work.commit({a: handoff()})
    for build in range(1, 22 if "--seat" in narrow else 2):
        work.commit({b: handoff(f"Build {build} is green.")})
    if "--commit" in narrow:
        with open_review(work.root) as review:
            review.scan(commits=["HEAD"])
            review.sign_off()
    else:
        Operator(work).do("signoff", *narrow)
    assert len(open_flags(work)) == 1


def test_an_unreadable_old_version_is_named_once_and_hides_no_loss(work):
    work.commit({"HANDOFF.md": handoff(PROMISE)})
    work.commit({"HANDOFF.md": handoff(PROMISE) + "\0"})
    operator = Operator(work)
    assert "incomplete" in operator.refused("signoff", "--force")
    work.commit({"HANDOFF.md": handoff()})
    (problem,) = operator.scan()["problems"]
    assert ("can waive" in problem, len(open_flags(work)), operator.run("signoff").status) == (True, 1, 1)
    operator.do("signoff", "--force")
    assert operator.run("scan").status == operator.run("scan", "--all").status == 0


def test_each_entry_past_a_load_cap_is_named(work):
    config, full = CONFIG + '[seat.caps]\nhandoff = { lines = 4, loads = "start" }\n', handoff("All quiet.")
    work.commit({"HANDOFF.md": full, ".trimreview.toml": config})
    work.write({"HANDOFF.md": f"{full}- {PROMISE}\n- {LESSON}\n"})
    operator = Operator(work)
    said = [operator.run("guard").out]
    work.commit({})
    for text in (*said, operator.do("scan"), operator.do("audit")):
        assert "HANDOFF.md:5 is past the cap" in text and f"agents do not load it: {LESSON}" in text


def test_an_entry_that_is_pushed_past_a_load_cap_is_a_notice(work):
    config = CONFIG + '[seat.caps]\nhandoff = { lines = 4, loads = "start" }\n'
    work.commit({"HANDOFF.md": handoff(PROMISE), ".trimreview.toml": config})
    work.commit({"HANDOFF.md": handoff("All quiet.", PROMISE)})
    assert [(item["fate"], item["notice"]) for item in Operator(work).items()] == [("buried", True)]


def test_a_promise_cut_from_a_very_long_paragraph_is_flagged(work):
    filler = " ".join(f"Shelf {chr(97 + n % 26) * 3}{chr(97 + n // 26) * 3} is full." for n in range(600))
    work.commit({"HANDOFF.md": handoff(f"{filler} {PROMISE}")})
    work.commit({"HANDOFF.md": handoff(filler)})
    assert len(open_flags(work)) == 1


def as_release_two_wrote_it(work):
    (file,) = work.root.glob(".trimreview/decisions/*signoff*")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"version": 1, "watched": []}))
    work.git("commit", "-qa", "--amend", "--no-edit")


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("command", ["restore", "stale", "later"])
def test_a_sign_off_does_not_outlive_a_decision_that_a_rebase_drops(work, own_home, command, is_old):
    drop(work, PROMISE, beside=TASKS)
    operator = Operator(work)
    operator.do(command, operator.id(PROMISE))
    operator.do("signoff")
    if is_old:
        as_release_two_wrote_it(work)
    work.git("rebase", "-q", "--onto", "HEAD~2", "HEAD~")
    shutil.rmtree(own_home / ".local")  # so that only the repository can tell
    assert len(open_flags(work)) == len(open_flags(work, "--all")) == 1


@pytest.mark.parametrize("edit", NARROWER)
@pytest.mark.parametrize("is_committed", [False, True])
def test_a_first_config_that_nobody_accepted_hides_nothing(work, edit, is_committed):
    work.commit({"HANDOFF.md": handoff(PROMISE), **TASKS})
    config = {".trimreview.toml": NARROWER[edit]}
    if is_committed:
        work.commit(config)
    work.commit({"HANDOFF.md": handoff()})
    work.write(config)
    assert (len(open_flags(work)), "narrowed the config" in Operator(work).scan()["warnings"][0]) == (1, True)


def test_the_config_that_init_writes_needs_no_accepting(work):
    work.commit({"HANDOFF.md": handoff(), **TASKS})
    operator = Operator(work)
    operator.do("init")
    assert operator.scan()["warnings"] == []
    work.commit({})
    assert "Nothing to review" in operator.do("scan")


def test_a_first_config_stays_accepted_by_a_sign_off_of_an_earlier_release(work):
    work.commit({"HANDOFF.md": handoff(PROMISE)})
    work.commit({".trimreview.toml": NARROWER["a section is ignored"]})
    Operator(work).do("signoff")
    (file,) = work.root.glob(".trimreview/decisions/*")
    file.write_text(json.dumps(json.loads(file.read_text()) | {"accepted": []}))
    as_release_two_wrote_it(work)
    assert Operator(work).scan()["warnings"] == []


@pytest.mark.parametrize("accepted", [{}, {".trimreview.toml": CONFIG}])
def test_a_history_that_is_made_anew_does_not_pass_off_a_narrowing_as_the_first_config(work, accepted):
    drop(work, "Build 412 is green.", beside=accepted)
    Operator(work).do("signoff")
    shutil.rmtree(work.root / ".git")
    work.init().commit({"HANDOFF.md": handoff(PROMISE), ".trimreview.toml": NARROWER["a section is ignored"]})
    work.commit({"HANDOFF.md": handoff()})
    assert len(open_flags(work)) == 1
    Operator(work).do("signoff", "--force")
    assert Operator(work).scan()["warnings"] == []
