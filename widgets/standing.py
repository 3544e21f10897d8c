"""How the review stands, in words: for the top line, and for a screen with no trims on it."""

from textual.content import Content

from trimreview.config.ask import RECORDED
from trimreview.inbox.elsewhere import unpushed_in
from trimreview.tui.keys import key, shown
from trimreview.tui.state import View, ViewState
from trimreview.tui.workers import Workers
from trimreview.widgets import styles
from trimreview.widgets.hints import hints
from trimreview.widgets.summary import progress
from trimreview.wording import count


def way_to_an_item(state: ViewState) -> str:
    if state.snapshot.is_scanning:
        return "The trims are still being judged."
    if state.view is View.REST:
        return "Press one of the numbers on this card."
    if state.view is View.WAITING:
        return "The model is still reading."
    if state.report.open_flags:
        return f"Press {shown('next')} for an open flag, or {shown('down')} for any item."
    return f"No flag is open, but {shown('down')} picks any item." if state.rows else "There is none here."


def headline(state: ViewState, workers: Workers, under_way: str) -> Content:
    is_by_words = state.report.trims and not (state.report.opinions or workers.ask)
    return styles.line(
        styles.text(under_way, styles.DOUBTFUL) if under_way else _standing(state, workers),
        (f" · {RECORDED}" if workers.ask and workers.ask.way == RECORDED else "", "$warning"),  # the demo must say so
        (" · words alone miss about half" if is_by_words else "", "$warning"),
    )


def notes(state: ViewState, workers: Workers) -> list[str]:
    """The one that matters most comes first."""
    report, here = state.report, state.here
    counted = (
        (len(report.cleared), f"{len(report.cleared):,} cleared", "list"),
        (here and here.left_out, f"{count(len(here.left_out if here else ()), 'file')} left out", "add"),
        (not _is_in_first_range(state, workers), report.span, "back"),
        (state.view is View.COMMITS and report.notices, count(len(report.notices), "notice"), "notice"),
        (here and here.memory_on_offer, "memory outside git", "add"),
    )
    found = [f"{text} ({shown(name)})" for applies, text, name in counted if applies]
    return [*found, report.span] if report.span and _is_in_first_range(state, workers) else found


def why_empty(state: ViewState, workers: Workers, last_done: Content) -> Content:
    snapshot, done = state.snapshot, styles.line(last_done, "\n\n") if last_done else ""
    if snapshot.is_scanning:
        return styles.text("Reading the history…", styles.MUTED)
    unseen = styles.text("".join(f"{line}\n" for line in unpushed_in(snapshot.places.values())), styles.DOUBTFUL)
    remote = [(key("push"), "push")] if unseen else []
    if _is_incomplete(state):
        keys = hints((key("record"), "see the problems"), *remote)
        return styles.line(("The review is incomplete\n\n", styles.BAD), unseen, done, keys)
    if state.place or state.open_only:
        keys = hints((key("back"), "clear it"), *([(key("sign_off"), "sign off")] if state.has_unsigned else []))
        return styles.line(("No trim matches the filter\n\n", styles.STRONG), keys)
    scope = workers.scope_in_view
    is_whole = scope.everything or scope.commits or (snapshot.has_several and scope.is_default)
    no_trims = f"No trims {'in ' if is_whole else ''}{state.report.span}"
    if not _is_in_first_range(state, workers):
        keys = hints((key("back"), "back to the review"), (key("range"), "another range"))
        return styles.line((f"{no_trims}\n\n", styles.STRONG), done, keys)
    if state.has_unsigned:
        keys = hints((key("record"), "see how"), (key("sign_off"), "accept it"))
        return styles.line(("The config was narrowed\n\n", styles.DOUBTFUL), keys)
    if not state.report.is_all_clear:
        gaps = "".join(f"{gap}\n" for gap in state.report.gaps)
        keys = hints((key("record"), "the files"), *remote, (key("quit"), "quit"))
        return styles.line(("Not all clear\n\n", styles.DOUBTFUL), styles.text(f"{gaps}\n"), unseen, done, keys)
    places, kept = snapshot.places.values(), len(snapshot.report.open_flags)
    files = sum(len(place.session.searched_paths()) for place in places if place.session and not place.is_side)
    if any(place.tracking for place in places):
        remote.append((key("fetch"), "fetch"))
    return styles.line(
        ("✓ Nothing to review\n\n", styles.GOOD),
        f"{count(kept, 'flag')} kept for the next review.\n" if kept else f"{no_trims}.\n",
        (f"Watching {count(files, 'file')}. New trims appear here as they are committed.\n\n", styles.MUTED),
        styles.line(unseen, "\n") if unseen else "",
        done,
        hints(
            *remote,
            (key("range"), "another range"),
            (key("record"), "the files"),
            (key("audit"), "audit"),
            (key("quit"), "quit"),
        ),
    )


def _is_in_first_range(state: ViewState, workers: Workers) -> bool:
    return state.snapshot.scope in (None, workers.first_scope)


def _is_incomplete(state: ViewState) -> bool:
    return bool(state.report.problems) or any(place.unfetched for place in state.snapshot.places.values())


def _standing(state: ViewState, workers: Workers) -> Content:
    left = len(state.report.open_flags)
    if state.snapshot.is_scanning:
        return styles.line(progress(*workers.activity), ((f" · {left:,} open" if left else ""), styles.BAD))
    if _is_incomplete(state):
        return styles.text(f"Incomplete · {left} open", styles.BAD)
    if state.is_reading:
        ready = len(state.queue.cards) if state.view is not View.WAITING else 0
        return styles.line(
            ("The model is reading", styles.DOUBTFUL), (f" · {ready:,} open" if ready else "", styles.BAD)
        )
    decided = state.report.decided
    later = (f", {len(state.report.postponed):,} for later" if state.report.postponed else "", styles.MUTED)
    if left:
        return styles.line(
            (_open_count(state), styles.BAD),
            ((f", {decided:,} decided" if decided else ""), styles.MUTED),
            later,
        )
    only = f" in {state.filter_name}" if state.filter_name else ""
    signs_off = styles.line(" · ", (shown("sign_off"), styles.KEY), " signs off") if state.has_unsigned else ""
    if not state.report.is_all_clear:
        return styles.line((_not_all_clear(state), styles.DOUBTFUL), later, signs_off)
    if state.has_unsigned:
        return styles.line((f"✓ No open flags{only}", styles.GOOD), later, signs_off)
    if not (state.report.trims or _is_in_first_range(state, workers)):
        return styles.text("No trims", styles.STRONG)
    unpushed = sum(place.unpushed for place in state.snapshot.places.values())
    aside = f" · {count(unpushed, 'decision')} not pushed ({shown('push')})" if unpushed else ""
    return styles.line((f"✓ Nothing to review{only}", styles.GOOD), (aside, styles.DOUBTFUL))


def _not_all_clear(state: ViewState) -> str:
    if about_to_go := sum(len(row.open_flags) for row in state.rows if not row.trim.is_committed):
        return f"{count(about_to_go, 'flag')} not committed yet"
    gaps = state.report.gaps
    return f"{count(len(gaps), 'part')} not covered ({shown('record')})" if gaps else "The config was narrowed"


def _open_count(state: ViewState) -> str:
    cards, rest = state.queue
    return f"{len(cards):,} open, {len(rest):,} less likely" if rest else f"{len(state.report.open_flags):,} open"
