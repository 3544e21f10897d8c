"""The repository at one head: its history, its record and its decisions."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from trimreview.checkout.accepted_config import with_unaccepted_narrowings_undone
from trimreview.checkout.load import load_config, named_config
from trimreview.config.choices import read_choices
from trimreview.config.detection.files import is_text
from trimreview.config.loading import CONFIG_NAME
from trimreview.config.model import Config
from trimreview.git.branches import main_folder
from trimreview.git.history import History
from trimreview.git.place import Place
from trimreview.git.repo import STORE, Repo
from trimreview.git.trees import Files
from trimreview.history.documents import Documents
from trimreview.judging.cues import Reader, reader_for
from trimreview.ledger.ledger import Ledger, read_ledger
from trimreview.record.document import Document


@dataclass(frozen=True)
class Checkout:
    """It never moves, so looking at another branch cannot change where a decision is written."""

    repo: Repo
    config: Config
    documents: Documents
    reader: Reader
    history: History
    ledger: Ledger

    @classmethod
    def open(cls, place: Place) -> "Checkout":
        repo = Repo(place)
        history = History(repo, repo.head())
        return cls.of(repo, history, load_config(repo, history))

    @classmethod
    def of(cls, repo: Repo, history: History, config: Config) -> "Checkout":
        """A config that the operator named is trusted as it is, and so are their own choices."""
        documents = Documents(repo, config)
        ledger = _ledger(documents, history)
        if (
            not named_config(repo)
            and (wider := with_unaccepted_narrowings_undone(repo, history, ledger, config)) != config
        ):
            config, documents = wider, Documents(repo, wider)
            ledger = _ledger(documents, history)
        if (choices := read_choices(main_folder(repo))) and (chosen := choices.applied_to(config)) != config:
            config, documents = chosen, Documents(repo, chosen)
            ledger = _ledger(documents, history)
        return cls(repo, config, documents, reader_for(config.judging.cues), history, ledger)

    @cached_property
    def files(self) -> Files:
        return self.documents.files(self.history.head)

    def document(self, path: str) -> Document:
        """A file as it is committed here."""
        return self.documents.document(path, self.files.get(path))

    def readable(self, path: str) -> Document | None:
        """The same, or None if it cannot be read."""
        return self.documents.readable(path, self.files.get(path))

    def at(self, head: str | None) -> "Checkout":
        if head == self.history.head:
            return self
        history = History(self.repo, head, self.history)
        return replace(self, history=history, ledger=_ledger(self.documents, history))

    def may_need_another_config(self, earlier: "Checkout") -> bool:
        """Whether a commit since then edited the config or accepted an edit, or wrote a file to detect."""
        if self is earlier:
            return False
        new = self.history.age.keys() - earlier.history.age.keys()
        paths = {change.path for commit in new for change in self.history.changes(commit)}
        others = (path for path in paths if is_text(path) and not (self.config.listing(path) or path.startswith(STORE)))
        is_rewritten = earlier.history.head not in self.history.age
        has_signed = self.ledger.signoffs != earlier.ledger.signoffs
        return is_rewritten or has_signed or CONFIG_NAME in paths or (not self.config.source and any(others))

    def including(self, commits: Iterable[str]) -> "Checkout":
        """With commits of other branches in its history."""
        if others := sorted(set(commits) - self.history.age.keys()):
            return replace(self, history=History(self.repo, self.history.head, self.history, also=others))
        return self


def _ledger(documents: Documents, history: History) -> Ledger:
    ledger = read_ledger(documents.repo, history.head, history.age, documents.files)
    documents.waived = {blob for signoff in ledger.signoffs for blob in signoff.unread}
    return ledger
