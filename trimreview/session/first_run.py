"""What a first run asks about one place: its files' roles, where restores go, and where its review starts."""

import time
from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from trimreview.checkout.checkout import Checkout
from trimreview.config.backlog import find_backlog
from trimreview.config.choices import Choices, read_choices
from trimreview.config.model import INSTRUCTION_FILES, Config, FromNow, Role, Seat
from trimreview.deciding.sorting import destinations, keeps
from trimreview.deciding.task_files import task_file
from trimreview.formats.task import Task
from trimreview.git.branches import main_folder
from trimreview.git.write.checks import unwritable
from trimreview.judging.verdict import Kind
from trimreview.review.raised_file import RaisedFile
from trimreview.session.session import Session

_LIKELY_HOMES = 3  # of a seat's memory files, for the test of whether a rule lasts there


class Home(NamedTuple):
    """Where one seat's rules or tasks are restored."""

    seat: str
    role: Role
    path: str  # empty for the file that each was cut from
    options: list[str]


def is_new(checkout: Checkout) -> bool:
    """Whether nothing has been decided here, and the operator has not been asked about it."""
    return not checkout.ledger.decisions and read_choices(main_folder(checkout.repo)) is None


class PlaceSetup:
    """Make it on the place's own thread. Its `choices` are a proposal until they are saved."""

    def __init__(self, session: Session) -> None:
        checkout = session.checkout
        self.folder, self.is_new = main_folder(checkout.repo), is_new(checkout)
        self._config, self._files = checkout.config, sorted(checkout.files)
        self._left_out = list(session.overview().left_out)
        self._has_task_files = (
            task_file(Task("", "", ""), find_backlog(self._files, lambda _: ""), self._files) is not None
        )
        self._instructions = _instruction_files(checkout)
        seats = self._config.seats
        self.has_several_seats = len(seats) > 1
        likely = {p for s in seats for p in destinations(self._config, s, Role.MEMORY, self._files)[:_LIKELY_HOMES]}
        self._fleeting = {path for path in likely if not keeps(checkout, path, Kind.LESSON)}
        saved = read_choices(self.folder)
        self.choices = saved or Choices()
        self._changed: dict[tuple[str, Role], str] = {}
        self._proposes = saved is None  # an earlier answer stands

    @property
    def config(self) -> Config:
        return Choices(self.choices.roles).applied_to(self._config)

    def files(self) -> dict[str, Role | None]:
        """Those of the record, and with no role those that only look like part of it."""
        config = self.config
        listed = [path for path in self._files if self._config.listing(path)]
        return {path: config.role(path) for path in (*listed, *self._left_out)}

    def give_role(self, path: str, role: Role | None) -> None:
        if role:
            self.choices.roles[path] = role
        else:
            del self.choices.roles[path]

    def may_leave_out(self, path: str) -> bool:
        return path in self._left_out

    def homes(self) -> list[Home]:
        config = self.config
        return [self._home(config, seat, role) for seat in config.seats for role in (Role.MEMORY, Role.TASKS)]

    def name_home(self, home: Home, path: str) -> None:
        self._changed[home.seat, home.role] = path

    def _home(self, config: Config, seat: Seat, role: Role) -> Home:
        usual = destinations(config, seat, role, self._files)
        if role in seat.restore_to:
            return Home(seat.name, role, usual[0], usual)
        if role is Role.TASKS and self._has_task_files:
            usual.insert(0, "a file each")
        usual = [path for path in usual if path not in self._fleeting] or [""]
        guarded = [path for path in self._instructions if seat.lists(path) and config.role(path) is role]
        proposed = guarded[0] if guarded and self._proposes and not usual[0] else usual[0]
        return Home(seat.name, role, self._changed.get((seat.name, role), proposed), [*usual, *guarded])

    def accepted(self, tips: Sequence[str] = ()) -> Choices:
        """With `tips`, the review starts after these commits: that of its own branch, and then the others'."""
        choices = deepcopy(self.choices)
        for home in self.homes():
            if home.path != home.options[0] and home.path in home.options:
                choices.restore_to.setdefault(home.seat, {})[home.role] = home.path
        if tips:
            choices.start = FromNow(int(time.time()), tips[0], tuple(tips[1:]))
        return choices


def forget_open_flags(session: Session) -> None:
    """For a start from now. Or those that were raised while the operator chose would stay in the review."""
    file = RaisedFile(session.repo)
    if names := [standing.name for standing in file.standings()]:
        file.save([], {}, names)


def _instruction_files(checkout: Checkout) -> list[str]:
    """Those that can take a restore. The fullest comes first, since the others often only point to it."""
    named = (path for path in checkout.files if path.lower().rpartition("/")[2] in INSTRUCTION_FILES)
    documents = {path: checkout.readable(path) for path in named if checkout.config.is_live(path)}
    sizes = {path: len(own.text) for path, own in documents.items() if own and not unwritable(checkout.repo, path)}
    return sorted(sizes, key=lambda path: (path.count("/"), -sizes[path]))
