"""The tools that call the brief and the guard: what each sends, expects, and keeps its hooks in."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from trimreview.errors import GitError, Refused, TrimreviewError
from trimreview.git.repo import Repo

_COMMANDS = ("trimreview guard --hook claude-stop", "trimreview brief --hook session-start")
HOOK_FILES = {  # with the event for each command
    "claude": (".claude/settings.json", "Stop", "SessionStart"),
    "codex": (".codex/hooks.json", "Stop", "SessionStart"),
    "gemini": (".gemini/settings.json", "AfterAgent", "SessionStart"),
    "cursor": (".cursor/hooks.json", "stop", "sessionStart"),
}


class HookEvent(NamedTuple):
    host: str
    folder: Path
    is_repeat: bool  # the agent has had its answer, and stops again
    session: str = ""  # only from a host that cannot tell a repeat: Gemini forgets it after any tool call

    def folders(self) -> list[Path]:
        """Claude Code's folder follows the agent's `cd`, which may have left the project's repository."""
        project = os.environ.get("CLAUDE_PROJECT_DIR", "") if self.host == "claude" else ""
        here = self.folder if self.folder.is_dir() else Path()
        in_project = _repository(Path(project)) if project else None
        if not in_project or (around := _repository(here)) == in_project:
            return [here]  # it may be a linked work tree, which is then the agent's own
        return [Path(project), here] if around else [Path(project)]

    def context(self, text: str) -> dict[str, object]:
        """The answer at the start of a conversation."""
        if self.host == "cursor":
            return {"additional_context": text}
        return {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": text}}

    def answer(self, text: str, *, blocks: bool) -> dict[str, object]:
        if self.host == "cursor":
            return {"followup_message": text}
        if blocks:
            return {"decision": "block", "reason": text}
        # Under `claude -p`, nobody sees a system message.
        for_the_model = {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": text}}
        return {"systemMessage": text, **(for_the_model if self.host == "claude" else {})}


def read_event(text: str) -> HookEvent:
    """Cursor also runs Claude Code's hooks, so the event tells the host."""
    try:
        event = json.loads(text)
        folder = Path(event.get("cwd") or next(iter(event.get("workspace_roots") or ()), "."))
        is_repeat = event.get("stop_hook_active") or event.get("loop_count") or event.get("status") == "aborted"
    except (ValueError, AttributeError, TypeError) as error:
        raise TrimreviewError("A hook expects its event, a JSON object, on standard input.") from error
    if "loop_count" in event or event.get("hook_event_name") == "sessionStart":
        return HookEvent("cursor", folder, bool(is_repeat))
    host = "gemini" if event.get("hook_event_name") == "AfterAgent" else "codex" if "turn_id" in event else "claude"
    return HookEvent(host, folder, bool(is_repeat), str(event.get("session_id", "")) if host == "gemini" else "")


def _repository(folder: Path) -> Path | None:
    with suppress(GitError):
        return Repo(folder).common_dir
    return None


def with_hooks(host: str, text: str | None) -> str:
    """A host's settings, with our hooks after any others. One that is there already is left as it is."""
    path, *events = HOOK_FILES[host]
    try:
        settings = json.loads(text or "{}") or ({"version": 1} if host == "cursor" else {})
        for event, command in zip(events, _COMMANDS, strict=True):
            hooks = settings.setdefault("hooks", {}).setdefault(event, [])
            if command.partition(" --")[0] not in json.dumps(hooks):
                hooks.append(
                    {"command": command} if host == "cursor" else {"hooks": [{"type": "command", "command": command}]}
                )
        if text and settings == json.loads(text):
            return text
    except (ValueError, AttributeError) as error:
        raise Refused(f"{path} is not plain JSON with lists of hooks ({error}). Add the hook by hand.") from error
    indented = next((line for line in (text or "").split("\n") if line[:1].isspace()), "  ")
    return json.dumps(settings, indent=indented.removesuffix(indented.lstrip()), ensure_ascii=False) + "\n"
