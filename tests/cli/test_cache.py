"""The disk cache and the second process change how long a scan takes, and nothing else."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from benchmarks.histories import Size, generate
from tests.support.commands import GOAL, LESSON, PROMISE, Operator, drop, handoff
from tests.support.parts import open_parts
from tests.support.workspace import Workspace
from trimreview import open_review
from trimreview.cache import code_version
from trimreview.history import documents
from trimreview.history.cache_warmer import fill_cache
from trimreview.model.progress import quietly
from trimreview.review.scanner import Scanner
from trimreview.review.scope import Scope

EVERYTHING = Scope(everything=True)
SHORT, LONG = Size(commits=10, archived=20, seats=2), Size(commits=200, archived=0, seats=1)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TRIMREVIEW_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def busy(tmp_path):
    return Workspace(generate(tmp_path / "busy", SHORT))


def review_all(work):
    """The report, and how many of its trims the cache did not have."""
    with open_parts(work.root) as (checkout, store):
        (report,) = Scanner(store).scan(checkout, EVERYTHING, quietly)
        return report, store.judged


@pytest.mark.parametrize("name", ["formats/markdown/read.py", "judging/weights.toml"])
def test_the_version_covers_code_and_data_in_subfolders(tmp_path, name):
    file = tmp_path / name
    file.parent.mkdir(parents=True)
    file.touch()
    before = code_version(tmp_path)
    os.utime(file, (0, 0))
    assert code_version(tmp_path) != before


def test_cached_and_fresh_results_are_equal(busy, cache):
    fresh, judged = review_all(busy)
    assert fresh.open_flags and judged == len(fresh.trims)
    assert review_all(busy) == (fresh, 0)


def test_a_cache_of_part_of_the_history_gives_the_same_ids_and_results(busy, cache, tmp_path, monkeypatch):
    operator = Operator(busy)
    fresh = operator.scan("--all")
    monkeypatch.setenv("TRIMREVIEW_CACHE", str(tmp_path / "other"))
    operator.scan("--commit", "HEAD~7", "--commit", "HEAD~2")
    assert operator.scan("--all") == fresh


def test_a_new_trim_is_judged_from_the_stored_index_without_reading_the_archive(work, cache, tmp_path, monkeypatch):
    archive = "# Archive\n\n" + "".join(f"- [x] Replaced disk {number} in the lab.\n" for number in range(50))
    drop(work, LESSON, beside={"archive/old.md": archive, "CLAUDE.md": f"# Rules\n\n- Be brief.\n- {GOAL}\n"})
    review_all(work)
    drop(work, PROMISE, GOAL)
    parsed, parse = [], documents.read_document
    monkeypatch.setattr(documents, "read_document", lambda path, text: parsed.append(path) or parse(path, text))
    stored = Operator(work).scan("--commit", "HEAD")
    assert "HANDOFF.md" in parsed and "archive/old.md" not in parsed
    assert [item["fate"] for item in stored["trims"][0]["items"]] == ["lost", "kept"]
    monkeypatch.setenv("TRIMREVIEW_CACHE", str(tmp_path / "other"))
    assert Operator(work).scan("--commit", "HEAD") == stored
    assert "archive/old.md" in parsed


def test_the_stored_index_follows_a_changed_file(work, cache):
    drop(work, PROMISE, beside={"TASKS.md": f"# Tasks\n\n- [ ] {PROMISE}\n"})
    assert Operator(work).statuses("finance") == ["clear"]
    work.commit({"TASKS.md": f"# Tasks\n\n- [ ] {PROMISE}\n- [ ] {GOAL}\n"})
    drop(work, GOAL)
    (item,) = Operator(work).items("tenant", "--commit", "HEAD")
    assert (item["status"], item["evidence"][0]["line"]) == ("clear", 4)


def test_a_new_commit_changes_the_status_of_a_cached_flag(work, cache):
    drop(work, PROMISE)
    operator = Operator(work)
    assert operator.statuses("finance") == ["open"]
    work.commit({"HANDOFF.md": handoff(PROMISE)})
    assert operator.statuses("finance") == ["recovered"]


def _run_sql(statement):
    def damage(file):
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(statement)

    return damage


def _flip_bits(file):
    content = bytearray(file.read_bytes())
    content[200::97] = bytes(byte ^ 0x10 for byte in content[200::97])
    file.write_bytes(content)


DAMAGE = {
    "deleted": lambda file: file.unlink(),
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[: file.stat().st_size // 2]),
    "overwritten": lambda file: file.write_bytes(b"not a database\n" * 1000),
    "bits flipped": _flip_bits,
    "a folder in its place": lambda file: (file.unlink(), file.mkdir()),
    "rows cut short": _run_sql("UPDATE cache SET value = substr(value, 1, length(value) - 2)"),
    "rows of another type": _run_sql("UPDATE cache SET value = 7"),
    "rows mixed up": _run_sql("UPDATE cache SET value = (SELECT max(value) FROM cache)"),
    "another schema": _run_sql("ALTER TABLE cache RENAME COLUMN value TO other"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_has_no_effect(busy, cache, damage):
    fresh, _ = review_all(busy)
    (file,) = cache.iterdir()
    DAMAGE[damage](file)
    assert review_all(busy)[0] == fresh
    assert review_all(busy)[0] == fresh


def test_a_damaged_cache_is_replaced(busy, cache):
    review_all(busy)
    DAMAGE["overwritten"](*cache.iterdir())
    review_all(busy)
    review_all(busy)
    assert review_all(busy)[1] == 0


def test_the_cache_may_be_deleted_during_a_scan(busy, cache):
    def delete(*_):
        for file in cache.iterdir():
            file.unlink()

    with open_review(busy.root) as review:
        report = review.session.report(EVERYTHING, delete)
    assert report == review_all(busy)[0]


def test_a_cache_folder_that_cannot_be_made_has_no_effect(busy, cache):
    cache.write_text("a file is in the way")
    without, _ = review_all(busy)
    cache.unlink()
    assert review_all(busy)[0] == without


SEAT = '[[seat]]\nname = "main"\nhandoff = ["HANDOFF.md"]\n'


@pytest.mark.parametrize(
    "changed", [SEAT + 'memory = ["RULES.md"]\n', SEAT + '[judging]\nignore_sections = ["Handoff"]\n']
)
def test_a_changed_config_does_not_reuse_results(work, cache, changed):
    drop(work, LESSON, beside={"RULES.md": f"- {LESSON}\n"})
    fates = []
    for config in (SEAT, changed, SEAT):
        (own := work.root.parent / "own.toml").write_text(config)
        fates += [item["fate"] for item in Operator(work, "--config", str(own)).items("migration")]
    assert fates[0] == fates[2] == "elsewhere" != fates[1]


def test_the_cache_is_private_and_outside_the_repository(work, own_home):
    drop(work, PROMISE)
    before = sorted(work.root.rglob("*"))
    Operator(work).scan()
    assert sorted(work.root.rglob("*")) == before
    (file,) = own_home.rglob("*.sqlite")
    assert file.parent.stat().st_mode & 0o077 == 0


def test_judging_from_the_oldest_commit_fills_the_cache_with_the_same_results(busy, cache, tmp_path, monkeypatch):
    fresh, _ = review_all(busy)
    monkeypatch.setenv("TRIMREVIEW_CACHE", str(tmp_path / "other"))
    with open_parts(busy.root) as (checkout, _):
        fill_cache(os.getppid(), busy.root, checkout.config, checkout.history.head, checkout.history.ids, None)
    assert review_all(busy) == (fresh, 0)


def test_the_second_process_stops_when_its_scan_has_gone(busy, cache):
    with open_parts(busy.root) as (checkout, _):
        fill_cache(-1, busy.root, checkout.config, checkout.history.head, checkout.history.ids, None)
    report, judged = review_all(busy)
    assert judged == len(report.trims)


def test_a_long_report_equals_a_scan_in_one_process(tmp_path, cache, monkeypatch):
    long = Workspace(generate(tmp_path / "long", LONG))
    shared, _ = review_all(long)
    monkeypatch.setenv("TRIMREVIEW_CACHE", str(tmp_path / "other"))
    with open_review(long.root) as review:
        assert list(review.session.scan(EVERYTHING, quietly, lambda: False)) == [shared]


def test_equal_items_in_one_file_have_the_line_of_the_first(work, cache):
    memory = "# Rules\n\n" + "".join(f"- Rule {name} holds.\n\n- {LESSON}\n\n" for name in "abcdefghijkl")
    drop(work, LESSON, beside={"CLAUDE.md": memory})
    (item,) = Operator(work).items("migration")
    assert item["evidence"][0]["line"] == 5


# The command line as it is, but for a signal that comes at a known commit rather than at a known time.
_INTERRUPTED_SCAN = """
import os, signal, sys
from trimreview.cli import main

def watch(frame, event, _):
    if frame.f_code.co_name == "show" and frame.f_locals.get("done") == 40:
        os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.settrace(watch)
try:
    main()
finally:
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        print("No process is left.")
"""


def test_ctrl_c_stops_a_long_scan_and_keeps_its_work(tmp_path, cache):
    long = Workspace(generate(tmp_path / "long", LONG))
    command = [sys.executable, "-c", _INTERRUPTED_SCAN, "-C", long.root, "scan", "--all"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.strip()) == (130, "No process is left.\n", "Stopped.")
    with open_parts(long.root) as (checkout, store):
        (report,) = Scanner(store).scan(checkout, Scope(since="HEAD~40"), quietly)
        assert report.trims
        assert store.judged == 0


def test_a_session_that_rests_at_every_commit_gives_the_same_report(busy, cache, tmp_path, monkeypatch):
    fresh, _ = review_all(busy)
    monkeypatch.setenv("TRIMREVIEW_CACHE", str(tmp_path / "other"))
    with open_review(busy.root) as review:
        assert review.session.report(EVERYTHING, lambda *_: review.session.rest()) == fresh
    assert review_all(busy) == (fresh, 0)
