"""A trim, and the name that it goes by."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import NamedTuple

from msgspec import Struct

from trimreview.config.model import Role
from trimreview.git.history import Commit


class TrimRef(NamedTuple):
    commit: str
    path: str
    parent: str
    place: str


@dataclass(frozen=True, slots=True)
class PendingCommit(Commit):
    """The commit that the work tree or the index would make. Its id is only a name."""


@dataclass(frozen=True, slots=True)
class GoneCommit(Commit):
    """One that raised a flag, and that the history no longer has."""

    earlier: frozenset[str]  # the paths of the decisions on its flags that came before it

    @classmethod
    def of(cls, commit: Commit, earlier: Iterable[str]) -> "GoneCommit":
        return cls(**asdict(commit), earlier=frozenset(earlier))


class Trim(Struct, frozen=True, array_like=True):
    """One commit's change to one live file, in which something was deleted or reworded."""

    commit: Commit
    seat: str
    role: Role
    path: str  # before the trim
    new_path: str  # differs after a rename
    old: str  # blob ids
    new: str | None
    parent: str  # the commit that `old` is from
    keys: tuple[str, ...]  # of the items that it deleted or changed
    place: str  # its key. Two clones may have the same commit.

    @property
    def ref(self) -> TrimRef:
        return TrimRef(self.commit.id, self.path, self.parent, self.place)

    @property
    def is_committed(self) -> bool:
        return not isinstance(self.commit, PendingCommit)

    @property
    def is_gone(self) -> bool:
        return isinstance(self.commit, GoneCommit)
