"""What a review hands to the screen and the commands."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from trimreview.config.narrowing import Narrowing
from trimreview.model.card import Card, Waiting
from trimreview.model.decision import Start
from trimreview.model.facts import Bearing
from trimreview.model.finding import DECIDED, Alarm, Finding, Status
from trimreview.model.trim import Trim
from trimreview.wording import count

REWRITE_FLAGS = 10


@dataclass(frozen=True, slots=True)
class Reviewed:
    trim: Trim
    findings: tuple[Finding, ...] | None  # None: not judged yet
    signed_off: bool = False
    came_back: bool = False  # it was signed off, but one of its items is open again

    @property
    def open_flags(self) -> list[Finding]:
        """The likeliest loss first."""
        return by_score(finding for finding in self.findings or () if finding.is_open)

    @property
    def is_rewrite(self) -> bool:
        """Whether it raised so many flags that its file was probably written anew."""
        return not self.came_back and sum(bool(finding.alarm) for finding in self.findings or ()) >= REWRITE_FLAGS


class OpinionCount(NamedTuple):
    """How far the model's reading has come, in items, and what it has cost in this run."""

    model: str
    answered: int
    pending: int
    failed: int
    clipped: int  # among the answered
    over_budget: int  # among the pending
    failure: str
    requests: int
    seconds: float
    dollars: float

    @classmethod
    def total(cls, counts: Sequence["OpinionCount"]) -> "OpinionCount | None":
        columns = zip(*counts, strict=True)
        return cls._make(max(c) if isinstance(c[0], str) else sum(c) for c in columns) if counts else None

    def __str__(self) -> str:
        parts = [f"{count(self.answered, 'item')} answered"]
        parts += [
            f"{number:,} {word}" for number, word in ((self.pending, "pending"), (self.failed, "failed")) if number
        ]
        cost = f", ${self.dollars:.2f}" if self.dollars else ""
        spent = f" {count(self.requests, 'request')}, {self.seconds:.0f} s{cost}." if self.requests else ""
        return f"Read by {self.model}: {', '.join(parts)}.{spent}"

    @property
    def is_reading(self) -> bool:
        return self.pending > self.over_budget

    @property
    def warnings(self) -> Iterator[str]:
        if self.failed:
            failed = count(self.failed, "item")
            yield f"The model failed: {self.failure.rstrip('.')}. Words alone judge {failed}."
        if self.clipped:
            yield f"The model saw only the start of {count(self.clipped, 'long item')}. Raise `size` under [ask]."
        if self.over_budget:
            yield (
                f"The budget for this run is spent, so words alone judge {count(self.over_budget, 'item')}. "
                "Run again to go on, or raise `budget` under [ask] in your config."
            )


@dataclass(frozen=True)
class Report:
    trims: tuple[Reviewed, ...] = ()  # newest first
    span: str = ""  # the range, in words
    began: Start | None = None
    problems: tuple[str, ...] = ()  # what could not be read
    warnings: tuple[str, ...] = ()
    opinions: OpinionCount | None = None  # None: no model is asked
    waiting: tuple[Waiting, ...] = ()  # on the operator
    unread: Mapping[str, Collection[str]] = field(default_factory=dict)  # the problems that can be waived, with blobs
    narrowings: tuple[Narrowing, ...] = ()  # of the config, that no sign-off has accepted
    gaps: tuple[str, ...] = ()  # what it does not cover, and how to cover that
    uncommitted_flags: int = 0  # which are among the gaps

    @property
    def is_all_clear(self) -> bool:
        """The one rule: every live file was read and judged, and nothing is open."""
        return not (self.problems or self.gaps or self.unjudged or self.open_flags or self.narrowings)

    @classmethod
    def joined(cls, reports: Sequence["Report"]) -> "Report":
        """Those of several places, with the span of the first."""
        return cls(
            trims=tuple(reviewed for report in reports for reviewed in report.trims),
            span=next((report.span for report in reports if report.span), ""),
            opinions=OpinionCount.total([report.opinions for report in reports if report.opinions]),
            waiting=tuple(dict.fromkeys(each for report in reports for each in report.waiting)),
            unread={problem: blobs for report in reports for problem, blobs in report.unread.items()},
            narrowings=tuple(narrowing for report in reports for narrowing in report.narrowings),
            problems=tuple(problem for report in reports for problem in report.problems),
            gaps=tuple(gap for report in reports for gap in report.gaps),
            uncommitted_flags=sum(report.uncommitted_flags for report in reports),
        )

    def findings(self) -> Iterator[Finding]:
        return (finding for reviewed in self.trims for finding in reviewed.findings or ())

    @cached_property
    def open_flags(self) -> list[Finding]:
        return by_score(finding for finding in self.findings() if finding.is_open)

    @property
    def cards(self) -> list[Card]:
        return list(map(Card, self.open_flags))

    @cached_property
    def notices(self) -> list[Finding]:
        unseen = (reviewed for reviewed in self.trims if not reviewed.came_back)
        return by_score(finding for reviewed in unseen for finding in reviewed.findings or () if finding.is_notice)

    @cached_property
    def cleared(self) -> list[Finding]:
        return by_score(finding for finding in self.findings() if finding.status is Status.CLEARED)

    @cached_property
    def postponed(self) -> list[Finding]:
        return by_score(finding for finding in self.findings() if finding.status is Status.LATER)

    @cached_property
    def left_unread(self) -> list[Finding]:
        return by_score(finding for finding in self.findings() if finding.status is Status.UNREAD)

    @cached_property
    def decided(self) -> int:
        """How many of its cards."""
        findings = (f for reviewed in self.trims if not reviewed.came_back for f in reviewed.findings or ())
        decided = (f for f in findings if f.assessment.flagged and f.status in DECIDED)
        return sum(not any(each.bearing is Bearing.REPEAT for each in f.facts.decisions) for f in decided)

    def with_changed(self, changed: Iterable[Finding]) -> "Report":
        """With these in place of its own. A trim that came back only for them is signed off again."""
        by_ref = {finding.ref: finding for finding in changed}
        touched = {ref.trim for ref in by_ref}

        def revised(reviewed: Reviewed) -> Reviewed:
            findings = tuple(by_ref.get(finding.ref, finding) for finding in reviewed.findings or ())
            is_due = any(finding.is_waiting for finding in findings)
            return replace(
                reviewed, findings=findings, signed_off=reviewed.signed_off or (reviewed.came_back and not is_due)
            )

        return replace(self, trims=tuple(revised(r) if r.trim.ref in touched else r for r in self.trims))

    @property
    def unsigned(self) -> tuple[Reviewed, ...]:
        return tuple(reviewed for reviewed in self.trims if not reviewed.signed_off)

    @property
    def needs_sign_off(self) -> bool:
        return bool(self.unsigned or self.unread or any(narrowing.name for narrowing in self.narrowings))

    @property
    def judged(self) -> int:
        return len(self.trims) - self.unjudged

    @cached_property
    def unjudged(self) -> int:
        return sum(reviewed.findings is None for reviewed in self.trims)


def by_score(findings: Iterable[Finding]) -> list[Finding]:
    """What a person ordered or is owed comes first. Then an item whose last copy has gone, which scored with it."""
    return sorted(
        findings,
        key=lambda finding: (not finding.is_owed, finding.alarm is not Alarm.COPY_GONE, -finding.assessment.score),
    )
