"""The demo is judged by the real engine, so these hold its story and the engine together."""

import pytest

from tests.support.app_driver import AppDriver
from tests.support.commands import Operator
from tests.support.model import Model
from tests.support.places import inbox
from tests.support.workspace import Workspace
from trimreview.config.ask import save_ask
from trimreview.demo.build import RECORDED_ANSWERS, build_demo, build_history, build_other_places
from trimreview.review.scope import Scope
from trimreview.tui.app import TrimReviewApp
from trimreview.tui.workers import Workers

LOSSES = {
    "Promised finance": ("billing", "obligation", "lost"),
    "Stop the invoice worker": ("billing", "lesson", "weakened"),
    "label printers": ("ops", "obligation", "lost"),
    "second rack": ("ops", "obligation", "lost"),
    "OPS-33": ("ops", "obligation", "lost"),
    "wrong-size workwear": ("research", "goal", "lost"),
}


@pytest.fixture
def operator(tmp_path):
    build_demo(tmp_path / "demo")
    return Operator(Workspace(tmp_path / "demo"))


def test_the_open_flags_are_exactly_the_planted_losses(operator):
    report = operator.scan()
    flags = [
        (next((words for words in LOSSES if words in item["text"]), item["text"]), trim["seat"], item)
        for trim in report["trims"]
        for item in trim["items"]
        if item["status"] == "open"
    ]
    assert sorted((words, (seat, item["kind"], item["fate"])) for words, seat, item in flags) == sorted(LOSSES.items())
    assert (len(report["trims"]), report["problems"]) == (14, [])


def test_one_loss_is_recovered_and_one_is_buried(operator):
    assert operator.statuses("Promised marketing") == ["recovered"]
    assert [(item["fate"], item["flagged"]) for item in operator.items("test failover")] == [("buried", False)]


def test_the_pointer_shows_each_renamed_counterpart(operator):
    assert "Packing station" in operator.items("label printers")[0]["evidence"][0]["text"]
    assert "Extra capacity" in operator.items("second rack")[0]["evidence"][0]["text"]


def test_the_handoffs_are_nearly_full_and_within_their_caps(operator):
    for seat in ("billing", "ops", "research"):
        lines = operator.work.read(f"{seat}/HANDOFF.md").splitlines()
        assert 46 <= len(lines) <= 50
        assert max(map(len, lines)) <= 120
    assert operator.work.git("status", "--porcelain") == ""


def test_only_the_full_handoff_and_the_full_memo_meet_a_cap(operator):
    assert "51/50 lines" in operator.refused("restore", operator.id("Promised finance"), "--in-place")
    assert "21/20 entries" in operator.refused("restore", operator.id("wrong-size workwear"))
    for words in LOSSES.keys() - {"wrong-size workwear"}:
        operator.restore(words)
    operator.restore("wrong-size workwear", "--force")
    assert "## BIL-25: Promised finance" in operator.work.read("billing/TASKS.md")
    assert "because it holds a lock" in operator.work.read("billing/HANDOFF.md")
    operator.do("signoff")


def test_without_a_terminal_the_command_prints_the_scan(work, tmp_path):
    assert "6 open flags in 14 trims" in Operator(work, "--ask", "off").do("demo", "--keep", str(tmp_path / "kept"))
    assert (tmp_path / "kept" / "billing" / "HANDOFF.md").is_file()


def test_it_replays_its_answers_whatever_the_config_says_and_leaves_nothing(work, tmp_path, own_home, monkeypatch):
    model = Model(tmp_path / "model")
    save_ask(model.spec)
    monkeypatch.setenv("TRIMREVIEW_ASK", model.spec)
    monkeypatch.setattr("trimreview.asking.night.INSTRUCTION", "Quite other words.")
    before = sorted(own_home.rglob("*"))
    said = " ".join(Operator(work).do("demo").split())
    assert all(words in said for words in ("recorded answers", "up from 100", "returns window to 60 days"))
    assert "failed" not in said and "pending" not in said
    assert not model.calls and sorted(own_home.rglob("*")) == before
    assert "recorded" not in Operator(work, "--ask", model.spec).do("demo") and model.calls


async def test_the_screen_has_a_recorded_answer_for_every_item_and_says_so(operator):
    places = build_other_places(operator.work.root)
    with Workers(places, Scope(), RECORDED_ANSWERS) as workers:
        async with TrimReviewApp(workers).run_test(size=(80, 24)) as pilot:
            screen = AppDriver(pilot)
            await screen.idle()
            await screen.until(lambda: screen.state.report.opinions and not screen.state.report.opinions.pending)
            report = screen.state.report
            assert "recorded answers" in screen.text
            assert (len(report.cards), len(report.cleared), len(report.waiting), report.opinions.failed) == (9, 2, 1, 0)


def test_a_folder_in_use_is_left_alone(work):
    work.commit({"notes.txt": "Mine.\n"})
    assert "is not empty" in Operator(work).refused("demo", "--keep", str(work.root))


def test_an_edit_that_matches_nothing_is_an_error(tmp_path):
    commits = [{"files": {"HANDOFF.md": "One.\n"}}, {"edits": {"HANDOFF.md": [["Two", "Three"]]}}]
    with pytest.raises(ValueError, match="'Two' is not in the file"):
        build_history(tmp_path / "history", commits)


def test_the_demo_has_a_loss_in_each_of_its_other_places(operator):
    operator.do("repos", "add", *(str(place.folder) for place in build_other_places(operator.work.root)))
    places = [(place["name"], place["ref"], place["open"]) for place in inbox(operator)["places"]]
    assert places == [
        ("demo", "refs/heads/main", 6),
        ("demo", "refs/heads/refunds", 1),
        ("demo", "refs/remotes/origin/night-shift", 1),
        ("helpdesk", "refs/heads/main", 2),
    ]
    assert operator.work.git("status", "--porcelain") == ""
