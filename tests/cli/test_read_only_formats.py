"""Files that no format can write are judged, and never written."""

import pytest

from tests.support.commands import PROMISE, Operator

VERSIONS = {
    "notes.ini": (f"[state]\nbuild = green\n\nnext = {PROMISE}\n", "[state]\nbuild = green\n"),
    "notes.toml": (f'state = "green"\n\nnext = "{PROMISE}"\n', 'state = "green"\n'),
}


def config(name: str, *more: str) -> dict[str, str]:
    return {".trimreview.toml": "\n".join(["[[seat]]", 'name = "ops"', f'handoff = ["{name}"]', *more])}


@pytest.mark.parametrize("name", VERSIONS)
@pytest.mark.parametrize("options", [(), ("--in-place", "--force")])
def test_a_restore_into_one_is_refused(work, name, options):
    for text in VERSIONS[name]:
        work.commit({name: text, **config(name)})
    operator = Operator(work)
    assert "cannot write without breaking it" in operator.refused("restore", operator.id("invoice"), *options)


def test_its_lost_promise_can_still_go_to_the_task_list(work):
    before, after = VERSIONS["notes.toml"]
    work.commit({"notes.toml": before, "TASKS.md": "# Tasks\n", **config("notes.toml", 'tasks = ["TASKS.md"]')})
    work.commit({"notes.toml": after})
    Operator(work).restore("invoice")
    assert (PROMISE in work.read("TASKS.md"), work.read("notes.toml")) == (True, after)


def test_tidy_names_one_that_is_over_its_cap_and_leaves_it(work):
    text = "".join(f'node{number} = "Node {number} is running."\n\n' for number in range(5))
    caps = ['archive = ["ARCHIVE.md"]', "[seat.caps]", "handoff = { lines = 3 }"]
    work.commit({"notes.toml": text, **config("notes.toml", *caps)})
    ran = Operator(work).run("tidy", "--evict")
    assert (ran.status, work.git("status", "--porcelain")) == (1, "")
    assert "notes.toml" in ran.out + ran.err
