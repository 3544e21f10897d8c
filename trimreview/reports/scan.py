"""The report that `scan` prints."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from trimreview.judging.verdict import Change
from trimreview.model.card import Card
from trimreview.model.finding import Alarm, Finding, FindingRef, Status
from trimreview.model.notes import note_on, opinion_on
from trimreview.model.report import Report
from trimreview.reports import markdown
from trimreview.review.cap_usage import CapUsage
from trimreview.review.overview import Overview
from trimreview.wording import count, first_few, local_time, one_line, visible

if TYPE_CHECKING:
    from rich.text import Text

Ids = Mapping[FindingRef, str]
_MOST_LISTED, _MOST_PARTS = 20, 5


def conclusion(report: Report) -> str:
    trims = count(len(report.trims), "trim")
    others = Counter(f.status for f in report.findings() if f.status not in (Status.CLEAR, Status.OPEN))
    rest = [f"{number} {status}" for status, number in others.items()]
    if report.notices:
        rest.append(count(len(report.notices), "notice"))
    aside = f" ({', '.join(rest)})" if rest else ""
    if not report.is_all_clear:
        return why_not_all_clear(report, f"{trims}{aside}")
    return f"No open flags in {trims}{aside}." if report.trims else "Nothing to review: no trims in this range."


def why_not_all_clear(report: Report, read: str) -> str:
    """`read` says what was read."""
    flags, gaps = count(len(report.open_flags), "open flag"), f"{count(len(report.gaps), 'part')} not covered"
    if report.problems:
        return f"Incomplete: {count(len(report.problems), 'problem')}. {flags} in what could be read."
    if report.open_flags:
        return f"{flags} in {read}." + (f" Also {gaps}." if report.gaps else "")
    return f"Not all clear: {gaps if report.gaps else 'a change to the config waits for your review'}. Read {read}."


def _cards(report: Report, top: int | None) -> list[Card]:
    return report.cards[: top or _MOST_LISTED]


def _past_the_top(report: Report, top: int | None) -> Iterator[str]:
    if more := len(report.open_flags) - len(_cards(report, top)):
        yield f"And {count(more, 'less likely card')}. --top {len(report.open_flags)} shows them all."


def label(card: Card) -> str:
    return f"{card.change.upper()} {card.kind}"


def _origin(card: Card) -> str:
    flag, commit = card.flag, card.flag.trim.commit
    others = f", and {count(len(flag.repeats), 'more item')}" if flag.repeats else ""
    when = local_time(commit.time)
    return f"{flag.trim.path}:{flag.item.start} · {flag.trim.seat} · {when} · {commit.id[:7]} {commit.subject}{others}"


def _checked(card: Card) -> list[str]:
    """What was found, where the card's own sentence does not say."""
    flag, verdict = card.flag, card.flag.assessment
    lines = [f"{verdict.why if verdict.why != card.what else ''} {note_on(flag)}".strip()]
    if flag.opinion and not flag.opinion.is_loss:
        lines.append(f"Model: {opinion_on(flag)}")
    if card.change is not Change.LOST:
        lines += [f"Now: {now.path}:{now.line}  {one_line(now.text, 160)}" for now in verdict.evidence[:1]]
    if flag.alarm is not Alarm.MODEL:
        lines += [f"Done? {one_line(str(related), 100)}{related.traces}" for related in verdict.commits[:1]]
    lines += [f"Also: {one_line(Card(part).lost, 160)}" for part in flag.parts[:_MOST_PARTS]]
    return list(filter(None, lines))


def _record_lines(overview: Overview) -> Iterator[str]:
    for seat, roles in overview.described.items():
        named = (f"{role} {first_few(paths)}" for role, paths in roles.items() if paths)
        yield f"{seat}: {'; '.join(named) or 'no files today'}"


def _full_files(caps: Sequence[CapUsage]) -> list[tuple[str, bool]]:
    """Each file that is near or over its cap, and whether a goal or an obligation would be the next to go."""
    full = (file for file in caps if file.last or file.use.over)
    return [(str(file), file.at_risk) for file in full]


def _source(overview: Overview) -> str:
    return f"from {overview.config.source}" if overview.config.source else "detected"


def styled_line(*parts: tuple[str, str] | str) -> "Text":
    """One line, even where a path holds a line break."""
    from rich.text import Text

    styled = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((visible(text).replace("\n", "␊"), style) for text, style in styled))


def _card_lines(card: Card, name: str) -> Iterator["Text"]:
    style = "bold red" if card.change is Change.LOST else "bold yellow"
    yield from (styled_line(), styled_line((name, "cyan"), "  ", (label(card), style), f"  {card.what}"))
    yield styled_line((f"    “{card.lost}”", "bold"))
    yield from (styled_line((f"    {line}", "dim")) for line in (_origin(card), *_checked(card)))


def _short_list(
    title: str, remark: str, findings: Sequence[Finding], ids: Ids, reason: Callable[[Finding], str]
) -> Iterator["Text"]:
    if findings:
        yield from (styled_line(), styled_line((title, "bold"), (f" {remark}", "dim")))
    for finding in findings[:_MOST_LISTED]:
        yield styled_line("  ", (ids[finding.ref], "cyan"), f"  {one_line(finding.item.body, 66)}")
        yield styled_line((f"    {reason(finding)}", "dim"))
    if (more := len(findings) - _MOST_LISTED) > 0:
        yield styled_line((f"  and {more:,} more, in --format json", "dim"))


def as_text(
    report: Report, ids: Ids, overview: Overview, caps: Sequence[CapUsage], top: int | None = None
) -> Iterator["Text"]:
    yield styled_line(
        ("trimreview", "bold"), f"  {overview.identity} · {report.span} · {count(len(report.trims), 'trim')}"
    )
    yield styled_line((f"Searched ({_source(overview)})", "dim"))
    yield from (styled_line((f"  {seat}", "dim")) for seat in _record_lines(overview))
    yield from (styled_line((text, "yellow" if at_risk else "dim")) for text, at_risk in _full_files(caps))
    for card in _cards(report, top):
        yield from _card_lines(card, ids[card.flag.ref])
    yield from (styled_line((text, "yellow")) for text in _past_the_top(report, top))
    if report.waiting:
        yield from (styled_line(), styled_line(("Waiting on you", "bold")))
    yield from (styled_line((f"  {each.path}:{each.line}  ", "dim"), each.text) for each in report.waiting)
    if not top:
        yield from _short_list("Kept", "for the next review", report.postponed, ids, note_on)
        yield from _short_list(
            "Notices", "need no decision", report.notices, ids, lambda n: note_on(n) or n.assessment.why
        )
        yield from _short_list("Cleared", "by the model", report.cleared, ids, opinion_on)
    if report.opinions:
        yield from (styled_line(), styled_line((str(report.opinions), "dim")))
    if overview.decided_elsewhere:
        yield from (
            styled_line(),
            styled_line(
                ("Decided away from your screen", "bold"), (" (`others` in the app's palette reopens them)", "dim")
            ),
        )
    yield from (styled_line((f"  {decision}", "dim")) for decision in overview.decided_elsewhere[-_MOST_LISTED:])
    yield from (styled_line(("Warning: ", "yellow"), warning) for warning in report.warnings)
    yield from (styled_line(("Not covered: ", "yellow"), gap) for gap in report.gaps)
    yield from (styled_line(("Problem: ", "bold red"), problem) for problem in report.problems)
    yield from (styled_line(), styled_line((conclusion(report), "bold")))
    if report.open_flags:
        yield styled_line(
            ("Decide with `trimreview`, or with restore ID, stale ID or close ID --evidence TEXT.", "dim")
        )


def as_markdown(report: Report, ids: Ids, overview: Overview, caps: Sequence[CapUsage], top: int | None = None) -> str:
    inline = markdown.inline
    parts = [f"# trimreview: {inline(overview.identity)}, {inline(report.span)}", f"**{conclusion(report)}**"]
    parts += [inline(str(report.opinions))] if report.opinions else []
    parts += [f"Problem: {inline(problem)}" for problem in report.problems]
    parts += [f"Not covered: {inline(gap)}" for gap in report.gaps]
    parts += [f"Warning: {inline(warning)}" for warning in report.warnings]
    parts += [f"{'Warning' if at_risk else 'Cap'}: {inline(text)}" for text, at_risk in _full_files(caps)]
    for card in _cards(report, top):
        parts += [f"## `{ids[card.flag.ref]}` {label(card)}: {inline(card.what)}", markdown.block(card.lost)]
        parts.append("\n".join(f"- {inline(line)}" for line in (_origin(card), *_checked(card))))
    parts += _past_the_top(report, top)
    if report.waiting:
        parts += ["## Waiting on you", "\n".join(f"- {inline(f'{w.path}:{w.line}: {w.text}')}" for w in report.waiting)]
    if decisions := overview.decided_elsewhere[-_MOST_LISTED:]:
        parts += ["## Decided away from your screen", "\n".join(f"- {inline(str(each))}" for each in decisions)]
    if report.notices and not top:
        rows = (
            (ids[n.ref], n.trim.path, one_line(n.item.body, 200), note_on(n) or n.assessment.why)
            for n in report.notices
        )
        parts += ["## Notices", markdown.table(("id", "file", "item", "why"), rows)]
    if report.cleared and not top:
        rows = ((ids[c.ref], c.trim.path, one_line(c.item.body, 200), opinion_on(c)) for c in report.cleared)
        parts += ["## Cleared by the model", markdown.table(("id", "file", "item", "why"), rows)]
    parts += [
        f"## Searched ({inline(_source(overview))})",
        "\n".join(f"- Seat {inline(line)}" for line in _record_lines(overview)),
    ]
    return "\n\n".join(parts)
