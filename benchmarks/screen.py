"""How quickly the screen opens and answers keys, in a real pseudo-terminal.

python -m benchmarks.screen [REPO[=CONFIG]]...

With no repository it uses the demo. It works in scratch clones. Several repositories are opened as one inbox.
"""

import fcntl
import math
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

from trimreview.config.ask import save_ask
from trimreview.config.choices import Choices, save_choices
from trimreview.config.user import Listed, save_places
from trimreview.demo.build import build_demo

PEER = """
from textual.app import App
from textual.widgets import Static

class Peer(App):
    def compose(self):
        yield Static("first frame")

Peer().run()
"""
FLAG = rb"is gone|lost some words|was changed|was ticked"
KEYS = {
    "next flag": [b"n"] * 20,
    "decision": [b"s", b"u"] * 5,
    "next trim": [b"\t", *[b"\x1b[C"] * 10, *[b"\x1b[D"] * 10],
}
APP = [sys.executable, "-m", "trimreview"]
LAUNCHES = 9
QUIET = 0.4  # seconds between keys


class Terminal:
    def __init__(self, command: list[str], cache: str) -> None:
        self.ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 45, 160, 0, 0))
        environment = os.environ | {"TERM": "xterm-256color", "COLORTERM": "truecolor", "TRIMREVIEW_CACHE": cache}
        self.since = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        os.close(theirs)

    def __enter__(self) -> "Terminal":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.ours)

    def seconds_until(self, pattern: bytes, patience: float = 30) -> float | None:
        """From the launch or the last key."""
        seen = b""
        while not re.search(pattern, seen):
            if not select.select([self.ours], [], [], patience)[0]:
                return None
            seen += os.read(self.ours, 1 << 16)
        return time.perf_counter() - self.since

    def megabytes(self) -> float:
        """Its peak so far, on Linux."""
        return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1000

    def open_files(self) -> int:
        return len(list(Path(f"/proc/{self.process.pid}/fd").iterdir()))

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def wait_until_idle(self) -> None:
        before = -1.0
        while (now := self.cpu_seconds()) - before > 0.4:
            before = now
            self.wait(5)

    def wait(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self.ours], [], [], left)[0]:
                os.read(self.ours, 1 << 16)

    def press(self, key: bytes) -> float | None:
        """Seconds until the card's quote, or the cursor, has been drawn anew."""
        self.wait(QUIET)
        self.since = time.perf_counter()
        os.write(self.ours, key)
        return self.seconds_until("“|▌".encode(), QUIET)


def summary(samples: list[float | None], unit: str = "ms") -> str:
    found = [sample * (1000 if unit == "ms" else 1) for sample in samples if sample is not None]
    return f"median {statistics.median(found):.3g} {unit}, worst {max(found):.3g}" if found else "never"


def command_for(place: Listed) -> list[str]:
    return [*APP, "-C", str(place.path), *(["--config", str(place.config)] if place.config else [])]


def launch(command: list[str], cache: str, pattern: bytes = FLAG) -> float | None:
    with Terminal(command, cache) as terminal:
        return terminal.seconds_until(pattern, 10)


def measure(place: Listed, cache: str) -> None:
    command, peers, cold, warm = command_for(place), [], [], []
    subprocess.run([*command, "scan"], env=os.environ | {"TRIMREVIEW_CACHE": cache}, capture_output=True)
    for _ in range(LAUNCHES):
        peers.append(launch([sys.executable, "-c", PEER], "", b"first frame"))
        warm.append(launch(command, cache))
        with tempfile.TemporaryDirectory() as empty:
            cold.append(launch(command, empty))
    print(f"{place.path.name}\n  peer's first frame  {summary(peers, 's')}")
    for name, times in (("cold", cold), ("warm", warm)):
        ratio = min(filter(None, times), default=math.nan) / min(filter(None, peers))
        print(f"  first card, {name}    {summary(times, 's')}; at best {ratio:.1f} times the peer")
    with tempfile.TemporaryDirectory() as empty, Terminal([*command, "--all"], empty) as terminal:
        terminal.seconds_until(FLAG)
        for action, keys in KEYS.items():  # a long history is still being scanned
            print(f"  {action:20}{summary(list(map(terminal.press, keys)))}")


def measure_inbox(places: list[Listed], cache: str) -> None:
    save_places(places)
    subprocess.run([*APP, "inbox"], env=os.environ | {"TRIMREVIEW_CACHE": cache}, capture_output=True)
    times = [(launch(command_for(places[0]), cache), launch([*APP, "inbox"], cache)) for _ in range(LAUNCHES)]
    print(f"inbox of {len(places)}\n  first flag of one   {summary([one for one, _ in times], 's')}")
    print(f"  first flag of all   {summary([every for _, every in times], 's')}")
    with tempfile.TemporaryDirectory() as empty:
        for name, folder in (("warm", cache), ("cold", empty)):
            with Terminal([*APP, "inbox"], folder) as terminal:
                terminal.seconds_until(FLAG)
                keys = summary(list(map(terminal.press, KEYS["next flag"][:10])))
                terminal.wait_until_idle()
                print(f"  {name}: next flag while scanning {keys}; peak {terminal.megabytes():.0f} MB")


def scratch_copy(argument: str, scratch: Path) -> Listed:
    source, _, config = argument.partition("=")
    folder = scratch / (Path(source).name or "demo")
    if source:
        identity = ["-c", "user.name=Operator", "-c", "user.email=operator@example.com"]
        subprocess.run(["git", "clone", "--quiet", *identity, "--", source, folder], check=True)
    else:
        build_demo(folder)
    return Listed(folder, Path(config).resolve() if config else None)


def scratch_places(arguments: list[str], scratch: Path) -> list[Listed]:
    """Clones, and a user who has already answered the first run's questions."""
    os.environ |= {f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed program starts from bytecode
    places = [scratch_copy(argument, scratch / str(number)) for number, argument in enumerate(arguments)]
    save_ask("off")
    save_choices({place.path.resolve(): Choices() for place in places})
    return places


def main(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        places = scratch_places(arguments or [""], Path(scratch))
        if places[1:]:
            measure_inbox(places, f"{scratch}/cache")
        else:
            measure(places[0], f"{scratch}/cache")


if __name__ == "__main__":
    main(sys.argv[1:])
