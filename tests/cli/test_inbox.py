"""The list of places, and the report on all of them."""

import os
import shutil
import time

import pytest

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff
from tests.support.places import begin, inbox, listed, work_tree
from tests.support.workspace import Workspace
from trimreview.config.user import user_config


@pytest.fixture
def other(tmp_path):
    return Workspace.create(tmp_path / "other")


def test_it_reports_every_listed_place(work, other):
    drop(work, PROMISE, LESSON)
    begin(other)
    operator = listed(work, other)
    report = inbox(operator)
    facts = [(p["path"], p["ref"], p["trims"], p["open"], p["unpushed"], p["problems"]) for p in report["places"]]
    assert facts == [
        (str(work.root), "refs/heads/main", 1, 2, 0, []),
        (str(other.root), "refs/heads/main", 0, 0, 0, []),
    ]
    assert (report["version"], report["problems"], operator.run("inbox").status) == (1, [], 1)
    operator.type("signoff", "--force")
    assert "Nothing to review in 2 places." in operator.do("inbox")


def test_an_empty_list_is_no_all_clear(work):
    begin(work)
    assert "repos add" in Operator(work).refused("inbox")
    assert "repos add" in inbox(Operator(work))["problems"][0]


def lock(work):
    (work.root / ".git" / "index.lock").touch()
    os.utime(work.root / ".git" / "index.lock", (time.time() - 60,) * 2)


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        (lambda work: shutil.rmtree(work.root), "is missing"),
        (lambda work: shutil.rmtree(work.root / ".git" / "objects"), "not a usable git work tree"),
        (lambda work: work.write({".trimreview.toml": "[[seat"}), "not valid TOML"),
        (lock, "index.lock"),
    ],
    ids=["missing", "broken", "bad config", "locked"],
)
def test_a_place_in_trouble_is_named_and_stops_no_other(work, other, damage, named):
    drop(work, PROMISE)
    operator = listed(work, begin(other))
    damage(other)
    report, ran = inbox(operator), operator.run("inbox")
    assert [(place["open"], bool(place["problems"])) for place in report["places"]] == [(1, False), (0, True)]
    assert report["problems"][0].startswith("other") and named in report["problems"][0]
    assert ran.status == 2 and "Incomplete: 1 problem. 1 open flag" in ran.out


def test_adding_finds_repositories_under_a_folder_and_lists_each_once(work, other, tmp_path):
    begin(work), work_tree(begin(other), "side")
    Workspace.create(tmp_path / "code").commit({"main.py": "pass\n"})
    operator = Operator(work)
    assert "Skipped" in operator.run("repos", "add", "-r", str(tmp_path)).err
    operator.do("repos", "add", str(work.root))
    assert operator.do("repos", "list").split() == [str(other.root), str(work.root)]
    operator.do("repos", "remove", str(tmp_path / "side"))
    assert operator.do("repos", "list").split() == [str(work.root)]
    assert "is not listed" in operator.refused("repos", "remove", str(other.root))


def test_the_list_leaves_the_rest_of_the_config_as_it_was_written(work):
    own = '# Mine\n[ask]\nwith = "off"  # for now\n'
    user_config().parent.mkdir(parents=True)
    user_config().write_text(own)
    listed(begin(work)).do("repos", "remove", str(work.root))
    assert user_config().read_text().strip() == own.strip()


def test_a_place_keeps_the_config_that_it_was_added_with(work, tmp_path):
    work.commit({"jottings.md": handoff(PROMISE)})
    work.commit({"jottings.md": handoff()})
    (config := tmp_path / "own.toml").write_text('[[seat]]\nhandoff = ["jottings.md"]\n')
    assert "No handoff" in Operator(work).refused("repos", "add", str(work.root))
    Operator(work, "--config", str(config)).do("repos", "add", str(work.root))
    assert inbox(Operator(work))["places"][0]["open"] == 1


def test_the_digest_fits_one_screen_and_keeps_text_as_text(work, tmp_path):
    works = [Workspace.create(tmp_path / f"shop{number}") for number in range(12)]
    for each in works:
        drop(
            each, PROMISE, "Must ask <b>@dana</b> for the [signed](http://example.com) lease before it lapses.", LESSON
        )
    digest = listed(*works).run("inbox", "--format", "markdown").out
    assert len(digest.splitlines()) <= 24 and "36 open flags in 12 trims, across 12 places" in digest
    assert "and 2 more | 2 | 6" in digest and "<b>" not in digest and "](http" not in digest


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_digest_masks_a_password(work, form):
    drop(work, "Must rotate the staging login by Friday, password: Qm47vvtRx19")
    digest = listed(work).run("inbox", "--format", form).out
    assert "Must rotate the staging login" in digest and "Qm47" not in digest


def test_two_repositories_of_one_name_are_told_apart(tmp_path):
    works = [begin(Workspace.create(tmp_path / owner / "app")) for owner in ("red", "blue")]
    assert [place["name"] for place in inbox(listed(*works))["places"]] == ["red/app", "blue/app"]


def test_every_report_names_the_repository_and_the_branch(work):
    drop(work, PROMISE)
    operator = Operator(work)
    for command in ("scan", "audit"):
        for form in ("text", "markdown"):
            assert "work · main" in operator.run(command, "--format", form).out.splitlines()[0]
    assert (operator.scan()["repository"], operator.scan()["ref"]) == (str(work.root), "refs/heads/main")


def test_top_shows_only_the_likeliest_losses(work):
    drop(work, PROMISE, OTHER_PROMISE, LESSON, GOAL)
    operator = Operator(work)
    best, *rest = sorted(operator.items(), key=lambda item: -item["score"])
    assert [item["id"] for item in operator.items("", "--top", "1")] == [best["id"]]
    for form in ("text", "markdown"):
        ran = operator.run("scan", "--top", "1", "--format", form)
        assert [item["id"] in ran.out for item in (best, *rest)] == [True, False, False, False]
        assert ran.status == 1 and "4 open flags" in ran.out and "3 less likely cards" in ran.out


def test_the_audit_names_what_was_decided(work):
    drop(work, PROMISE)
    operator = Operator(work)
    operator.do("stale", operator.id(PROMISE))
    assert f"(“{PROMISE}”)" in operator.do("audit")
    assert f'"items": ["{PROMISE}"]' in operator.do("audit", "--format", "json")
