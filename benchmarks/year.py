"""The CPU time of `scan` and the guard after a year of use, against the same repository on its second day.

python -m benchmarks.year [FOLDER]

Each day an agent drops eight promises and finishes the oldest tasks. The operator restores two of the eight, marks or
closes the rest, and signs off. With a folder, the two repositories are left there.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from benchmarks.histories import sentences
from benchmarks.speed import Run, Subject, run
from trimreview.deciding.hunks import describe_edit
from trimreview.formats import read_document
from trimreview.git.repo import OUR_SUBJECT, Repo
from trimreview.ledger.files import as_json
from trimreview.model.decision import Action, Decision, SignedTrim, Start, Target, Watch, Wording

HANDOFF, TASKS = "HANDOFF.md", "TASKS.md"
OPERATOR = "Operator <operator@example.com>"
ROUNDS = 7
_PROMISE = ("Promised {} the {} {} {} by Friday.",)
_ACTIONS = [Action.RESTORE, Action.STALE, Action.STALE, Action.CLOSE]  # on each of a day's two trims
_OPEN_TASKS = 20


class Use:
    """Writes each day's commits as the agent and the operator would, without judging anything."""

    def __init__(self, folder: Path, days: int) -> None:
        folder.mkdir(parents=True)
        self.repo, self.chance = Repo(folder, new=True), random.Random(0)
        self.clock, self.sequence = int(time.time()) - (days + 1) * 24 * 3600, 0
        self.notes = {HANDOFF: sentences(self.chance, 40, _PROMISE), TASKS: list[str]()}
        with self.repo.start("fast-import", "--quiet") as self.git:
            self.start = Start((self.commit({path: self.text(path) for path in self.notes}),), self.clock)
            for _ in range(days):
                self.day()
            self.drop_promises()
            self.git.communicate()
        self.repo.run("read-tree", "--reset", "-u", "HEAD")
        self.repo.run("config", "user.name", "Operator")
        self.repo.run("config", "user.email", "operator@example.com")

    def day(self) -> None:
        midnight = self.clock + 24 * 3600
        trims, watched = self.finish_tasks(), []
        for _ in range(2):
            commit, dropped = self.drop_promises()
            trims.append(_signed(commit, HANDOFF, dropped))
            for action, note in zip(_ACTIONS, dropped, strict=True):
                name = self.decide(action, note, commit)
                watched.append(Watch(_key(note), commit, HANDOFF, decision=name))
        signoff = Decision(Action.SIGNOFF, trims=tuple(trims), began=self.start, watched=tuple(watched), config="none")
        self.record(signoff, {})
        self.clock = midnight

    def drop_promises(self) -> tuple[str, list[str]]:
        notes, many = self.notes[HANDOFF], len(_ACTIONS)
        self.notes[HANDOFF] = notes[many:] + sentences(self.chance, many, _PROMISE)
        return self.commit({HANDOFF: self.text(HANDOFF)}), notes[:many]

    def finish_tasks(self) -> list[SignedTrim]:
        """One commit ticks them, and the next takes them out."""
        finished, rest = self.notes[TASKS][:-_OPEN_TASKS], self.notes[TASKS][-_OPEN_TASKS:]
        if not finished:
            return []
        ticked, trims = [task.replace("[ ]", "[x]") for task in finished], []
        for gone, left in ((finished, ticked + rest), (ticked, rest)):
            self.notes[TASKS] = left
            trims.append(_signed(self.commit({TASKS: self.text(TASKS)}), TASKS, gone))
        return trims

    def decide(self, action: Action, note: str, commit: str) -> str:
        decision = Decision(action, items=(Target(_key(note), commit, HANDOFF, "main", "obligation"),))
        if action is not Action.RESTORE:
            return self.record(decision, {})
        before = self.text(TASKS)
        self.notes[TASKS].append(f"[ ] {note}")
        edit = describe_edit(TASKS, before, self.text(TASKS))
        pinned = tuple(Wording(TASKS, key) for key in edit.wrote)
        return self.record(replace(decision, edits=(edit,), pinned=pinned), {TASKS: self.text(TASKS)})

    def record(self, decision: Decision, files: Mapping[str, str]) -> str:
        self.sequence += 1
        now = datetime.fromtimestamp(self.clock + 60, UTC)
        name = f"{now:%Y%m%d-%H%M%S}-{decision.action}-{self.sequence:08x}"
        decision = replace(decision, name=name, sequence=self.sequence, time=now.isoformat(), by=OPERATOR)
        self.commit({**files, decision.path: as_json(decision)}, f"{OUR_SUBJECT}{decision.action}")
        return name

    def text(self, path: str) -> str:
        return "# Open\n\n" + "".join(f"- {note}\n" for note in self.notes[path])

    def commit(self, files: Mapping[str, str], message: str = "Update notes") -> str:
        assert self.git.stdin and self.git.stdout
        self.clock += 60
        lines = ["commit refs/heads/main", "mark :1", f"committer {OPERATOR} {self.clock} +0000", _data(message)]
        lines += [f"M 100644 inline {path}\n{_data(text)}" for path, text in files.items()]
        self.git.stdin.write("\n".join([*lines, "", "get-mark :1", ""]).encode())
        self.git.stdin.flush()
        return self.git.stdout.readline().decode().strip()


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}"


def _key(note: str) -> str:
    return read_document(HANDOFF, f"- {note}\n").items[0].key


def _signed(commit: str, path: str, notes: list[str]) -> SignedTrim:
    return SignedTrim(commit, path, " ".join(sorted(_key(note)[:8] for note in notes)))


def one_turn(subject: Subject, cache: Path) -> tuple[Run, Run]:
    """A new cut meets the guard and, once it is committed, a scan. A sign-off follows, so that no head comes twice."""
    subject.cut_an_item()
    guard = run(subject.command("guard"), cache)
    subprocess.run(["git", "-C", subject.root, "commit", "-qam", "Trim"], check=True)
    scan = run(subject.command("scan"), cache)
    run(subject.command("signoff", "--force"), cache)
    return guard, scan


def main(folder: Path) -> None:
    os.environ |= {f"XDG_{kind}_HOME": f"{folder}/{kind}" for kind in ("CACHE", "CONFIG", "STATE")}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled once
    subjects = [Subject(Use(folder / name, days).repo.root) for name, days in (("new", 1), ("year", 365))]
    first, *later = ([one_turn(subject, folder / "cache") for subject in subjects] for _ in range(1 + ROUNDS))
    print("| CPU seconds | new | after a year | ratio | with an empty cache |\n|---|--:|--:|--:|--:|")
    for at, name in enumerate(("guard", "scan")):
        new, year = (min(turns[which][at].cpu_seconds for turns in later) for which in (0, 1))
        print(f"| `{name}` | {new:.2f} | {year:.2f} | {year / new:.1f} | {first[1][at].cpu_seconds:.1f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch).resolve())
