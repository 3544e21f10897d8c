"""A stand-in for a model, run as `command:`. It answers from rules that a test gives, and logs each request."""

import json
import os
import re
import shlex
import sys
import time
from pathlib import Path


class Model:
    """A rule maps words of an item to its answer's fields. Other items are stale, but for those planted.

    Its `then` has the fields that change after the look-ups.
    """

    def __init__(self, folder: Path, rules: dict[str, dict] | None = None):
        folder.mkdir()
        self.folder, self.spec = folder, f"command:{shlex.join([sys.executable, __file__, str(folder)])}"
        self.learn(rules or {})

    def learn(self, rules: dict[str, dict]) -> None:
        (self.folder / "rules.json").write_text(json.dumps(rules))

    @property
    def requests(self) -> list[str]:
        return [call["request"] for call in self.calls]

    @property
    def calls(self) -> list[dict]:
        return [json.loads(file.read_text()) for file in sorted(self.folder.glob("*.call"))]

    def hold(self, *, only_look_ups: bool = False) -> None:
        (self.folder / ("hold-look-ups" if only_look_ups else "hold")).touch()

    def release(self) -> None:
        for file in self.folder.glob("hold*"):
            file.unlink()


LOOK_UPS = "A first reading suspects"
PLANTED = re.compile("It has not been sent, and they|asked twice for|without their written approval")


def answer(request: str, rules: dict[str, dict]) -> str:
    """A rule's `same` names other items by their words. Those of `*` are fields of the whole answer."""
    items = dict(re.findall(r"^\[(i\d+)\] (.*)", request, re.MULTILINE))
    answers, whole = [], dict(rules.get("*", {}))
    is_careless = whole.pop("careless", False)
    for name, text in items.items():
        fields = next((dict(fields) for words, fields in rules.items() if words != "*" and words in text), {})
        if PLANTED.search(text):
            fields = {} if is_careless else {"fate": "lost", "p": 95}
        if LOOK_UPS in request:
            fields |= fields.get("then", {})
        fields |= (
            {"same": [i for i in items for words in fields["same"] if words in items[i]]} if "same" in fields else {}
        )
        if fields or "rest" not in whole:
            answers.append({"item": name, "fate": "stale", "p": 2, "quote": "", "why": "It is old."} | fields)
    return json.dumps({"answers": answers, **whole})


def right_answers() -> dict[str, dict]:
    """Rules that pass `ask --check`."""
    from trimreview.asking.check import CASES

    return {case["item"]: {"fate": "lost", "p": 90} for case in CASES if case["loss"]}


if __name__ == "__main__":
    home, asked = Path(sys.argv[1]), sys.stdin.read()
    call = home / f"{time.time_ns()}.new"
    call.write_text(json.dumps({"request": asked, "files": os.listdir(), "pid": os.getpid()}))  # noqa: PTH208
    call.rename(call.with_suffix(".call"))
    while (home / "hold").exists() or (LOOK_UPS in asked and (home / "hold-look-ups").exists()):
        time.sleep(0.02)
    print(answer(asked, json.loads((home / "rules.json").read_text())))
