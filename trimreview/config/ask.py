"""Which model reads the night. Only the operator can say: no file of a repository is read for it."""

import os
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from trimreview.config.loading import expand_home
from trimreview.config.user import edit_user_config, read_user_ask
from trimreview.errors import ConfigError

TOOLS = ("claude", "codex", "llm")
RECORDED = "recorded answers"  # the demo's way, which asks nobody
_NEEDS = {"openai": "MODEL", "command": "CMD", "folder": "DIR"}
_FORMS = "claude[:MODEL], codex[:MODEL], llm[:MODEL], openai:MODEL, command:CMD, folder:DIR or off"
_USUAL_FOLDERS = (
    *("~/.local/bin", "~/.claude/local", "~/.npm-global/bin", "~/.volta/bin", "~/.bun/bin", "~/.local/share/pnpm"),
    *("~/Library/pnpm", "~/.local/share/mise/shims", "~/.asdf/shims", "~/.nix-profile/bin"),
    *("/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin", "/usr/local/bin"),
)


@dataclass(frozen=True)
class Ask:
    way: str
    target: str = ""  # the model, command or folder
    budget: int = 40  # requests in one run
    timeout: int = 600  # seconds for one request
    size: int = 240_000  # characters in one request
    sent: list[str] = field(default_factory=list, compare=False, repr=False)  # so that all places share one budget

    @property
    def spec(self) -> str:
        return f"{self.way}:{self.target}" if self.target else self.way

    @property
    def name(self) -> str:
        """For reports. A command line may hold a key."""
        return self.way if self.way in ("command", "folder", RECORDED) else self.spec


def load_ask(given: str | Ask | None) -> Ask | None:
    """From the command line, or else the environment, or else the user's own config."""
    if isinstance(given, Ask):
        return given
    spec = given or os.environ.get("TRIMREVIEW_ASK") or read_user_ask().get("with", "off")
    return None if spec.strip().lower() == "off" else ask_for(spec)


def has_chosen(given: str | Ask | None) -> bool:
    """Whether the operator has named a model, or turned it off."""
    return bool(given or os.environ.get("TRIMREVIEW_ASK") or "with" in read_user_ask())


def ask_for(spec: str) -> Ask:
    """With the limits that the user's own config sets."""
    limits = {name: value for name, value in read_user_ask().items() if name not in ("with", "path")}
    way, _, target = spec.partition(":")
    way, target = way.strip().lower(), target.strip()
    if way not in (*TOOLS, *_NEEDS):
        raise ConfigError(f"{way!r} is no way to ask a model. Use {_FORMS}.")
    if way in _NEEDS and not target:
        raise ConfigError(f"{way!r} needs more. Write {way}:{_NEEDS[way]}.")
    if way == "folder":
        target = str(Path(target).expanduser().absolute())
    usual = Ask(way, target, size=9_000) if way == "openai" else Ask(way, target)  # a local server's context is small
    return replace(usual, **limits)


def save_ask(spec: str) -> Path:
    """Add it to the user's own config, with where its tool is, and leave what is there as it was written."""
    import tomlkit

    settings: dict[str, object] = {"with": spec}
    way = spec.partition(":")[0]
    path = tool_path(way)
    if way in TOOLS and (tool := shutil.which(way, path=path)):
        programs = filter(None, [tool, shutil.which("node", path=path)])  # one from npm needs node
        settings["path"] = list(dict.fromkeys(str(Path(program).parent.resolve()) for program in programs))
    return edit_user_config(lambda document: document.setdefault("ask", tomlkit.table()).update(settings))


def tool_path(program: str) -> str:
    """The PATH to run it with. A timer's lacks the tool, and may have an older `node` than the tool's own."""
    nvm = map(str, Path("~/.nvm/versions/node").expanduser().glob("v*/bin"))
    saved = read_user_ask().get("path", ())
    others = [*saved, *map(expand_home, _USUAL_FOLDERS), *sorted(nvm, key=os.path.getmtime, reverse=True)]
    given = os.get_exec_path()
    return os.pathsep.join(dict.fromkeys([*given, *others] if shutil.which(program) else [*others, *given]))
