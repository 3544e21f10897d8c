"""The report that `scan` prints."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from trimreview.judging.verdict import Fate
from trimreview.model.finding import Finding, FindingRef, Status
from trimreview.model.notes import note_on, opinion_on
from trimreview.model.report import Report, Reviewed
from trimreview.model.trim import Trim, TrimRef
from trimreview.reports import markdown
from trimreview.review.cap_usage import CapUsage
from trimreview.review.overview import Overview
from trimreview.wording import count, first_few, local_time, one_line, visible

if TYPE_CHECKING:
    from rich.text import Text

Ids = Mapping[FindingRef, str]
_MOST_LISTED = 20
_MOST_RUNS = 50  # underlined in one item


def conclusion(report: Report) -> str:
    trims, flags = count(len(report.trims), "trim"), len(report.open_flags)
    others = Counter(f.status for f in report.findings() if f.status not in (Status.CLEAR, Status.OPEN))
    rest = [f"{number} {status}" for status, number in others.items()]
    if report.notices:
        rest.append(count(len(report.notices), "notice"))
    aside = f" ({', '.join(rest)})" if rest else ""
    if report.problems:
        return (
            f"Incomplete: {count(len(report.problems), 'problem')}. {count(flags, 'open flag')} in what could be read."
        )
    if flags:
        return f"{count(flags, 'open flag')} in {trims}{aside}."
    if report.narrowings:
        return f"No open flags in {trims}{aside}, but a change to the config waits for your review."
    return f"No open flags in {trims}{aside}." if report.trims else "Nothing to review: no trims in this range."


def _with_flags(report: Report, top: int | None) -> list[tuple[Reviewed, list[Finding]]]:
    """Each trim with its flags to show, the one that holds the likeliest loss first."""
    by_trim: dict[TrimRef, list[Finding]] = {}
    for flag in report.open_flags[:top] if top else report.queue:
        by_trim.setdefault(flag.trim.ref, []).append(flag)
    trims = {reviewed.trim.ref: reviewed for reviewed in report.trims}
    return [(trims[ref], flags) for ref, flags in by_trim.items()]


def _past_the_top(report: Report, top: int | None) -> Iterator[str]:
    if top and (more := len(report.open_flags) - top) > 0:
        yield f"--top {top} leaves out {count(more, 'less likely flag')}."


def _rest_of_rewrite(reviewed: Reviewed, top: int | None) -> Iterator[str]:
    if not top and (more := len(reviewed.open_flags) - len(reviewed.leading_flags)):
        yield f"This is a rewrite, with {count(more, 'less likely flag')}. The app and --format json have them all."


def _left_out(overview: Overview) -> Iterator[str]:
    if overview.left_out:
        paths = first_few(list(overview.left_out))
        yield f"Not searched, but likely part of the record: {paths}. List it in the config, or press + in the app."


def _title(trim: Trim) -> str:
    return f"{local_time(trim.commit.time)} · {trim.seat} · {trim.path} · {trim.commit.id[:7]} {trim.commit.subject}"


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


def _flag_lines(flag: Finding, name: str) -> Iterator["Text"]:
    from rich.text import Text

    verdict, weakened = flag.assessment, flag.assessment.fate is Fate.WEAKENED
    label = (f"{flag.shown_fate.upper()} {verdict.kind}", "bold yellow" if weakened else "bold red")
    yield styled_line("  ", (name, "cyan"), "  ", label, (f"  line {flag.item.start} · {verdict.score:.2f}", "dim"))
    text = Text("    " + visible(flag.item.text).replace("\n", "\n    "))
    went = verdict.vanished[:_MOST_RUNS] if weakened else ()
    if went:
        text.highlight_words(went, "underline")
    yield text
    yield styled_line((f"    {verdict.why} {note_on(flag)}".rstrip(), "italic"))
    if flag.opinion:
        yield styled_line((f"    Model: {opinion_on(flag)}", "italic"))
    if went:
        yield styled_line((f"    Went: {' … '.join(verdict.vanished)}", "dim"))
    for related in verdict.commits[:1]:
        yield styled_line((f"    Done? {one_line(str(related), 100)}{related.traces}", "dim"))
    for e in verdict.evidence[:1]:
        yield styled_line((f"    Nearest: {e.path}:{e.line}  {one_line(e.text, 160)}", "dim"))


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
    yield from (styled_line((text, "yellow")) for text in _left_out(overview))
    for reviewed, flags in _with_flags(report, top):
        yield from (styled_line(), styled_line((_title(reviewed.trim), "bold")))
        for flag in flags:
            yield from _flag_lines(flag, ids[flag.ref])
        yield from (styled_line((f"  {text}", "yellow")) for text in _rest_of_rewrite(reviewed, top))
    yield from (styled_line((f"  {text}", "yellow")) for text in _past_the_top(report, top))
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
            styled_line(("Decided away from your screen", "bold"), (" (E in the app reopens them)", "dim")),
        )
    yield from (styled_line((f"  {decision}", "dim")) for decision in overview.decided_elsewhere[-_MOST_LISTED:])
    yield from (styled_line(("Warning: ", "yellow"), warning) for warning in report.warnings)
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
    parts += [f"Warning: {inline(warning)}" for warning in report.warnings]
    parts += [f"{'Warning' if at_risk else 'Cap'}: {inline(text)}" for text, at_risk in _full_files(caps)]
    parts += map(inline, _left_out(overview))
    parts += _past_the_top(report, top)
    for reviewed, flags in _with_flags(report, top):
        parts += [f"## {inline(_title(reviewed.trim))}", *map(inline, _rest_of_rewrite(reviewed, top))]
        for flag in flags:
            verdict = flag.assessment
            parts += [
                f"### `{ids[flag.ref]}` {flag.shown_fate} {verdict.kind}, line {flag.item.start}",
                markdown.block(flag.item.text),
            ]
            parts.append(f"Why: {inline(f'{verdict.why} {note_on(flag)}')}")
            parts += [f"Model: {inline(opinion_on(flag))}"] if flag.opinion else []
            parts += [f"Done? {inline(f'{related}{related.traces}')}" for related in verdict.commits[:1]]
            for e in verdict.evidence[:1]:
                parts += [f"Nearest, in {inline(e.path)}, line {e.line}:", markdown.block(e.text)]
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
