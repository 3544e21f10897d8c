"""A line of keys and what they do."""

from textual.content import Content
from textual.style import Style

from trimreview.tui.keys import spelling
from trimreview.widgets import styles


def hints(*pairs: tuple[str, str], gap: int = 3) -> Content:
    """Keys and what they do. Each answers to a click too."""
    named = (
        styles.line((spelling(key), styles.KEY), (f" {meaning}", styles.MUTED)).stylize(
            Style.from_meta({"@click": f"app.simulate_key({key!r})"})
        )
        for key, meaning in pairs
    )
    return Content(" " * gap).join(named)
