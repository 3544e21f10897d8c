"""Every open flag in one list, to filter, to go to one, or to decide several at once."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from textual import events
from textual.app import ComposeResult

from trimreview.errors import Refused
from trimreview.model.finding import Finding, FindingRef
from trimreview.model.report import by_score
from trimreview.screens.dialogs import Dialog, following
from trimreview.tui.keys import key, keys_of
from trimreview.tui.state import ViewState
from trimreview.tui.typing_guard import TypingGuard
from trimreview.widgets import detail, styles
from trimreview.widgets.field_list import Field, FieldList
from trimreview.widgets.flag_rows import FlagRows
from trimreview.wording import count

Verbs = Mapping[str, Callable[[tuple[Finding, ...]], object]]  # by the name of their key


class Group(StrEnum):
    OPEN = "open"
    REST = "less likely"
    CLEARED = "cleared by the model"
    UNREAD = "let go unread"
    NOTICES = "notices"

    def of(self, state: ViewState) -> Sequence[Finding]:
        report = state.report
        return {
            Group.OPEN: by_score([*report.open_flags, *report.postponed]),
            Group.REST: state.queue.rest,
            Group.CLEARED: report.cleared,
            Group.UNREAD: report.left_unread,
            Group.NOTICES: report.notices,
        }[self]


@dataclass
class FlagFilter:
    place: str | None = None
    kind: str | None = None
    group: Group = Group.OPEN

    def admits(self, flag: Finding) -> bool:
        return self.place in (None, flag.trim.place) and self.kind in (None, flag.assessment.kind)


class FlagList(Dialog[Callable[[], object]]):
    """Its answer is what to do once it has closed."""

    DEFAULT_CLASSES = "page"

    def __init__(
        self,
        state: ViewState,
        chosen: FlagFilter,
        typing: TypingGuard,
        staying: Verbs,
        leaving: Verbs,
        undo: Callable[[], None],
    ) -> None:
        """The verbs that may ask a question are those that leave the list."""
        filters = [("2", "kind"), ("3", "group")]
        if state.snapshot.has_several:
            filters.insert(0, ("1", "place"))
        verbs = [(key(name), name) for name in (*leaving, *staying) if keys_of(name)]
        super().__init__("", ("enter", "go"), ("space", "mark"), ("a", "all"), *verbs, *filters)
        self._state, self._filter, self._typing = state, chosen, typing
        self._flags: list[Finding] = []
        self._marked: set[FindingRef] = set()
        self._at = 0
        self._rows, self._about = FlagRows(), FieldList(id="about", indent=10)
        self._keys: dict[str, Callable[[], object]] = {
            **dict.fromkeys(keys_of("down"), partial(self._move, 1)),
            **dict.fromkeys(keys_of("up"), partial(self._move, -1)),
            "pagedown": lambda: self._move(self._rows.size.height),
            "pageup": lambda: self._move(-self._rows.size.height),
            "enter": self._go_to,
            "space": self._mark,
            "a": self._mark_all,
            "1": self._next_place,
            "2": self._next_kind,
            "3": self._next_group,
            **dict.fromkeys((*keys_of("list"), *keys_of("quit")), self.dismiss),
            **dict.fromkeys(keys_of("undo"), partial(self._after_a_pause, undo)),
            **{k: partial(self._decide, verb, stay=True) for name, verb in staying.items() for k in keys_of(name)},
            **{k: partial(self._decide, verb, stay=False) for name, verb in leaving.items() for k in keys_of(name)},
        }

    def body(self) -> ComposeResult:
        yield from (self._rows, self._about)

    def on_mount(self) -> None:
        self._draw(self._state.finding)
        self.set_interval(0.5, self._draw)  # places and refusals arrive meanwhile

    def on_key(self, pressed: events.Key) -> None:
        self._typing.note(pressed, self._keys)
        if self.is_active and (action := self._keys.get(pressed.key)):
            pressed.stop().prevent_default()
            try:
                action()
            except Refused as refusal:
                self.notify(str(refusal), severity="warning", markup=False)
            self._draw()

    def on_virtual_list_clicked(self, click: FlagRows.Clicked) -> None:
        if click.source is self._rows:
            self._at = click.row
            self._draw()

    @property
    def _all(self) -> Sequence[Finding]:
        return self._filter.group.of(self._state)

    def _draw(self, wanted: Finding | None = None) -> None:
        """The cursor keeps its flag while others come and go."""
        here = wanted or next(iter(self._flags[self._at :]), None)
        every, places = self._all, self._state.snapshot.places
        self._flags = list(filter(self._filter.admits, every))
        refs = [flag.ref for flag in self._flags]
        self._marked.intersection_update(refs)
        self._at = refs.index(here.ref) if here and here.ref in refs else max(0, min(self._at, len(refs) - 1))
        names = {key: str(place.identity) for key, place in places.items()} if len(places) > 1 else {}
        self._rows.show(self._flags, self._at, frozenset(self._marked), names)
        chosen = self._filter
        filters = [names.get(chosen.place or ""), chosen.kind, None if chosen.group is Group.OPEN else chosen.group]
        self.box.border_title = styles.line(
            count(len(every), "flag") if len(refs) == len(every) else f"{len(refs):,} of {count(len(every), 'flag')}",
            *((f" · {name}", styles.DOUBTFUL) for name in filters if name),
            (f" · {len(self._marked)} marked" if self._marked else "", styles.KEY),
        )
        none_left = [Field.of("", ("No flag is left here.", styles.MUTED))]
        about = detail.summary_fields(self._flags[self._at]) if self._flags else none_left
        if about != self._about.fields:
            self._about.show(about)

    def _move(self, step: int) -> None:
        self._at = max(0, min(self._at + step, len(self._flags) - 1))

    def _go_to(self) -> None:
        if self._flags:
            self.answer(partial(self._state.go_to, self._flags[self._at]))

    def _mark(self) -> None:
        if self._flags:
            self._marked ^= {self._flags[self._at].ref}
        self._move(1)

    def _mark_all(self) -> None:
        every = {flag.ref for flag in self._flags if flag.is_open}
        self._marked = set() if self._marked == every else every

    def _next_place(self) -> None:
        places = [None, *dict.fromkeys(flag.trim.place for flag in self._all)]
        self._filter.place = following(places, self._filter.place)

    def _next_kind(self) -> None:
        kinds = [None, *sorted({flag.assessment.kind for flag in self._all})]
        self._filter.kind = following(kinds, self._filter.kind)

    def _next_group(self) -> None:
        groups = [group for group in Group if group is Group.OPEN or group.of(self._state)]
        self._filter.group = following(groups, self._filter.group)

    def _after_a_pause(self, action: Callable[[], object]) -> None:
        self._typing.require_a_pause()
        action()

    def _decide(self, verb: Callable[[tuple[Finding, ...]], object], *, stay: bool) -> None:
        """The marked flags, or else the one under the cursor."""
        marked = tuple(flag for flag in self._flags if flag.ref in self._marked)
        if not (flags := marked or tuple(self._flags[self._at : self._at + 1])):
            raise Refused("No flag is left here.")
        self._after_a_pause(partial(verb, flags) if stay else partial(self.answer, partial(verb, flags)))
        self._marked.clear()
