"""The report that `inbox` prints: a digest of one screen, or JSON."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from trimreview.git.place import REMOTE, UNTRACKED
from trimreview.inbox.elsewhere import unpushed_in
from trimreview.inbox.gather import Inbox
from trimreview.inbox.sharing import PlaceReport
from trimreview.model.card import Card
from trimreview.reports import markdown
from trimreview.reports.scan import label, styled_line, why_not_all_clear
from trimreview.results import DecidedElsewhere, as_cards
from trimreview.wording import count, one_line

if TYPE_CHECKING:
    from rich.text import Text

_MOST_FLAGS, _MOST_PLACES, _MOST_NOTES = 5, 10, 3
_HEADER = ("place", "trims", "open", "remote")


def conclusion(inbox: Inbox) -> str:
    report, places = inbox.report, count(len(inbox.places), "place")
    read = f"{count(len(report.trims), 'trim')}, across {places}"
    if not report.is_all_clear:
        return why_not_all_clear(report, read)
    if inbox.to_be_seen:
        unseen = count(len(inbox.to_be_seen), "decision")
        return f"No open flags across {places}, but you have not seen {unseen}. `trimreview inbox` shows them."
    if report.needs_sign_off:
        return f"No open flags in {read}. The review waits for a sign-off."
    return f"Nothing to review in {places}."


def _rows(inbox: Inbox) -> list[tuple[str, ...]]:
    """The places that need the operator first."""
    ranked = sorted(
        inbox.places, key=lambda p: (not p.report.problems, -len(p.report.open_flags), -len(p.report.trims))
    )
    rows: list[tuple[str, ...]] = [
        (
            one_line(str(place.identity), 50),
            f"{len(place.report.trims):,}",
            f"{len(place.report.open_flags):,}{', incomplete' if place.report.problems else ''}",
            str(place.tracking or ""),
        )
        for place in ranked[:_MOST_PLACES]
    ]
    if rest := ranked[_MOST_PLACES:]:
        trims, flags = (sum(len(getattr(place.report, what)) for place in rest) for what in ("trims", "open_flags"))
        rows.append((f"and {len(rest)} more", f"{trims:,}", f"{flags:,}", ""))
    return rows


def _notes(inbox: Inbox) -> Iterator[tuple[str, str]]:
    unpushed = unpushed_in(inbox.places)
    others = [f"{place.identity.name}: {warning}" for place in inbox.places for warning in place.report.warnings]
    warnings = list(dict.fromkeys([*unpushed, *others]))
    kinds = {"Problem": inbox.problems, "Not covered": inbox.gaps, "Decided elsewhere": _unseen(inbox)}
    for title, notes in (*kinds.items(), ("Warning", warnings)):
        yield from ((title, one_line(note, 300)) for note in notes[:_MOST_NOTES])
        if notes[_MOST_NOTES:]:
            yield title, f"{len(notes) - _MOST_NOTES} more, in --format json."


def _unseen(inbox: Inbox) -> list[str]:
    """Those that need attention come first."""
    unseen = [(place, decision) for place in inbox.places for decision in reversed(place.decided_elsewhere)]
    unseen.sort(key=lambda pair: (pair[1] not in inbox.to_be_seen, not pair[1].items))
    return [f"{place.identity}: {decision}" for place, decision in unseen]


def _likeliest(inbox: Inbox) -> list[tuple[PlaceReport, Card]]:
    by_key = {place.place.key: place for place in inbox.places}
    return [(by_key[flag.trim.place], Card(flag)) for flag in inbox.open_flags[:_MOST_FLAGS]]


def _waiting(inbox: Inbox) -> list[str]:
    """A repository's branches mostly wait for the same."""
    lines = list(dict.fromkeys(f"{p.identity.name}: {each.text}" for p in inbox.places for each in p.report.waiting))
    more = [f"{len(lines) - _MOST_FLAGS} more, in --format json."] if lines[_MOST_FLAGS:] else []
    return [*(one_line(line, 200) for line in lines[:_MOST_FLAGS]), *more]


def as_text(inbox: Inbox) -> Iterator["Text"]:
    yield styled_line(("trimreview inbox", "bold"))
    rows = [_HEADER, *_rows(inbox)]
    width = max(len(row[0]) for row in rows)
    for at, (name, trims, flags, remote) in enumerate(rows):
        yield styled_line((f"  {name:{width}}  {trims:>5}  {flags:>4}  {remote}".rstrip(), "" if at else "dim"))
    likeliest = _likeliest(inbox)
    for place, card in likeliest:
        name, where = inbox.ids[card.flag.ref], f"  {place.identity} · {card.flag.trim.path}"
        yield from (styled_line(), styled_line("  ", (name, "cyan"), "  ", (label(card), "bold red"), (where, "dim")))
        yield styled_line(f"    “{one_line(card.lost, 160)}”")
        yield styled_line((f"    {one_line(card.what, 200)}", "dim"))
    yield styled_line()
    yield from (styled_line(("Waiting on you: ", "bold"), line) for line in _waiting(inbox))
    for title, note in _notes(inbox):
        yield styled_line((f"{title}: ", "bold red" if title == "Problem" else "yellow"), note)
    yield styled_line((conclusion(inbox), "bold"))
    for place, card in [pair for pair in likeliest if not pair[0].place.ref.startswith(REMOTE)][:1]:
        command = shlex.join(["trimreview", *_options(place), "restore", inbox.ids[card.flag.ref], *_ref(place)])
        yield styled_line((f"Decide with `trimreview inbox` in a terminal, or as in: {command}", "dim"))


def _options(place: PlaceReport) -> list[str]:
    return ["-C", str(place.identity.folder), *(["--config", str(place.place.config)] if place.place.config else [])]


def _ref(place: PlaceReport) -> list[str]:
    if place.place.untracked:
        return ["--ref", UNTRACKED]
    return ["--ref", place.identity.branch] if place.place.ref else []


def as_markdown(inbox: Inbox) -> str:
    inline = markdown.inline
    flags = [
        f"- `{inbox.ids[card.flag.ref]}` {card.change} {card.kind}, {inline(place.identity)}: "
        f"“{inline(one_line(card.lost, 160))}” {inline(card.what)}"
        for place, card in _likeliest(inbox)
    ]
    waiting = [f"- {inline(line)}" for line in _waiting(inbox)]
    lists = [
        "\n".join([title, *lines]) for title, lines in (("Missing:", flags), ("Waiting on you:", waiting)) if lines
    ]
    notes = "\n".join(f"- **{title}:** {inline(note)}" for title, note in _notes(inbox))
    parts = [f"## trimreview: {conclusion(inbox)}", notes, markdown.table(_HEADER, _rows(inbox))]
    return "\n\n".join(filter(None, [*parts, *lists]))


def as_json(inbox: Inbox) -> dict[str, Any]:
    places = [_place(inbox, place) for place in inbox.places]
    return {"version": 1, "problems": inbox.problems, "all_clear": inbox.report.is_all_clear, "places": places}


def _place(inbox: Inbox, place: PlaceReport) -> dict[str, Any]:
    report, upstream = place.report, place.tracking
    return {
        "path": str(place.identity.folder),
        "name": place.identity.name,
        "ref": place.identity.ref,
        "trims": len(report.trims),
        "open": len(report.open_flags),
        "unpushed": place.unpushed,
        "ahead": upstream.ahead if upstream else 0,
        "behind": upstream.behind if upstream else 0,
        "problems": report.problems,
        "warnings": [*report.gaps, *report.warnings],
        "cards": list(map(vars, as_cards(report, inbox.ids))),
        "waiting": list(map(vars, report.waiting)),
        "decided_elsewhere": [vars(DecidedElsewhere.of(decision)) for decision in place.decided_elsewhere],
        "flags": [
            {
                "id": inbox.ids[flag.ref],
                "commit": flag.trim.commit.id,
                "path": flag.trim.path,
                "text": flag.item.text,
                "kind": flag.assessment.kind,
                "fate": flag.assessment.fate,
                "score": round(flag.assessment.score, 3),
            }
            for flag in report.open_flags
        ],
    }
