"""Pages that are only read: the help, and what the record is made of."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from trimreview.screens.dialogs import Dialog
from trimreview.tui.keys import PALETTE, keys_of, shown, spellings
from trimreview.tui.snapshot import Combined, Snapshot
from trimreview.widgets import styles
from trimreview.widgets.detail import waiting_fields
from trimreview.widgets.field_list import Field, FieldList
from trimreview.widgets.summary import cap_use
from trimreview.widgets.troubles import trouble_fields

_GAP = Field.of("")


class Page(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,question_mark,i,enter", "dismiss")]

    def __init__(self, title: str, fields: Sequence[Field]) -> None:
        super().__init__(title, ("pagedown", "more"), ("escape", "back"))
        self._fields = fields

    def body(self) -> ComposeResult:
        yield FieldList(self._fields).with_arrow_keys()


def _key_field(name: str, meaning: str) -> Field:
    return Field.of(styles.text(" ".join(spellings(name)), styles.KEY), meaning)


def help_fields(essential: Mapping[str, str], groups: Mapping[str, Mapping[str, str]]) -> Iterator[Field]:
    """Each key is given as its name and its meaning."""
    yield Field.of("", ("A morning needs only these", styles.STRONG))
    yield from (_key_field(name, meaning) for name, meaning in essential.items())
    for group, keys in groups.items():
        if others := [name for name in keys if keys_of(name) and name not in essential]:
            yield from (_GAP, Field.of("", (group, styles.STRONG)))
            yield from (_key_field(name, keys[name]) for name in others)
    yield Field.of(styles.text(PALETTE, styles.KEY), "The palette: pin, push, range, second opinion and more")
    yield Field.of(styles.text("ctrl+z", styles.KEY), "Go to the shell; fg comes back")
    yield from (_GAP, Field.of("", ("Marks", styles.STRONG)))
    yield from (Field.of(styles.text(mark, style), meaning) for mark, style, meaning in styles.LEGEND)
    yield Field.of("● 2  ↑1 ↓3", "two open flags; one commit ahead of the remote, and three behind")


def record_fields(combined: Combined, snapshot: Snapshot) -> Iterator[Field]:
    """The troubles of every place, and the files of this one."""
    if troubles := trouble_fields(combined, snapshot):
        yield from (*troubles, _GAP)
    if waiting := waiting_fields(combined.report.waiting):
        yield from (*waiting, _GAP)
    yield Field.of("Place", (str(snapshot.identity), styles.STRONG), (f"  {snapshot.identity.folder}", styles.MUTED))
    if not snapshot.session:
        return
    overview = snapshot.session.overview()
    source, none = overview.config.source, f"None is asked. Press {shown('second_opinion')} to set one up."
    yield Field.of("Config", source or "None, so these files were detected. `trimreview init` writes them down.")
    yield Field.of("Model", str(snapshot.report.opinions or none))
    for seat, roles in overview.described.items():
        yield from (_GAP, Field.of("Seat", (seat, styles.STRONG)))
        yield from (Field.of(role, (", ".join(paths), styles.NAME)) for role, paths in roles.items() if paths)
        for file in (file for file in snapshot.cap_usage if file.seat == seat):
            yield Field.of("Cap", cap_use(file), (f"  {file.path}", styles.MUTED))
            if file.last:
                yield Field.of("", (file.next_to_fall, styles.DOUBTFUL if file.at_risk else styles.MUTED))
    yield from (Field.of("Outside", (pattern, styles.NAME)) for pattern in overview.config.outside_memory)
