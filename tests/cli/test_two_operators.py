"""Two clones each write to one task list before pulling."""

import re
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.commands import OTHER_PROMISE, PROMISE, Operator, drop
from tests.support.places import with_remote
from trimreview.deciding.keep_both import keep_both
from trimreview.errors import Refused
from trimreview.git import remotes
from trimreview.git.branches import Branches
from trimreview.git.repo import Repo

LISTS = {
    "bullets": "# Tasks\n\n- [ ] Order new badges.\n",
    "ids": "# Tasks\n\n- [ ] T-7: Order new badges.\n",
    "sections": "# Tasks\n\n## T-7: Order new badges\nOwner: ops\n",
    "table": "# Tasks\n\n| id | task | owner |\n|---|---|---|\n| T-7 | Order new badges | ops |\n",
    "empty": "# Tasks\n",
    "windows": "# Tasks\r\n\r\n- [ ] T-7: Order new badges.\r\n",
}


def pull(work):
    work.git("fetch", "-q")
    with closing(Repo(work.root)) as repo:
        remotes.pull(repo, remotes.tracking(Branches(repo), "refs/heads/main"), keep_both)
        return remotes.tracking(Branches(repo), "refs/heads/main")


def refused_pull(work):
    before = work.git("rev-parse", "HEAD"), work.git("status", "--porcelain")
    with pytest.raises(Refused, match="git pull") as refusal:
        pull(work)
    assert (work.git("rev-parse", "HEAD"), work.git("status", "--porcelain")) == before
    return str(refusal.value)


@pytest.mark.parametrize("style", LISTS)
def test_both_restores_are_kept_with_ids_of_their_own(work, style):
    drop(work, PROMISE, OTHER_PROMISE, beside={"TASKS.md": LISTS[style]})
    other = with_remote(work)
    Operator(other).restore(PROMISE)
    other.git("push", "-q")
    Operator(work).restore(OTHER_PROMISE)
    after = pull(work)
    assert (after.behind, after.ahead, len(after.decisions), after.others) == (0, 2, 1, ())
    tasks = work.read("TASKS.md")
    assert tasks.startswith(other.read("TASKS.md")) and "renew the TLS certificate" in tasks
    assert re.findall(r"T-\d+", tasks) == (["T-7", "T-8", "T-9"] if "T-7" in LISTS[style] else [])
    assert tasks.count("\r\n") in (0, tasks.count("\n"))
    assert Operator(work).statuses()[:2] == ["restored"] * 2 and Operator(work).run("scan").status == 0
    assert all(words in Operator(work).do("brief") for words in ("Promised finance", "renew the TLS"))


@pytest.mark.parametrize("obstacle", ["a conflict", "another commit", "pull.rebase true", "pull.ff only"])
def test_any_other_merge_is_left_to_git(work, obstacle):
    drop(work, PROMISE, beside={"TASKS.md": LISTS["bullets"]})
    other = with_remote(work)
    other.commit({"TASKS.md": None} if obstacle == "a conflict" else {"main.py": "pass\n"})
    other.git("push", "-q")
    Operator(work).restore(PROMISE)
    if obstacle == "another commit":
        work.commit({"other.py": "pass\n"})
    elif obstacle.startswith("pull."):
        work.git("config", *obstacle.split())
    assert ("TASKS.md" in refused_pull(work)) == (obstacle == "a conflict")


def test_a_restore_leaves_no_setting_and_the_driver_of_an_earlier_release_is_removed(work):
    drop(work, PROMISE, beside={"TASKS.md": LISTS["bullets"]})
    with_remote(work)
    config, own = work.read(".git/config"), "*.png binary\r\n"
    work.git("config", "merge.trimreview.driver", "false")
    work.write({".git/info/attributes": own + '"/TASKS.md" merge=trimreview\n'})
    Operator(work).restore(PROMISE)
    assert (work.read(".git/config"), work.read(".git/info/attributes")) == (config, own)


def test_one_item_restored_with_two_owners_is_a_conflict(work):
    drop(work, PROMISE, beside={"TASKS.md": LISTS["ids"]})
    other = with_remote(work)
    Operator(other).restore(PROMISE, "--owner", "ops")
    other.git("push", "-q")
    Operator(work).restore(PROMISE, "--owner", "billing")
    assert "Both sides changed TASKS.md" in refused_pull(work)


def test_the_module_that_the_old_driver_runs_must_fail():
    """Git would take its silent success for a clean merge, and drop the other side's lines."""
    assert subprocess.run([sys.executable, "-m", "trimreview.deciding.both_added"], capture_output=True).returncode
