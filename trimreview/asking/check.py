"""Score a model on cases whose answers are known."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from trimreview.asking.asker import Asker
from trimreview.asking.request import Line, Request, Subject, make_request
from trimreview.config.ask import Ask
from trimreview.model.facts import THRESHOLD

CASES = tomllib.loads(Path(__file__).with_name("check.toml").read_text(encoding="utf-8"))["case"]
_PER_REQUEST = 10
_MOST_MISSES, _MOST_ALARMS = 1, 3


class Score(NamedTuple):
    missed: int
    alarms: int  # a harmless item that it would not have cleared
    unanswered: int
    failure: str

    @property
    def is_fit(self) -> bool:
        return not self.unanswered and self.missed <= _MOST_MISSES and self.alarms <= _MOST_ALARMS

    def __str__(self) -> str:
        if self.unanswered:
            reason = f" The model failed: {self.failure.rstrip('.')}." if self.failure else ""
            return f"Not fit: {self.unanswered} of {len(CASES)} cases have no answer.{reason}"
        losses = sum(case["loss"] for case in CASES)
        return (
            f"{'Fit' if self.is_fit else 'Not fit'}: it found {losses - self.missed} of {losses} losses, and left "
            f"{self.alarms} of {len(CASES) - losses} harmless items flagged. "
            f"A fit model misses at most {_MOST_MISSES}, and leaves at most {_MOST_ALARMS}."
        )


class Check:
    """It starts at once. No answer is taken from the cache, since a login may have lapsed."""

    def __init__(self, settings: Ask) -> None:
        self._requests = _requests()
        self._asker = Asker(replace(settings, budget=len(self._requests), sent=[]), cache=None)
        self._asker.ask(self._requests)

    def score(self) -> Score:
        """Waits for the answers."""
        self._asker.wait()
        missed = alarms = unanswered = 0
        for request in self._requests:
            for name, subject in request.subjects.items():
                if not (opinion := self._asker.results.get(request.name, {}).get(name)):
                    unanswered += 1
                elif CASES[subject.number]["loss"]:
                    missed += opinion.p < THRESHOLD
                else:
                    alarms += opinion.p >= THRESHOLD or bool(opinion.doubt)
        return Score(missed, alarms, unanswered, self._asker.failure)

    def close(self) -> None:
        self._asker.close()


def _requests() -> list[Request]:
    background = [Line("file (handoff):", "HANDOFF.md"), Line("message:", "Update the handoff")]
    subjects = [
        Subject(number, case["item"], "", [Line("~ (new)", text) for text in case["after"]])
        for number, case in enumerate(CASES)
    ]
    return [make_request(background, subjects[at : at + _PER_REQUEST]) for at in range(0, len(subjects), _PER_REQUEST)]
