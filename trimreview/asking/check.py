"""Score a model on small nights whose answers are known."""

import tomllib
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from trimreview.asking.answer import Reading
from trimreview.asking.answers_folder import AnswersFolder
from trimreview.asking.asker import Asker
from trimreview.asking.night import night_request
from trimreview.asking.request import Line, Part, Request, Subject
from trimreview.cache import cache_folder
from trimreview.config.ask import Ask

CASES = tomllib.loads(Path(__file__).with_name("check.toml").read_text(encoding="utf-8"))["case"]
_NIGHTS = 3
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
        self._requests = [_night(range(first, len(CASES), _NIGHTS)) for first in range(_NIGHTS)]
        folder = AnswersFolder(settings, cache_folder()) if settings.way == "folder" else None
        self._asker = Asker(replace(settings, budget=len(self._requests), sent=[]), folder)
        self._asker.ask(self._requests)

    def score(self) -> Score:
        """Waits for the answers."""
        self._asker.wait()
        missed = alarms = unanswered = 0
        failures = list(self._asker.failures.values())
        for request in self._requests:
            reading = self._asker.readings.get(request.name, Reading(request, {}))
            failures += filter(None, [reading.failure])
            for name, subject in request.subjects.items():
                for case in (CASES[int(ref)] for ref in subject.refs):
                    if not (opinion := reading.opinions.get(name)):
                        unanswered += 1
                    elif case["loss"]:
                        missed += not opinion.is_loss
                    else:
                        alarms += opinion.is_loss or bool(opinion.doubt)
        return Score(missed, alarms, unanswered, next(iter(failures), ""))

    def close(self) -> None:
        self._asker.close()


def _night(numbers: range) -> Request:
    notes = [Line("file (handoff):", "HANDOFF.md")]
    night: list[Part] = [Line("commit:", "Update the handoff"), Line("cut from:", "HANDOFF.md")]
    for number in numbers:
        case = CASES[number]
        now = [Line("  now:", case["now"], is_proof=True)] if "now" in case else []
        notes += [Line("|", text, is_proof=True) for text in (*case.get("after", ()), *(line.text for line in now))]
        night.append(Subject(case["item"], (str(number),), tuple(now)))
    return night_request([notes[0], *sorted(notes[1:])], night, head="")
