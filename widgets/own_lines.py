"""A card's own lines, before and after, side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.content import Content, Span

from trimreview.judging.verdict import Fate
from trimreview.model.finding import Finding
from trimreview.widgets import styles
from trimreview.widgets.abridging import abridged, first_words, word_count
from trimreview.widgets.diff_rows import Row, changed_words
from trimreview.widgets.virtual_list import VirtualList
from trimreview.widgets.wrapping import Breaks, breaks, cut
from trimreview.wording import one_line, visible

_GUTTER = 8  # columns
_NEIGHBOUR = 8  # words


class Side(NamedTuple):
    text: Content = Content()
    line: int | None = None
    mark: Content = Content(" ")
    style: str = styles.MUTED


Pair = tuple[Side, Side]


def own_lines(flag: Finding, rows: Sequence[Row], most_words: int) -> list[Pair]:
    """`rows` are those of its trim's whole diff. An unchanged neighbour is shown if there are words to spare."""
    places = [at for at, row in enumerate(rows) if row.finding == flag.number]
    path, line, text = _successor(flag, rows[places[0]] if places else Row())
    old, new = _flowed(flag.item.text), _flowed(text)
    went, came = changed_words(old, new) if new else ([], [])
    runs = ((old.find(run), len(run)) for run in map(_flowed, flag.assessment.vanished[:50]))
    went = [(start, start + length) for start, length in runs if start >= 0 and length < 0.9 * len(old)] or went
    each = most_words // 2 if new else most_words
    before = abridged(Content(old, [Span(*run, styles.REMOVED_WORDS) for run in went]), each)
    after = abridged(Content(new, [Span(*run, styles.ADDED_WORDS) for run in came]), each)
    own = (
        Side(before, flag.item.start, styles.mark(flag), styles.REMOVED),
        Side(after, line, styles.text("+", styles.GOOD), styles.ADDED) if new else Side(),
    )
    section = "".join(f" › {first_words(heading, 5)}" for heading in flag.item.headings[1:][-1:])
    titles = (
        Side(styles.line((one_line(flag.trim.path), styles.NAME), f"{section}, before")),
        Side(styles.line((one_line(path), styles.NAME), ", after") if path != flag.trim.path else styles.text("after")),
    )
    if not places or most_words - word_count(f"{before} {after}") < 4 * _NEIGHBOUR:
        return [titles, own]
    return [titles, *_unchanged(rows[: places[0]][-1:]), own, *_unchanged(rows[places[-1] + 1 :][:1])]


def _successor(flag: Finding, row: Row) -> tuple[str, int | None, str]:
    """The path, line and text of what the item became."""
    verdict = flag.assessment
    if verdict.fate is Fate.WEAKENED and verdict.evidence:
        return verdict.evidence[0].path, verdict.evidence[0].line, verdict.evidence[0].text
    if row.paired and row.new:
        return flag.trim.new_path, row.new.start, row.new.text
    return flag.trim.path, None, ""


def _unchanged(rows: Sequence[Row]) -> list[Pair]:
    pairs = []
    for row in rows:
        if row.old and row.new and not row.changed:
            text = styles.text(first_words(row.new.text, _NEIGHBOUR))
            pairs.append((Side(text, row.old.start), Side(text, row.new.start)))
    return pairs


def _flowed(text: str) -> str:
    return visible(" ".join(text.split()))


class OwnLines(VirtualList):
    def __init__(self) -> None:
        super().__init__()
        self._pairs: Sequence[Pair] = ()
        self._lines: list[list[Breaks]] = []

    def show(self, pairs: Sequence[Pair]) -> None:
        self._pairs = pairs
        self.lay_out()
        self.reveal(range(0), from_top=True)

    @property
    def _text_width(self) -> int:
        return (self.width - 1) // 2 - _GUTTER

    def heights(self) -> list[int]:
        self._lines = [[breaks(side.text.plain, self._text_width) for side in pair] for pair in self._pairs]
        return [max(map(len, lines)) for lines in self._lines]

    def paint(self, row: int, number: int) -> Content:
        sides = zip(self._pairs[row], self._lines[row], strict=True)
        return styles.text("│", styles.FAINT).join(self._side(side, lines, number) for side, lines in sides)

    def _side(self, side: Side, lines: Breaks, number: int) -> Content:
        gutter = Content() if number else styles.line(" ", side.mark, (f"{side.line or '':>4}", styles.FAINT))
        text = styles.fitted(gutter, _GUTTER - 1) + cut(side.text, lines, number, self._text_width + 1)
        return text.stylize_before(side.style)
