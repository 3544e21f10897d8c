"""Build a real repository from a list of commits."""

import time
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from trimreview.config.ask import RECORDED, Ask
from trimreview.errors import Refused
from trimreview.git.place import Place
from trimreview.git.repo import Repo

RECORDED_ANSWERS = Ask(RECORDED, str(Path(__file__).with_name("answers.toml")))
_ELSEWHERE = "elsewhere"


def build_demo(folder: Path, morning: int | None = None) -> None:
    """`morning` is when the operator sits down, in seconds. By default that is now."""
    if folder.exists() and any(folder.iterdir()):
        raise Refused(f"{folder} is not empty. Name a new folder for the demo.")
    build_history(folder, _story("night")["commit"], morning)


def build_other_places(folder: Path, morning: int | None = None) -> list[Place]:
    """Give the demo a remote with a branch of its own, a work tree and a second repository. Returns what to list."""
    story, repo, elsewhere = _story("places"), Repo(folder), folder.resolve() / _ELSEWHERE
    (repo.git_dir / "info").mkdir()
    (repo.git_dir / "info" / "exclude").write_text(f"/{_ELSEWHERE}/\n")
    for branch, commits in story["branch"].items():
        files = {path: (folder / path).read_text(encoding="utf-8") for commit in commits for path in commit["edits"]}
        repo.run("branch", branch)
        _import(repo, branch, commits, morning, files)
    repo.run("worktree", "add", "--quiet", str(elsewhere / "refunds"), "refunds")
    repo.run("init", "--quiet", "--bare", "--template=", str(elsewhere / "origin.git"))
    repo.run("remote", "add", "origin", str(elsewhere / "origin.git"))
    repo.run_online("push", "--quiet", "origin", "main", "night-shift")
    repo.run("branch", "--delete", "--force", "night-shift")
    build_history(elsewhere / "helpdesk", story["helpdesk"], morning)
    return [Place(folder), Place(elsewhere / "helpdesk")]


def build_history(folder: Path, commits: Sequence[Mapping[str, Any]], now: int | None = None) -> None:
    """Each commit may have a `message`, an `author`, `minutes_ago`, `parents` by position, `files` and `edits`.

    `files` gives whole texts, or false to delete a file. `edits` gives pairs of old and new text for a file.
    """
    folder.mkdir(parents=True, exist_ok=True)
    repo = Repo(folder, new=True)
    _import(repo, "main", commits, now, {})
    repo.run("read-tree", "--reset", "-u", "HEAD")
    for name, value in (("user.name", "Operator"), ("user.email", "operator@example.com"), ("commit.gpgsign", "false")):
        repo.run("config", name, value)


def _story(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def _import(
    repo: Repo, branch: str, commits: Sequence[Mapping[str, Any]], now: int | None, texts: dict[str, str]
) -> None:
    """`texts` are of the files to be edited that the branch has already."""
    now = now or int(time.time())
    stream = [f"reset refs/heads/{branch}\nfrom refs/heads/{branch}^0\n".encode()] if texts else []
    for number, commit in enumerate(commits):
        when = now - 60 * commit.get("minutes_ago", len(commits) - number)
        stream.append(f"commit refs/heads/{branch}\nmark :{number + 1}\n".encode())
        stream.append(f"committer {commit.get('author', 'agent')} <agent@example.com> {when} +0000\n".encode())
        stream.append(_data(commit.get("message", "Update notes")))
        for position, parent in enumerate(commit.get("parents", ())):
            stream.append(b"%s :%d\n" % (b"merge" if position else b"from", parent + 1))
        edited = {path: _edited(texts[path], pairs) for path, pairs in commit.get("edits", {}).items()}
        for path, text in {**commit.get("files", {}), **edited}.items():
            texts[path] = text
            stream.append(
                f"D {path}\n".encode() if text is False else f"M 100644 inline {path}\n".encode() + _data(text)
            )
    repo.run("fast-import", "--quiet", "--force", stdin=b"".join(stream))


def _edited(text: str, pairs: Sequence[Sequence[str]]) -> str:
    for old, new in pairs:
        if old not in text:
            raise ValueError(f"{old!r} is not in the file that it should edit")
        text = text.replace(old, new, 1)
    return text


def _data(text: str) -> bytes:
    return b"data %d\n%s\n" % (len(text.encode()), text.encode())
