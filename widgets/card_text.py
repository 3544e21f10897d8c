"""What a card says."""

from textual.content import Content, Span

from trimreview.judging.verdict import Change
from trimreview.model.card import Card
from trimreview.model.finding import Alarm, Finding
from trimreview.model.notes import note_on
from trimreview.record.items import Shape
from trimreview.record.restored import is_ours, without_mark
from trimreview.tui.keys import shown
from trimreview.tui.previewer import Preview
from trimreview.tui.state import ViewState
from trimreview.widgets import styles
from trimreview.widgets.abridging import abridged, first_words, word_count
from trimreview.widgets.diff_rows import changed_words
from trimreview.widgets.field_list import Field
from trimreview.widgets.trim_list import when
from trimreview.wording import count, local_time, one_line, visible

_CHANGES = {
    Change.LOST: "is gone",
    Change.WEAKENED: "lost some words",
    Change.CHANGED: "was changed",
    Change.TICKED: "was ticked",
}
_WORDS_LOST, _WORDS_WHY, _WORDS_ADDED = 36, 36, 28
_QUOTED = "‹the words above›"
_PARTS_NAMED = 3
_GAP = Field.of("")


def title(card: Card) -> Content:
    flag = card.flag
    style = styles.BAD if card.change is Change.LOST else styles.DOUBTFUL
    settled = "" if flag.is_open else f" · {flag.status if flag.answer else 'cleared'}"
    return styles.line((f"{card.noun} {_CHANGES[card.change]}", style), (settled, styles.GOOD))


def story_fields(card: Card, preview: Preview | None, *, is_roomy: bool) -> list[Field]:
    """What went, why it matters, and who wrote it."""
    flag, gap = card.flag, [_GAP] if is_roomy else []
    quote = first_words(card.lost, _WORDS_LOST // 2 if flag.parts else _WORDS_LOST)
    fields = [Field.of("", (f"“{quote}”", styles.STRONG))]
    fields += [Field.of("", f"· {first_words(Card(part).lost, 7)}") for part in flag.parts[:_PARTS_NAMED]]
    if more := len(flag.parts[_PARTS_NAMED:]):
        fields.append(Field.of("", (f"· and {more} more", styles.MUTED)))
    fields += [*gap, Field.of("", first_words(_why(card), _WORDS_WHY))]
    if note := note_on(flag):
        fields.append(Field.of("", (first_words(note, 20), "$warning")))
    elif flag.verdict.commits and not flag.opinion:
        fields.append(Field.of("", f"Perhaps done in {first_words(str(flag.verdict.commits[0]), 9)}"))
    return [*fields, Field.of("", (_who_and_when(flag, preview), styles.MUTED))]


def _why(card: Card) -> str:
    flag = card.flag
    if flag.opinion and not flag.alarm:
        return f"The model sees no loss. {flag.opinion.why}"
    if card.change is not Change.LOST and flag.alarm is not Alarm.MODEL and flag.assessment.flagged:
        return flag.assessment.why  # it names what the words were
    return card.what


def _who_and_when(flag: Finding, preview: Preview | None) -> str:
    commit, first = flag.trim.commit, preview.origin if preview else None
    written = f"Written by {one_line(first.author, 24)} on {local_time(first.authored, '%d %b %Y')}. " if first else ""
    return f"{written}Cut {when(commit.time)}, in “{first_words(commit.subject, 7)}”."


def restore_fields(card: Card, preview: Preview | None) -> list[Field]:
    """What `r` will do, and what it will write if the card has not quoted just that."""
    label = styles.text(shown("restore"), styles.KEY)
    if not preview:
        return [Field.of(label, ("…", styles.FAINT))]
    if not (plan := preview.plan):
        return [Field.of(label, (preview.refusal, "$warning"))] if preview.refusal else []
    written = [item for item in plan.after.missing_from(plan.before) if not is_ours(item.body)]
    if written[1:] and written[0].shape is Shape.HEADING and card.flag.item.headings[-1:] == (written[0].body,):
        del written[0]  # its old heading comes back too, and is named as its place
    heading = written[0].headings[-1] if written and written[0].headings[1:] else ""
    under = f", under “{first_words(heading, 5)}”" if heading and heading not in plan.action else ""
    asks = f" ({plan.cost}), so it asks first" if plan.broken_cap else ", but asks first" if plan.question else ""
    others = f", and the other {len(card.flag.parts)} too" if card.flag.parts and card.flag.trim.new else ""
    fields = [Field.of(label, plan.action, under, others, (asks, styles.DOUBTFUL))]
    words = visible(" ".join(" ".join(without_mark(item.body) for item in written).split()))
    replaced = " ".join(item.body for item in plan.before.missing_from(plan.after))
    if replaced:
        added = _with_new_words_marked(words, replaced)
    elif (quoted := visible(" ".join(card.lost.split()))) == words:
        return fields
    else:
        added = _with_new_words_marked(words.replace(quoted, _QUOTED, 1), f"{card.flag.item.text} {_QUOTED}")
    more = f"  {shown('evidence')} shows it all" if word_count(added.plain) > _WORDS_ADDED else ""
    added = abridged(added, _WORDS_ADDED).stylize_before("$success")
    return [*fields, Field.of(styles.text("+", styles.GOOD), added, (more, styles.MUTED))]


def _with_new_words_marked(words: str, earlier: str) -> Content:
    _, new = changed_words(earlier, words)
    return Content(words, [Span(start, end, styles.STRONG) for start, end in new])


def ways_with_the_rest(state: ViewState) -> dict[int, str]:
    """The name of the action that each number stands for. A model that is on has had its turn."""
    return {2: "list", 3: "let_go"} if state.report.opinions else {1: "second_opinion", 2: "list", 3: "let_go"}


def rest_fields(state: ViewState) -> tuple[list[Field], list[Field]]:
    labels = {
        "second_opinion": "Have a model read them. It clears most, and finds what words miss.",
        "list": "List them.",
        "let_go": "Let them go unread. The sign-off counts them, and they are flagged again if cut again.",
    }
    story = [
        Field.of("", (f"Words alone raised {count(len(state.queue.rest), 'more flag')}.", styles.STRONG)),
        Field.of("", "Most of these are harmless, but a real loss may be among them."),
    ]
    return story, [_way(str(number), labels[name]) for number, name in ways_with_the_rest(state).items()]


def waiting_fields(state: ViewState) -> tuple[list[Field], list[Field]]:
    opinions, flags = state.report.opinions, len(state.report.open_flags)
    if state.snapshot.is_scanning or not opinions:
        doing = "Reading the history…"
    else:
        doing = f"The model is reading {count(opinions.pending - opinions.over_budget, 'item')}…"
    story = [Field.of("", (doing, styles.STRONG)), Field.of("", "The likeliest card opens here when that is done.")]
    if state.queue.cards:
        return story, [_way(shown("next"), f"Go on now, with the {count(len(state.queue.cards), 'card')} so far.")]
    go_on = f"Go on now, with the {count(flags, 'flag')} that words raised. The model may clear most."
    return story, [_way(shown("next"), go_on)] if flags else []


def done_fields(state: ViewState) -> tuple[list[Field], list[Field]]:
    story = [Field.of("", ("That was the last card.", styles.STRONG))]
    return story, [_way(shown("sign_off"), "Sum up the review, to sign it off.")] if state.has_unsigned else []


def _way(key: str, meaning: str) -> Field:
    return Field.of(styles.text(key, styles.KEY), meaning)
