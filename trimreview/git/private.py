"""Where files outside git have their history: in the user's data folder, so that their own folder gains nothing."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_data_path


def private_git_dir(folder: Path, *, untracked: bool = False) -> Path:
    """That of a whole folder, or of the `untracked` files in a work tree."""
    name = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:16]
    return user_data_path("trimreview") / ("untracked" if untracked else "folders") / name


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
