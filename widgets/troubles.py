"""What the banner warns of."""

from trimreview.git.place import REMOTE
from trimreview.tui.keys import shown
from trimreview.tui.snapshot import Combined, Snapshot
from trimreview.widgets import styles
from trimreview.widgets.field_list import Field
from trimreview.wording import count, first_few


def trouble_fields(combined: Combined, here: Snapshot | None) -> list[Field]:
    """The gravest first."""
    places = combined.places.values()
    kinds = (
        ("Problem", styles.BAD, combined.report.problems),
        ("Not fetched", styles.BAD, [combined.named(place, place.unfetched) for place in places if place.unfetched]),
        ("Not covered", styles.DOUBTFUL, combined.report.gaps),
        ("Read-only", styles.DOUBTFUL, [_obstacle(here)] if here and here.obstacle else []),
        ("Decided elsewhere", styles.DOUBTFUL, _decided_elsewhere(combined)),
        ("Warning", styles.DOUBTFUL, combined.report.warnings),
        ("Repaired", styles.DOUBTFUL, [combined.named(place, text) for place in places for text in place.repairs]),
    )
    return [Field.of(styles.text(label, style), text) for label, style, texts in kinds for text in texts]


def _obstacle(place: Snapshot) -> str:
    way_out = f" {shown('fast_forward')} fast-forwards." if place.place.ref.startswith(REMOTE) else ""
    return f"{place.obstacle}{way_out}"


def _decided_elsewhere(combined: Combined) -> list[str]:
    decisions = combined.decided_elsewhere
    who = first_few(list(dict.fromkeys(decision.who for decision in decisions)))
    return (
        [f"{count(len(decisions), 'decision')} by {who}. Press {shown('others')} to see or reopen."]
        if decisions
        else []
    )
