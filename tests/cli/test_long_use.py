"""After weeks of use, old commits and decisions come from the cache. What happens to them is still seen."""

import shutil

import pytest

from benchmarks.year import Use
from tests.support.commands import Operator
from tests.support.workspace import Workspace
from trimreview.cache import cache_folder
from trimreview.git.repo import Repo


@pytest.fixture
def used(tmp_path):
    """216 decisions and sign-offs, a last trim with four open flags, and a cache that has seen it all."""
    work = Workspace(Use(tmp_path / "used", days=24).repo.root)
    assert open_flags(work) == 4
    return work


def open_flags(work):
    return sum(item["status"] == "open" for trim in Operator(work).scan()["trims"] for item in trim["items"])


def oldest(work, action):
    return min(work.root.glob(f".trimreview/decisions/*-{action}-*")).relative_to(work.root).as_posix()


def test_a_second_scan_reads_little_and_says_what_a_first_would(used, monkeypatch):
    read, objects = Repo.read, []
    monkeypatch.setattr(Repo, "read", lambda repo, name: objects.append(name) or read(repo, name))
    second = Operator(used).scan()
    assert len(objects) < 60
    shutil.rmtree(cache_folder())
    assert Operator(used).scan() == second


def test_an_old_decision_that_is_deleted_reopens_its_flag(used):
    used.git("rm", "-q", oldest(used, "stale"))
    used.git("commit", "-qm", "Clean up")
    assert open_flags(used) == 5


def test_an_old_decision_that_is_damaged_is_a_problem(used):
    used.commit({(path := oldest(used, "close")): "{"})
    for _ in range(2):
        done = Operator(used).run("scan")
        assert done.status == 2 and f"{path} cannot be read" in done.out + done.err
