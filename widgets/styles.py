"""Text styles by meaning, and the one way in which a repository's text reaches the screen."""

from textual.content import Content

from trimreview.judging.verdict import Fate
from trimreview.model.finding import Finding, Status
from trimreview.wording import visible

MUTED = "$muted"
FAINT = "$faint"
STRONG = "bold"
KEY = "bold $primary"
BAD = "bold $error"
DOUBTFUL = "bold $warning"
GOOD = "bold $success"
NAME = "$secondary"

# Tints say nothing without colour, so the words that differ have a text style too.
REMOVED, REMOVED_WORDS = "on $removed", "bold underline on $removed-words"
ADDED, ADDED_WORDS = "on $added", "bold on $added-words"
SELECTED = "on $removed-selected"
CURSOR = "on $cursor"

LEGEND = (
    ("!", BAD, "lost: no file of the record holds it"),
    ("~", DOUBTFUL, "weakened: it survives, without a part that mattered"),
    ("?", NAME, "a notice: worth a look, and needs no decision"),
    ("✓", GOOD, "decided"),
    ("»", DOUBTFUL, "kept for the next review"),
    ("↺", GOOD, "recovered by a later commit"),
    ("=", MUTED, "repeats a flag or a decision, here or on another branch"),
    ("○", MUTED, "cleared by the model"),
    ("·", MUTED, "let go unread"),
    ("-", MUTED, "harmless"),
    ("△", "$warning", "the file was near its cap"),
    ("▲", "$error", "the file was over its cap"),
)
_MARKS = {mark: Content.styled(mark, style) for mark, style, _ in LEGEND}
_BY_STATUS = {
    Status.CLEAR: "-",
    Status.RECOVERED: "↺",
    Status.DUPLICATE: "=",
    Status.CLEARED: "○",
    Status.LATER: "»",
    Status.UNREAD: "·",
}


def text(words: str, style: str = "") -> Content:
    """Never parsed as markup, and with no control character left in it."""
    return Content.styled(visible(words), style) if style else Content(visible(words))


def line(*parts: str | tuple[str, str] | Content) -> Content:
    pieces = (
        part if isinstance(part, Content) else text(part) if isinstance(part, str) else text(*part) for part in parts
    )
    return Content.assemble(*pieces)


def fitted(content: Content, width: int) -> Content:
    """Exactly one line of this many cells."""
    single = Content(content.plain.replace("\n", "␊"), list(content.spans))
    return single.truncate(width, ellipsis=True, pad=True) if width > 0 else Content()


def spread(left: Content, right: Content, width: int) -> Content:
    """Both ends of a line. The left gives way."""
    gap = " " if right else ""
    return fitted(left, width - right.cell_length - len(gap)) + gap + right


def cursor_bar(shown: bool) -> Content:
    return text("▌", KEY) if shown else text(" ")


def mark(finding: Finding | None) -> Content:
    if not finding:
        return _MARKS["-"]
    if finding.is_open:
        return _MARKS["~" if finding.shown_fate is Fate.WEAKENED else "!"]
    return _MARKS["?" if finding.is_notice else _BY_STATUS.get(finding.status, "✓")]
