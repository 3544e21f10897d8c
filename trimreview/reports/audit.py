"""The audit, in words and figures that the command and the screen share."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from trimreview.audit.audit import Audit
from trimreview.audit.files import FileAudit
from trimreview.audit.sections import SectionOutcome
from trimreview.model.decision import Decision
from trimreview.reports import markdown
from trimreview.wording import count, first_few, local_time, one_line, visible

if TYPE_CHECKING:
    from rich.text import Text

_BARS = " ▁▂▃▄▅▆▇█"
_MOST_LISTED = 10
_MOST_FILES = 10


def chart(file: FileAudit, width: int, height: int) -> list[str]:
    """Size over time, top row first. Each column shows the largest of its versions, and ┄ marks the cap."""
    sizes = [version.size for version in file.versions]
    if not sizes:
        return []
    shown = min(width, len(sizes))
    columns = [max(sizes[at * len(sizes) // shown : (at + 1) * len(sizes) // shown]) for at in range(shown)]
    columns = [size for size in columns for _ in range(min(10, width // shown))]
    top = max(*sizes, file.limit or 1)
    cap_row = -(-file.limit * height // top) - 1 if file.limit else None
    rows = []
    labels = {height - 1: top, cap_row: file.limit}
    for row in reversed(range(height)):
        bars = "".join(_BARS[min(8, max(0, -(-size * height * 8 // top) - 8 * row))] for size in columns)
        label = labels.get(row, "")
        rows.append(f"{label:>7} ┤" + (f"{bars.replace(' ', '┄')}┄ cap" if row == cap_row else bars))
    first, last = (local_time(version.commit.time, "%d %b %Y") for version in (file.versions[0], file.versions[-1]))
    span = first if first == last else f"{first} to {last}"
    return [*rows, f"{file.unit:>7}  {span}"]


def figures(file: FileAudit) -> list[tuple[str, str]]:
    outcomes = ", ".join(f"{number} {outcome}" for outcome, number in file.outcomes.items() if number)
    share = file.absent_word_for_word / (file.deleted_lines or 1)
    judged = ", ".join(count(number, f"{fate} {kind}") for (fate, kind), number in sorted(file.judged.items()))
    cap = (
        f"{file.near_cap} of {count(len(file.versions), 'version')} near it, {file.over_cap} over"
        if file.cap
        else "none set"
    )
    return [
        ("Commits", f"{file.commits:,}"),
        ("Sections", f"{len(file.sections)}: {outcomes}" if outcomes else "none"),
        ("Cap", cap),
        ("Deleted", f"{count(file.deleted_lines, 'line')}, or {file.full_files:.1f} full files"),
        (
            "No exact copy",
            f"{count(file.absent_word_for_word, 'line')} ({share:.0%}): an upper bound on loss",
        ),
        ("Judged", judged or "nothing lost or weakened"),
    ]


def lists(audit: Audit) -> dict[str, list[str]]:
    hazards = audit.hazards
    return {
        "Open items that two seats hold": [f"{', '.join(s.seats)}: {one_line(s.text)}" for s in hazards.shared_items],
        "Tasks with no owner": [f"{s.path}:{s.line} {one_line(s.text)}" for s in hazards.ownerless],
        "Owed, but only in a compaction summary": [
            f"{s.path}:{s.line} {one_line(s.text)}" for s in hazards.summary_only
        ],
        "Pointers that lead nowhere": [f"{s.path}:{s.line} names {s.detail}" for s in hazards.dead_pointers],
        "Decisions and sign-offs": [_logged(audit, decision) for decision in audit.decisions],
    }


def _logged(audit: Audit, decision: Decision) -> str:
    items = first_few([f"“{one_line(text, 80)}”" for text in audit.decided_by(decision)])
    return f"{decision.time[:16].replace('T', ' ')} UTC  {decision.by} {decision.what}{f' ({items})' if items else ''}"


def _gone(file: FileAudit) -> list[str]:
    """The latest first."""
    gone = [history for history in file.sections if history.outcome is SectionOutcome.GONE and history.events]
    return [
        f"{one_line(history.title, 70)} (in {history.events[-1][0].id[:7] if history.last_seen else 'a merge'})"
        for history in sorted(gone, key=lambda history: -history.events[-1][0].time)
    ]


def _first(lines: Sequence[str], most: int) -> list[str]:
    if len(lines) <= most:
        return list(lines)
    return [*lines[:most], f"and {len(lines) - most:,} more, in --format json"]


def as_json(audit: Audit) -> dict[str, Any]:
    hazards = audit.hazards
    return {
        "version": 1,
        "repository": str(audit.identity.folder),
        "ref": audit.identity.ref,
        "problems": audit.report.problems,
        "warnings": audit.report.warnings,
        "files": [_file(file) for file in audit.files],
        "shared_items": [shared._asdict() for shared in hazards.shared_items],
        "summary_only": [hazard._asdict() for hazard in hazards.summary_only],
        "ownerless": [hazard._asdict() for hazard in hazards.ownerless],
        "dead_pointers": [hazard._asdict() for hazard in hazards.dead_pointers],
        "decisions": [
            {"time": d.time, "by": d.by, "action": d.action, "what": d.what, "items": audit.decided_by(d)}
            for d in audit.decisions
        ],
    }


def _file(file: FileAudit) -> dict[str, Any]:
    return {
        "seat": file.seat,
        "path": file.path,
        "role": file.role,
        "commits": file.commits,
        "sections": {"total": len(file.sections), **file.outcomes},
        "versions_near_cap": file.near_cap,
        "versions_over_cap": file.over_cap,
        "deleted_lines": file.deleted_lines,
        "absent_word_for_word": file.absent_word_for_word,
        "full_files": round(file.full_files, 1),
        "judged": [
            {"fate": fate, "kind": kind, "items": number} for (fate, kind), number in sorted(file.judged.items())
        ],
        "size": {
            "unit": file.unit,
            "cap": file.limit,
            "versions": [version.size for version in file.versions],
        },
        "section_histories": [
            {
                "title": history.title,
                "outcome": history.outcome,
                "events": [{"commit": c.id, "what": what} for c, what in history.events],
            }
            for history in file.sections
        ],
    }


def as_text(audit: Audit, width: int) -> Iterator["Text"]:
    from rich.text import Text

    yield Text.assemble(("trimreview audit", "bold"), visible(f"  {audit.identity}"))
    busiest = sorted(audit.files, key=lambda file: (-bool(file.near_cap or file.over_cap), -file.deleted_lines))
    busiest = [file for file in busiest[:_MOST_FILES] if file.deleted_lines or file.cap or len(busiest) <= _MOST_FILES]
    for file in (file for file in audit.files if file in busiest):
        yield Text(visible(f"\n{file.seat} · {file.path} ({file.role})"), "bold")
        if len(file.versions) > 1:
            yield from (Text(row.rstrip(), "cyan") for row in chart(file, max(10, min(width, 100) - 16), 4))
        yield from (Text.assemble((f"  {name:15}", "dim"), value) for name, value in figures(file))
        for at, title in enumerate(_first(_gone(file), 3)):
            yield Text.assemble((f"  {'' if at else 'Gone':15}", "dim"), title)
    if rest := len(audit.files) - len(busiest):
        yield Text(f"\n{count(rest, 'quieter file')} left out: see --format markdown or json.", "dim")
    for title, lines in lists(audit).items():
        yield Text(f"\n{title}: {len(lines) or 'none'}", "bold")
        yield from (Text(f"  {visible(line)}") for line in _first(lines, _MOST_LISTED))
    yield from (Text(visible(f"Warning: {warning}"), "yellow") for warning in audit.report.warnings)
    yield from (Text(visible(f"Problem: {problem}"), "bold red") for problem in audit.report.problems)


def as_markdown(audit: Audit) -> str:
    def bullets(lines: Sequence[str]) -> str:
        return "\n".join(f"- {markdown.inline(line)}" for line in lines) or "None."

    parts = [
        f"# trimreview audit: {markdown.inline(audit.identity)}",
        *(f"Warning: {markdown.inline(warning)}" for warning in audit.report.warnings),
        *(f"Problem: {markdown.inline(problem)}" for problem in audit.report.problems),
    ]
    for file in audit.files:
        parts.append(f"## {markdown.inline(f'{file.seat} · {file.path}')} ({file.role})")
        parts += [markdown.block("\n".join(chart(file, 70, 4)))] if len(file.versions) > 1 else []
        parts.append(markdown.table(("figure", "value"), figures(file)))
        parts += ["Gone without a close:", bullets(_first(_gone(file), _MOST_LISTED))] if _gone(file) else []
    for title, lines in lists(audit).items():
        parts += [f"## {title}", bullets(lines)]
    return "\n\n".join(parts)
