"""A place is one line of work to review: a work tree, a branch that has none, or a folder outside git."""

from dataclasses import dataclass, field
from pathlib import Path

LOCAL, REMOTE = "refs/heads/", "refs/remotes/"


@dataclass(frozen=True)
class Place:
    folder: Path
    ref: str = ""  # a branch that is not checked out. With none, the folder's own HEAD.
    start: str = field(default="", compare=False)  # the remote's branch, read until a decision has made `ref`
    config: Path | None = None  # a file to use in place of the repository's own

    @property
    def key(self) -> str:
        return f"{self.folder}\n{self.ref}"


def short_name(ref: str) -> str:
    return ref.removeprefix(LOCAL).removeprefix(REMOTE) if ref.startswith("refs/") else f"detached at {ref[:7]}"
