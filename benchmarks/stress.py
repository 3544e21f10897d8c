"""Make decisions beside an agent that commits to the same file in a loop, then check that nothing was lost.

Run it as `.venv/bin/python -m benchmarks.stress`. It builds its own repository in a temporary folder.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from trimreview.deciding.request import RestoreRequest
from trimreview.errors import Refused
from trimreview.git.place import Place
from trimreview.git.repo import Repo
from trimreview.git.write import commit, locks
from trimreview.review.findings import Finding
from trimreview.review.scope import Scope
from trimreview.session import Session

NOTES, FOLDER, TITLE = "HANDOFF.md", ".trimreview", "# Handoff\n\n"
STALE_EVERY = 5


def make_decision(session: Session, finding: Finding) -> tuple[str, str | None]:
    """Restore the item or, now and then, mark it stale. Returns the commit, and the line that it restored."""
    if finding.number % STALE_EVERY == STALE_EVERY - 1:
        return session.mark_stale([finding]).commit, None
    return session.restore(RestoreRequest((finding,))).commit, finding.item.text


def git(root: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=root, text=True)


def create_repository(root: Path, files: int, promises: int) -> None:
    for number in range(files):
        file = root / f"src/{number // 100}/{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{number}\n")
    (root / NOTES).write_text(TITLE + "".join(f"- Promised customer {n} a refund.\n" for n in range(promises)))
    git(root, "init", "-q", "-b", "main")
    for key, value in {"user.name": "Stress", "user.email": "stress@example.com", "gc.auto": "0"}.items():
        git(root, "config", key, value)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    (root / NOTES).write_text(TITLE)
    git(root, "commit", "-qam", "Trim")
    git(root, "tag", "trimmed")


class Agent(threading.Thread):
    """Appends a line and commits it, with no pause, in each of the usual ways in turn."""

    WAYS = (("add -A", "commit"), (f"add {NOTES}", "commit"), ("commit -a",), (f"commit {NOTES}",))

    def __init__(self, root: Path) -> None:
        super().__init__()
        self.root, self.stop = root, threading.Event()
        self.lines: list[str] = []
        self.commits: list[str] = []
        self.commands: Counter[str] = Counter()

    def run(self) -> None:
        for number, way in enumerate(itertools.cycle(self.WAYS)):
            self.lines.append(f"- agent line {number}")
            with (self.root / NOTES).open("a") as notes:
                print(self.lines[-1], file=notes)
            for command in way:
                message = ["-qm", f"Agent {number}"] if command.startswith("commit") else []
                while not self._attempt(*command.split(), *message):
                    time.sleep(0.05)
            self.commits.append(f"Agent {number}")
            if self.stop.is_set():
                return

    def _attempt(self, *arguments: str) -> bool:
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, text=True)
        causes = {"index.lock": "refused by our lock", "cannot lock ref": "beaten to the branch"}
        cause = next((cause for sign, cause in causes.items() if sign in done.stderr), "failed otherwise")
        self.commands[cause if done.returncode else "succeeded"] += 1
        return done.returncode == 0 or self.stop.is_set()


@contextmanager
def timing_the_lock() -> Iterator[list[float]]:
    held: list[float] = []

    @contextmanager
    def timed_lock(repo: Repo) -> Iterator[None]:
        with locks.index_lock(repo):
            started = time.perf_counter()
            try:
                yield
            finally:
                held.append(time.perf_counter() - started)

    with patch.object(commit, "index_lock", timed_lock):
        yield held


def audit(root: Path, ours: dict[str, str | None], agent: Agent) -> dict[str, int]:
    """Judge the run from the history alone."""
    swept, noticed, silent, reverted = 0, 0, 0, set()
    for entry in git(root, "log", "--format=%x00%H", "-p", "-U0", "--no-renames", "trimmed..").split("\0")[1:]:
        commit_id, *lines = entry.splitlines()
        cut = {line[1:] for line in lines if line.startswith("-- Promised")}
        deleted = sum(line.startswith(f"--- a/{FOLDER}/") for line in lines)  # they give a revert away
        if commit_id in ours:
            swept += any(line.startswith(("+- agent", "-- agent")) for line in lines)
        noticed += deleted
        silent += max(0, len(cut) - deleted)
        reverted |= cut if deleted else set()
    final = set(git(root, "show", f"HEAD:{NOTES}").splitlines())
    history = set(git(root, "log", "--format=%H%n%s").splitlines())
    recorded = len(git(root, "ls-tree", "-r", "HEAD", FOLDER).splitlines())
    return {
        "lines lost": len({*agent.lines, *filter(None, ours.values())} - final - reverted),
        "commits lost": len({*ours, *agent.commits[:-1]} - history),  # its last may have given up
        "decision files lost": max(0, len(ours) - recorded - noticed),
        "our commits that swept in its work": swept,
        "silent reverts": silent,
        "reverts that show as a deleted decision file": noticed,
    }


def stress(root: Path, pause: float) -> bool:
    session, agent = Session(Place(root)), Agent(root)
    findings = list(session.report(Scope()).findings())
    ours: dict[str, str | None] = {}
    refusals: Counter[str] = Counter()
    repairs = 0
    agent.start()
    try:
        with closing(session), timing_the_lock() as held:
            for finding in findings:
                try:
                    ours.update([make_decision(session, finding)])
                except Refused as refusal:
                    refusals[str(refusal)] += 1
                repairs += bool(session.recover())
                time.sleep(pause)
    finally:
        agent.stop.set()
        agent.join()
    git(root, "commit", "-qam", "Finish", "--allow-empty")
    git(root, "fsck", "--no-dangling", "--no-progress")

    found = audit(root, ours, agent)
    figures = {
        "decisions committed": f"{len(ours)} of {len(findings)}",
        **{f"refused ({reason})": count for reason, count in refusals.items()},
        "agent's commits": len(agent.commits),
        **found,
        "old indexes noticed and repaired": repairs,
        "lock held": f"median {statistics.median(held) * 1000:.0f} ms, longest {max(held) * 1000:.0f} ms",
        "agent's commands": ", ".join(f"{count} {outcome}" for outcome, count in agent.commands.items()),
    }
    print(*(f"{name}: {figure}" for name, figure in figures.items()), sep="\n")
    return not refusals and not any(count for name, count in found.items() if not name.startswith("reverts"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, default=300)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--pause", type=float, default=0.2, help="seconds between decisions")
    options = parser.parse_args()
    os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"}
    with tempfile.TemporaryDirectory() as folder, commit.finish_before_exit():
        os.environ["TRIMREVIEW_CACHE"] = f"{folder}/.git/cache"
        create_repository(Path(folder), options.files, options.decisions)
        return 0 if stress(Path(folder), options.pause) else 1


if __name__ == "__main__":
    sys.exit(main())
