import json

import pytest

from tests.support.commands import Operator
from trimreview.cli import run

CONFIG = """
[[seat]]
name = "a"
handoff = ["HANDOFF.md"]
tasks = ["TASKS.md"]
memory = ["MEMORY.md", "memo.json", "CLAUDE.md"]
archive = ["archive/**/*.md"]
[seat.caps]
"""
ARCHIVE = "archive/archive.md"
OPEN = "## T-1 Refunds\n\nOwner: a\nSend finance the corrected refund figures.\n"
CLOSED = "## T-2 Keys\n\nStatus: closed\n\n### Evidence\n\n```\nrotated 4 keys\n\n```\n"
FACTS = ["Fact: staging has 14 tables.", "Fact: build 412 is green.", "Fact: the queue holds 30 jobs."]
PRECIOUS = [
    "Goal: cut the refund backlog to zero.",
    "Promised finance the corrected figures by Friday.",
    "Never migrate while the worker runs, because it holds a table lock.",
]
MEMOS = {
    "markdown": ("MEMORY.md", lambda notes: "# Memo\n\n" + "".join(f"- {note}\n" for note in notes)),
    "entry marks": ("MEMORY.md", lambda notes: "\n§\n".join(notes) + "\n"),
    "json": ("memo.json", lambda notes: json.dumps({"notes": [{"text": note} for note in notes]}, indent=2)),
    "handoff": ("HANDOFF.md", lambda notes: "# Handoff\n\n" + "".join(f"- {note}\n" for note in notes)),
}


@pytest.fixture
def cli(work, capsys):
    work.commit({".trimreview.toml": CONFIG})

    def command(*arguments):
        return run(["-C", str(work.root), *arguments]), "".join(capsys.readouterr())

    return command


def set_cap(work, cap):
    work.commit({".trimreview.toml": CONFIG + "".join(f"{role} = {{ {cap} }}\n" for role in ("handoff", "memory"))})


def assert_raises_no_flag(work, cli):
    assert cli("guard")[0] == 0
    work.commit({})
    report = json.loads(cli("scan", "--commit", "HEAD", "--format", "json")[1])
    items = [item for trim in report["trims"] for item in trim["items"]]
    assert items
    assert [item["text"] for item in items if item["flagged"]] == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_closed_section_moves_whole(work, cli, order):
    head = work.commit({"TASKS.md": "\n".join(["# Tasks\n", *[OPEN, CLOSED][::order]])})

    assert cli("tidy") == (0, f"Archived from TASKS.md to {ARCHIVE}: T-2 Keys\n")
    assert (work.read("TASKS.md"), work.read(ARCHIVE)) == (f"# Tasks\n\n{OPEN}", f"# Archive\n\n{CLOSED}")
    assert (work.git("rev-parse", "HEAD"), work.git("diff", "--cached")) == (head, "")
    assert cli("tidy") == (0, "Nothing to tidy.\n")
    assert_raises_no_flag(work, cli)


def test_an_open_section_stays_beside_a_closed_one_of_the_same_name(work, cli):
    waiting, done = "## Deploy\n\nWaiting for the release window.\n", "## Deploy\n\nStatus: done\n"
    work.commit({"TASKS.md": f"# Tasks\n\n{waiting}\n{done}\n{done}"})

    assert cli("tidy")[0] == 0
    assert (work.read("TASKS.md"), work.read(ARCHIVE)) == (f"# Tasks\n\n{waiting}", f"# Archive\n\n{done}\n{done}")


def test_a_closed_section_with_something_open_in_it_stays(work, cli):
    work.commit({"TASKS.md": f"# Tasks\n\n{CLOSED}\n- [ ] Revoke the old keys.\n"})

    assert cli("tidy") == (0, "Nothing to tidy.\n")


def test_files_that_are_not_committed_yet_are_tidied_into_one_archive(work, cli):
    work.write({"TASKS.md": f"# Tasks\n\n{CLOSED}", "HANDOFF.md": "# Handoff\n\n## Export (done)\n\nIt ran.\n"})

    assert cli("tidy")[0] == 0
    assert work.read(ARCHIVE) == f"# Archive\n\n## Export (done)\n\nIt ran.\n\n{CLOSED}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_bytes_and_line_ends_are_kept(work, cli, encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    rest = "## T-3 Café  \n\n\tOrder the beans."
    work.commit({"TASKS.md": saved(f"# Tasks\n\n{CLOSED}\n{rest}"), ARCHIVE: saved("# Déjà vu\n")})

    assert cli("tidy")[0] == 0
    assert (work.root / "TASKS.md").read_bytes() == saved(f"# Tasks\n\n{rest}")
    assert (work.root / ARCHIVE).read_bytes() == saved(f"# Déjà vu\n\n{CLOSED}")


@pytest.mark.parametrize("form", MEMOS)
def test_evict_takes_the_oldest_facts_and_no_more(work, cli, form):
    path, memo = MEMOS[form]
    newest, older, oldest = FACTS
    set_cap(work, "entries = 4")
    for notes in ([oldest], [older, oldest], [newest, older, oldest]):
        work.commit({path: memo([*PRECIOUS, *notes])})
    status, output = cli("tidy")
    assert (status, "--evict" in output, work.git("status", "--short")) == (0, True, "")

    assert cli("tidy", "--evict") == (0, "".join(f"Evicted from {path} to {ARCHIVE}: {n}\n" for n in (oldest, older)))
    assert work.read(path) == memo([*PRECIOUS, newest])
    assert work.read(ARCHIVE).endswith(f"\n- {oldest}\n- {older}\n")
    assert_raises_no_flag(work, cli)


@pytest.mark.parametrize("form", MEMOS)
def test_a_full_file_is_left_as_it_is(work, cli, form):
    path, memo = MEMOS[form]
    set_cap(work, "entries = 2")
    work.commit({path: memo([FACTS[0], *PRECIOUS])})

    status, output = cli("tidy", "--evict")
    assert (status, f"{path} is full (4/2 entries)" in output, work.git("status", "--short")) == (1, True, "")


def test_evict_spares_a_namesake_that_has_something_under_it(work, cli):
    set_cap(work, "lines = 2")
    kept = f"- {FACTS[1]}\n  - {PRECIOUS[1]}\n"
    work.commit({"HANDOFF.md": f"- {FACTS[0]}\n{kept}- {FACTS[1]}\n"})

    assert cli("tidy", "--evict")[0] == 0
    assert work.read("HANDOFF.md") == kept


def test_a_full_task_list_still_gives_up_its_closed_sections(work, cli):
    work.commit({".trimreview.toml": CONFIG + "tasks = { bytes = 20 }", "TASKS.md": f"# Tasks\n\n{OPEN}\n{CLOSED}"})

    status, output = cli("tidy", "--evict")
    assert (status, "TASKS.md is full" in output, work.read("TASKS.md")) == (1, True, f"# Tasks\n\n{OPEN}")


def test_instruction_files_and_other_seats_are_left_alone(work, cli):
    config = CONFIG + 'memory = { entries = 1 }\n[[seat]]\nname = "b"\ntasks = ["b.md"]\narchive = ["old.md"]\n'
    work.commit({".trimreview.toml": config, "CLAUDE.md": "\n\n".join(FACTS), "b.md": f"# Tasks\n\n{CLOSED}"})

    assert cli("tidy", "--evict", "--seat", "a") == (0, "Nothing to tidy.\n")
    assert cli("tidy", "--evict") == (0, "Archived from b.md to old.md: T-2 Keys\n")


def test_a_config_with_no_archive_is_told_to_name_one(work, cli):
    work.commit({".trimreview.toml": CONFIG.replace("archive =", "#"), "TASKS.md": f"# Tasks\n\n{CLOSED}"})

    status, output = cli("tidy")
    assert (status, 'Set archive = ["ARCHIVE.md"]' in output, work.git("status", "--short")) == (2, True, "")


def test_with_no_config_an_archive_is_started_beside_the_file(work, cli):
    work.commit({".trimreview.toml": None, "TASKS.md": f"# Tasks\n\n{OPEN}\n{CLOSED}"})

    assert cli("tidy")[0] == 0
    assert work.read("ARCHIVE.md") == f"# Archive\n\n{CLOSED}"
    assert_raises_no_flag(work, cli)


def test_an_unreadable_file_is_reported_and_the_rest_are_tidied(work, cli):
    work.commit({"HANDOFF.md": bytes(64), "TASKS.md": f"# Tasks\n\n{CLOSED}"})

    status, output = cli("tidy")
    assert (status, "HANDOFF.md cannot be read" in output, work.read("TASKS.md")) == (2, True, "# Tasks\n")


@pytest.mark.parametrize("dates", [("2026-03-05", "2026-01-01T09:00:00Z"), (1772668800, 1767225600000)])
def test_the_oldest_json_note_by_its_date_is_archived_with_every_field(work, cli, dates):
    set_cap(work, "entries = 2")
    notes = [{"text": FACTS[0]}, *({"text": fact, "created": at} for fact, at in zip(FACTS[1:], dates, strict=True))]
    notes[2] |= {"value": "ci-7781", "seen": 3, "tags": ["ci"]}
    work.commit({"memo.json": json.dumps(notes, indent=2)})

    assert cli("tidy", "--evict")[0] == 0
    assert json.loads(work.read("memo.json")) == notes[:2]
    text, fields = work.read(ARCHIVE).splitlines()[-2:]
    assert (text, json.loads(fields.removeprefix("  - "))) == (f"- {FACTS[2]}", notes[2])
    assert_raises_no_flag(work, cli)


def test_a_json_note_that_holds_goals_is_not_evicted(work, cli):
    set_cap(work, "lines = 3")
    work.commit({"memo.json": json.dumps([{"kind": "fact", "text": FACTS[0], "goals": PRECIOUS}], indent=2)})

    assert cli("tidy", "--evict")[0] == 1
    assert work.git("status", "--porcelain") == ""


@pytest.mark.parametrize("folder", ["", "agents/billing/"])
def test_after_init_it_archives_where_it_would_have_before(work, folder):
    tasks = "# Tasks\n\n## T-1 Rotate the keys (done)\nBoth.\n"
    work.commit({f"{folder}HANDOFF.md": "# Handoff\n", f"{folder}TASKS.md": tasks})
    operator = Operator(work)
    planned = operator.do("tidy", "--dry-run")
    operator.do("init")
    assert planned.startswith(operator.do("tidy")) and "T-1" in work.read(f"{folder}ARCHIVE.md")
