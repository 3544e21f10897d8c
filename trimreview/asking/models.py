"""The ways to reach a model. None gives it tools, hooks or a project's settings."""

import json
import os
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from trimreview.asking.answer import SCHEMA
from trimreview.asking.programs import Programs, output
from trimreview.errors import NoAnswer
from trimreview.wording import one_line

_SYSTEM = "You review edits to notes. Follow the instruction that opens the message, and answer in JSON alone."
_CLAUDE_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "2"}
_CODEX_FEATURES = (
    *("hooks", "shell_tool", "unified_exec", "multi_agent", "apps", "plugins", "view_image", "goals"),
    *("image_generation", "sleep_tool", "unbounded_connection_retries"),
)


class Reply(NamedTuple):
    text: str
    dollars: float = 0.0  # where the tool reports it


def _claude(model: str, request: str, programs: Programs) -> Reply:
    command = ["claude", "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--setting-sources", ""]
    command += ["--no-session-persistence", "--disable-slash-commands", "--system-prompt", _SYSTEM]
    command += ["--output-format", "json", "--json-schema", json.dumps(SCHEMA), *_choosing(model)]
    done = programs.run(command, request, _CLAUDE_VARIABLES)
    try:
        result = dict(json.loads(done.stdout))
    except (ValueError, TypeError):
        return Reply(output(done))
    if result.get("is_error"):
        raise NoAnswer(one_line(str(result.get("result") or result.get("subtype")), 200))
    answer = result.get("structured_output")
    return Reply(json.dumps(answer) if answer else str(result.get("result")), result.get("total_cost_usd") or 0.0)


def _codex(model: str, request: str, programs: Programs) -> Reply:
    command = ["codex", "exec", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "-s", "read-only"]
    command += [word for feature in _CODEX_FEATURES for word in ("--disable", feature)]
    command += ["-c", "project_doc_max_bytes=0", "-c", "web_search=disabled", *_choosing(model)]
    command += _without_mcp_servers(programs)
    with tempfile.TemporaryDirectory(prefix="trimreview-schema-") as folder:
        schema = Path(folder, "schema.json")
        schema.write_text(json.dumps(SCHEMA), encoding="utf-8")
        return Reply(output(programs.run([*command, "--output-schema", str(schema), "-"], request)))


def _without_mcp_servers(programs: Programs) -> list[str]:
    """Codex has no one switch for the servers in the user's config."""
    servers = json.loads(output(programs.run(["codex", "mcp", "list", "--json"], "")))
    return [word for server in servers for word in ("-c", f"mcp_servers.{server['name']}.enabled=false")]


def _llm(model: str, request: str, programs: Programs) -> Reply:
    command = ["llm", "prompt", "--no-log", "--no-stream", "-s", _SYSTEM, *_choosing(model)]
    done = programs.run([*command, "--schema", json.dumps(SCHEMA)], request)
    if done.returncode and "does not support schemas" in done.stderr:
        done = programs.run(command, request)
    return Reply(output(done))


def _openai(model: str, request: str, programs: Programs) -> Reply:
    try:
        openai = import_module("openai")
    except ImportError as error:
        raise NoAnswer("it needs an extra. Install `trimreview[openai]`") from error
    if not (address := os.environ.get("OPENAI_BASE_URL")):
        raise NoAnswer("OPENAI_BASE_URL is not set. Set it to the server's address, ending in /v1")
    key = os.environ.get("OPENAI_API_KEY") or "none"  # a local server wants none, but the client does
    try:
        with openai.OpenAI(base_url=address, api_key=key, timeout=programs.timeout, max_retries=0) as client:
            completion = client.chat.completions.create(
                model=model,
                messages=[{"role": "system", "content": _SYSTEM}, {"role": "user", "content": request}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "answers", "schema": SCHEMA, "strict": True},
                },
            )
    except openai.OpenAIError as error:
        raise NoAnswer(one_line(str(error), 200)) from error
    return Reply(completion.choices[0].message.content or "")


def _command(command: str, request: str, programs: Programs) -> Reply:
    return Reply(output(programs.run(["sh", "-c", command], request)))


def _choosing(model: str) -> list[str]:
    return [f"--model={model}"] if model else []


CALLS: dict[str, Callable[[str, str, Programs], Reply]] = {
    "claude": _claude,
    "codex": _codex,
    "llm": _llm,
    "openai": _openai,
    "command": _command,
}
