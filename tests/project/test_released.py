"""What a release stored opens whole.

Each folder of `released/` holds what that release wrote, and the JSON that it then printed for `scan --all`. 0.1.0 is
commit b155e9af22bb6284ee5443c4985baf0b54739c3e, and 0.2.0 is bdb80aeef0c769348c685d1d4e5ce1d5e0290860. `HOME` stands
for the user's home folder.
"""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.commands import Operator
from tests.support.workspace import Workspace
from trimreview.config.user import user_config
from trimreview.git.private import private_git_dir
from trimreview.git.repo import Repo
from trimreview.review.raised_file import RaisedFile
from trimreview.tui.commands import DEFAULT_KEYS
from trimreview.tui.keys import load_keymap

RELEASED = Path(__file__).parent / "released"


def imported(export, folder):
    work = Workspace.create(folder)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=work.root, input=(RELEASED / export).read_bytes(), check=True)
    work.git("checkout", "-q", "main")
    return work


def copy(stored, file, home):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text((RELEASED / stored).read_text().replace("HOME", str(home)))


@pytest.fixture
def first(tmp_path):
    return imported("0.1.0/history.fast-export", tmp_path / "stored")


@pytest.fixture
def second(own_home):
    return imported("0.2.0/history.fast-export", own_home / "ferry")


@pytest.fixture
def watched(own_home):
    """A folder outside git, its private history, and the user's config that lists it."""
    notes = imported("0.2.0/private.fast-export", own_home / "notes")
    notes.git("rm", "-rq", "--cached", ".trimreview")
    notes.git("clean", "-fdq")
    notes.git("reset", "-q")
    history = private_git_dir(notes.root)
    history.parent.mkdir(parents=True)
    (notes.root / ".git").rename(history)
    for stored, name in (("config", "config"), ("attributes", "info/attributes"), ("trimreview.toml",) * 2):
        copy(f"0.2.0/private.{stored}", history / name, own_home)
    copy("0.2.0/user.toml", user_config(), own_home)
    (own_home / ".gitconfig").write_text("[user]\nname = Operator\nemail = operator@example.com\n")
    return notes


@pytest.fixture
def third(own_home):
    """With the choices of a first run, and a raised flag whose branch was deleted."""
    work = imported("0.3.0/history.fast-export", own_home / "orchard")
    copy("0.3.0/user.toml", user_config(), own_home)
    with closing(Repo(work.root)) as repo:
        (raised := RaisedFile(repo).path).parent.mkdir(parents=True)
    with closing(sqlite3.connect(raised)) as database:
        database.executescript((RELEASED / "0.3.0/raised.sql").read_text().replace("HOME", str(own_home)))
    return work


def outcomes(report):
    return {
        (trim["commit"], trim["signed_off"], item["text"], item["start"], item["status"])
        for trim in report["trims"]
        for item in trim["items"]
    }


def require_as_released(work, scan, statuses):
    then, now = json.loads((RELEASED / scan).read_text()), Operator(work).scan("--all")
    assert {status for *_, status in outcomes(then)} == set(statuses.split())
    assert (outcomes(now), now["problems"]) == (outcomes(then), [])
    assert now.keys() >= then.keys() and now["trims"][0]["items"][0].keys() >= then["trims"][0]["items"][0].keys()


def test_every_decision_of_the_first_release_stands(first):
    require_as_released(first, "0.1.0/scan.json", "open restored stale closed waived")


def test_the_review_goes_on_from_the_stored_sign_off(first):
    operator = Operator(first)
    assert [item["status"] for item in operator.items()] == ["open", "restored", "stale", "open"]
    assert "4 → 5/50 lines" in operator.restore("warehouse", "--in-place")
    operator.do("stale", operator.id("refund"))
    operator.do("signoff")
    assert operator.run("scan").status == 0
    assert not first.git("diff", "--diff-filter=MD", "HEAD~3", "--", ".trimreview", ".trimreview.toml")


def test_a_stored_decision_can_be_undone(first):
    operator = Operator(first)
    operator.do("undo")
    operator.do("undo")
    assert operator.statuses("pager") == operator.statuses("auditors") == ["open"]
    assert "auditors" not in first.read("HANDOFF.md")


def test_every_decision_of_the_second_release_stands(second):
    require_as_released(second, "0.2.0/scan.json", "open restored stale closed waived later clear")
    waiting = {
        item["text"].split()[-1]: item["pinned"] for item in Operator(second).items() if item["status"] == "open"
    }
    assert waiting == {"permits.": False, "trip.": False, "saloon.": True}


def test_a_stored_sign_off_still_watches_its_copies(second):
    second.commit({"ARCHIVE.md": "# Archive\n"})
    assert [item["status"] for item in Operator(second).items("lifejacket")] == ["open"]


def test_a_watched_folder_keeps_its_history_and_decisions(watched):
    require_as_released(watched, "0.2.0/private.scan.json", "open stale")
    operator = Operator(watched)
    operator.restore("east quay")
    assert "east quay" in watched.read("MEMORY.md")


def test_the_users_own_config_keeps_its_places_and_keys(second, watched):
    places = json.loads(Operator(second).run("inbox", "--format", "json").out)["places"]
    assert [(Path(place["path"]).name, place["open"]) for place in places] == [("ferry", 3), ("notes", 1)]
    assert load_keymap(DEFAULT_KEYS) == {"stale": "x", "cleared": "X", "zoom": "f2"}
    user_config().unlink()
    load_keymap(DEFAULT_KEYS)  # the keys are global, and other tests want the usual ones


def test_every_decision_of_the_third_release_stands(third):
    require_as_released(third, "0.3.0/scan.json", "open restored stale closed waived unread")
    assert Operator(third).scan()["searched"]["main"]["memory"] == ["LORE.md"]


def test_a_stored_flag_can_be_restored_without_its_commit(third):
    Operator(third).restore("plum grafts")
    assert "plum grafts" in third.read("TASKS.md")
