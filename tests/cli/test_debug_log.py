from platformdirs import user_log_path

from tests.support.commands import PROMISE, Operator, drop
from trimreview.cli.debug_log import debug_log
from trimreview.git.place import Place
from trimreview.review.scope import Scope
from trimreview.tui.workers import Workers


def test_there_is_a_log_only_when_it_is_asked_for(work, monkeypatch):
    drop(work, PROMISE)
    log = user_log_path("trimreview") / "debug.log"
    Operator(work).run("scan")
    assert not log.exists()
    monkeypatch.setenv("TRIMREVIEW_DEBUG", "1")
    assert str(log) in Operator(work).run("scan").err
    assert "git" in log.read_text()


def test_it_holds_the_traceback_of_a_job_that_crashed(work):
    def crashing_job(session):
        raise ZeroDivisionError

    drop(work, PROMISE)
    with debug_log(), Workers.around(Place(work.root), Scope(), None) as workers:
        workers.submit(Place(work.root).key, crashing_job, print, print)
    assert "TRIMREVIEW_DEBUG" in workers.unseen_failures()[0]
    assert "in crashing_job" in (user_log_path("trimreview") / "debug.log").read_text()
