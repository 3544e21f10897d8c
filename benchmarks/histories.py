"""Generate handoff histories of any size. The same size always gives the same text."""

import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path
from typing import Any, NamedTuple

from trimreview.demo.build import build_history

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
_WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)][::7]
_FREQUENCIES = list(accumulate(1 / rank for rank in range(10, 10 + len(_WORDS))))  # Zipf's law, as in real text
_STATE = ("The {} {} is green on {} {}.", "Currently working on the {} {} for {} {}.", "Status: {} {} and {} {} pass.")
_OWED = ("Promised {} the {} {} {} by Friday.", "Still need to send the {} {} to {} {}.", "Fix the {} {} in {} {}.")
_LESSON = ("Never run the {} {} first, because it locks the {} {}.", "Always check {} {}, or the {} {} breaks.")
_HANDOFF_NOTES = 40
_TASKS = 30
_NOTES_IN_A_FILE = 200
_CUT = 4  # notes in each trim
_SEAT = """[[seat]]
name = "{0}"
handoff = ["{0}/HANDOFF.md"]
tasks = ["{0}/TASKS.md"]
archive = ["{0}/archive/*.md"]
memory = ["{0}/MEMORY.md"]
"""


class Size(NamedTuple):
    """Each seat makes this many commits, and starts with this many notes in its archive."""

    commits: int = 200
    archived: int = 1000
    seats: int = 2


def generate(folder: Path, size: Size, seed: int = 0) -> Path:
    """Build a repository, with its config. Its commits are an hour apart."""
    chance = random.Random(seed)
    names = [f"seat{number}" for number in range(size.seats)]
    agents = [_agent(name, size.archived, chance) for name in names]
    first = {".trimreview.toml": "\n".join(map(_SEAT.format, names))}
    for agent in agents:
        first |= next(agent)
    commits: list[dict[str, Any]] = [{"files": first}]
    commits += [{"files": next(agent)} for _ in range(size.commits) for agent in agents]
    for hours, commit in enumerate(reversed(commits), 1):
        commit["minutes_ago"] = 60 * hours
    build_history(folder, commits)
    return folder


def sentences(chance: random.Random, count: int, forms: Sequence[str] = _STATE) -> list[str]:
    return [chance.choice(forms).format(*chance.choices(_WORDS, cum_weights=_FREQUENCIES, k=4)) for _ in range(count)]


def _agent(seat: str, archived: int, chance: random.Random) -> Iterator[dict[str, str]]:
    """The files of each commit. Most cuts are harmless; some lose a promise, or a lesson's reason."""

    def notes(count: int, *forms: str) -> list[str]:
        return sentences(chance, count, forms)

    def handoff_notes(count: int) -> list[str]:
        return notes(count, *_STATE * 4, *_OWED, *_LESSON)

    handoff, tasks, memory = handoff_notes(_HANDOFF_NOTES), notes(_TASKS, *_OWED), notes(_TASKS, *_LESSON)
    files = {
        f"{seat}/archive/{start}.md": _page("Done", notes(min(_NOTES_IN_A_FILE, archived - start), *_STATE, *_OWED))
        for start in range(0, archived, _NOTES_IN_A_FILE)
    }
    finished: list[str] = []
    while True:
        yield files | {
            f"{seat}/HANDOFF.md": _page("Handoff", handoff),
            f"{seat}/TASKS.md": _page("Tasks", tasks),
            f"{seat}/MEMORY.md": _page("Memory", memory),
            f"{seat}/archive/latest.md": _page("Done", finished[-_TASKS:]),
        }
        files = {}
        for _ in range(_CUT):
            note = handoff.pop(chance.randrange(len(handoff)))
            is_careful = chance.random() < 0.8
            if note.startswith(("Promised", "Still", "Fix")) and is_careful:
                tasks.append(note)
                finished.append(tasks.pop(0))
            elif note.startswith(("Never", "Always")):
                memory[chance.randrange(len(memory))] = note if is_careful else note.partition(",")[0] + "."
        handoff += handoff_notes(_CUT)


def _page(title: str, notes: list[str]) -> str:
    return f"# {title}\n\n" + "".join(f"- {note}\n" for note in notes)
