"""Ids in a history so long that its start is not read."""

import pytest

from benchmarks.histories import Size, generate
from tests.support.commands import PROMISE, Operator, drop, handoff
from tests.support.parts import open_parts
from tests.support.workspace import Workspace
from trimreview.history.ids import ids_of
from trimreview.model.progress import quietly
from trimreview.review.scanner import Scanner
from trimreview.review.scope import Scope

SEAT = '[[seat]]\nname = "main"\nhandoff = ["HANDOFF.md"]\ntasks = ["TASKS.md"]\n'


@pytest.fixture
def long(tmp_path):
    work = Workspace(generate(tmp_path / "long", Size(commits=110, archived=0, seats=1)))
    work.git("config", "user.name", "Operator")
    work.git("config", "user.email", "operator@example.com")
    work.commit({".trimreview.toml": SEAT})
    return work


def ids(work, *arguments):
    return [item["id"] for item in Operator(work).items("finance", *arguments)]


def test_each_loss_has_its_own_id_in_any_range_and_clone(long, tmp_path):
    first = drop(long, PROMISE)
    drop(long, PROMISE)
    long.commit({"HANDOFF.md": handoff(PROMISE)})
    long.clock -= 180  # a clock is set back, and the third loss falls in the same second as the second
    long.commit({"HANDOFF.md": handoff(PROMISE, "Lunch is at noon.")})
    long.commit({"HANDOFF.md": handoff()})
    every = ids(long, "--all")
    assert len(set(every)) == 3
    assert ids(long, "--commit", first) + ids(long, "--commit", "HEAD") == every[::2]
    assert ids(long.clone(tmp_path / "clone"), "--all") == every


def test_an_id_outlasts_a_rebase(long):
    drop(long, PROMISE)
    before = ids(long)
    long.git("rebase", "-q", "--force-rebase", "HEAD~2")
    assert ids(long) == before != []


def test_numbering_reads_no_commit_outside_the_range(long, monkeypatch):
    trim, read = drop(long, PROMISE), set()
    with open_parts(long.root) as (checkout, store):
        (report,) = Scanner(store).scan(checkout, Scope(commits=(trim,)), quietly)
        trims = store.trims
        monkeypatch.setattr(store, "trims", lambda history, commit: read.add(commit) or trims(history, commit))
        assert len(ids_of(store, checkout.history, report.open_flags, quietly)) == 1
    assert read == {trim}
