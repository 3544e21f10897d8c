"""Time trimreview against its peers, and print the results as Markdown.

Run it as `.venv/bin/python -m benchmarks.speed [REPOSITORY[=CONFIG]...]`. With no repository, it generates one.
Each figure is the best of several fresh processes, from start to end. The repositories are only read.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks import probes
from benchmarks.histories import Size, generate
from tests.support.parts import open_parts
from trimreview.config.model import Role
from trimreview.errors import TrimreviewError
from trimreview.formats import format_of
from trimreview.record.items import Shape

ROWS = ("turn", "script", "log", "night")
_PROBE = (sys.executable, "-P", probes.__file__)
_TINY = Size(commits=3, archived=0, seats=1)


class Run(NamedTuple):
    seconds: float
    megabytes: float = 0  # the peak of its largest process
    cpu_seconds: float = 0  # with those of its children


Timer = Callable[[], Run]


class Subject:
    """A repository, and what the peers need to be told of it."""

    def __init__(self, root: Path, config: Path | None = None) -> None:
        self.root, self.config, self.name = root, config, root.resolve().name

    def command(self, *arguments: str) -> list[str]:
        config = ("--config", str(self.config)) if self.config else ()
        return [sys.executable, "-m", "trimreview", "-C", str(self.root), *config, *arguments]

    def paths(self, *roles: Role) -> list[str]:
        """Every file that has ever had one of these roles."""
        with open_parts(self.root, self.config) as (checkout, _):
            changed = {change.path for commit in checkout.history.ids for change in checkout.history.changes(commit)}
            return sorted(path for path in changed if checkout.config.role(path) in roles)

    def signed_off_clone(self, folder: Path) -> "Subject":
        identity = ["-c", "user.name=Operator", "-c", "user.email=operator@example.com"]
        subprocess.run(["git", "clone", "--quiet", "--shared", *identity, self.root, folder], check=True)
        clone = Subject(folder, self.config)
        subprocess.run(clone.command("signoff", "--force"), check=True, capture_output=True)
        return clone

    def cut_an_item(self) -> None:
        """The handoff's last bullet, in the work tree."""
        with open_parts(self.root, self.config) as (checkout, _):
            path = next(path for path in checkout.files if checkout.config.role(path) is Role.HANDOFF)
            document = checkout.document(path)
        last = next(item for item in reversed(document.items) if item.shape is Shape.BULLET)
        (self.root / path).write_text(format_of(path).remove(document, [last]), encoding="utf-8")


class Bench:
    def __init__(self, scratch: Path, repeats: int, since: str | None = None) -> None:
        self.scratch, self.repeats, self.since = scratch, repeats, since

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def cold(self, command: Sequence[str]) -> Timer:
        return lambda: run(command, self.folder())

    def race(self, *timers: Timer) -> list[Run]:
        """The best run of each. They take turns, so that a machine's slow spell falls on them all."""
        rounds = [[timer() for timer in timers] for _ in range(self.repeats)]
        return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]

    def turn(self, subject: Subject) -> Iterator[str]:
        """The end of an agent's turn, once the cache has the record: a new cut is judged, and then committed."""
        clones = [each.signed_off_clone(self.folder()) for each in (subject, Subject(generate(self.folder(), _TINY)))]
        cache = self.folder()

        def guard(clone: Subject) -> Run:
            clone.cut_an_item()
            return run(clone.command("guard"), cache)

        def scan(clone: Subject) -> Run:
            subprocess.run(["git", "-C", clone.root, "commit", "-qam", "Trim"], check=True)
            return run(clone.command("scan", "--since", "HEAD~"), cache)

        timers = [partial(step, clone) for clone in clones for step in (guard, scan)]
        first, *_ = (timer() for timer in timers)
        ours_guard, ours_scan, tiny_guard, tiny_scan = self.race(*timers)
        yield row("`guard`, the first time", subject, first, "a tiny record", tiny_guard)
        yield row("`guard`", subject, ours_guard, "a tiny record", tiny_guard)
        yield row("`scan` of one new trim", subject, ours_scan, "a tiny record", tiny_scan)

    def script(self, subject: Subject) -> Iterator[str]:
        command, cache = subject.command("scan", "--all"), self.folder()
        handoffs = subject.paths(Role.HANDOFF)
        record = subject.paths(Role.HANDOFF, Role.TASKS, Role.ARCHIVE, Role.MEMORY)

        def afresh() -> Run:
            shutil.rmtree(cache)
            return run(command, cache)

        cold, warm, script = self.race(
            afresh,
            lambda: run(command, cache),
            self.cold([*_PROBE, "plain", str(subject.root), "\n".join(handoffs), "\n".join(record)]),
        )
        yield row("`scan --all`", subject, cold, "plain script", script)
        yield row("`scan --all`, again", subject, warm, "plain script", script)

    def log(self, subject: Subject) -> Iterator[str]:
        command = ["git", "-C", str(subject.root), "log", "-p", "--word-diff", "--", *subject.paths(Role.HANDOFF)]
        scan, log = self.race(self.cold(subject.command("scan", "--all")), self.cold(command))
        yield row("`scan --all`", subject, scan, "`git log`", log)

    def night(self, subject: Subject) -> Iterator[str]:
        """A model that takes no time, so that what is left is building the requests and running the look-ups."""
        scan = ("scan", "--since", self.since) if self.since else ("scan",)
        model = ("--ask", f"command:{shlex.join([*_PROBE, 'model'])}")
        read, by_words = self.race(self.cold(subject.command(*model, *scan)), self.cold(subject.command(*scan)))
        yield row("`scan`, with a model", subject, read, "by words alone", by_words)


def run(command: Sequence[str], cache: Path) -> Run:
    measured = subprocess.check_output([*_PROBE, "measure", *command], env=os.environ | {"TRIMREVIEW_CACHE": cache})
    status, *figures = json.loads(measured)
    if status not in ((0, 1) if "trimreview" in command[:3] else (0,)):  # 1: flags are open
        raise TrimreviewError(f"`{' '.join(command)[:200]}` ended with status {status}.")
    return Run(*figures)


def row(what: str, subject: Subject, ours: Run, peer: str, its: Run) -> str:
    times = f"{ours.seconds:.2f} | {peer} | {its.seconds:.2f} | {ours.seconds / its.seconds:.2f}"
    return f"| {what} | {subject.name} | {times} | {f'{ours.megabytes:.0f}' if ours.megabytes else ''} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="*", metavar="REPOSITORY[=CONFIG]")
    parser.add_argument("--only", action="append", choices=ROWS, help="measure only this; may be repeated")
    parser.add_argument("--repeats", type=int, choices=range(1, 21), default=3, metavar="N", help="default: 3")
    parser.add_argument("--since", metavar="REV", help="where the night begins; default: as a first review")
    options = parser.parse_args()
    named = (history.partition("=") for history in options.histories)
    subjects = [Subject(Path(root), Path(config) if config else None) for root, _, config in named]
    print("| what | history | seconds | peer | its seconds | ratio | peak MB |\n|---|---|--:|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory(prefix="trimreview-speed-") as scratch:
        bench = Bench(Path(scratch), options.repeats, options.since)
        os.environ |= {name: str(bench.folder()) for name in ("TRIMREVIEW_CACHE", "XDG_STATE_HOME")}
        os.environ["TRIMREVIEW_ASK"] = "off"
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program is compiled once
        generated = [Subject(generate(bench.scratch / "generated", Size()))]
        try:
            for name in options.only or ROWS:
                for subject in subjects or generated:
                    for line in getattr(bench, name)(subject):
                        print(line, flush=True)
        except TrimreviewError as error:
            parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
