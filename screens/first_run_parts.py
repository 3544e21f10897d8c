"""The files and the restores of a first run: each in brief, and as a list in which it can be changed."""

from collections import Counter
from collections.abc import Mapping, Sequence

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import OptionList, Static

from trimreview.config.model import INSTRUCTION_FILES, Role
from trimreview.screens.dialogs import Dialog, following
from trimreview.session.first_run import Home, PlaceSetup
from trimreview.widgets import styles
from trimreview.wording import count

Setups = Mapping[str, PlaceSetup]  # by the place's name
_ROLES = (Role.HANDOFF, Role.TASKS, Role.MEMORY, Role.ARCHIVE, Role.SUMMARIES)
_RESTORED = {Role.MEMORY: "rules", Role.TASKS: "tasks"}
_MOST_LINES = 5


def files_in_brief(setups: Setups, width: int) -> list[Content]:
    """A line for each role or, with several places, for each place."""
    lines = []
    for name, setup in setups.items():
        files = setup.files()
        roles = {role: [path for path in files if files[path] is role] for role in (*_ROLES, None)}
        found = {str(role or "left out"): paths for role, paths in roles.items() if paths}
        if len(setups) == 1:
            lines += [styles.line((f"{role:10}", styles.MUTED), _some(own, width - 10)) for role, own in found.items()]
        else:
            lines.append(_in_one_line(f"{name:{max(map(len, setups))}}", found, width))
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [styles.text(f"and {len(lines) - _MOST_LINES + 1} more", styles.MUTED)]
    if setups and not lines:
        return [styles.text("None is committed.", styles.MUTED)]
    return [styles.fitted(line, width) for line in lines]


def _in_one_line(name: str, found: Mapping[str, Sequence[str]], width: int) -> Content:
    """With counts in place of the files' names, where those do not fit."""
    named = (styles.line((f"{role} ", styles.MUTED), _one_or_count(own)) for role, own in found.items())
    counted = (styles.line((f"{role} ", styles.MUTED), str(len(own))) for role, own in found.items())
    full, short = (Content("  ").join([styles.text(name, styles.NAME), *parts]) for parts in (named, counted))
    return full if full.cell_length <= width else short


def _some(paths: Sequence[str], width: int) -> str:
    for shown in range(min(len(paths), 5), 0, -1):
        text = ", ".join(paths[:shown]) + (f" and {len(paths) - shown:,} more" if paths[shown:] else "")
        if len(text) <= width:
            return text
    return _one_or_count(paths)


def _one_or_count(paths: Sequence[str]) -> str:
    return count(len(paths), "file") if paths[1:] else paths[0].rpartition("/")[2]


def homes_in_brief(setups: Setups) -> list[Content]:
    """An instruction file is always shown, since accepting the screen opens it to restores."""
    homes, lines = [home for setup in setups.values() for home in setup.homes()], []
    for role, what in _RESTORED.items():
        if not (own := [_where(home) for home in homes if home.role is role]):
            continue
        counts = Counter(path.rpartition("/")[2] for path in own) if own[1:] else Counter(own)
        names = [name for name in counts if name.lower() in INSTRUCTION_FILES]
        others = [name for name, _ in counts.most_common() if name not in names]
        room = max(1, 2 - len(names))
        parts = [f"{name} in {counts[name]}" if counts[name] < len(own) else name for name in (*names, *others[:room])]
        parts += [f"others in {sum(counts[name] for name in others[room:])}"] if others[room:] else []
        lines.append(styles.line((f"{what + ' to':10}", styles.MUTED), ", ".join(parts)))
    return lines


def _where(home: Home) -> str:
    return home.path or "the file they left"


class _Changeable(Dialog[None]):
    """Enter gives a row its next value."""

    def __init__(self, title: str, question: str, setups: Setups) -> None:
        super().__init__(title, ("enter", "changes it"), ("escape", "back"))
        self._question, self.setups = question, setups
        self._list = OptionList(*self.rows())

    def rows(self) -> list[Content]:
        raise NotImplementedError

    def change(self, at: int) -> None:
        raise NotImplementedError

    def place(self, name: str) -> Content:
        return styles.text(f"{name}  " if len(self.setups) > 1 else "", styles.NAME)

    def body(self) -> ComposeResult:
        yield Static(styles.text(self._question, styles.MUTED), classes="question")
        yield self._list

    def on_key(self, key: events.Key) -> None:
        if self.was_typed_blind(key):
            key.stop().prevent_default()

    def on_option_list_option_selected(self, chosen: OptionList.OptionSelected) -> None:
        at = chosen.option_index
        self.change(at)
        self._list.replace_option_prompt_at_index(at, self.rows()[at])


class FileRoles(_Changeable):
    def __init__(self, setups: Setups) -> None:
        question = "Trims of a handoff, tasks and memory are reviewed. An archive and summaries are only searched."
        super().__init__("Files", question, setups)

    def _files(self) -> list[tuple[str, str, Role | None]]:
        return [(name, path, role) for name, setup in self.setups.items() for path, role in setup.files().items()]

    def rows(self) -> list[Content]:
        return [
            styles.line((f"{role or 'left out':11}", styles.STRONG), self.place(name), path)
            for name, path, role in self._files()
        ]

    def change(self, at: int) -> None:
        name, path, role = self._files()[at]
        setup = self.setups[name]
        setup.give_role(path, following([*_ROLES, None] if setup.may_leave_out(path) else _ROLES, role))


class Homes(_Changeable):
    def __init__(self, setups: Setups) -> None:
        question = "A file that instructs every agent, such as CLAUDE.md, is written only if you name it here."
        super().__init__("Restores", question, setups)

    def _homes(self) -> list[tuple[str, Home]]:
        return [(name, home) for name, setup in self.setups.items() for home in setup.homes()]

    def rows(self) -> list[Content]:
        return [
            styles.line(
                self.place(name),
                f"{home.seat}: " if self.setups[name].has_several_seats else "",
                f"{_RESTORED[home.role]} to ",
                (_where(home), styles.STRONG),
                ("" if home.options[1:] else "  (the only choice)", styles.MUTED),
            )
            for name, home in self._homes()
        ]

    def change(self, at: int) -> None:
        name, home = self._homes()[at]
        self.setups[name].name_home(home, following(home.options, home.path))
