"""A place is one line of work to review: a work tree, its untracked files, a branch, or a folder outside git."""

from dataclasses import dataclass, field
from pathlib import Path

LOCAL, REMOTE = "refs/heads/", "refs/remotes/"
UNTRACKED = ":untracked"  # stands where a branch's name would. Git allows no such name.


@dataclass(frozen=True)
class Place:
    folder: Path
    ref: str = ""  # a branch that is not checked out. With none, the folder's own HEAD.
    start: str = field(default="", compare=False)  # the remote's branch, read until a decision has made `ref`
    config: Path | None = None  # a file to use in place of the repository's own
    untracked: bool = False  # the record files that git does not track, which have a private history

    @property
    def key(self) -> str:
        return f"{self.folder}\n{UNTRACKED if self.untracked else self.ref}"


def short_name(ref: str) -> str:
    return ref.removeprefix(LOCAL).removeprefix(REMOTE) if ref.startswith("refs/") else f"detached at {ref[:7]}"
