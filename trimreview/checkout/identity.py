"""Which repository and branch a report is of."""

from pathlib import Path
from typing import NamedTuple

from trimreview.git.branches import main_folder
from trimreview.git.place import UNTRACKED, short_name
from trimreview.git.repo import Repo


class Identity(NamedTuple):
    folder: Path
    name: str
    ref: str = ""
    repository: Path | None = None  # its git folder, which its work trees and branches share
    is_private: bool = False

    @classmethod
    def of(cls, repo: Repo) -> "Identity":
        if repo.place.untracked:
            return cls(repo.root, repo.root.name, UNTRACKED, repo.common_dir, is_private=True)
        name = _folder_name(repo.root) if repo.is_private else main_folder(repo).name
        return cls(repo.root, name, repo.branch(), repo.common_dir, repo.is_private)

    @property
    def branch(self) -> str:
        if self.ref == UNTRACKED:
            return "untracked"
        return "" if self.is_private or not self.ref else short_name(self.ref)

    def __str__(self) -> str:
        return " · ".join(filter(None, [self.name, self.branch]))


def _folder_name(folder: Path) -> str:
    """Every tool's is called much the same, so the one above it tells them apart."""
    is_generic = folder.name in ("memory", "memories", "workspace")
    return f"{folder.parent.name.rpartition('-')[2].lstrip('.')}/{folder.name}" if is_generic else folder.name
