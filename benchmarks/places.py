"""Many places at once: the memory that a first look takes, and whether all open with few files allowed.

python -m benchmarks.places [REPO[=CONFIG]...]

With no repository, it generates 200 small ones. It works in scratch clones, and needs Linux.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.histories import Size, generate
from benchmarks.screen import APP, Terminal, command_for, scratch_places
from benchmarks.speed import run
from trimreview.config.user import save_places

GENERATED = 200
OPEN_FILES = 256  # a Mac's default


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        sources = arguments or [str(generate(scratch / "small", Size(commits=3, archived=0, seats=1)))] * GENERATED
        places = scratch_places(sources, scratch)
        alone = max(
            run([*command_for(place), "scan"], scratch / "alone").megabytes for place in places[: len(set(sources))]
        )
        print(f"the largest place alone  {alone:.0f} MB")
        save_places(places)
        resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES, OPEN_FILES))
        print(f"`inbox`, cold            {run([*APP, 'inbox'], scratch / 'report').megabytes:.0f} MB")
        with Terminal([*APP, "inbox"], str(scratch / "app")) as terminal:
            terminal.wait_until_idle()
            print(f"the app, cold            {terminal.megabytes():.0f} MB, {terminal.open_files()} files left open")
        report = json.loads(subprocess.run([*APP, "inbox", "--format", "json"], capture_output=True).stdout)
        print(f"opened                   {sum(not place['problems'] for place in report['places'])} of {len(places)}")


if __name__ == "__main__":
    main(sys.argv[1:])
