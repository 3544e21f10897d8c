"""The words of the task that hands a card to the agent."""

from trimreview.judging.verdict import Change
from trimreview.model.card import Card
from trimreview.model.finding import Finding
from trimreview.wording import count

_SHORT = 60  # words: such an item is quoted whole, since a part of it may say nothing alone
_WHAT_HAPPENED = {
    Change.LOST: "It was cut from",
    Change.WEAKENED: "Some of it was cut from",
    Change.CHANGED: "It was changed in",
    Change.TICKED: "It was ticked in",
}


def task_to_check(flag: Finding) -> str:
    card, words = Card(flag), flag.item.body.split()
    quote = " ".join(words if len(words) <= _SHORT else card.lost.split())
    question = "was really carried out" if card.change is Change.TICKED else "still applies"
    others = f", with {count(len(flag.parts), 'other item')} to check" if flag.parts else ""
    return (
        f"Check whether this {question}: “{quote}” "
        f"{_WHAT_HAPPENED[card.change]} {flag.trim.path} by {flag.trim.commit.id[:7]}{others}. "
        "Put back what is still needed, then close this task and say what you found."
    )
