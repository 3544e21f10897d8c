"""Two clones each write to one task list before pulling."""

import re
import subprocess

import pytest

from tests.support.commands import OTHER_PROMISE, PROMISE, Operator, drop
from tests.support.places import with_remote

LISTS = {
    "bullets": "# Tasks\n\n- [ ] Order new badges.\n",
    "ids": "# Tasks\n\n- [ ] T-7: Order new badges.\n",
    "sections": "# Tasks\n\n## T-7: Order new badges\nOwner: ops\n",
    "table": "# Tasks\n\n| id | task | owner |\n|---|---|---|\n| T-7 | Order new badges | ops |\n",
    "empty": "# Tasks\n",
    "windows": "# Tasks\r\n\r\n- [ ] T-7: Order new badges.\r\n",
}


@pytest.mark.parametrize("how", ["--rebase", "--no-rebase"])
@pytest.mark.parametrize("style", LISTS)
def test_both_restores_are_kept_with_ids_of_their_own(work, style, how):
    drop(work, PROMISE, OTHER_PROMISE, beside={"TASKS.md": LISTS[style]})
    other = with_remote(work)
    Operator(other).restore(PROMISE)
    other.git("push", "-q")
    Operator(work).restore(OTHER_PROMISE)
    work.git("pull", "-q", "--no-edit", how)
    tasks = work.read("TASKS.md")
    assert tasks.startswith(other.read("TASKS.md")) and "renew the TLS certificate" in tasks
    assert re.findall(r"T-\d+", tasks) == (["T-7", "T-8", "T-9"] if "T-7" in LISTS[style] else [])
    assert tasks.count("\r\n") in (0, tasks.count("\n"))
    assert Operator(work).statuses()[:2] == ["restored"] * 2 and Operator(work).run("scan").status == 0
    assert all(words in Operator(work).do("brief") for words in ("Promised finance", "renew the TLS"))


def test_any_other_conflict_is_still_one_and_nothing_stays_once_it_is_pushed(work):
    drop(work, PROMISE, beside={"TASKS.md": LISTS["bullets"]})
    other, operator = with_remote(work), Operator(work)
    config = work.read(".git/config")
    other.commit({"TASKS.md": LISTS["bullets"].replace("new", "red")})
    other.git("push", "-q")
    operator.restore(PROMISE)
    work.commit({"TASKS.md": work.read("TASKS.md").replace("new", "blue")})
    assert subprocess.run(["git", "pull", "--no-rebase"], cwd=work.root, capture_output=True).returncode
    assert "<<<<<<< " in work.read("TASKS.md") and "red badges" in work.read("TASKS.md")
    work.git("checkout", "--ours", "TASKS.md")
    work.commit({})
    work.git("push", "-q")
    operator.do("signoff", "--force")
    assert (work.read(".git/config"), work.read(".git/info/attributes")) == (config, "")


def test_one_item_restored_with_two_owners_is_a_conflict(work):
    drop(work, PROMISE, beside={"TASKS.md": LISTS["ids"]})
    other = with_remote(work)
    Operator(other).restore(PROMISE, "--owner", "ops")
    other.git("push", "-q")
    Operator(work).restore(PROMISE, "--owner", "billing")
    assert subprocess.run(["git", "pull", "--no-rebase"], cwd=work.root, capture_output=True).returncode
    assert "<<<<<<< " in work.read("TASKS.md")
