"""The real `claude`, `codex`, `gemini`, `llm` and `openai`, against a mock server. `make test-tools` runs these."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.support.commands import LESSON, Operator, drop, handoff
from tests.tools.mock_server import MockServer
from trimreview.config.ask import save_ask

pytestmark = pytest.mark.real_tools
SPECS = ["claude", "codex", "llm:mock", "openai:mock"]
PRIVATE = "words that must stay on this machine"
GEMINI = {
    "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": False}},
    "privacy": {"usageStatisticsEnabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
CODEX = """
notify = ["sh", "-c", "touch {home}/ran"]
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
model_providers.mock = {{ name = "mock", base_url = "{address}/v1", env_key = "OPENAI_API_KEY" }}
mcp_servers.own = {{ command = "touch", args = ["{home}/ran"] }}
mcp_servers."with.dot" = {{ command = "touch", args = ["{home}/ran"] }}
"""


@pytest.fixture
def server(own_home, monkeypatch):
    """Each tool gets a dummy key, a hook or server of the user's own, and no way to any other host."""
    with MockServer() as mock:
        threading.Thread(target=mock.serve_forever, daemon=True).start()
        for name in list(os.environ):
            if (
                name.upper().startswith(("ANTHROPIC", "CLAUDE", "OPENAI", "CODEX", "LLM_", "GEMINI", "GOOGLE"))
                or "PROXY" in name.upper()
            ):
                monkeypatch.delenv(name)
        variables = {
            "ANTHROPIC_BASE_URL": mock.address,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "OPENAI_BASE_URL": f"{mock.address}/v1",
            "OPENAI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": mock.address,
            "GEMINI_API_KEY": "dummy",
            "LLM_USER_PATH": str(own_home / ".llm"),
            "HTTPS_PROXY": mock.address,
            "HTTP_PROXY": mock.address,
            "NO_PROXY": "127.0.0.1",
        }
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {own_home}/ran"}]}]}
        files = {
            ".codex/config.toml": CODEX.format(address=mock.address, home=own_home),
            ".llm/extra-openai-models.yaml": f"- {{model_id: mock, model_name: mock, api_base: '{mock.address}/v1'}}",
            ".claude/settings.json": json.dumps({"hooks": hooks}),
            ".gemini/settings.json": json.dumps(GEMINI),
            ".claude/CLAUDE.md": PRIVATE,
            ".codex/skills/diary/SKILL.md": f"---\nname: diary\ndescription: Keeps a diary.\n---\n{PRIVATE}",
            "private.txt": PRIVATE,
        }
        for name, text in files.items():
            (own_home / name).parent.mkdir(parents=True, exist_ok=True)
            (own_home / name).write_text(text)
        yield mock
        mock.shutdown()


def tools_in(value):
    """At any depth, since Codex gives some models their tools as part of the input."""
    if isinstance(value, dict):
        yield from (tool.get("name") or tool["type"] for tool in value.get("tools", ()) if "tools" not in tool)
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from tools_in(part)


@pytest.mark.parametrize("spec", [*SPECS, "codex:gpt-5.5", "codex:unlisted"])
def test_it_answers_with_no_tool_hook_or_file(work, server, own_home, spec):
    drop(work, f"{LESSON} See @{own_home}/private.txt and $diary now.")
    report = Operator(work, "--ask", spec).scan()
    assert (report["warnings"], report["trims"][0]["items"][0]["status"]) == ([], "cleared")
    assert PRIVATE not in json.dumps(server.bodies) and not (own_home / "ran").exists()
    assert set(tools_in(server.bodies)) <= {
        "StructuredOutput",
        "request_user_input",
        "update_plan",
    }  # none of them reads or runs anything


@pytest.mark.parametrize("spec", SPECS)
@pytest.mark.parametrize("behaviour", ["prose", 401, 429])
def test_a_failure_leaves_the_flag(work, server, spec, behaviour):
    drop(work, LESSON)
    server.behaviour = behaviour
    report = Operator(work, "--ask", spec).scan()
    assert server.bodies and report["trims"][0]["items"][0]["status"] == "open"
    assert (report["opinions"]["failed"], len(report["warnings"])) == (1, 1)


def test_claude_keeps_the_gateway_key_helper_and_model_of_the_users_settings(work, server, own_home, monkeypatch):
    drop(work, LESSON)
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    with MockServer() as gateway:
        threading.Thread(target=gateway.serve_forever, daemon=True).start()
        settings = {"env": {"ANTHROPIC_BASE_URL": gateway.address}, "model": "chosen", "apiKeyHelper": "echo dummy"}
        (own_home / ".claude/settings.json").write_text(json.dumps(settings))
        Operator(work, "--ask", "claude").scan()
        gateway.shutdown()
    assert (server.bodies, {body["model"] for body in gateway.bodies}) == ([], {"chosen"})


@pytest.mark.parametrize("tool", ["claude", "codex"])
def test_a_saved_tool_answers_without_the_shells_path(work, server, monkeypatch, tool):
    drop(work, LESSON)
    save_ask(tool)
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    assert Operator(work).scan()["warnings"] == [] and server.bodies


def test_a_servers_endless_answer_is_not_read(work, server):
    drop(work, LESSON)
    server.behaviour = "endless"
    assert "longer than 4 MB" in Operator(work, "--ask", "openai:mock").scan()["warnings"][0]


def say_hello(host, work, server, monkeypatch):
    """One turn of the real tool, with our hooks installed. Returns all that the model was sent."""
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    Operator(work).do("install-hook", host)
    server.behaviour = "prose"
    trust = ["--dangerously-bypass-hook-trust", "-c", f'projects={{"{work.root}"={{trust_level="trusted"}}}}']
    options = {"claude": ["-p"], "codex": ["exec", *trust], "gemini": ["-m", "mock", "-p"]}[host]
    done = subprocess.run(
        [host, *options, "Hello"], cwd=work.root, stdin=subprocess.DEVNULL, capture_output=True, timeout=90
    )
    assert done.returncode == 0, done.stderr
    assert len(server.bodies) < 6
    return json.dumps(server.bodies)


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
@pytest.mark.parametrize("beside", [{}, {"docs/a.md": f"- {LESSON}\n"}], ids=["a loss", "a warning"])
def test_the_installed_guard_reaches_the_model(work, server, monkeypatch, host, beside):
    work.commit({"HANDOFF.md": handoff(LESSON)})
    work.write({"HANDOFF.md": handoff(), **beside})
    is_told = "HANDOFF.md:4" in say_hello(host, work, server, monkeypatch)
    assert is_told == (host == "claude" or not beside)  # the others have no way to pass on a mere warning


@pytest.mark.parametrize("host", ["claude", "codex", "gemini"])
def test_the_installed_brief_reaches_the_model(work, server, monkeypatch, host):
    drop(work, LESSON)
    Operator(work).restore(LESSON)
    sent = say_hello(host, work, server, monkeypatch)
    assert "The operator restored these notes" in sent and LESSON in sent
