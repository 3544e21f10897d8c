import json
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st
from platformdirs import user_config_path

from trimreview.cli import run
from trimreview.config.globs import matches
from trimreview.config.loading import read_config
from trimreview.config.model import Role
from trimreview.config.writing import format_config
from trimreview.deciding.sorting import destinations
from trimreview.errors import ConfigError

SEAT = '[[seat]]\nname = "a"\n'
PROMISE = "- Promised finance a corrected invoice export by Friday.\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "my.toml").write_bytes(text.encode(encoding))
        return read_config(tmp_path / "my.toml", tmp_path, trusted=False)

    return read


@pytest.mark.parametrize(
    ("text", "key", "fix"),
    [
        ("[[seat", "not valid TOML", "trimreview init"),
        ("version = " + "9" * 5000, "not valid TOML", "trimreview init"),
        ("#" * 2**21, "too large", "globs"),
        ("version = 2\nnew = 1", "version", "Upgrade"),
        ('version = "1"', "version", "Write version = 1"),
        ("[seat]", "seat", "[[seat]]"),
        ('[[seat]]\nname = " "', "seat 1.name", "name ="),
        (SEAT + SEAT.replace('"a"', '"A"'), "seat.name", "Rename"),
        (SEAT + "handof = []", "handof", "handoff"),
        (SEAT + "tasks = []\nTasks = []", "Tasks", "Keep one"),
        (SEAT + "tasks = [1]", "tasks", "list of strings"),
        (SEAT + 'tasks = ["docs\\tasks.md"]', "tasks", "Put /"),
        (SEAT + 'tasks = ["../TASKS.md"]', "tasks", "from its root"),
        (SEAT + 'memory = ["~/notes.md"]', "memory", "your own config"),
        (SEAT + 'restore_to = { tasks = "tasks/*.md" }', "restore_to.tasks", "one file"),
        (SEAT + 'restore_to = { memory = ".git/config" }', "restore_to.memory", "one file"),
        (SEAT + "caps.handoff = 50", "caps.handoff", "lines"),
        (SEAT + "caps.NOTES.md = { lines = 5 }", "caps.NOTES", "in quotes"),
        (SEAT + "caps.handoff.lines = 0", "caps.handoff.lines", "above 0"),
        (SEAT + 'caps.handoff.soft = "yes"', "caps.handoff.soft", "true or false"),
        (SEAT + 'caps.handoff.loads = "top"', "caps.handoff.loads", "start"),
        ('judging.sensitivity = "max"', "judging.sensitivity", "high"),
        ('judging.cues.owed = ["x"]', "judging.cues.owed", "obligation"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_config_names_the_file_the_key_and_the_fix(read, text, key, fix):
    with pytest.raises(ConfigError) as error:
        read(text)
    assert "my.toml: " in str(error.value)
    assert fix in str(error.value).partition(f"{key}: ")[2]


def test_an_exact_path_beats_a_glob_and_globs_go_in_the_order_of_roles(read):
    config = read(
        SEAT + 'memory = ["**", "n/Exact.md"]\ntasks = ["n/"]\nhandoff = ["n/h*"]\narchive = ["n/h[a]*"]\n'
        'summaries = ["n/has*"]'
    )
    paths = ["x.md", "n/exact.md", "n/x/y.md", "n/h.md", "n/ha.md", "n/has.md", ".trimreview/a.json"]
    assert list(map(config.role, paths)) == ["memory", "memory", "tasks", "handoff", "archive", "summaries", None]


def test_a_cap_on_a_path_beats_a_glob_which_beats_the_role(read):
    config = read(SEAT + 'memory = "**"\n[seat.caps]\nmemory.lines = 1\n"m/*".lines = 2\n"./m/a.md".lines = 3')
    assert [config.cap(path).lines for path in ("a.md", "m/b.md", "m/a.md")] == [1, 2, 3]


def test_a_restore_goes_to_the_named_file_as_the_repository_spells_it(read):
    config = read(SEAT + 'restore_to.memory = "claude.md"')
    assert destinations(config, config.seats[0], Role.MEMORY, ["CLAUDE.md"]) == ["CLAUDE.md"]
    assert not config.seats[0].guards("CLAUDE.md")


def test_a_config_reads_the_same_however_it_is_saved(read):
    text = '[[seat]]\nname = "café"\nhandoff = ["docs/H.md"]\nrestore_to.tasks = "T.md"\ncaps.handoff.lines = 5\n'
    seats = read(text).seats
    assert read(text.replace("\n", "\r\n"), "utf-16").seats == seats
    assert read(text.replace("handoff", "Handoff").replace("docs/", ".\\\\docs\\\\")).seats == seats
    assert read(f"# Not UTF-8: é\n{text}".replace("café", "caf\\u00e9"), "latin-1").seats == seats
    with pytest.raises(ConfigError, match="Save this file as UTF-8"):
        read(text.replace("docs", "café"), "latin-1")
    assert read(text.replace("é", "e\u0301")).seats == seats
    assert read(format_config(seats)).seats == seats


def slowly_matches(pattern, path):
    if not pattern:
        return not path
    if pattern[0] == "**":
        skips = range(len(pattern) == 1, len(path) + (len(pattern) == 1))
        return any(slowly_matches(pattern[1:], path[skip:]) for skip in skips)
    return bool(path) and fnmatchcase(path[0], pattern[0]) and slowly_matches(pattern[1:], path[1:])


@given(
    st.lists(st.sampled_from(["**", "*", "a", "b", "a*", "*b", "*a*b", "?", "[!a]*"]), min_size=1, max_size=4),
    st.lists(st.text("ab", min_size=1, max_size=3), min_size=1, max_size=4),
)
def test_globs_match_as_trying_every_way_would(pattern, path):
    assert matches("/".join(pattern), "/".join(path).upper()) == slowly_matches(pattern, path)


@pytest.mark.parametrize("pattern", ["*a" * 30 + "b", "**a" * 30 + "b", "**/*/" * 30 + "b", "[z-a]", "[a&&b--c]"])
def test_awkward_globs_get_an_answer(pattern):
    assert not matches(pattern, "a" * 99 + "/a" * 99)


def test_outside_memory_comes_only_from_a_config_that_the_repository_did_not_bring(work, own_home, capsys):
    def scan(*options):
        status = run(["-C", str(work.root), *options, "scan", "--format", "json"])
        return status, json.loads(capsys.readouterr().out)["problems"]

    (own_home / "notes").mkdir()
    (own_home / "notes/a.md").write_text(PROMISE)
    config = SEAT + 'handoff = "HANDOFF.md"\nmemory = "~/notes/"'
    work.commit({"HANDOFF.md": PROMISE, "theirs.toml": config})
    work.commit({"HANDOFF.md": ""})
    assert scan() == (1, [])
    assert "outside the repository" in scan("--config", str(work.root / "theirs.toml"))[1][0]
    (own_home / "mine.toml").write_text(config)
    assert scan("--config", str(own_home / "mine.toml")) == (0, [])

    users = user_config_path("trimreview", ensure_exists=True) / "config.toml"
    users.write_text(f'[memory]\n"~nobody-here/x" = []\n"{work.root}" = ["~/notes/*.md"]')
    assert scan() == (0, [])
    work.write({".trimreview.toml": config})
    assert "outside the repository" in scan()[1][0]


@pytest.mark.parametrize("target", ["missing.toml", ".trimreview.toml", "../outside.toml"])
def test_a_config_that_links_nowhere_or_outside_is_an_error(work, capsys, target):
    work.commit({"HANDOFF.md": PROMISE})
    (work.root / ".trimreview.toml").symlink_to(target)
    assert run(["-C", str(work.root), "scan"]) == 2
    assert capsys.readouterr().err.startswith(f"trimreview: {work.root}/.trimreview.toml")
