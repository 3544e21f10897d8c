"""Play agents and an operator for many steps, and check after each that no promise has gone unseen.

python -m benchmarks.nights [STEPS] [FIRST_SEED]
"""

import os
import sys
import tempfile
from itertools import count

from tests.support.nights import Nights, play


def main(steps: int = 10_000, first_seed: int = 0) -> int:
    failures = 0
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"HOME": home, "TRIMREVIEW_CACHE": home, "XDG_STATE_HOME": home}
        for number in count(first_seed):
            if Nights.steps["steps"] >= steps:
                break
            try:
                play(number)
            except Exception as error:
                failures += 1
                print(
                    f"Seed {number} fails: {error!r:.200}",
                    error,
                    *getattr(error, "__notes__", ()),
                    sep="\n",
                    flush=True,
                )
    print(f"{dict(Nights.steps)}, {failures} failures")
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
