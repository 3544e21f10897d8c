"""Make decisions beside an agent that commits to the same file in a loop, then check that nothing was lost.

python -m benchmarks.stress [--decisions N] [--files N] [--pause SECONDS] [--kill-after SECONDS] [--jobs N]

It builds a new repository for each round of decisions. The operator is a process of its own, which is killed again and
again with SIGKILL, and started anew.
"""

import argparse
import itertools
import os
import pickle
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from trimreview.deciding.commands import Restore, Stale
from trimreview.errors import Refused
from trimreview.git.place import Place
from trimreview.git.repo import STORE, Repo
from trimreview.git.write import commit, locks
from trimreview.review.scope import Scope
from trimreview.session import Session

NOTES, TITLE = "HANDOFF.md", "# Handoff\n\n"
PROMISE = re.compile(r"Promised customer (\d+) ")
STALE_EVERY = 5
ROUND = 100  # decisions
FAILURES = (
    "decisions not made",
    "lines lost",
    "lines restored twice",
    "commits lost",
    "decision files lost",
    "our commits that swept in its work",
    "its commits that swept in ours",
    "silent reverts",
)


def git(root: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=root, text=True)


def create_repository(root: Path, files: int, promises: int) -> None:
    for number in range(files):
        file = root / f"src/{number // 100}/{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"{number}\n")
    (root / NOTES).write_text(TITLE + "".join(f"- Promised customer {n} a refund.\n" for n in range(promises)))
    (root / ".trimreview.toml").write_text(f'[[seat]]\nhandoff = ["{NOTES}"]\n')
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
def timed_lock(repo: Repo) -> Iterator[None]:
    with locks.index_lock(repo):
        started = time.perf_counter()
        yield
        print("held", time.perf_counter() - started, flush=True)


def operate(root: Path, pause: float) -> None:
    """Restore each item that is not decided or, now and then, mark it stale. Prints a line for all that happens."""

    def recover() -> None:
        for note in session.recover():
            print("repair", note.partition(".")[0], flush=True)

    with closing(Session(Place(root))) as session, patch.object(commit, "index_lock", timed_lock):
        for finding in pickle.loads((root / ".git" / "findings").read_bytes()):
            if session.checkout.ledger.naming(finding.item.key):
                continue
            recover()
            try:
                if finding.number % STALE_EVERY == STALE_EVERY - 1:
                    print("stale", session.decide(Stale((finding,))).commit, flush=True)
                else:
                    print("restored", session.decide(Restore((finding,))).commit, finding.number, flush=True)
            except Refused as refusal:
                print("refused", refusal, flush=True)
            time.sleep(pause)
        recover()


def operator_lines(root: Path, options: argparse.Namespace, chance: random.Random) -> Iterator[list[str]]:
    """Those of each of its lives, until one ends by itself."""
    command = [sys.executable, "-m", "benchmarks.stress", "--operate", str(root), "--pause", str(options.pause)]
    while True:
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as operator:
            try:
                printed, _ = operator.communicate(timeout=chance.uniform(0, 2 * options.kill_after) or None)
            except subprocess.TimeoutExpired:
                operator.kill()
                printed, _ = operator.communicate()
        yield from (line.split(maxsplit=1) for line in printed.split("\n")[:-1])
        if operator.returncode != -9:
            assert not operator.returncode
            return
        yield ["killed", ""]


def audit(root: Path, said: dict[str, list[str]], agent: Agent, promises: int) -> Counter[str]:
    """Judge a round from its history, and from what the operator was told."""
    found, reverted, ours = Counter[str](), set(), 0
    for entry in git(root, "log", "--format=%x00%s", "-p", "-U0", "--no-renames", "trimmed..").split("\0")[1:]:
        subject, *lines = entry.splitlines()
        cut = {number for line in lines if line.startswith("--") for number in PROMISE.findall(line)}
        deleted = sum(line.startswith(f"--- a/{STORE}/") for line in lines)  # they give a revert away
        if subject.startswith("trimreview: "):
            ours += 1
            found["our commits that swept in its work"] += any(
                line.startswith(("+- agent", "-- agent")) for line in lines
            )
        else:
            found["its commits that swept in ours"] += any(
                line.startswith(("+- Promised", f"+++ b/{STORE}/")) for line in lines
            )
        found["reverts that reopen their flag"] += deleted
        found["silent reverts"] += max(0, len(cut) - deleted)
        reverted |= cut if deleted else set()
    final, history = git(root, "show", f"HEAD:{NOTES}"), set(git(root, "log", "--format=%H%n%s").splitlines())
    restored, held = dict(line.split() for line in said["restored"]), Counter(PROMISE.findall(final))
    recorded = len(git(root, "ls-tree", "-r", "HEAD", STORE).splitlines())
    found["decisions committed"], found["decisions not made"] = ours, max(0, promises - ours)
    found["lines lost"] = len(set(agent.lines) - set(final.splitlines())) + len(
        set(restored.values()) - held.keys() - reverted
    )
    found["lines restored twice"] = held.total() - len(held)
    found["commits lost"] = len(
        {*restored, *said["stale"], *agent.commits[:-1]} - history
    )  # its last may have given up
    found["decision files lost"] = max(0, ours - recorded - found["reverts that reopen their flag"])
    return found


def play_round(root: Path, promises: int, options: argparse.Namespace, seed: int) -> tuple[Counter[str], list[float]]:
    """Returns the counts, and how long the lock was held each time."""
    create_repository(root, options.files, promises)
    with closing(Session(Place(root))) as session:
        (root / ".git" / "findings").write_bytes(pickle.dumps(list(session.report(Scope()).findings())))
    agent, said = (
        Agent(root),
        {word: list[str]() for word in ("held", "repair", "stale", "restored", "refused", "killed")},
    )
    agent.start()
    try:
        for word, rest in operator_lines(root, options, random.Random(seed)):
            said[word].append(rest)
    finally:
        agent.stop.set()
        agent.join()
    git(root, "commit", "-qam", "Finish", "--allow-empty")
    git(root, "fsck", "--no-dangling", "--no-progress")
    found = audit(root, said, agent, promises)
    found.update({"kills": len(said["killed"]), "agent's commits": len(agent.commits)})
    found.update({f"agent's commands: {outcome}": times for outcome, times in agent.commands.items()})
    found.update(f"{word}: {text}" for word in ("repair", "refused") for text in said[word])
    return found, list(map(float, said["held"]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decisions", type=int, default=300)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--pause", type=float, default=0.2, help="seconds between decisions")
    parser.add_argument("--kill-after", type=float, default=0, help="the operator's mean life; by default, no kills")
    parser.add_argument("--jobs", type=int, default=1, help="rounds at a time")
    parser.add_argument("--operate", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.operate:
        operate(options.operate, options.pause)
        return 0
    os.environ |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "LC_ALL": "C"}
    totals, held = Counter[str](), list[float]()

    def play(done: int) -> tuple[Counter[str], list[float]]:
        with tempfile.TemporaryDirectory() as folder:
            return play_round(Path(folder), min(ROUND, options.decisions - done), options, seed=done)

    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(options.jobs) as pool:
        os.environ["TRIMREVIEW_CACHE"] = cache
        for found, seconds in pool.map(play, range(0, options.decisions, ROUND)):
            totals.update(found)
            held += seconds
            failures = sum(totals[name] for name in FAILURES)
            print(
                f"{totals['decisions committed']:,} decisions, {totals['kills']:,} kills, {failures} failures",
                file=sys.stderr,
            )
    print(*(f"{name}: {times:,}" for name, times in sorted(totals.items())), sep="\n")
    print(f"lock held: median {statistics.median(held) * 1000:.0f} ms, longest {max(held) * 1000:.0f} ms")
    return int(any(totals[name] for name in FAILURES))


if __name__ == "__main__":
    sys.exit(main())
