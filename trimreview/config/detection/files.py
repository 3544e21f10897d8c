"""A file that may belong to the record, and what its name and folders say."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from trimreview.config.model import Role
from trimreview.record.items import fold

RULES = tomllib.loads(Path(__file__).with_name("names.toml").read_text(encoding="utf-8"))
PROSE = ("md", "markdown", "mdx", "mdc", "txt", "rst", "org")
DATA = ("json", "jsonl", "yaml", "yml")
_SKIPPED = frozenset(RULES["skip_folders"])
_WORD = re.compile(r"[^\W_]+")
_OFTEN = 3  # commits that make a file a living one


@dataclass
class File:
    path: str
    present: bool
    edits: int
    role: Role | None = None
    pattern: str = ""  # a glob that takes in its neighbours too, to list in place of the path
    stands_in: bool = False  # it is the handoff, if its seat has no clearer one
    is_notes: bool = False  # it is rewritten often, and speaks of what is next
    is_only_cut: bool = False  # nothing speaks for it but that it is cut again and again
    seat: str | None = None

    def __post_init__(self) -> None:
        *self.folders, self.name = self.path.split("/")
        self.title, _, ending = self.name.rpartition(".") if "." in self.name else (self.name, "", "")
        self.stem, self.ending = words_of(self.title), ending.lower()

    @property
    def living(self) -> bool:
        return self.edits >= _OFTEN

    @property
    def counts(self) -> bool:
        return self.present or self.living

    @property
    def is_among_documents(self) -> bool:
        """Deep in the product's own folders, where a name such as `context.md` may mean anything."""
        in_seat_folder = any(fold(folder) in RULES["seat_folders"] for folder in self.folders)
        return len(self.folders) > 1 and not self.folders[0].startswith(".") and not in_seat_folder

    @property
    def near_top(self) -> bool:
        return bool(self.seat) or len(self.folders) <= 1


def words_of(name: str) -> str:
    return " ".join(_WORD.findall(fold(name)))


def folder_role(folder: str) -> Role | None:
    return next((Role(role) for role, rule in RULES["folders"].items() if re.search(rule, words_of(folder))), None)


def role_named(stem: str) -> str | None:
    return next((role for role, rule in RULES["names"].items() if re.search(rule, stem)), None)


def is_text(path: str) -> bool:
    name = path.rpartition("/")[2]
    if "." not in name[1:]:
        return name.isupper() or name == path  # TODO, but no script in a folder
    return name.rpartition(".")[2].lower() in (*PROSE, *DATA)


def is_skipped(file: File) -> bool:
    if any(map(_is_template, (*file.folders, file.title))):
        return True
    folders = [fold(folder) for folder in file.folders]
    # A seat may well be called "tests".
    return any(
        folder in _SKIPPED and not (folder.startswith("test") and parent in RULES["seat_folders"])
        for parent, folder in zip(["", *folders], folders, strict=False)
    )


def _is_template(name: str) -> bool:
    """`task-template` is one, but a task called `fix-the-mail-template` is not."""
    words = words_of(name).split()
    rest = [word for word in words if word not in RULES["skip_words"]]
    return rest != words and (len(rest) <= 1 or bool(role_named(" ".join(rest))))


def is_unnamed_note(file: File) -> bool:
    """A file that only its place among the agents, and its history, speak for."""
    return file.stands_in and not file.role and not role_named(file.stem)
