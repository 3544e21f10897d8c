"""Whatever a repository holds stays text in a report."""

import json

import pytest
from markdown_it import MarkdownIt

from tests.support.commands import GOAL, Operator, drop, handoff
from trimreview.cli import run
from trimreview.wording import one_line

CONTROLS = "\x1b\x07\x9b\u202e\u2028\U000e0041"
MARKUP = f"[red]x[bold] <b>y *z* `c` ![i](u) a|b &amp; {CONTROLS}"
PATH = f"agents/{MARKUP}\n# Forged/HANDOFF.md"
ITEM = f"- Promised finance a corrected export by Friday ``` {MARKUP} https://example.com"


@pytest.fixture
def scan(work, capsys):
    work.git("config", "user.name", f"Ada {CONTROLS} [red]L")
    work.commit({PATH: f"{ITEM}\n"})
    work.commit({PATH: ""}, f"Trim {MARKUP}\r# Forged www.example.com")

    def scan(form):
        assert run(["-C", str(work.root), "scan", "--format", form]) == 1
        return capsys.readouterr().out

    return scan


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_control_characters_are_shown_and_cannot_start_a_line(scan, form):
    report = scan(form)
    assert set(report).isdisjoint(CONTROLS + "\r")
    assert "[red]x[bold] <b>y" in report and "␛" in report
    assert "\n# Forged" not in report


def test_markdown_holds_only_its_own_markup(scan):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(scan("markdown"))
    spans = {span.type for token in tokens for span in token.children or ()}
    assert spans == {"text", "strong_open", "strong_close", "code_inline"}
    assert [token.tag for token in tokens if token.type == "heading_open"] == ["h1", "h2", "h2"]


def test_json_holds_the_text_as_it_was(scan):
    output = scan("json")
    (trim,) = json.loads(output)["trims"]
    assert output.isascii()
    assert (trim["path"], trim["items"][0]["text"]) == (PATH, ITEM)


def test_a_shortened_line_says_so():
    assert one_line("a" + " " * 999 + "b c d", 5) == "a b …"
    assert one_line("a\n b", 5) == "a b"


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_a_full_file_names_what_would_fall_off_its_end(work, form):
    config = '[[seat]]\nname = "main"\nhandoff = ["HANDOFF.md"]\n[seat.caps]\nhandoff = { lines = 12 }\n'
    work.commit({".trimreview.toml": config, "HANDOFF.md": handoff(GOAL)})
    assert "fall off" not in Operator(work).do("scan", "--format", form)

    work.commit({"HANDOFF.md": handoff("Rack one is up.", "Rack two is up.", "Rack six is up.", GOAL)})
    report = Operator(work).do("scan", "--format", form).replace("\\", "")
    assert f"is at 7/12 lines. Next to fall off its end (goal): {GOAL}" in report


def test_a_deleted_handoff_is_still_named(work):
    drop(work, GOAL, beside={"MEMORY.md": "# Memory\n"})
    work.commit({"HANDOFF.md": None})
    assert "handoff HANDOFF.md (not there today)" in Operator(work).run("scan").out
