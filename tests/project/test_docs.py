"""The docs stay true to the code. Run this file as a module to rewrite the tables of keys."""

import json
import re
from dataclasses import fields, is_dataclass
from pathlib import Path

import pytest

import trimreview
from tests.support.commands import PROMISE, handoff
from tests.support.places import begin, listed
from trimreview import results
from trimreview.cli.root import root
from trimreview.model.finding import Status
from trimreview.tui.commands import BY_NAME, ESSENTIAL
from trimreview.tui.keys import spelling

ROOT = Path(__file__).parents[2]
README, KEYS_PAGE = ROOT / "README.md", ROOT / "docs" / "keys.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def with_todays_keys(page: Path) -> str:
    """The README has the few that matter, and the manual has all, with their names."""
    columns = 2 if page == README else 3
    rows = [("key", "does", "name"), ("---",) * 3]
    for name in ESSENTIAL if page == README else BY_NAME:
        keys = " ".join(f"`{spelling(key)}`" for key in BY_NAME[name].default.split(",") if key)
        rows.append((keys, BY_NAME[name].meaning, f"`{name}`"))
    table = "\n".join(["<!-- keys -->", *(f"| {' | '.join(row[:columns])} |" for row in rows), "<!-- /keys -->"])
    before, _, rest = page.read_text(encoding="utf-8").partition("<!-- keys -->")
    return before + table + rest.partition("<!-- /keys -->")[2]


@pytest.mark.parametrize("page", [README, KEYS_PAGE], ids=lambda page: page.name)
def test_the_key_table_comes_from_the_bindings(page):
    assert page.read_text(encoding="utf-8") == with_todays_keys(page), "Run `python -m tests.project.test_docs`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_architecture_page_names_real_files_and_every_package():
    page = (ROOT / "docs" / "dev" / "architecture.md").read_text(encoding="utf-8")
    named = re.findall(r"`([\w/]+(?:/|\.py|\.toml))`", page)
    assert [name for name in named if not ((ROOT / name).exists() or (ROOT / "trimreview" / name).exists())] == []
    assert {f"{file.parent.name}/" for file in ROOT.glob("trimreview/*/__init__.py")} <= set(named)


def long_options(command):
    yield from (option for parameter in command.params for option in parameter.opts if option.startswith("--"))
    for below in getattr(command, "commands", {}).values():
        yield from long_options(below)


def test_the_commands_page_has_every_command_option_and_variable():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    files = [*ROOT.glob("trimreview/**/*.py"), *ROOT.glob("tui/*.py")]
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    names = {*root.commands, *long_options(root), *re.findall(r'"(TRIMREVIEW_[A-Z]+)"', source)}
    assert {"scan", "--memory-of", "TRIMREVIEW_THEME"} <= names
    assert [name for name in names if not re.search(rf"[` ]{name}\b", page)] == []


def field_names(value):
    if isinstance(value, dict):
        yield from value
        value = [below for name, below in value.items() if name not in ("searched", "left_out")]  # seats and paths
    if isinstance(value, list):
        for below in value:
            yield from field_names(below)


def test_the_json_page_has_every_field_and_status(work):
    begin(work, PROMISE).commit({"HANDOFF.md": handoff()})
    operator = listed(work)
    printed = [json.loads(operator.run(command, "--format", "json").out) for command in ("scan", "inbox", "audit")]
    shapes = [shape for shape in vars(results).values() if is_dataclass(shape) and shape.__module__ == results.__name__]
    names = {*field_names(printed), *(field.name for shape in shapes for field in fields(shape)), *Status}
    assert {"all_clear", "unpushed", "section_histories", "word_score", "unread"} <= names
    page = (ROOT / "docs" / "json.md").read_text(encoding="utf-8")
    assert sorted(name for name in names if f"`{name}`" not in page) == []


def test_the_manual_stays_short():
    words = {page.name: len(page.read_text(encoding="utf-8").split()) for page in (README, *ROOT.glob("docs/*.md"))}
    assert sum(words.values()) < 12_000, words


def test_the_changelog_opens_with_this_version():
    releases = re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert releases[0] == trimreview.__version__


if __name__ == "__main__":
    for page in (README, KEYS_PAGE):
        page.write_text(with_todays_keys(page), encoding="utf-8")
