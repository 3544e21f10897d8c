"""Files as people really save them."""

import json
import unicodedata

import pytest

from trimreview.cli import run

KEPT = "# Handoff\n\n## Next\n- The build is green.\n"
WHOLE = (
    KEPT
    + """- Promised the café's finance team a corrected invoice export by Friday, once the
  rounding fix has landed in production.

## Gotchas
- Never run the migration during business hours, because it locks the orders
  table for ten minutes.
"""
)
SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "latin-1": lambda text: text.encode("latin-1"),
}
TYPED = {
    "upper case": str.upper,
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "bullets": lambda text: text.replace("\n- ", "\n• "),
    "numbers": lambda text: text.replace("\n- ", "\n1) "),
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "title": lambda text: f"Billing notes\n\n{text}",
}


def scan(work, capsys):
    status = run(["-C", str(work.root), "scan", "--format", "json"])
    return status, json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("form", [*SAVED, *TYPED])
def test_another_form_gives_the_same_flags(work, capsys, form):
    def flags(save):
        work.commit({"HANDOFF.md": save(WHOLE)})
        work.commit({"HANDOFF.md": save(KEPT)})
        items = scan(work, capsys)[1]["trims"][0]["items"]
        return [(item["kind"], item["fate"]) for item in items if item["flagged"]]

    assert flags(str) == flags((SAVED | TYPED)[form]) == [("obligation", "lost"), ("lesson", "lost")]


def test_a_change_of_line_ends_or_encoding_is_no_trim(work, capsys):
    for save in (str, *(save for form, save in SAVED.items() if form != "latin-1")):
        work.commit({"HANDOFF.md": save(WHOLE)})
    status, report = scan(work, capsys)
    assert (status, report["trims"]) == (0, [])


def test_saving_as_latin_1_loses_nothing_and_is_named(work, capsys):
    work.commit({"HANDOFF.md": WHOLE})
    work.commit({"HANDOFF.md": WHOLE.encode("latin-1")})
    status, report = scan(work, capsys)
    assert status == 0
    assert any(warning.startswith("HANDOFF.md:") and "not UTF-8" in warning for warning in report["warnings"])


@pytest.mark.parametrize(
    ("path", "layout"),
    [("HANDOFF.md", b"# Next\n\n- Call Ann.\n%s"), ("HANDOFF.yaml", b"next:\n- Call Ann.\n%s")],
)
def test_a_byte_that_is_not_utf8_is_restored_as_it_was(work, capsys, path, layout):
    whole = layout % b"- Promised Zo\xeb the caf\xe9 figures by Friday.\n"
    seat = f'[[seat]]\nname = "a"\nhandoff = ["{path}"]\ncaps.handoff.bytes = 900\n'
    work.commit({path: whole, ".trimreview.toml": seat})
    work.commit({path: layout % b""})
    (item,) = scan(work, capsys)[1]["trims"][0]["items"]
    assert run(["-C", str(work.root), "scan"]) == 1
    assert "caf\ufffd figures" in capsys.readouterr().out
    assert run(["-C", str(work.root), "restore", item["id"]]) == 0
    assert (work.root / path).read_bytes().startswith(whole.rstrip())


def test_retyping_a_file_raises_no_flag(work, capsys):
    for save in (str, *TYPED.values()):
        work.commit({"HANDOFF.md": save(WHOLE)})
    assert scan(work, capsys)[0] == 0


@pytest.mark.parametrize(
    ("size", "filler", "cause"),
    [
        (2**24 + 1, b"a", "16,777,217 bytes, and the limit is 16,777,216"),
        (360_001, b"a\n", "360,001 lines, and the limit is 360,000"),
        (9, b"\0", "binary"),
    ],
)
def test_a_file_that_cannot_be_read_is_a_named_problem(work, capsys, size, filler, cause):
    work.commit({"HANDOFF.md": WHOLE})
    work.commit({"HANDOFF.md": filler * size})
    status, report = scan(work, capsys)
    (problem,) = report["problems"]
    assert status == 2 and "HANDOFF.md" in problem and cause in problem


@pytest.mark.parametrize("path", ["memo.json", "memo.yaml"])
def test_values_on_one_line_count_against_the_limit_and_commas_in_their_text_do_not(work, capsys, path):
    config = {".trimreview.toml": f'[[seat]]\nhandoff = ["HANDOFF.md"]\narchive = ["{path}"]\n'}
    work.commit({"HANDOFF.md": WHOLE, path: json.dumps(["," * 360_001])} | config)
    work.commit({"HANDOFF.md": "# Handoff\n"})
    assert scan(work, capsys)[0] == 1
    work.commit({path: json.dumps(["a"] * 360_001)})
    status, report = scan(work, capsys)
    assert status == 2 and "360,001 comma-separated values, and the limit is 360,000" in report["problems"][0]
