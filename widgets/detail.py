"""What the detail panel says of the item under the cursor."""

import re
from collections import Counter
from collections.abc import Sequence

from textual.content import Content

from trimreview.judging.verdict import Evidence, Fate
from trimreview.judging.words import terms
from trimreview.model.card import Waiting
from trimreview.model.finding import Finding, Status
from trimreview.model.notes import note_on, opinion_on
from trimreview.model.report import Reviewed
from trimreview.tui.keys import shown
from trimreview.tui.previewer import Preview
from trimreview.widgets import styles
from trimreview.widgets.field_list import Field
from trimreview.wording import count, local_time, one_line

_LONG = 600  # characters


def verdict_title(finding: Finding) -> Content:
    verdict = finding.assessment
    style = (
        (styles.DOUBTFUL if finding.shown_fate is Fate.WEAKENED else styles.BAD) if finding.is_open else styles.STRONG
    )
    title = styles.line((f" {finding.shown_fate.upper()} {verdict.kind} ", f"{style} reverse"))
    if finding.is_notice:
        return styles.line(title, (" notice, needs no decision", styles.NAME))
    if finding.is_open and finding.pin:
        return styles.line(title, (" pinned", styles.BAD))
    if finding.is_open and not verdict.flagged:
        return styles.line(title, (" open again", styles.BAD))
    if finding.status not in (Status.OPEN, Status.CLEAR):
        return styles.line(title, (f" {finding.status}", styles.GOOD))
    return styles.line(title, ("" if verdict.flagged else " not flagged", styles.MUTED))


def finding_fields(finding: Finding, *, in_full: bool) -> list[Field]:
    """What decides it comes first. The diff has the item itself, unless these fill the screen."""
    verdict, evidence = finding.assessment, _evidence_fields(finding, in_full=in_full)
    fields = _opinion_fields(finding)
    if not (finding.opinion and finding.opinion.why == verdict.why):
        fields.append(Field.of("By words" if finding.is_cleared else "Why", verdict.why))
    if note := note_on(finding):
        fields.append(Field.of("Since", note))
    if in_full:
        fields.append(_item_field(finding))
    commits = [
        Field.of(
            "" if at else "Done?",
            (related.commit[:7], styles.NAME),
            f" {one_line(related.subject, 100)}",
            (related.traces, styles.MUTED),
        )
        for at, related in enumerate(verdict.commits[: None if in_full else 2])
    ]
    return [*fields, *evidence[:1], *commits, *evidence[1:]] if verdict.evidence else [*fields, *commits, *evidence]


def summary_fields(finding: Finding) -> list[Field]:
    """For a list, where no diff shows the item."""
    return [_item_field(finding), *finding_fields(finding, in_full=False)]


def offer_to_ignore(finding: Finding) -> Content:
    title = one_line(finding.item.headings[-1], 40)
    return styles.text(
        f"You keep letting “{title}” go. {shown('ignore_section')} never flags it again.", styles.DOUBTFUL
    )


def waiting_fields(waiting: Sequence[Waiting]) -> list[Field]:
    rows = [Field.of("", one_line(each.text, 400), (f"  {each.path}:{each.line}", styles.MUTED)) for each in waiting]
    return [Field.of("", ("Waiting on you", styles.DOUBTFUL)), *rows] if rows else []


def _item_field(finding: Finding) -> Field:
    text = styles.text(_flowed(finding.item.text))
    if finding.assessment.fate is Fate.WEAKENED:
        for run in finding.assessment.vanished[:50]:
            text = text.highlight_regex(re.escape(_flowed(run)), style=styles.REMOVED_WORDS)
    return Field.of("Item", text)


def _opinion_fields(finding: Finding) -> list[Field]:
    if not (opinion := finding.opinion):
        return []
    said = Field.of("Model", opinion_on(finding))
    if not opinion.quote:
        return [said]
    in_context = styles.text(opinion.found_in or f"“{opinion.quote}”", styles.MUTED)
    return [
        said,
        Field.of(
            "Quote", in_context.highlight_regex(f"(?i){re.escape(opinion.quote)}", style=f"{styles.STRONG} underline")
        ),
    ]


def _evidence_fields(finding: Finding, *, in_full: bool) -> list[Field]:
    verdict = finding.assessment
    label = "Survives" if verdict.fate is Fate.WEAKENED else "Nearest" if verdict.flagged else "Evidence"
    fields = [
        Field.of(
            "Also" if at else label,
            place(each),
            " ",
            _flowed(each.text) if in_full else _from_its_match(each.text, finding),
        )
        for at, each in enumerate(verdict.evidence)
    ]
    return fields or ([Field.of(label, ("Nothing in the record is like it.", styles.MUTED))] if verdict.flagged else [])


def place(evidence: Evidence) -> Content:
    role = "outside the record" if evidence.role == "outside" else evidence.role
    return styles.line((f"{evidence.path}:{evidence.line}", styles.NAME), (f" ({role})", styles.MUTED))


def origin_fields(preview: Preview | None) -> list[Field]:
    if not (preview and (commit := preview.origin)):
        return []
    day = local_time(commit.authored, "%d %b %Y")
    subject = (f": {one_line(commit.subject, 200)}", styles.MUTED)
    return [Field.of("Written", f"{day} in ", (commit.id[:7], styles.NAME), f" by {commit.author}", subject)]


def trim_fields(reviewed: Reviewed) -> list[Field]:
    """For a trim with no item under the cursor."""
    if reviewed.findings is None:
        return [Field.of("Items", "Still to be judged.")]
    fates = Counter(finding.assessment.fate for finding in reviewed.findings)
    tally = ", ".join(f"{number} {fate}" for fate, number in fates.most_common())
    restorable = " Any of them can be restored." if reviewed.trim.is_committed else ""
    return [
        Field.of("Items", f"{count(len(reviewed.findings), 'item')} deleted or changed: {tally}."),
        Field.of(styles.text(shown("down"), styles.KEY), (f"steps through them.{restorable}", styles.MUTED)),
    ]


def _from_its_match(text: str, finding: Finding) -> str:
    """A long passage opens at the sentence that is most like the item."""
    if len(text := _flowed(text)) < _LONG:
        return text
    sentences, wanted = re.split(r"(?<=[.!?。;]) ", text[:20_000]), terms(finding.item.body)
    best = max(range(len(sentences)), key=lambda at: len(wanted & terms(sentences[at])))
    return "… " * bool(best) + " ".join(sentences[best:])


def _flowed(text: str) -> str:
    return " ".join(text.split())
