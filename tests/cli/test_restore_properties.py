"""Random restores and undos, in every format that can be written, with an agent's edits in between."""

import json
import random

import pytest
import yaml

from tests.support.commands import Operator

THINGS = [
    "anvil",
    "bellows",
    "chisel",
    "drill",
    "easel",
    "funnel",
    "gauge",
    "hammer",
    "ingot",
    "kiln",
    "lathe",
    "mallet",
]


def tasks(notes):
    return [{"id": THINGS.index(note.split()[-1][:-1]), "title": note, "status": "open"} for note in notes]


# Each writes a file of notes, as an agent would, and reads one back with a parser that is not ours.
FORMATS = {
    "h.md": (lambda notes: "# H\n\n" + "".join(f"{at}. {note}\n" for at, note in enumerate(notes, 1)), str),
    "memories/MEMORY.md": ("\n§\n".join, str),
    "h.json": (lambda notes: json.dumps({"tasks": tasks(notes)}, indent=2), json.loads),
    "one-line.json": (json.dumps, json.loads),
    "h.jsonl": (
        lambda notes: "".join(json.dumps(t) + "\n" for t in tasks(notes)),
        lambda text: list(map(json.loads, text.splitlines())),
    ),
    "h.yaml": (lambda notes: "# Ours\n" + yaml.safe_dump({"tasks": tasks(notes)}), yaml.safe_load),
    "plain.yaml": (lambda notes: yaml.safe_dump({"next": notes, "owner": "sam"}), yaml.safe_load),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("path", FORMATS)
def test_the_file_stays_valid_and_holds_just_what_it_should(work, path, seed):
    (write, parse), chance = FORMATS[path], random.Random(f"{path} {seed}")
    fresh = [f"Must mend the {thing}." for thing in chance.sample(THINGS, len(THINGS))]
    everything, notes, operator = fresh.copy(), [fresh.pop() for _ in range(4)], Operator(work)

    def held():
        parsed = str(parse(work.read(path)))
        return sorted(note for note in everything for _ in range(parsed.count(note)))

    def agent_adds():
        notes.insert(chance.randint(0, len(notes)), fresh.pop())
        work.commit({path: write(notes)})

    work.commit({path: write(notes), ".trimreview.toml": f'[[seat]]\nhandoff = ["{path}"]'})
    for _ in range(3):
        lost = notes.pop(chance.randrange(len(notes)))
        work.commit({path: write(notes)})
        if chance.random() < 0.5:
            agent_adds()
        in_place = chance.random() < 0.5
        operator.restore(lost, *(["--in-place"] if in_place else []))
        assert held() == sorted([*notes, lost])
        if in_place and chance.random() < 0.7:
            notes.append(lost)
            notes.sort(key=work.read(path).index)
            agent_adds()
            notes.remove(lost)
        was_left = "was left" in operator.do("undo")
        assert held() == sorted([*notes, lost] if was_left else notes)
        work.commit({path: write(notes), "night": lost})
