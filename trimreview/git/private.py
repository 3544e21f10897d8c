"""Where files outside git have their history: in the user's data folder, so that their own folder gains nothing."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from trimreview.folders import own_folder

ORIGIN = "origin.json"  # in a history of untracked files: their repository's git folder, and their work tree


def private_git_dir(folder: Path, *, untracked: bool = False) -> Path:
    """That of a whole folder, or of the `untracked` files in a work tree."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:16]
    return own_folder("data") / ("untracked" if untracked else "folders") / name


def folder_with_private_history(start: Path) -> Path | None:
    """The one around this path, unless a real repository is nearer."""
    real = Path(os.path.realpath(start))
    for folder in (real, *real.parents):
        if (private_git_dir(folder) / "HEAD").is_file():
            return folder
        if os.path.lexists(folder / ".git"):
            break
    return None


def is_codex_memory(folder: Path) -> bool:
    """Codex makes its `.git` anew after each consolidation, so only a private history shows what went."""
    home = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
    return os.path.realpath(folder) == os.path.realpath(home / "memories")


def histories_of_removed_work_trees(common_dir: Path) -> Iterator[tuple[Path, Path]]:
    """Those of their untracked files, each with the folder that it was of."""
    for file in sorted((own_folder("data") / "untracked").glob(f"*/{ORIGIN}")):
        with suppress(OSError, ValueError):
            repository, folder = json.loads(file.read_bytes())
            if repository == str(common_dir) and not os.path.lexists(Path(folder, ".git")):
                yield file.parent.resolve(), Path(folder)
