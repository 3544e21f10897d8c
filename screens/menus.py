"""The lists that the review's keys offer."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from textual.content import Content

from trimreview.config.model import Role, Seat
from trimreview.config.user import Listed
from trimreview.deciding.commands import Choice
from trimreview.git.remotes import Tracking
from trimreview.model.decision import Decision
from trimreview.model.finding import Finding
from trimreview.record.items import Shape
from trimreview.review.scope import Scope
from trimreview.screens.dialogs import Choose, Consent, Option, Prompt
from trimreview.tui.snapshot import Combined, Snapshot
from trimreview.widgets import styles
from trimreview.wording import count, first_few, one_line, visible

Flags = tuple[Finding, ...]
OnDecisions = Callable[[Mapping[Decision, str]], object]  # each with its place
TYPED_RANGE = Scope(since="")
_RANGES = {
    "Waiting for a sign-off": Scope(),
    "The last 24 hours": Scope(since="24h"),
    "The last 7 days": Scope(since="7d"),
    "The last 30 days": Scope(since="30d"),
    "The whole history": Scope(everything=True),
    "Since a date or a commit…": TYPED_RANGE,
}


def ranges(now: str) -> Choose[Scope]:
    return Choose(
        "Range", now and f"Now: {now}.", [Option(styles.text(name), scope) for name, scope in _RANGES.items()]
    )


def since() -> Prompt:
    examples = styles.text("Such as 2026-03-01, 12h, 3 days ago or HEAD~20.", styles.MUTED)
    return Prompt("Since", examples, "a date or a commit", "show")


class View(NamedTuple):
    place: str | None = None
    seat: Seat | None = None


def views(snapshot: Combined) -> Choose[View]:
    def option(name: str, view: View, aside: str = "") -> Option[View]:
        flags = (flag for flag in snapshot.report.open_flags if view.place in (None, flag.trim.place))
        left = sum(not view.seat or view.seat.lists(flag.trim.path) for flag in flags)
        return Option(
            styles.line(name, ((f"  ● {left}" if left else ""), styles.BAD), (f"  {aside}", styles.MUTED)), view
        )

    several = snapshot.has_several
    indent = "  " if several else ""
    options = [option("All places" if several else "All seats", View())]
    for key, place in snapshot.places.items():
        seats = place.session.config.seats if place.session else ()
        aside = f"{place.tracking or ''} {place.identity.folder}".strip()
        if several:
            options.append(option(str(place.identity), View(key), aside))
        if len(seats) > 1 and not (several and place.is_side):
            options += [option(indent + seat.name, View(key, seat)) for seat in seats]
    return Choose("Place" if several else "Seat", "", options)


def ignoring(title: str, flags: Flags) -> Choose[Flags]:
    question = (
        f"This adds “{one_line(title, 80)}” to ignore_sections in .trimreview.toml, and commits it. From the sign-off "
        "on, nothing under a heading that contains those words is flagged in any file, unless it is pinned."
    )
    label = styles.text(f"Ignore it, and mark its {count(len(flags), 'flag')} stale")
    return Choose("Never flag this section", question, [Option(label, flags)])


def pushing(waiting: Sequence[tuple[Snapshot, Tracking]]) -> Choose[Sequence[tuple[Snapshot, Tracking]]]:
    plain = [(place, seen) for place, seen in waiting if not seen.others]
    lines = [
        f"{place.identity}: {count(len(seen.decisions), 'decision')}, and {count(len(seen.others), 'other commit')}: "
        + first_few([f"“{one_line(subject, 60)}”" for subject in seen.others])
        for place, seen in waiting
        if seen.others
    ]
    options = [Option(styles.text("Push them all, with the other commits"), waiting)]
    if plain:
        options.insert(
            0, Option(styles.text(f"Push only the {count(len(plain), 'place')} with no other commit"), plain)
        )
    return Consent("Other commits would go too", "\n".join(lines), options)


def batch(
    flags: Flags, here: Finding | None, verbs: Mapping[str, Callable[[Flags], object]]
) -> Choose[partial[object]]:
    """Each verb for the section under the cursor, and then for the whole trim."""
    groups = {"of this trim": flags}
    if here and (headings := here.item.headings):
        section = tuple(flag for flag in flags if flag.item.headings[: len(headings)] == headings)
        if section and section != flags:
            groups = {f"under “{one_line(headings[-1], 30)}”": section} | groups
    options = [
        Option(styles.line((verb, styles.STRONG), f" the {count(len(group), 'open flag')} {where}"), partial(do, group))
        for where, group in groups.items()
        for verb, do in verbs.items()
    ]
    return Choose("Decide in one commit", "", options)


def whole(finding: Finding) -> Choose[Choice]:
    item = finding.item
    title = item.body if item.shape is Shape.HEADING else "".join(item.headings[-1:])
    options = [Option(styles.text(f"The whole of {one_line(finding.trim.path)}"), Choice(whole="file"))]
    if title:
        options.append(Option(styles.text(f"The section “{one_line(title, 50)}”"), Choice(whole="section")))
    return Choose("Put back all that this trim took", "What was written since stays.", options)


def closing(findings: Flags) -> Prompt:
    what = one_line(findings[0].item.body, 300) if len(findings) == 1 else count(len(findings), "item")
    related = findings[0].verdict.commits if len(findings) == 1 else ()
    offered = visible(one_line(str(related[0]), 200)) if related else ""
    return Prompt("Close, with evidence", styles.text(what), "a commit, a ticket, or how it ended", "close it", offered)


def decided_elsewhere(snapshot: Combined, reopen: OnDecisions, accept: OnDecisions) -> Choose[partial[object]]:
    decisions = snapshot.decided_elsewhere

    def label(decision: Decision) -> Content:
        session = snapshot.places[decisions[decision]].session
        words = filter(None, map(session.decided_words, decision.items[:3])) if session else ()
        items = (f"\n  “{one_line(text, 100)}”" for text in words)
        return styles.line("Reopen ", (one_line(str(decision), 300), styles.MUTED), *items)

    options = [
        Option(styles.text("Reopen them all", styles.STRONG), partial(reopen, decisions)),
        Option(styles.text("Let them all stand", styles.STRONG), partial(accept, decisions)),
        *(Option(label(decision), partial(reopen, {decision: place})) for decision, place in decisions.items()),
    ]
    return Choose(f"{count(len(decisions), 'decision')} made away from this screen", "", options)


def left_out(
    place: Snapshot, add_file: Callable[[str, Role], object], add_memory: Callable[[Listed], object]
) -> Choose[partial[object]]:
    options = [
        Option(styles.line(one_line(path), (f"  as {role}", styles.MUTED)), partial(add_file, path, role))
        for path, likely in place.left_out.items()
        for role in (likely, Role.ARCHIVE)
    ]
    options += [
        Option(styles.line(f"{tool}'s memory", (f"  {folder.path}", styles.MUTED)), partial(add_memory, folder))
        for folder, tool in place.memory_on_offer
    ]
    outside = " A folder outside git gets a private history, and is reviewed too." if place.memory_on_offer else ""
    archive = " A file that no agent loads is archive." if place.left_out else ""
    question = f"These look like part of it, and are not searched.{archive}{outside}"
    return Choose(f"Add to the record of {place.identity.name}", question, options)
