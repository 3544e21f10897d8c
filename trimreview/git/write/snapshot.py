"""Start a private history, and record in it a folder outside git, or a work tree's untracked files."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory

from trimreview.errors import GitError
from trimreview.git.private import private_git_dir
from trimreview.git.repo import STORE, Repo
from trimreview.git.trees import staged_files
from trimreview.git.untracked import TRACKED_LIST
from trimreview.git.write.journal import writing

FORMAT_VERSION = "1"
MOST_FILES = 20_000
_SKIPPED = {".git", STORE, "node_modules", ".venv", "__pycache__"}
_SETTINGS = {"core.sharedRepository": "0600", "commit.gpgsign": "false", "trimreview.version": FORMAT_VERSION}
_AS_THEY_ARE = "* -text -filter -ident -working-tree-encoding\n"  # whatever attributes the folder has
_AUTHOR = {
    f"GIT_{who}_{what}": value
    for who in ("AUTHOR", "COMMITTER")
    for what, value in (("NAME", "snapshot"), ("EMAIL", "snapshot@localhost"))
}


def files_in(folder: Path) -> list[str]:
    """Links are not followed, and a repository inside the folder is left to itself."""

    def fail(error: OSError) -> None:
        raise GitError(f"{error.filename} cannot be read: {error.strerror}.") from error

    paths: list[str] = []
    for parent, folders, files in os.walk(folder, onerror=fail):
        folders[:] = [f for f in folders if f not in _SKIPPED and not os.path.lexists(Path(parent, f, ".git"))]
        paths += (Path(parent, name).relative_to(folder).as_posix() for name in files if name not in _SKIPPED)
        if len(paths) > MOST_FILES:
            raise GitError(f"{folder} holds more than {MOST_FILES:,} files. Name the folder that the notes are in.")
    return paths


def start_history(folder: Path, *, untracked: bool = False) -> Path:
    """Returns its git folder, which only the user can read."""
    git_dir = private_git_dir(folder, untracked=untracked)
    if (git_dir / "HEAD").is_file():
        return git_dir
    git_dir.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    identity = _identity_in(Repo(folder)) if untracked else {}
    with TemporaryDirectory(".new", dir=git_dir.parent) as unfinished:
        made = _new_history(Path(unfinished), folder, identity)
        try:
            made.rename(git_dir)
        except OSError:
            if not (git_dir / "HEAD").is_file():  # or else another run has just made it
                raise
    return git_dir


def _new_history(unfinished: Path, folder: Path, identity: Mapping[str, str]) -> Path:
    repo = Repo(unfinished, new=True)
    if not (identity or _identity_in(repo)):
        identity = {"user.name": "Operator", "user.email": "operator@localhost"}
    for name, value in {**_SETTINGS, **identity, "core.worktree": str(folder)}.items():
        repo.run("config", name, value)
    (repo.git_dir / "info").mkdir()
    (repo.git_dir / "info" / "attributes").write_text(_AS_THEY_ARE)
    for made in (repo.git_dir, *repo.git_dir.rglob("*")):
        made.chmod(0o700 if made.is_dir() else 0o600)
    return repo.git_dir


def _identity_in(repo: Repo) -> dict[str, str]:
    values = {name: os.fsdecode(repo.attempt("config", name).stdout).strip() for name in ("user.name", "user.email")}
    return values if all(values.values()) else {}


def write_private_file(file: Path, text: str) -> None:
    """In one step, and for the user alone to read."""
    with NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, delete=False) as unfinished:
        unfinished.write(text)
    Path(unfinished.name).replace(file)


def take_snapshot(repo: Repo, paths: Iterable[str], tracked: Iterable[str] = ()) -> None:
    """Commit these files as they are now, if any has changed. The `tracked` ones are there only to be searched."""
    if (version := repo.attempt("config", "trimreview.version").stdout.decode().strip()) != FORMAT_VERSION:
        raise GitError(f"{repo.git_dir} has format {version!r}, and this release reads 1. Upgrade trimreview.")
    with writing(repo):
        present = [path for path in paths if (repo.root / path).is_file()]
        gone = filter(repo.checks_out, staged_files(repo).keys() - set(present))
        for option, names in (("--force-remove", list(gone)), ("--add", present)):
            repo.run("update-index", "--remove", option, "-z", "--stdin", stdin=_listed(names))
        if repo.place.untracked:
            blob = repo.run("hash-object", "-w", "--stdin", stdin=_listed(tracked)).decode().strip()
            repo.run("update-index", "--add", "--cacheinfo", f"100644,{blob},{TRACKED_LIST}")
        head, tree = repo.head(), repo.run("write-tree").strip()
        if not (head and repo.read(head).startswith(b"tree " + tree)):
            parent = ("-p", head) if head else ()
            commit = repo.run("commit-tree", *parent, "-m", "Snapshot of the folder", tree.decode(), env=_AUTHOR)
            repo.run("update-ref", "HEAD", commit.decode().strip(), head or "")


def _listed(paths: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in sorted(paths)))
