"""What the guard found, as plain text for an agent to act on."""

from collections.abc import Iterator

from trimreview.config.model import Role
from trimreview.deciding.sorting import home_role
from trimreview.guard.check import GuardResult, Overflow, stops, takes_a_secret
from trimreview.judging.verdict import Fate
from trimreview.model.finding import Finding, Status
from trimreview.model.notes import note_on
from trimreview.wording import count, one_line

_MOST_LISTED = 12
_RULE_AT_THE_CAP = {
    Role.HANDOFF: "Move what is owed to the task list, and lessons with their reasons to memory. "
    "Delete only stale state.",
    Role.TASKS: "Close a task only with evidence. `trimreview tidy` moves closed sections to the archive.",
    Role.MEMORY: "Keep goals, what is owed, and lessons with their reasons. Delete only stale state.",
}


def explain(result: GuardResult, bypass_hint: str) -> str:
    lines = []
    for title, flags in (
        ("About to be lost", [flag for flag in result.flags if stops(flag)]),
        ("Possibly lost (this does not block)", [flag for flag in result.flags if not stops(flag)]),
        ("Moved where a successor may not find it (this does not block)", result.misplaced),
    ):
        if flags:
            lines.append(f"{title}:")
        for flag in flags[:_MOST_LISTED]:
            lines += _explain_flag(flag, result.home_of(flag))
        if len(flags) > _MOST_LISTED:
            lines.append(f"  and {len(flags) - _MOST_LISTED} more.")
    for overflow in result.overflows:
        lines += _explain_overflow(overflow)
    lines += (one_line(warning, 400) for warning in result.warnings)
    if result.blocks:
        lines.append(f"{bypass_hint} The operator still sees each cut in the morning review.")
    return "\n".join(lines)


def _explain_overflow(overflow: Overflow) -> Iterator[str]:
    use, safe = overflow.use, overflow.safe_to_cut
    excess = f"{use}, {use.used - use.limit:,} {'bytes ' if use.unit == 'bytes' else ''}too many"
    yield f"{one_line(overflow.path)} is over its cap: {excess}{'' if overflow.blocks else ' (this does not block)'}."
    if use.unit == "width":
        yield "  Wrap the long lines."
        return
    yield f"  {_RULE_AT_THE_CAP.get(overflow.role, 'Start a new file.')}"
    yield f"  {count(len(safe), 'item')} of state, safe to cut:" if safe else "  No line is plainly stale."
    yield from (f"    {item.start}: {one_line(item.body)}" for item in safe[:_MOST_LISTED])
    if len(safe) > _MOST_LISTED:
        yield f"    and {len(safe) - _MOST_LISTED} more."


def _explain_flag(flag: Finding, home: str) -> Iterator[str]:
    verdict, trim, is_recovered = flag.assessment, flag.trim, flag.status is Status.RECOVERED
    commit = f" (commit {trim.commit.id[:7]})" if trim.is_committed else ""
    fate = Fate.ELSEWHERE if is_recovered else verdict.fate
    yield f"  {one_line(trim.path)}:{flag.item.start}{commit} {fate} {verdict.kind}: {one_line(flag.item.body, 400)}"
    if takes_a_secret(flag):
        yield "    It held a secret. Never put that back. If the rest still matters, write it without the secret."
        return
    if is_recovered:
        yield f"    {one_line(note_on(flag), 400)}{'' if flag.is_notice else ' No commit holds that copy.'}"
    elif flag.pin:
        yield f"    {one_line(note_on(flag), 400)} Keep it whole, or record in the file how it was closed."
    elif not flag.is_open:
        yield f"    {one_line(verdict.why, 400)}"
    if verdict.fate is Fate.WEAKENED and verdict.vanished:
        yield f"    Put back: {one_line(' … '.join(verdict.vanished), 200)}"
    elif role := home_role(verdict.kind):
        ending = "with one owner, or close it with evidence" if role is Role.TASKS else "with its reason"
        yield f"    Keep it in {one_line(home)}, {ending}."
    else:
        yield "    A goal stays where it stood. Cut stale state instead."
