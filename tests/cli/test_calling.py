"""Running a model's program: where it is found, and how much of it is read."""

import os
import shutil

import pytest

from trimreview.asking.models import CALLS
from trimreview.asking.programs import Programs
from trimreview.config.ask import load_ask, save_ask
from trimreview.errors import NoAnswer


def call(way, target="", request="Hello", timeout=30):
    return CALLS[way](target, request, Programs(timeout)).text


def install(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script)
    path.chmod(0o755)
    return path.parent


def test_a_large_request_passes_through_a_program_that_answers_as_it_reads():
    assert call("command", "cat", "é" * 500_000) == "é" * 500_000


def test_a_program_need_not_read_its_request():
    assert call("command", "echo fine", "x" * 500_000) == "fine\n"


def test_an_endless_answer_is_a_failure():
    with pytest.raises(NoAnswer, match="longer than 4 MB"):
        call("command", "yes")


def test_a_long_log_is_no_failure_and_its_end_gives_the_cause():
    log = "yes | head -c 6000000 >&2"
    assert call("command", f"{log}; echo fine") == "fine\n"
    with pytest.raises(NoAnswer, match="status 3: No login"):
        call("command", f"{log}; echo No login >&2; exit 3")


@pytest.mark.parametrize("command", ["yes >&2", "exec >&- 2>&-; sleep 30"])
def test_the_time_limit_holds(command):
    with pytest.raises(NoAnswer, match="no answer in"):
        call("command", command, timeout=0.1)


def test_a_saved_tool_runs_with_its_own_node_under_a_timer(tmp_path, monkeypatch):
    tools = install(tmp_path / "tools/claude", "#!/usr/bin/env node\n")
    node = install(tmp_path / "new/node", "#!/bin/sh\necho new node")
    system = install(tmp_path / "system/node", "#!/bin/sh\necho old node")
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, [tools, node, system])))
    save_ask("claude:small")
    monkeypatch.setenv("PATH", str(system))
    assert (load_ask(None).spec, call("claude")) == ("claude:small", "new node\n")


@pytest.mark.parametrize("folder", [".local/bin", ".volta/bin"])
def test_a_tool_is_found_in_a_usual_folder(own_home, monkeypatch, folder):
    install(own_home / folder / "llm", f"#!{shutil.which('sh')}\necho found")
    monkeypatch.setenv("PATH", str(own_home))
    assert call("llm") == "found\n"
