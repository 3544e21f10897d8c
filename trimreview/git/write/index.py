"""Read entries of the index and of commits, and write changed ones to an index file of our own."""

import os
import shutil
from collections.abc import Collection, Mapping
from pathlib import Path

from trimreview.errors import GitError
from trimreview.git.repo import Repo, error_text
from trimreview.git.trees import TREE, tree_entries, tree_of
from trimreview.git.write.locks import scratch_file
from trimreview.git.write.objects import REGULAR, FileEntries, FileEntry, write_object


def staged(repo: Repo, paths: Collection[str]) -> dict[str, FileEntry]:
    """The index's entries at, above and below these paths."""
    if not paths:
        return {}
    above, below = {name for path in paths for name in path_and_folders(path)}, tuple(f"{path}/" for path in paths)
    tops, env = {path.partition("/")[0] for path in paths}, {"GIT_INDEX_FILE": str(index_file(repo))}
    found = {}
    for record in os.fsdecode(repo.run("ls-files", "-z", "--stage", "-v", "--", *tops, env=env)).split("\0"):
        details, _, path = record.partition("\t")
        if path in above or path.startswith(below):
            tag, mode, blob, _ = details.split()
            found[path] = FileEntry(mode, blob, tag)
    return found


def committed(repo: Repo, commit: str, paths: Collection[str]) -> dict[str, FileEntry]:
    """A commit's entries at, above and below these paths."""
    above, below = {name for path in paths for name in path_and_folders(path)}, tuple(f"{path}/" for path in paths)
    found, folders = {}, [("", tree_of(repo, commit))]
    while folders:
        prefix, tree = folders.pop()
        for mode, name, target in tree_entries(repo, tree):
            if (path := prefix + name.decode(errors="surrogateescape")) in above or path.startswith(below):
                if mode == TREE:
                    folders.append((f"{path}/", target))
                else:
                    found[path] = FileEntry(mode.decode(), target)
    return found


def path_and_folders(path: str) -> list[str]:
    """Each folder that leads to the path, and then the path."""
    parts = path.split("/")
    return ["/".join(parts[: depth + 1]) for depth in range(len(parts))]


def content(repo: Repo, entry: FileEntry | None) -> bytes | None:
    return repo.read(entry.blob) if entry else None


def store(repo: Repo, data: bytes | None, like: FileEntry | None) -> FileEntry | None:
    """An entry for this content, with the mode of the one that it replaces."""
    if data is None:
        return None
    return FileEntry(like.mode if like else REGULAR, write_object(repo, "blob", data))


def updated_copy(repo: Repo, entries: FileEntries) -> Path:
    """A copy of the index with these entries, ready to replace it. Hold the index lock."""
    copy = scratch_file(repo, "index")
    copy.unlink(missing_ok=True)
    if index_file(repo).exists():
        shutil.copy2(index_file(repo), copy)  # its time tells git which entries may hide a recent edit
    _update(repo, entries, {**without_filters(repo), "GIT_INDEX_FILE": str(copy)})
    return copy


def index_file(repo: Repo) -> Path:
    return repo.git_dir / "index"


def with_config(settings: Mapping[str, str]) -> dict[str, str]:
    """Environment variables that give git these settings, after any that it is given already."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    env = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for number, (key, value) in enumerate(settings.items(), first):
        env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return env


def _update(repo: Repo, entries: FileEntries, env: Mapping[str, str]) -> None:
    no_blob = "" if all(entries.values()) else "0" * len(repo.run("hash-object", "--stdin").strip())
    records = "".join(
        f"{entry.mode} {entry.blob}\t{path}\0" if entry else f"0 {no_blob}\t{path}\0" for path, entry in entries.items()
    )
    done = repo.attempt("update-index", "-z", "--index-info", stdin=os.fsencode(records), env=env)
    if done.returncode or b"Ignoring path" in done.stderr:
        raise GitError(f"git update-index failed: {error_text(done.stderr)}")


def without_filters(repo: Repo) -> dict[str, str]:
    """Git runs the clean filter of any recently changed file whenever it writes an index."""
    keys = repo.setting("config", "-z", "--name-only", "--get-regexp", r"^filter\.", may_be_unset=True)
    return with_config(dict.fromkeys(os.fsdecode(keys).split("\0")[:-1], ""))
