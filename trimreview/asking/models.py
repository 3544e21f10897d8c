"""The ways to reach a model. None gives it tools, hooks or a project's settings."""

import json
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from trimreview.asking.answer import SCHEMA
from trimreview.asking.programs import Programs, check_size, output
from trimreview.errors import NoAnswer
from trimreview.wording import one_line

_SYSTEM = "You review edits to notes. Follow the instruction that opens the message, and answer in JSON alone."
_CLAUDE_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_MAX_RETRIES": "2"}
_CODEX_FEATURES = (
    *("hooks", "shell_tool", "unified_exec", "multi_agent", "apps", "plugins", "view_image", "goals"),
    *("image_generation", "sleep_tool", "unbounded_connection_retries"),
)
_CODEX_SETTINGS = ("project_doc_max_bytes=0", "web_search=disabled", "notify=[]", "agents.enabled=false")
_NO_CODEX_TOOLS: dict[str, object] = {  # a model's entry in the catalogue gives it tools, whatever the features say
    "apply_patch_tool_type": None,
    "tool_mode": None,
    "multi_agent_version": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}
_SKILL_SIGN = re.compile(r"\$(?=[\w-])")  # Codex would send the user's skill of that name too


class Reply(NamedTuple):
    text: str
    dollars: float = 0.0  # where the tool reports it


def _claude(model: str, request: str, programs: Programs) -> Reply:
    # The user's own settings hold their gateway, key helper and model. Safe mode keeps out their hooks and notes.
    command = ["claude", "-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--setting-sources", "user"]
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
    def listing(*arguments: str) -> str:
        return output(programs.run(["codex", *arguments], ""))

    command = ["codex", "exec", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "-s", "read-only"]
    known = {line.partition(" ")[0] for line in listing("features", "list").splitlines()}  # an unknown one is fatal
    command += [f"--disable={feature}" for feature in _CODEX_FEATURES if feature in known]
    # Codex has no one switch for the servers in the user's config.
    servers = (
        f"{_as_toml(server['name'])}={{enabled=false}}" for server in json.loads(listing("mcp", "list", "--json"))
    )
    settings = [*_CODEX_SETTINGS, f"mcp_servers={{{','.join(servers)}}}"]
    models = json.loads(listing("debug", "models", "--bundled"))["models"]
    with tempfile.TemporaryDirectory(prefix="trimreview-codex-") as folder:
        schema, catalogue = Path(folder, "schema.json"), Path(folder, "models.json")
        schema.write_text(json.dumps(SCHEMA), encoding="utf-8")
        catalogue.write_text(json.dumps({"models": [entry | _NO_CODEX_TOOLS for entry in models]}), encoding="utf-8")
        settings.append(f"model_catalog_json={_as_toml(str(catalogue))}")
        command += [*(f"--config={setting}" for setting in settings), *_choosing(model), f"--output-schema={schema}"]
        answer = output(programs.run([*command, "-"], _SKILL_SIGN.sub("＄", request)))
    return Reply(answer.replace("＄", "$"))  # so that its quotes match the request


def _as_toml(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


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
    deadline = time.monotonic() + programs.timeout

    def limit(response: Any) -> None:
        """The client would read a body whole, even an error's, for as long as it keeps coming."""
        read = response.iter_bytes
        response.iter_bytes = lambda *size: _limited(read(*size), deadline)

    try:
        http = openai.DefaultHttpxClient(event_hooks={"response": [limit]})
        with openai.OpenAI(
            base_url=address, api_key=key, timeout=programs.timeout, max_retries=0, http_client=http
        ) as client:
            completion = client.chat.completions.create(
                model=model,
                messages=[{"role": "system", "content": _SYSTEM}, {"role": "user", "content": request}],
                response_format={
                    "type": "json_schema",
                    "json_schema": {"name": "answers", "schema": SCHEMA, "strict": True},
                },
            )
    except openai.OpenAIError as error:
        cause = error.__cause__ if isinstance(error.__cause__, NoAnswer) else error
        raise NoAnswer(one_line(str(cause), 200)) from error
    return Reply(completion.choices[0].message.content or "")


def _limited(chunks: Iterable[bytes], deadline: float) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        check_size(size := size + len(chunk))
        if time.monotonic() > deadline:
            raise NoAnswer("its answer did not end in time")
        yield chunk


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
