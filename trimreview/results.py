"""What a scan returns. `scan --format json` prints the same fields. Secrets are masked in both."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from trimreview.config.model import Role
from trimreview.model.card import Card, Waiting
from trimreview.model.decision import Decision
from trimreview.model.finding import Finding, FindingRef, Status
from trimreview.model.notes import note_on
from trimreview.model.report import Report, Reviewed
from trimreview.outgoing import json_text, masked
from trimreview.review.overview import FilesBySeat, Overview


@dataclass(frozen=True)
class Passage:
    """A piece of evidence, as the trim's commit left it."""

    path: str
    line: int
    role: str
    text: str


@dataclass(frozen=True)
class MatchingCommit:
    """One between an item's writing and its cutting that may have done what it asks for."""

    commit: str
    subject: str
    match: float
    paths: tuple[str, ...]
    identifiers: tuple[str, ...]


@dataclass(frozen=True)
class ModelOpinion:
    model: str
    p: float
    fate: str
    quote: str
    why: str


@dataclass(frozen=True)
class OpinionTotals:
    """In items."""

    answered: int
    pending: int
    failed: int


@dataclass(frozen=True)
class ScannedItem:
    """An item that a trim deleted or changed."""

    id: str
    start: int
    end: int
    text: str
    kind: str
    fate: str
    score: float
    flagged: bool
    status: str
    notice: bool
    pinned: bool
    why: str
    note: str
    vanished: tuple[str, ...]
    evidence: tuple[Passage, ...]
    commits: tuple[MatchingCommit, ...]
    word_score: float | None
    opinion: ModelOpinion | None


@dataclass(frozen=True)
class ScannedTrim:
    commit: str
    seat: str
    path: str
    role: str
    subject: str
    time: int
    signed_off: bool
    rewrite: bool
    items: tuple[ScannedItem, ...]


@dataclass(frozen=True)
class ScannedCard:
    """One thing that is missing."""

    id: str  # of its open item
    items: tuple[str, ...]
    kind: str
    change: str
    p: float
    lost: str
    what: str
    owed: bool
    commit: str
    path: str


@dataclass(frozen=True)
class DecidedElsewhere:
    """A decision that came in since the operator's last review, and was not made at their screen."""

    name: str
    action: str
    by: str
    time: str
    what: str
    agent: str = ""  # the tool in whose shell it was made

    @classmethod
    def of(cls, decision: Decision) -> "DecidedElsewhere":
        return cls(decision.name, decision.action, decision.by, decision.time, decision.what, decision.agent)


@dataclass(frozen=True)
class Scan:
    version: int
    repository: str  # its folder
    ref: str
    problems: tuple[str, ...]  # with any, the scan is incomplete
    warnings: tuple[str, ...]  # first, whatever was not covered
    searched: FilesBySeat
    left_out: Mapping[str, Role]
    decided_elsewhere: tuple[DecidedElsewhere, ...]
    trims: tuple[ScannedTrim, ...]  # newest first
    cards: tuple[ScannedCard, ...]  # likeliest first
    waiting: tuple[Waiting, ...]
    opinions: OpinionTotals | None
    all_clear: bool

    def as_json(self) -> str:
        """A field that is None is left out."""
        return json_text(self)

    def with_only(self, items: Collection[ScannedItem]) -> "Scan":
        ids = {item.id for item in items}
        trims = (replace(trim, items=tuple(item for item in trim.items if item.id in ids)) for trim in self.trims)
        cards = tuple(card for card in self.cards if card.id in ids)
        return replace(self, trims=tuple(trim for trim in trims if trim.items), cards=cards)

    @property
    def open_flags(self) -> list[ScannedItem]:
        """The likeliest loss first."""
        flags = {item.id: item for trim in self.trims for item in trim.items if item.status == Status.OPEN}
        return [flags[card.id] for card in self.cards]


def as_scan(report: Report, ids: Mapping[FindingRef, str], overview: Overview) -> Scan:
    trims = tuple(_trim(reviewed, ids) for reviewed in report.trims)
    asked = report.opinions
    others = tuple(map(DecidedElsewhere.of, overview.decided_elsewhere))
    totals = OpinionTotals(asked.answered, asked.pending, asked.failed) if asked else None
    folder, ref = str(overview.identity.folder), overview.identity.ref
    scan = Scan(
        1,
        folder,
        ref,
        report.problems,
        (*report.gaps, *report.warnings),
        overview.searched,
        overview.left_out,
        others,
        trims,
        as_cards(report, ids),
        report.waiting,
        totals,
        report.is_all_clear,
    )
    return masked(scan)


def as_cards(report: Report, ids: Mapping[FindingRef, str]) -> tuple[ScannedCard, ...]:
    """A card lists only the items that its report has, so that a scan and the inbox agree."""
    shown = {finding.ref: ids[finding.ref] for finding in report.findings() if finding.ref in ids}
    return tuple(_card(card, shown) for card in sorted(report.cards, key=lambda card: -card.p))


def _card(card: Card, ids: Mapping[FindingRef, str]) -> ScannedCard:
    flag, items = card.flag, tuple(ids[item.ref] for item in card.items if item.ref in ids)
    return ScannedCard(
        id=items[0],
        items=items,
        kind=card.kind,
        change=card.change,
        p=round(card.p, 3),
        lost=card.lost,
        what=card.what,
        owed=flag.is_owed,
        commit=flag.trim.commit.id,
        path=flag.trim.path,
    )


def _trim(reviewed: Reviewed, ids: Mapping[FindingRef, str]) -> ScannedTrim:
    trim, commit = reviewed.trim, reviewed.trim.commit
    items = tuple(_item(finding, ids[finding.ref]) for finding in reviewed.findings or ())
    return ScannedTrim(
        commit.id,
        trim.seat,
        trim.path,
        trim.role,
        commit.subject,
        commit.time,
        reviewed.signed_off,
        reviewed.is_rewrite,
        items,
    )


def _item(finding: Finding, name: str) -> ScannedItem:
    item, said, today = finding.item, finding.opinion, finding.assessment
    verdict = today if finding.facts.pinned else finding.verdict  # a model changes only the score and the flag
    return ScannedItem(
        id=name,
        start=item.start,
        end=item.end,
        text=item.text,
        kind=verdict.kind,
        fate=verdict.fate,
        score=round(today.score, 3),
        flagged=today.flagged,
        status=finding.status,
        notice=finding.is_notice,
        pinned=bool(finding.pin),
        why=today.why,
        note=note_on(finding),
        vanished=verdict.vanished,
        evidence=tuple(Passage(found.path, found.line, found.role, found.text) for found in verdict.evidence),
        commits=tuple(MatchingCommit(*related) for related in verdict.commits),
        word_score=round(finding.verdict.score, 3) if said else None,
        opinion=ModelOpinion(said.model, said.p, said.fate, said.quote, said.why) if said else None,
    )
