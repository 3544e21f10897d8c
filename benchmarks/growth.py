"""Run commands on generated input of one size, and of ten times that size. Prints Markdown.

python -m benchmarks.growth [NAME...]
"""

import json
import random
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.histories import Size, generate, sentences
from benchmarks.speed import Run, Subject, run
from trimreview.demo.build import build_history
from trimreview.git.repo import MAX_FILE_BYTES

_CONFIG = """[[seat]]
handoff = ["HANDOFF.md"]
tasks = ["TASKS.md"]
archive = ["ARCHIVE.md"]
memory = ["memory/**/*.md", "memo.json"]
caps = { handoff = { lines = 50 }, "memo.json" = { entries = 20 } }
"""
_TRIMS = 3


def _build(folder: Path, *versions: dict[str, str | bool]) -> None:
    build_history(folder, [{"files": {".trimreview.toml": _CONFIG}}, *({"files": files} for files in versions)])


def _notes(count: int, seed: int = 0) -> list[str]:
    return [f"- {sentence}\n" for sentence in sentences(random.Random(seed), count)]


def moved_files(folder: Path, times: int) -> None:
    files = {f"memory/{number}.md": "".join(_notes(5, number)) for number in range(60 * times)}
    _build(
        folder, {**files}, dict.fromkeys(files, False) | {p.replace("/", "/new/"): text for p, text in files.items()}
    )


def closed_sections(folder: Path, times: int) -> None:
    sections = (
        f"## T-{n} Part {n}\n\nStatus: {('open', 'done')[n % 2]}\n\n{note}\n"
        for n, note in enumerate(_notes(200 * times))
    )
    _build(folder, {"TASKS.md": "".join(sections)})


def old_state(folder: Path, times: int) -> None:
    facts = [f"Host {number} is green." for number in range(200 * times)]
    handoff = "# Handoff\n\n## State\n\n" + "".join(f"- {fact}\n" for fact in facts)
    _build(folder, {"HANDOFF.md": handoff, "memo.json": json.dumps({"facts": facts}, indent=1)})


def long_file(folder: Path, times: int) -> None:
    """At ten times, it is as large as a file may be."""
    text = "".join(_notes(45_000 * times))[: MAX_FILE_BYTES * times // 10 - 1000].rpartition("\n")[0]
    promises = [f"\n- Promised {name} the {name} report by Friday." for name in ("legal", "sales", "finance")]
    _build(folder, *({"HANDOFF.md": "".join([text, *promises[cut:], "\n"])} for cut in range(_TRIMS + 1)))


def reworded_paragraph(folder: Path, times: int) -> None:
    old = sentences(random.Random(0), 1000 * times)
    new = [f"{sentence.rpartition(' ')[0]} elsewhere." for sentence in old]
    _build(folder, *({"HANDOFF.md": f"# Handoff\n\n## Notes\n\n{' '.join(each)}\n"} for each in (old, new)))


def _history(size: Callable[[int], Size]) -> Callable[[Path, int], object]:
    return lambda folder, times: generate(folder, size(times))


CASES = {
    "commits": (_history(lambda times: Size(commits=200 * times)), "scan --all"),
    "archive": (_history(lambda times: Size(archived=1000 * times)), "scan --all"),
    "seats": (_history(lambda times: Size(seats=2 * times)), "scan --all"),
    "earlier-history": (_history(lambda times: Size(commits=200 * times)), "scan --since HEAD~10"),
    "moved-files": (moved_files, "scan --all"),
    "closed-sections": (closed_sections, "tidy"),
    "old-state": (old_state, "tidy --evict"),
    "reworded-paragraph": (reworded_paragraph, "scan"),
    "long-file": (long_file, "scan"),
}


def measure(name: str, times: int) -> Run:
    build, command = CASES[name]
    with tempfile.TemporaryDirectory() as scratch:
        build(Path(scratch, "repository"), times)
        return run(Subject(Path(scratch, "repository")).command(*command.split()), Path(scratch, "cache"))


def main(names: list[str]) -> None:
    print("| ten times the | command | seconds | times | peak MB |\n|---|---|--:|--:|--:|")
    for name in names or CASES:
        small, large = measure(name, 1), measure(name, 10)
        memory = f"{small.megabytes:.0f} → {large.megabytes:.0f}"
        seconds, ratio = f"{small.seconds:.1f} → {large.seconds:.1f}", large.seconds / small.seconds
        print(
            f"| {name} | `{CASES[name][1]}` | {seconds} | {ratio:.1f} | {memory} |",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
