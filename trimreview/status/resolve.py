"""Give each finding its alarm and its answer. It is pure, and serves commits, uncommitted edits and the guard."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from trimreview.model.facts import NO_FACTS
from trimreview.model.finding import Finding, FindingRef, SignedOff
from trimreview.model.report import Report, Reviewed
from trimreview.status.cards import gathered_into_cards
from trimreview.status.repeats import CameAfter, Losses
from trimreview.status.rules import alarm_for, answer_for


def resolve(trims: Sequence[Reviewed], came_after: CameAfter) -> list[Reviewed]:
    """`trims` come newest first, with their facts."""
    losses, oldest_first = Losses(came_after), []
    for reviewed in reversed(trims):
        oldest_first.append([_resolved(finding, losses) for finding in reviewed.findings or ()])
        losses.end_trim()
    resolved = [
        _reviewed(reviewed, findings, losses.repeats) if findings else reviewed
        for reviewed, findings in zip(trims, reversed(oldest_first), strict=True)
    ]
    flags = (each for reviewed in resolved for each in reviewed.findings or () if each.alarm and each.is_waiting)
    return list(Report(tuple(resolved)).with_changed(gathered_into_cards(flags)).trims)


def _resolved(finding: Finding, losses: Losses) -> Finding:
    if finding.facts is NO_FACTS and not finding.verdict.flagged and finding.item.key not in losses:
        return finding  # as nearly all are
    finding = structs.replace(finding, alarm=alarm_for(finding))
    first = losses.first_of(finding)
    finding = structs.replace(finding, answer=answer_for(finding, first))
    losses.add(finding, first)
    return finding


def _reviewed(reviewed: Reviewed, findings: list[Finding], repeats: Mapping[FindingRef, list[Finding]]) -> Reviewed:
    """A signed-off trim comes back when an item that was safe at the sign-off no longer is, and for that item alone."""
    came_back = reviewed.signed_off and any(finding.facts.is_due and finding.is_waiting for finding in findings)

    def finished(finding: Finding) -> Finding:
        if came_back and (finding.is_open or finding.is_cleared) and not finding.facts.is_due:
            return structs.replace(finding, answer=SignedOff())
        if finding.alarm and finding.ref in repeats:
            return structs.replace(finding, repeats=tuple(repeats[finding.ref]))
        return finding

    return Reviewed(reviewed.trim, tuple(map(finished, findings)), reviewed.signed_off and not came_back, came_back)
