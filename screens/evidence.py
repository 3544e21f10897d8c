"""The evidence for a card, and a passage in its file."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from trimreview.errors import TrimreviewError
from trimreview.judging.verdict import Evidence
from trimreview.model.finding import Finding
from trimreview.record.document import Document
from trimreview.screens.dialogs import Dialog
from trimreview.tui.keys import shown
from trimreview.tui.previewer import Preview
from trimreview.widgets import styles
from trimreview.widgets.detail import finding_fields, origin_fields, place
from trimreview.widgets.field_list import Field, FieldList
from trimreview.widgets.restore_preview import plan_fields


class Details(Dialog[Finding]):
    """All that the card leaves out. Its answer asks for the passages in their files."""

    DEFAULT_CLASSES = "page"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("v,enter", "open"), Binding("q", "dismiss")]

    def __init__(self, finding: Finding, preview: Preview) -> None:
        moves = [("enter", "open the evidence in its file")] if finding.passages else []
        super().__init__("Evidence", *moves, ("escape", "back"))
        self._finding, self._preview = finding, preview

    def body(self) -> ComposeResult:
        known = [*finding_fields(self._finding, in_full=True), *origin_fields(self._preview)]
        plan = plan_fields(self._preview, shown("restore"), in_full=True)
        yield FieldList([*known, Field.of(""), *plan], indent=10).with_arrow_keys()

    def action_open(self) -> None:
        self.dismiss(self._finding if self._finding.passages else None)


class EvidenceViewer(Dialog[None]):
    DEFAULT_CLASSES = "page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n,v", "step(1)"),
        Binding("p", "step(-1)"),
        Binding("q,enter", "dismiss"),
    ]

    def __init__(self, passages: Sequence[Evidence], read: Callable[[str], Document], when: str) -> None:
        """`when` names the version that `read` gives."""
        moves = [("n", "next passage")] if len(passages) > 1 else []
        super().__init__("", *moves, ("escape", "back"))
        self._passages, self._read, self._when, self._at = passages, read, when, 0
        self._file = FieldList().with_arrow_keys()

    def body(self) -> ComposeResult:
        yield self._file

    def on_mount(self) -> None:
        self.action_step(0)

    def action_step(self, step: int) -> None:
        self._at = (self._at + step) % len(self._passages)
        passage = self._passages[self._at]
        which = f" · {self._at + 1} of {len(self._passages)}" if len(self._passages) > 1 else ""
        self.box.border_title = styles.line(place(passage), (f" {self._when}{which}", styles.MUTED))
        try:
            lines = self._read(passage.path).lines
        except TrimreviewError as error:
            self._file.show([Field.of("", (f"It cannot be read: {error}.", styles.BAD))])
            return
        held, digits = range(passage.line - 1, passage.line + passage.text.count("\n")), len(str(len(lines)))
        self._file.show(
            [
                Field(
                    styles.line(
                        styles.cursor_bar(at in held),
                        (f"{at + 1:>{digits}}", styles.KEY if at in held else styles.FAINT),
                    ),
                    styles.text(text),
                    f"bold {styles.CURSOR}" if at in held else "",
                )
                for at, text in enumerate(lines)
            ]
        )
        self._file.reveal(held, from_top=True)
