"""Nothing that leaves repeats a secret, or gives an order to a CI runner."""

import io
import json
import re
import sys

import pytest
from platformdirs import user_log_path
from rich.text import Text

from tests.support.commands import PROMISE, RECORD, Operator, drop, handoff
from trimreview import open_review
from trimreview.cli.output import say_lines
from trimreview.cli.root import root

# Each secret holds "zq7" in every piece, so that a cut, escaped or quoted one shows too.
LOST = [
    "Must rotate the staging password: Zq7a_zq7b*zq7c before Friday, promised to Dana.",
    "Must change DB_PASS=zq7dzq7e, as agreed with finance.",
    "Never use `curl -u deploy:Zq7f-zq7g https://ci.example.com`, because it is logged.",
    *(f"Must replace {'it ' * n}redis://:zq7h{'zq7i' * 12}@cache{n}.example.com soon." for n in (8, 24, 50, 116)),
]
KEPT = "Never run the migration at noon"
WEAKENED = f"{KEPT}, because it locks the orders table until you type the password Zq7j-zq7k."
WITH_CODE = "Always sign in to the billing console with the password `Zq7v_zq7w` before you export the ledger."
NOTES = [*LOST, WEAKENED, WITH_CODE]
REPORTS = [
    (command, "--format", form) for command in ("scan", "audit", "inbox") for form in ("text", "markdown", "json")
]


def test_no_command_repeats_a_secret(work, tmp_path, monkeypatch):
    operator, said = Operator(work), {}

    def run(*arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO("{}"))
        ran = operator.run(*arguments)
        said[arguments] = ran.out + ran.err

    monkeypatch.setenv("TRIMREVIEW_DEBUG", "1")
    done = "\n## Done: change SMTP_PASS=zq7m\n\n- [x] Changed.\n"
    work.commit(
        {"HANDOFF.md": handoff(*NOTES), **RECORD, "TASKS.md": RECORD["TASKS.md"] + done, "ARCHIVE.md": "# Old\n"}
    )
    work.commit({"staging.env": "PASSWORD=Zq7a_zq7b*zq7c"}, "Rotate the staging password before Friday")
    work.write({"HANDOFF.md": handoff(f"{KEPT}.", WITH_CODE.replace("`Zq7v_zq7w` ", ""))})
    run("guard")
    run("guard", "--hook", "claude-stop")
    work.commit({}, "Remove API_TOKEN=zq7n9zq7p8 from the notes")
    run("repos", "add", str(work.root))
    run("--ask", f"folder:{tmp_path / 'requests'}", "scan")
    run("--ask", "command:echo 'Bad password: zq7q-zq7r' >&2; exit 1", "scan")
    first, second, third, fourth, *_ = (item["id"] for item in operator.items())
    run("close", second, "--evidence", "Now DB_PASS=zq7s")
    run("restore", first)
    run("signoff")
    for arguments in [
        *REPORTS,
        *[("restore", first, "--force"), ("stale", second), ("later", third), ("pin", fourth), ("undo",)],
        *[("brief",), ("tidy",), ("ask",), ("init",), ("install-hook", "claude"), ("audit",)],
        *[("scan", "--since", "DB_PASS=zq7t", "--format", "json"), ("scan", "--format", "DB_PASS=zq7u")],
    ]:
        run(*arguments)

    assert {arguments[0] for arguments in said} >= set(root.commands) - {"demo"}
    quoting = [*REPORTS[:3], *REPORTS[-3:], ("guard",), ("guard", "--hook", "claude-stop"), ("brief",), ("tidy",)]
    assert [arguments for arguments in quoting if "masked" not in said[arguments]] == []
    files = [user_log_path("trimreview") / "debug.log", *(tmp_path / "requests").iterdir()]
    said |= {file.name: file.read_text() for file in files}
    assert {source: re.findall(r"(?i).{0,40}zq7", text) for source, text in said.items() if "zq7" in text.lower()} == {}


def test_python_gets_what_the_json_shows_with_its_names_whole(work):
    path = "agents/Xk3Pq9Zr7Lm2Vb8Nc4Td6Wf1Hj5Gs0Ya/HANDOFF.md"
    work.commit({path: handoff(LOST[1]), ".trimreview.toml": f'[[seat]]\nhandoff = ["{path}"]\n'})
    commit = work.commit({path: handoff()})
    with open_review(work.root) as review:
        scan = review.scan()
    assert json.loads(scan.as_json()) == Operator(work).scan()
    assert (scan.trims[0].commit, scan.trims[0].path) == (commit, path)
    assert scan.open_flags[0].text == "- Must change DB_PASS=[masked], as agreed with finance."
    Operator(work).do("stale", scan.open_flags[0].id)


def test_a_terminal_is_shown_no_secret(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    say_lines([Text.assemble("DB_PASS=", ("zq7a", "underline"))])
    assert "DB_PASS=[masked]" in capsys.readouterr().out


@pytest.mark.parametrize(("before", "after"), [(LOST[0], "All is well."), (WEAKENED, f"{KEPT}.")])
def test_the_guard_lets_a_secret_go(work, before, after):
    work.commit({"HANDOFF.md": handoff(before)})
    work.write({"HANDOFF.md": handoff(after)})
    said = Operator(work).do("guard")
    assert "Never put that back" in said and "Put back" not in said and "Keep it" not in said


def test_the_guard_still_stops_a_loss_beside_a_secret(work):
    work.commit({"HANDOFF.md": handoff(LOST[0], PROMISE)})
    work.write({"HANDOFF.md": handoff()})
    assert Operator(work).run("guard").status == 1


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_quoted_text_is_no_command_to_a_runner(work, form):
    note = f"{PROMISE}\n  ::stop-commands::now\n  and ##[error]this"
    drop(work, note)
    said = Operator(work).run("scan", "--format", form).out
    assert "stop-commands" in said and not re.search(r"(?m)^\s*::|##\[", said)
    assert Operator(work).items()[0]["text"] == f"- {note}"
