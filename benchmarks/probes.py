"""The programs that `speed.py` times, other than trimreview's own commands.

Each runs in a process of its own, and imports only what it needs, since its imports count.
"""

import sys


def measure(*command: str) -> None:
    """Time a command. This process does it because a child's peak memory counts its parent's, and this one is small."""
    import json
    import os
    import subprocess
    import time

    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(json.dumps([os.waitstatus_to_exitcode(status), seconds, megabytes, cpu_seconds]))


def plain(repository: str, handoffs: str, record: str) -> None:
    """A peer: each removed handoff block against every block of the record. Paths come one to a line."""
    import re
    import subprocess
    from functools import lru_cache

    from rapidfuzz import fuzz, process, utils

    def git(*arguments: str) -> str:
        return subprocess.check_output(["git", "-C", repository, *arguments]).decode(errors="replace")

    @lru_cache(maxsize=4096)
    def blocks(blob: str) -> list[str]:
        found = re.split(r"\n\s*\n|\n(?=\s*(?:[-*+]|\d+\.|#+) )", git("cat-file", "blob", blob))
        return [words for block in found if (words := utils.default_process(block))]

    @lru_cache(maxsize=2)
    def files(commit: str) -> dict[str, str]:
        entries = git("ls-tree", "-rz", commit, "--", *record.splitlines()).split("\0")[:-1]
        return {entry.partition("\t")[2]: entry.split()[2] for entry in entries}

    lost = 0
    for commit in git("rev-list", "--min-parents=1", "--no-merges", "HEAD", "--", *handoffs.splitlines()).split():
        old, new = files(f"{commit}^"), files(commit)
        everything = [block for blob in new.values() for block in blocks(blob)]
        for path in old.keys() & handoffs.splitlines():
            for removed in set(blocks(old[path])).difference(blocks(new[path]) if path in new else ()):
                best = process.extractOne(removed, everything, scorer=fuzz.token_set_ratio)
                lost += not best or best[1] < 80
    print(lost, "blocks were lost")


def model() -> None:
    """Answers at once. It doubts one item in eighty, a little more than a real model did, and asks for two searches."""
    import json
    import re

    answers = []
    for number, text in re.findall(r"^\[i(\d+)\] (.*)", sys.stdin.read(), re.MULTILINE):
        is_planted = text.endswith(("they are waiting for it.", "Do not drop this.", "it cannot be undone."))
        if is_planted or int(number) % 80 == 0:
            words = sorted(re.findall(r"\w[\w-]{3,40}", text), key=len)[-2:]
            answers.append({"item": f"i{number}", "fate": "lost", "p": 90, "quote": text[:80], "search": words})
    print(json.dumps({"answers": answers, "rest": "harmless"}))


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
