"""One thing that is missing this morning, however many items, commits or files repeat it."""

from dataclasses import dataclass
from typing import NamedTuple

from trimreview.judging.verdict import Change, Fate, Kind
from trimreview.model.finding import Alarm, Finding
from trimreview.record.items import Shape
from trimreview.record.secrets import mask_secrets
from trimreview.wording import count

_MOST_WORDS = 150  # of a whole item, where nothing tells which of its words went
_NOUNS = {Kind.OBLIGATION: "a task", Kind.LESSON: "a rule or lesson", Kind.GOAL: "a goal", Kind.STATE: "a note"}
_VERBS = {
    Change.LOST: "went from",
    Change.WEAKENED: "lost some of its words in",
    Change.CHANGED: "now says something else in",
    Change.TICKED: "was ticked, but may not be done, in",
}


class Card(NamedTuple):
    flag: Finding

    @property
    def items(self) -> tuple[Finding, ...]:
        return self.flag, *self.flag.repeats

    @property
    def kind(self) -> Kind:
        return self.flag.assessment.kind

    @property
    def change(self) -> Change:
        verdict = self.flag.assessment
        return verdict.change or (Change.WEAKENED if verdict.fate is Fate.WEAKENED else Change.LOST)

    @property
    def p(self) -> float:
        return self.flag.assessment.score

    @property
    def lost(self) -> str:
        """The exact words that went, but for a secret."""
        item, verdict = self.flag.item, self.flag.assessment
        is_whole = self.change is Change.LOST and self.flag.alarm is not Alarm.MODEL and len(item.text) < 300
        if verdict.vanished and not is_whole:
            return mask_secrets(" … ".join(verdict.vanished), within=item.text)
        return " ".join(mask_secrets(item.text if item.shape is Shape.HEADING else item.body).split()[:_MOST_WORDS])

    @property
    def noun(self) -> str:
        return "a promise" if self.flag.facts.is_promise and self.kind is Kind.OBLIGATION else _NOUNS[self.kind]

    @property
    def what(self) -> str:
        """One sentence that stands alone."""
        flag = self.flag
        if flag.opinion and flag.opinion.is_loss and flag.opinion.why and not flag.pin:
            return flag.opinion.why
        if flag.parts:
            return f"{flag.verdict.went_with}, with {count(len(flag.parts) + 1, 'item')} that no live file has."
        ending = ", and no live file has it" if self.change is Change.LOST else ""
        return f"{self.noun.capitalize()} {_VERBS[self.change]} {flag.trim.path}{ending}."


@dataclass(frozen=True)
class Waiting:
    """Words of today's record that ask something of the operator."""

    path: str
    line: int
    text: str
