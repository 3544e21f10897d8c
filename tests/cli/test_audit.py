import json

import pytest

from tests.support.commands import Operator
from trimreview.cli import run

CONFIG = """
[[seat]]
name = "a"
handoff = ["HANDOFF.md"]
tasks = ["TASKS.md", "BACKLOG.md", "QUEUE.md"]
archive = ["archive/**/*.md"]
summaries = ["compaction.md"]
"""
SECOND_SEAT = '[[seat]]\nname = "b"\nhandoff = ["b/HANDOFF.md"]\ntasks = ["b/TASKS.md"]\narchive = ["b/ARCHIVE.md"]\n'
BODIES = {
    "Refunds": "Send finance the corrected refund figures.",
    "Keys": "Rotate the signing keys of the payment gateway.",
    "Invoices": "Reissue the October invoices with the new tax rate.",
    "Backups": "Test a restore from the nightly warehouse backup.",
    "Alerts": "Route the disk alerts to the storage channel.",
    "Pricing": "Publish the winter price list on the partner portal.",
}
PROMISE = "- Promised finance the corrected refund figures by Friday.\n"


def section(topic, number=None, title=None):
    heading = f"T-{number} " * bool(number) + (title or topic)
    return f"\n## {heading}\n\nOwner: a\nOrigin: the planning meeting of 2 November\n\n{BODIES[topic]}\n"


def tasks(*sections):
    return "# Tasks\n" + "".join(sections)


def outcomes(**counts):
    zero = dict.fromkeys(("open", "archived", "renamed", "parked", "gone"), 0)
    return {"total": sum(counts.values()), **zero, **counts}


@pytest.fixture
def audit(work, capsys):
    work.commit({".trimreview.toml": CONFIG})

    def report(path=None):
        capsys.readouterr()
        assert run(["-C", str(work.root), "audit", "--format", "json"]) == 0
        whole = json.loads(capsys.readouterr().out)
        return next(file for file in whole["files"] if file["path"] == path) if path else whole

    return report


@pytest.mark.parametrize("with_ids", [True, False])
def test_each_section_has_one_outcome_and_a_renamed_one_counts_twice(work, audit, with_ids):
    refunds, keys, invoices, backups, alerts, _ = (section(t, n * with_ids) for n, t in enumerate(BODIES, 1))
    renamed = section("Invoices", 9 * with_ids, "Tax correction")
    work.commit({"TASKS.md": tasks(refunds, keys, invoices, backups, alerts)})
    work.commit({"TASKS.md": tasks(refunds, invoices, backups, alerts), "archive/old.md": tasks(keys)})
    work.commit({"TASKS.md": tasks(refunds, renamed, backups, alerts)})
    work.commit({"TASKS.md": tasks(refunds, renamed, alerts), "docs/later.md": tasks(backups)})
    work.commit({"TASKS.md": tasks(refunds, renamed)})
    work.commit({"README.md": "Unrelated."})

    file = audit("TASKS.md")
    assert file["commits"] == 5
    assert file["sections"] == outcomes(open=2, archived=1, renamed=1, parked=1, gone=1)


def test_a_new_title_under_the_same_id_is_the_same_section(work, audit):
    work.commit({"TASKS.md": tasks(section("Keys", 1))})
    work.commit({"TASKS.md": tasks(section("Keys", 1, "Gateway secrets"))})

    file = audit("TASKS.md")
    assert file["sections"] == outcomes(open=1)
    assert [e["what"] for e in file["section_histories"][0]["events"]] == ["written", 'retitled, from "T-1 Keys"']


def test_a_newcomer_that_shares_only_boilerplate_is_no_rename(work, audit):
    work.commit({"TASKS.md": tasks(section("Keys", 1), section("Alerts", 2))})
    work.commit({"TASKS.md": tasks(section("Alerts", 2), section("Pricing", 3))})

    assert audit("TASKS.md")["sections"] == outcomes(open=2, gone=1)


def test_a_parent_heading_is_renamed_by_what_stands_under_it(work, audit):
    below = section("Keys", 1).replace("## ", "### ")
    work.commit({"TASKS.md": tasks("\n## Now\n", below)})
    work.commit({"TASKS.md": tasks("\n## This week\n", below)})

    assert audit("TASKS.md")["sections"] == outcomes(open=2, renamed=1)


def test_subheadings_belong_to_the_id_above_them(work, audit):
    work.commit({"TASKS.md": tasks(section("Keys", 1), "\n### Notes\n", section("Alerts", 2), "\n### Notes\n")})

    assert audit("TASKS.md")["sections"] == outcomes(open=4)


@pytest.mark.parametrize("order", [1, -1], ids=["copied first", "deleted first"])
@pytest.mark.parametrize(("path", "outcome"), [("archive/old.md", "archived"), ("BACKLOG.md", "parked")])
def test_a_move_may_take_two_commits(work, audit, order, path, outcome):
    work.commit({"TASKS.md": tasks(section("Keys", 1), section("Alerts"))})
    for edit in [{path: tasks(section("Keys", 1), section("Alerts"))}, {"TASKS.md": tasks()}][::order]:
        work.commit(edit)

    assert audit("TASKS.md")["sections"] == outcomes(**{outcome: 2})


def test_a_mention_a_summary_and_another_seats_id_are_no_home(work, audit):
    work.commit({".trimreview.toml": CONFIG + SECOND_SEAT, "TASKS.md": tasks(section("Keys", 1))})
    work.commit(
        {
            "TASKS.md": tasks(),
            "HANDOFF.md": "- T-1 came up today.\n",
            "compaction.md": tasks(section("Keys", 1)),
            "b/ARCHIVE.md": tasks(section("Alerts", 1).replace("planning", "weekly")),
        }
    )

    assert audit("TASKS.md")["sections"] == outcomes(gone=1)


def test_a_section_that_was_closed_or_came_back_is_not_gone(work, audit):
    work.commit({"TASKS.md": tasks("\n## T-1 Keys\n\nStatus: done\n", section("Alerts", 2))})
    work.commit({"TASKS.md": tasks()})
    work.commit({"TASKS.md": tasks(section("Alerts", 2))})

    assert audit("TASKS.md")["sections"] == outcomes(open=1, archived=1)


@pytest.mark.parametrize(
    ("cap", "versions", "near", "over"),
    [
        ("lines = 20", ["x\n" * n for n in (14, 15, 20, 21)], 2, 1),
        ("bytes = 100", ["é" * n + "\n\n" for n in (43, 44, 49, 50)], 2, 1),
        ("chars = 100", ["é" * n + "\n" for n in (88, 89, 99, 100)], 2, 1),
        ("entries = 20", ["# Memo\n" + "- x\n  - y\n" * n for n in (17, 18, 20, 21)], 2, 1),
        ("lines = 20, width = 10", ["x" * 10, "x" * 11, "x\n" * 18 + "x" * 11], 0, 2),
    ],
)
def test_versions_near_and_over_the_cap(work, audit, cap, versions, near, over):
    work.commit({".trimreview.toml": f"{CONFIG}[seat.caps]\nhandoff = {{ {cap} }}\n"})
    for text in versions:
        work.commit({"HANDOFF.md": text})

    file = audit("HANDOFF.md")
    assert (file["versions_near_cap"], file["versions_over_cap"]) == (near, over)


def test_deleted_lines_and_those_with_no_exact_copy(work, audit):
    work.commit({"HANDOFF.md": "moved\none\ntwo\n\narchived\n\nlisted\nreworded\n"})
    work.commit({"HANDOFF.md": "one\ntwo\nmoved\nreworded!\n", "archive/a.md": "archived\n", "TASKS.md": "listed\n"})
    work.commit({"HANDOFF.md": None})

    file = audit("HANDOFF.md")
    assert (file["commits"], file["deleted_lines"], file["absent_word_for_word"]) == (3, 4 + 4, 2 + 4)


def test_a_renamed_file_keeps_its_history(work, audit):
    work.commit({"TASKS.md": tasks(section("Keys", 1), section("Alerts", 2))})
    work.commit({"TASKS.md": None, "QUEUE.md": work.read("TASKS.md")})
    work.commit({"QUEUE.md": tasks(section("Keys", 1))})

    (file,) = audit()["files"]
    assert (file["path"], file["commits"], file["deleted_lines"]) == ("QUEUE.md", 3, 4)
    assert file["sections"] == outcomes(open=1, gone=1)


def test_a_merge_repeats_nothing_that_its_branches_did(work, audit):
    keys, alerts, pricing = section("Keys", 1), section("Alerts", 2), section("Pricing", 3)
    work.commit({"TASKS.md": tasks(keys, alerts)})
    work.git("switch", "-qc", "side")
    work.commit({"TASKS.md": tasks(alerts), "docs/later.md": tasks(keys)})
    work.git("switch", "-q", "main")
    work.commit({"TASKS.md": tasks(keys, alerts, pricing)})
    work.git("merge", "-q", "--no-edit", "side")

    file = audit("TASKS.md")
    assert file["commits"] == len(work.git("log", "--format=%h", "--", "TASKS.md").split()) == 4
    assert (file["deleted_lines"], file["sections"]) == (4, outcomes(open=2, parked=1))


def test_an_open_item_that_two_seats_hold(work, audit):
    done = "- [x] Reissue the October invoices with the new tax rate.\n"
    work.commit(
        {
            ".trimreview.toml": CONFIG + SECOND_SEAT,
            "TASKS.md": f"- [ ] T-1 {BODIES['Keys']}\n- [ ] {BODIES['Alerts']}\n{done}",
            "HANDOFF.md": f"- [ ] {BODIES['Alerts']}\n",
            "b/TASKS.md": f"- [ ] B-7 {BODIES['Keys']}\n- [ ] {BODIES['Pricing']}\n{done}",
        }
    )

    assert audit()["shared_items"] == [{"text": f"T-1 {BODIES['Keys']}", "seats": ["a", "b"]}]


def test_open_tasks_with_no_owner(work, audit):
    work.commit(
        {
            "TASKS.md": tasks(
                "\n## Rules\n\n- Keep each item bounded.\n",
                section("Keys", 1),
                section("Alerts", 2).replace("Owner: a", "Owner: TBD"),
                "\n## T-3 Pricing\n\nStatus: done\n",
            ),
            "BACKLOG.md": "- [ ] Renew the domain @ana\n- [ ] Order toner\n- [x] Book the room\n",
            "QUEUE.md": "| Task | Status | Owner |\n|-|-|-|\n| Fix login | open | bo |\n| Fix search | open | |\n"
            "| Fix export | Done | |\n\n| Host | Port |\n|-|-|\n| db | 5432 |\n",
        }
    )

    assert sorted(spot["text"] for spot in audit()["ownerless"]) == ["Fix search | open |", "Order toner", "T-2 Alerts"]


def test_owed_items_whose_only_copy_is_in_a_summary(work, audit):
    held = "- I owe Dana a review of the export script by Monday.\n"
    work.commit({"compaction.md": f"{PROMISE}{held}- Build 412 is green.\n", "HANDOFF.md": held})

    (spot,) = audit()["summary_only"]
    assert (spot["text"], spot["seat"], spot["path"]) == (PROMISE[2:-1], "a", "compaction.md")


def test_pointers_that_lead_nowhere(work, audit):
    lines = [
        "Waiting items: see docs/waiting.md.",
        "The [plan](plan.md) has the dates.",
        "For the keys, see T-9.",
        "For the alerts, see T-2 and TASKS.md.",
        "For the outage, see JIRA-41.",
        "See the log to learn why the build writes report.json.",
        "Each release is recorded in vX.Y-NOTES.md.",
        "Scratch work is kept in local.md.",
    ]
    handoff = "".join(f"- {line}\n" for line in lines)
    work.commit({"HANDOFF.md": handoff, "TASKS.md": section("Alerts", 2), ".gitignore": "local.md", "local.md": "x"})

    assert [spot["detail"] for spot in audit()["dead_pointers"]] == ["docs/waiting.md", "plan.md", "T-9"]


def test_losses_and_decisions_appear_in_every_format(work, audit, capsys):
    work.commit({"HANDOFF.md": f"# Handoff\n\n## Promises \x1b[2J\n\n{PROMISE}"})
    work.commit({"HANDOFF.md": "# Handoff\n"})
    here = ["-C", str(work.root)]
    run([*here, "scan", "--format", "json"])
    (flag,) = [item["id"] for item in json.loads(capsys.readouterr().out)["trims"][0]["items"] if item["flagged"]]
    assert run([*here, "close", flag, "--evidence", "Sent on Thursday"]) == run([*here, "signoff"]) == 0

    assert audit("HANDOFF.md")["judged"] == [{"fate": "lost", "kind": "obligation", "items": 1}]
    assert [(d["action"], d["by"].split()[0]) for d in audit()["decisions"]] == [
        ("signoff", "Operator"),
        ("close", "Operator"),
    ]
    for form in ("text", "markdown"):
        assert run([*here, "audit", "--format", form]) == 0
        output = capsys.readouterr().out
        assert all(words in output for words in ("1 lost obligation", "upper bound", "Sent on Thursday", "1 gone"))
        assert "\x1b" not in output


def test_an_unreadable_version_is_a_problem(work, audit, capsys):
    work.commit({"HANDOFF.md": PROMISE})
    work.commit({"HANDOFF.md": bytes(64)})

    assert run(["-C", str(work.root), "audit"]) == 2
    assert "Problem: HANDOFF.md cannot be read" in capsys.readouterr().out


@pytest.mark.parametrize(("command", "entries"), [("audit", "files"), ("scan", "trims")])
def test_a_bad_config_is_a_problem_in_the_json(work, command, entries):
    work.commit({".trimreview.toml": "[[seat", "HANDOFF.md": PROMISE})
    ran = Operator(work).run(command, "--format", "json")
    report = json.loads(ran.out)
    (problem,) = report.pop("problems")
    assert (ran.status, report) == (2, {"version": 1, entries: []}) and ".trimreview.toml" in problem
