"""The reasons not to write: to the repository as it stands, or to one path."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from trimreview.errors import GitError, Refused, Unreadable
from trimreview.git.repo import Repo
from trimreview.git.untracked import is_tracked
from trimreview.git.write.branch import free_tip
from trimreview.git.write.index import committed, path_and_folders, staged, with_config
from trimreview.git.write.jj import is_beside_jj, require_blank_change
from trimreview.git.write.objects import FileEntry

_UNDER_WAY = {
    "rebase-merge": "rebase",
    "rebase-apply/applying": "am",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "sequencer": "cherry-pick",
    "BISECT_LOG": "bisect",
}
# What some file system takes for `.git`: HFS+ skips invisible characters, and NTFS has aliases.
_INVISIBLE = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")
_GIT_FOLDER = re.compile(r"(^|[/\\])(\.git|git~1)[. ]*($|[/\\:])", re.IGNORECASE)


class Head(NamedTuple):
    commit: str
    branch: str  # in full: refs/heads/main. Beside jj, it is HEAD.


def obstacle(repo: Repo) -> str | None:
    """Why no decision can be committed now."""
    try:
        with refusing():
            require_ready(repo)
    except Refused as refusal:
        return str(refusal)
    return None


def unwritable(repo: Repo, path: str) -> str | None:
    """Why this path cannot be written safely."""
    try:
        with refusing():
            require_writable(repo, [path])
            _require_not_ignored(repo, path)
            require_plain(staged(repo, [path]) if repo.has_work_tree else committed(repo, free_tip(repo), [path]), path)
    except Refused as refusal:
        return str(refusal)
    return None


def _require_not_ignored(repo: Repo, path: str) -> None:
    """Somebody keeps such a file out of git on purpose, and a push would publish it."""
    if repo.is_private or not repo.has_work_tree:
        return
    if not repo.attempt("check-ignore", "-q", f"./{path}", env={"GIT_LITERAL_PATHSPECS": "0"}).returncode:
        raise Refused(f"Git ignores {path}, so it is not committed. Restore the item to another file.")


def identity(repo: Repo) -> str:
    """The "Name <email>" that a commit would carry. An address guessed from the host name is not one."""
    env = {} if os.environ.get("EMAIL") else with_config({"user.useConfigOnly": "true"})
    author, committer = (repo.attempt("var", f"GIT_{role}_IDENT", env=env) for role in ("AUTHOR", "COMMITTER"))
    if author.returncode or committer.returncode:
        raise Refused("Git has no identity to commit with. Set user.name and user.email with `git config`.")
    return author.stdout.decode(errors="replace").rpartition(">")[0] + ">"


@contextmanager
def refusing() -> Iterator[None]:
    """Turn a failure of git or of the disk into a refusal."""
    try:
        yield
    except (GitError, Unreadable, OSError) as error:
        cause = str(error).rstrip(".")
        if isinstance(error, OSError) and error.strerror:
            cause = f"{error.strerror} ({error.filename})" if error.filename else error.strerror
        raise Refused(f"Nothing was changed: {cause}. Put that right, and try again.") from error


def require_ready(repo: Repo) -> None:
    if not repo.has_work_tree:
        free_tip(repo)
    elif idle_head(repo).branch == "HEAD":
        require_blank_change(repo)
    for folder in (repo.git_dir, repo.git_dir / "objects", repo.root):
        if folder.exists() and _read_only(folder):
            raise Refused(f"{folder} is read-only. Make it writable, or decide in a clone.")
    identity(repo)


def idle_head(repo: Repo) -> Head:
    """The tip of the branch, if nothing else is under way on it."""
    for marker, command in _UNDER_WAY.items():
        if (repo.git_dir / marker).exists():
            way_out = "git bisect reset" if command == "bisect" else f"git {command} --abort"
            raise Refused(f"A git {command} is under way. Finish it, or run `{way_out}`.")
    found = repo.attempt("rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--")
    if found.returncode:
        raise Refused("This branch has no commits yet. Make the first one.")
    commit, branch = os.fsdecode(found.stdout).split("\n")[:2]
    if branch == "HEAD" and not is_beside_jj(repo):
        raise Refused("HEAD is detached, so a commit would be on no branch. Run `git switch BRANCH`.")
    return Head(commit, branch)


def require_writable(repo: Repo, paths: Collection[str]) -> dict[str, str]:
    """Check these paths in the work tree. Returns the `working-tree-encoding` of those that have one."""
    for path in paths:
        require_inside(repo, path)
        if repo.checks_out(path) and is_tracked(repo, path):
            raise Refused(f"Git tracks {path}, and this item is from a file that it does not. Copy it there by hand.")
        if repo.checks_out(path):
            _require_permission(repo, path)
    request = os.fsencode("".join(f"{path}\0" for path in paths))
    answer = repo.setting("check-attr", "-z", "--stdin", "filter", "working-tree-encoding", stdin=request)
    fields = os.fsdecode(answer).split("\0")
    encodings = {}
    for path, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=False):
        if value in ("unspecified", "unset", "set", ""):
            continue
        if attribute == "filter":
            raise Refused(f"{path} goes through the git filter {value}, which is never run. Edit it by hand.")
        encodings[path] = value
    return encodings


def require_inside(repo: Repo, path: str) -> None:
    """Check that the path leads to a regular file of this work tree, or to a free place for one."""
    if "\0" in path or {"", ".", ".."} & set(path.split("/")):
        raise Refused(f"{path} is outside the repository, or not a plain path from its root. Name one inside.")
    if _GIT_FOLDER.search(_INVISIBLE.sub("", path)) or (repo.root / path).is_relative_to(repo.git_dir):
        raise Refused(f"{path} is inside git's own folder. Name a file in the work tree.")
    for name in path_and_folders(path) if repo.checks_out(path) else ():
        place = repo.root / name
        if place.is_symlink():
            raise _not_plain(path, name, "a symlink")
        if place.is_dir() and os.path.lexists(place / ".git"):
            raise _not_plain(path, name, "a submodule")
        if place.exists() and not (place.is_file() if name == path else place.is_dir()):
            raise _not_plain(path, name, "not a regular file" if name == path else "not a folder")


def require_plain(entries: Mapping[str, FileEntry], path: str) -> None:
    """Check that the index, or a commit, has an ordinary file at the path or room for one."""
    for name in path_and_folders(path):
        if entry := entries.get(name):
            if entry.tag.upper() == "M":
                raise Refused(f"{name} is unmerged. Resolve its conflict first.")
            if kind := {"120000": "a symlink", "160000": "a submodule"}.get(entry.mode):
                raise _not_plain(path, name, kind)
            if name != path:
                raise _not_plain(path, name, "a file in git")
            if entry.tag != "H":
                raise Refused(
                    f"{path} is outside the sparse checkout, or marked skip-worktree or assume-unchanged. "
                    "Add it with `git sparse-checkout`, or clear the mark with `git update-index`."
                )
    if any(name.startswith(f"{path}/") for name in entries):
        raise _not_plain(path, path, "a folder in git")


def _require_permission(repo: Repo, path: str) -> None:
    file = repo.root / path
    folder = next(parent for parent in file.parents if parent.exists())
    for place in (file, folder):
        if place.exists() and _read_only(place):
            name = path if place == file else f"The folder of {path}"
            raise Refused(f"{name} is read-only. Make it writable, or name another file.")


def _read_only(place: Path) -> bool:
    # The mode counts even for root, whom the kernel would let through.
    return not (place.stat().st_mode & 0o222 and os.access(place, os.W_OK))


def _not_plain(path: str, name: str, kind: str) -> Refused:
    subject = path if name == path else f"{path} is under {name}, which"
    return Refused(f"{subject} is {kind}. Name a regular file of this repository.")
