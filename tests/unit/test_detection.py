import json
import os

import pytest

from tests.support.commands import PROMISE, Operator
from trimreview import open_review
from trimreview.cli import run
from trimreview.config.detection import detect_seats
from trimreview.config.model import Config
from trimreview.config.writing import with_archive
from trimreview.session.setup import add_to_config


def detected(*paths, rewritten=(), deleted=()):
    edits = dict.fromkeys(paths, 1) | dict.fromkeys((*rewritten, *deleted), 9)
    return Config(detect_seats({*paths, *rewritten}, edits))


def places(config, paths):
    return {path: (place := config.listing(path)) and f"{place.seat.name} {place.role}" for path in paths}


def roles(**paths):
    return {path: None if role == "no" else f"main {role}" for role, listed in paths.items() for path in listed.split()}


LAYOUTS = {
    "plain": roles(
        handoff="HANDOFF.md docs/NEXT_SESSION.md ai/session-notes.txt",
        tasks="TASKS.md TODO .agent/BACKLOG.md docs/ROADMAP.md WORK_QUEUE.md",
        archive="handoff-archive.md HANDOFF_HISTORY.md archive/2025/HANDOFF.md",
        memory="MEMORY.md memory/refunds.md lessons.md .claude/learnings.md DECISIONS.md CLAUDE.md AGENTS.md",
        no="README.md src/queue.py src/lib/state.json",
    ),
    "memory bank": roles(
        handoff="memory-bank/activeContext.md",
        tasks="memory-bank/progress.md",
        archive="memory-bank/archive.md",
        memory="memory-bank/techContext.md",
    ),
    "gsd": roles(
        handoff=".planning/STATE.md",
        tasks=".planning/ROADMAP.md .planning/todos/pending/a.md",
        archive=".planning/MILESTONES.md .planning/milestones/v1-ROADMAP.md",
        memory=".planning/PROJECT.md .planning/RETROSPECTIVE.md",
        no=".planning/phases/01/HANDOFF.md",
    ),
    "squad": roles(handoff=".squad/identity/now.md", memory=".squad/decisions.md .squad/identity/wisdom.md")
    | {
        ".squad/agents/ada/history.md": "ada handoff",
        ".squad/agents/bo/history.md": "bo handoff",
        ".squad/agents/bo/history-archive.md": "bo archive",
        ".squad/agents/bo/charter.md": None,
    },
    "beads": roles(tasks=".beads/issues.jsonl", no=".beads/metadata.json"),
    "claude code": roles(memory=".claude/memory/MEMORY.md .claude/memory/deploys.md", no=".claude/agents/handoff.md"),
    "openclaw": roles(handoff="MEMORY.md memory/2026-03-01.md", tasks="HEARTBEAT.md"),
    "hermes": roles(handoff="memories/MEMORY.md", memory="memories/USER.md", no="docs/api/user.md"),
    "backlog": roles(tasks="backlog/tasks/task-1.md", archive="backlog/completed/task-2.md", no="backlog/config.yml"),
    "ralph": roles(handoff="ralph/progress.txt", tasks="ralph/prd.json"),
    "rule folders": roles(
        memory=".claude/rules/a.md .cursor/rules/b.mdc .clinerules .kiro/steering/c.md CLAUDE.local.md"
    ),
    "other names": roles(
        handoff="CONTINUITY.md",
        tasks="FOLLOWUPS.md fix_plan.md feature_list.json out/sprint-status.yaml tasks.yaml",
        memory="tasks/lessons/one.md",
        no=".vscode/tasks.json data/archive.json docs/price-history.md docs/api/context.md app/assets/TASKS.md",
    ),
    "only memory": roles(memory="MEMORY.md"),
    "only tasks": roles(tasks="TODO.md"),
    "status alone": roles(handoff="STATUS.md"),
    "status beside a handoff": roles(handoff="HANDOFF.md", tasks="STATUS.md"),
    "memo beside a handoff": roles(handoff="HANDOFF.md", memory="memo.json"),
    "a dated series": roles(
        handoff="handoffs/2026-03-01.md handoffs/latest.md runs/001/HANDOFF.md runs/002/HANDOFF.md"
    ),
    "not records": roles(
        handoff="HANDOFF.md",
        tasks="tasks/a.md tasks/fix-the-mail-template.md",
        no="tasks/TEMPLATE.md _templates/HANDOFF.md examples/TODO.md skills/x/handoff.md vendor/y/TASKS.md",
    ),
    "seat folders": {
        "agents/billing/HANDOFF.md": "billing handoff",
        "agents/tests/HANDOFF.md": "tests handoff",
        "agents/tests/TASKS.md": "tests tasks",
        "agents/tests/archive/old.md": "tests archive",
        "agents/tests/compaction.md": "tests summaries",
        "agents/shared/MEMORY.md": "billing memory",
        "agents/archive/HANDOFF.md": "billing archive",
    },
    "seat files": {
        "agents/handoffs/agent-01.md": "agent-01 handoff",
        "handoffs/sampler.md": "sampler handoff",
        "handoffs/task.queue.archive.md": "agent-01 archive",
        "tasks/sampler.md": "sampler tasks",
        "handoffs/README.md": None,
    },
    "sibling folders": {"api/HANDOFF.md": "api handoff", "web/HANDOFF.md": "web handoff", "web/TODO.md": "web tasks"},
}


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_file_of_a_layout_gets_its_seat_and_role(layout, case):
    wanted = {case(path): place for path, place in LAYOUTS[layout].items()}
    found = places(detected(*wanted), wanted)
    assert {path: place and place.lower() for path, place in found.items()} == wanted


@pytest.mark.parametrize(
    ("others", "rewritten"),
    [
        ([], roles(handoff="MEMORY.md")),
        ([], roles(handoff="STATUS.md", memory="MEMORY.md NOTES.md")),
        ([], roles(memory="memory/MEMORY.md")),
        (["HANDOFF.md"], roles(memory="MEMORY.md", no="agents/reviewer.md")),
        (["agents/a/HANDOFF.md"], {"MEMORY.md": "a memory"}),
        ([], {"agents/ada.md": "ada handoff", "agents/bo.md": "bo handoff"}),
        ([], {"agents/ada/notes.md": "ada handoff", "agents/bo/MEMORY.md": "bo handoff", "team/c/log.md": "c handoff"}),
    ],
)
def test_a_file_that_is_often_rewritten_stands_in_only_for_a_missing_handoff(others, rewritten):
    assert places(detected(*others, rewritten=rewritten), rewritten) == rewritten


def test_a_renamed_handoff_keeps_its_old_name_in_second_place():
    (seat,) = detected("NEXT_SESSION.md", deleted=["HANDOFF.md"]).seats
    assert seat.patterns["handoff"] == ("NEXT_SESSION.md", "HANDOFF.md")


def test_documented_caps_apply_only_where_their_layout_is():
    assert detected("MEMORY.md", "HEARTBEAT.md").cap("MEMORY.md").chars == 20_000
    assert detected(".claude/memory/MEMORY.md").cap(".claude/memory/MEMORY.md").lines == 200
    assert detected(".claude/MEMORY.md").cap(".claude/MEMORY.md") is None
    assert detected("MEMORY.md").cap("MEMORY.md") is None
    assert detected("MEMORY.md", deleted=["HEARTBEAT.md"]).cap("MEMORY.md") is None
    assert detected("HEARTBEAT.md").seats == ()


def test_finding_nothing_says_what_was_looked_for_and_how_to_name_files(work, capsys):
    work.commit({"README.md": "Hello\n"})
    assert run(["-C", str(work.root), "scan"]) == 2
    error = capsys.readouterr().err
    assert "Looked for HANDOFF.md" in error and "[[seat]]" in error


ODD_PATHS = [
    *("agents/Ops/HANDOFF.md", "agents/ops/TODO.md", 'handoffs/a "b".md', "[x]/memory/a.md", "agents/a\\b/HANDOFF.md"),
    *("agents/two\nlines/HANDOFF.md", "~/HANDOFF.md", os.fsdecode(b"agents/caf\xe9/HANDOFF.md")),
]


@pytest.mark.parametrize("paths", [*(LAYOUTS[name] for name in ("plain", "gsd", "squad", "openclaw")), ODD_PATHS])
def test_the_config_that_init_writes_gives_the_same_scan(work, capsys, paths):
    def scan():
        capsys.readouterr()
        assert run(["-C", str(work.root), "scan", "--format", "json"]) == 1
        with open_review(work.root) as review:
            return json.loads(capsys.readouterr().out), review.session.config.seats

    work.commit(dict.fromkeys(paths, ""))
    live = [path for path in paths if detected(*paths).is_live(path)]
    work.commit({path: f"- Promised finance export number {at} by Friday.\n" for at, path in enumerate(live)})
    work.commit(dict.fromkeys(paths, ""))
    report, seats = scan()
    assert run(["-C", str(work.root), "init"]) == 0
    assert scan() == (report, tuple(map(with_archive, seats)))
    assert {trim["path"] for trim in report["trims"]} >= set(live)
    assert paths is not ODD_PATHS or live == paths


NOTES = "# Ledger\n\n## Current focus\n- Step {}.\n\n## Next\n- {}\n"


def rewrite(work, path, times=6, text=NOTES):
    for step in range(times):
        work.commit({path: text.format(step, PROMISE), "app.py": f"step = {step}\n"})


def scanned(work):
    with open_review(work.root) as review:
        return review.scan()


def test_notes_are_found_by_what_they_say_whatever_their_name(work):
    rewrite(work, "docs/guide.md", 9, "# Guide {}\n\n## Next steps\n- {}\n")
    rewrite(work, "docs/ledger.md")
    work.commit({"docs/ledger.md": NOTES.format(9, "Nothing.")})
    scan = scanned(work)
    assert (scan.searched["main"]["handoff"], scan.left_out) == (["docs/ledger.md"], {})
    assert [flag.text for flag in scan.open_flags] == [f"- {PROMISE}"]


def cut_nightly(work, paths, lines, opening=""):
    for line in lines:
        work.commit(dict.fromkeys(paths, f"{opening}# x\n\n- {line}\n"))


GERMAN = [
    "Angebot an Frau Kern schicken",
    "Zertifikat vor Montag erneuern",
    "Nie tagsüber migrieren",
    "Alles ist ruhig",
]
CHINESE = ["周五前把发票发给财务", "证书到期之前必须续期", "白天不要运行迁移脚本", "目前一切正常"]


@pytest.mark.parametrize("lines", [GERMAN, CHINESE], ids=["German", "Chinese"])
@pytest.mark.parametrize("path", ["zettel.md", "docs/b/q7.txt", ".x/y.md"])
def test_a_file_that_is_cut_again_and_again_is_watched_after_the_known_ones(work, path, lines):
    work.commit({"HANDOFF.md": "- Calm.\n"})
    cut_nightly(work, [path], lines)
    scan = scanned(work)
    assert (scan.searched["main"]["handoff"], scan.left_out) == (["HANDOFF.md", path], {})


def test_what_is_for_readers_or_loses_no_words_is_not_watched(work):
    work.commit({"TODO.md": "- Rotate the logs.\n"})
    cut_nightly(work, ["README.md", "CHANGELOG.md", "CMakeLists.txt", "docs/guides/start.md"], GERMAN)
    cut_nightly(work, ["report.md"], GERMAN, "<!-- Generated by the build. Do not edit. -->\n")
    cut_nightly(work, ["docs/options.md"], GERMAN, "```sh\nmake install PREFIX=/usr/local\n```\n")
    cut_nightly(work, ["figures.md"], [f"The suite has {number} tests" for number in range(4)])
    for number in range(4):
        work.commit({"log.md": "".join(f"- {line}\n" for line in GERMAN[: number + 1])})
    scan = scanned(work)
    assert (scan.searched["main"]["handoff"], scan.left_out) == ([], {})


def test_a_manual_about_handoffs_is_not_said_to_be_left_out(work):
    rewrite(work, "HANDOFF.md", 8)
    rewrite(work, "docs/user-guide.md")
    assert scanned(work).left_out == {}


def test_beside_a_config_such_a_file_is_named(work):
    work.commit({".trimreview.toml": '[[seat]]\nhandoff = "HANDOFF.md"\n', "HANDOFF.md": "- Calm.\n"})
    cut_nightly(work, ["zettel.md"], GERMAN)
    assert list(scanned(work).left_out) == ["zettel.md"]


def test_a_subagent_definition_is_no_handoff(work):
    work.commit({"TODO.md": "- Rotate the logs.\n"})
    rewrite(work, "agents/reviewer.md", text="---\nname: reviewer\ndescription: Reviews.\n---\n" + NOTES)
    assert scanned(work).searched["main"]["handoff"] == []


@pytest.mark.parametrize("config", [None, '# Ours.\n[[seat]]\nhandoff = "HANDOFF.md"\n', "[judging]\n"])
def test_a_likely_file_that_is_left_out_is_named_and_can_be_added(work, config):
    work.write({".trimreview.toml": config} if config else {})
    rewrite(work, "HANDOFF.md", 8)
    rewrite(work, "docs/ledger.md")
    assert "Not searched, but likely part of the record: docs/ledger.md." in Operator(work).do("scan")
    with open_review(work.root) as review:
        add_to_config(review.session.checkout, *review.scan().left_out.popitem())
        scan = review.scan()
    assert (scan.searched["main"]["handoff"], scan.left_out) == (["HANDOFF.md", "docs/ledger.md"], {})
    assert (work.root / ".trimreview.toml").read_text().startswith((config or "version").partition("\n")[0])


def test_an_open_review_notices_a_new_record_file(work):
    work.commit({"HANDOFF.md": "- All quiet.\n"})
    with open_review(work.root) as review:
        assert not review.scan().trims
        work.commit({"TASKS.md": f"- {PROMISE}\n"})
        work.commit({"TASKS.md": "- Rotate the logs.\n"})
        assert len(review.scan().open_flags) == 1


def test_a_series_of_files_is_one_glob_unless_that_takes_in_another():
    days = [f"handoffs/2026-03-0{day}.md" for day in range(1, 6)]
    assert detected(*days).seats[0].patterns["handoff"] == (days[0], "handoffs/*.md")
    assert detected(*days, "handoffs/README.md").role("handoffs/README.md") is None
