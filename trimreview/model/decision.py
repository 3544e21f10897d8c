"""A decision as its file holds it. It names items by hash, and never by their text."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from trimreview.git.repo import STORE
from trimreview.wording import count

FOLDER = f"{STORE}/decisions/"


class Action(StrEnum):
    RESTORE = "restore"
    STALE = "stale"
    CLOSE = "close"
    SIGNOFF = "signoff"
    UNDO = "undo"
    LATER = "later"
    PIN = "pin"
    UNREAD = "unread"


SETTLING = (Action.RESTORE, Action.STALE, Action.CLOSE)
_VERBS = {
    Action.RESTORE: "restored",
    Action.STALE: "marked stale",
    Action.CLOSE: "closed",
    Action.LATER: "kept for later",
    Action.PIN: "pinned",
    Action.UNREAD: "left unread",
}


class Target(Struct, frozen=True):
    """An item that was decided. The commit is only a hint, since a rebase changes it."""

    key: str
    commit: str
    path: str
    seat: str
    kind: str
    section: str = ""  # a hash of its heading


class Wording(Struct, frozen=True):
    """One version of an item, and the file that held it."""

    path: str
    key: str


class Hunk(Struct, frozen=True):
    """Lines that a decision replaced, as hashes: enough to find them again and take the change back."""

    line: int  # from 0, in the file as the decision left it
    above: str
    removed: tuple[str, ...]
    added: tuple[str, ...]


class FileEdit(Struct, frozen=True):
    path: str
    created: bool
    wrote: tuple[str, ...]  # item keys
    dropped: tuple[str, ...]
    hunks: tuple[Hunk, ...]


class SignedTrim(Struct, frozen=True):
    commit: str
    path: str
    keys: str  # the first characters of each item key, by which the trim is known after a rebase


class Watch(Struct, frozen=True):
    """An item that was safe at a sign-off only for now. While its proof stands, it needs no second look."""

    key: str
    commit: str
    path: str
    proof: str = ""  # a commit that must stay in the history
    copy_path: str = ""
    copy_key: str = ""
    decision: str = ""  # one that must stay in force


class Start(Struct, frozen=True):
    """Where a review began: after these commits or, once a rebase has replaced them, at this time."""

    after: tuple[str, ...]
    time: int


class Decision(Struct, frozen=True, omit_defaults=True):
    action: Action
    name: str = ""
    sequence: int = 0
    time: str = ""
    by: str = ""
    agent: str = ""  # the tool in whose shell it was made
    items: tuple[Target, ...] = ()  # for a sign-off, those that it waives
    repeats: tuple[Target, ...] = ()  # the other items of their cards
    cleared: tuple[Target, ...] = ()  # among a sign-off's trims, the flags that a model had taken away
    edits: tuple[FileEdit, ...] = ()
    evidence: str = ""
    trims: tuple[SignedTrim, ...] = ()
    began: Start | None = None
    undoes: str = ""
    watched: tuple[Watch, ...] = ()
    config: str = ""  # the blob of the config that was committed at a sign-off, or "none"
    accepted: tuple[str, ...] = ()  # changes that narrowed the config
    accepted_until: float = 0  # and every one that was made by this time
    unread: tuple[str, ...] = ()  # the blobs of old versions that could not be read
    unread_flags: int = 0  # among a sign-off's trims, which nobody has judged
    pinned: tuple[Wording, ...] = ()  # the items as a restore wrote them, or as a pin found them
    watches_decisions: bool = True  # whether `watched` names those that a sign-off rests on
    accepts_first_config: bool = False  # without naming it

    @property
    def path(self) -> str:
        return f"{FOLDER}{self.name}.json"

    @property
    def seconds(self) -> float:
        """A file that gives no time counts as made just now."""
        try:
            return datetime.fromisoformat(self.time).timestamp()
        except ValueError:
            return datetime.now().timestamp()

    @property
    def who(self) -> str:
        return self.by.partition(" <")[0]

    @property
    def when(self) -> str:
        return datetime.fromtimestamp(self.seconds).strftime("%a %d %b %Y %H:%M")

    @property
    def what(self) -> str:
        if self.action is Action.UNDO:
            return f"undid {self.undoes}"
        if self.action is Action.SIGNOFF:
            waived = f", waiving {count(len(self.items), 'flag')}" if self.items else ""
            unread = f", with {count(self.unread_flags, 'flag')} let go unread" if self.unread_flags else ""
            return f"signed off {count(len(self.trims), 'trim')}{waived}{unread}"
        verb = _VERBS[self.action]
        sources = ", ".join(dict.fromkeys(f"{target.path} at {target.commit[:7]}" for target in self.items))
        return f"{verb} {count(len(self.items), 'item')} from {sources}" + (
            f": {self.evidence}" if self.evidence else ""
        )

    def __str__(self) -> str:
        shell = f", in an agent's shell ({self.agent})," if self.agent else ""
        return f"{self.when}: {self.by}{shell} {self.what}"


def is_decision(path: str) -> bool:
    return path.startswith(FOLDER) and path.endswith(".json")
