"""Run trimreview's commands in this process, as an operator would type them."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

from tests.support.workspace import Workspace
from trimreview.cli import run

PROMISE = "Promised finance the corrected March invoice export by Friday."
OTHER_PROMISE = "Must renew the TLS certificate for the partner gateway before it expires."
LESSON = "Never run the migration during business hours, because it locks the orders table."
GOAL = "Goal: move every tenant onto the regional ledger this quarter."
RECORD = {"TASKS.md": "# Tasks\n\n- [ ] Order new badges.\n", "MEMORY.md": "# Memory\n\n- Prefer small deploys.\n"}


def subjects(work, since):
    return work.git("log", "--reverse", "--format=%s", f"{since}..").replace("trimreview: ", "").splitlines()


def handoff(*notes: str) -> str:
    return "# Handoff\n\n" + "".join(f"- {note}\n" for note in ("The staging cluster has three nodes.", *notes))


def drop(work: Workspace, *notes: str, beside: dict | None = None) -> str:
    """Commit a handoff with these notes, and then the trim that loses them."""
    work.commit({"HANDOFF.md": handoff(*notes), **(beside or {})})
    return work.commit({"HANDOFF.md": handoff()})


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Operator:
    def __init__(self, work: Workspace, *options: str):
        self.work, self.options = work, options

    def run(self, *arguments: str) -> Ran:
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            status = run(["-C", str(self.work.root), *self.options, *arguments])
        assert "unexpected error" not in err.getvalue()
        return Ran(status, out.getvalue(), err.getvalue())

    def do(self, *arguments: str) -> str:
        """Run a command that must succeed, and return what it said."""
        ran = self.run(*arguments)
        assert ran.status == 0, ran.err
        return ran.out

    def type(self, *arguments: str) -> str:
        """The same, at a terminal."""
        with patch("trimreview.cli.deciding.has_terminal", return_value=True):
            return self.do(*arguments)

    def refused(self, *arguments: str) -> str:
        """Run a command that must change nothing, and return the reason."""
        before = self.work.git("rev-parse", "HEAD"), self.work.git("status", "--porcelain")
        ran = self.run(*arguments)
        assert ran.status == 2, ran.out
        assert (self.work.git("rev-parse", "HEAD"), self.work.git("status", "--porcelain")) == before
        return ran.err

    def scan(self, *arguments: str) -> dict:
        return json.loads(self.run("scan", "--format", "json", *arguments).out)

    def items(self, words: str = "", *arguments: str) -> list[dict]:
        """The deleted items that hold these words, oldest trim first."""
        trims = reversed(self.scan(*arguments)["trims"])
        return [item for trim in trims for item in trim["items"] if words in item["text"]]

    def statuses(self, words: str = "") -> list[str]:
        return [item["status"] for item in self.items(words, "--all")]

    def id(self, words: str) -> str:
        """The id of the latest loss of the item that holds these words."""
        return self.items(words, "--all")[-1]["id"]

    def restore(self, words: str, *options: str) -> str:
        return self.do("restore", self.id(words), *options)
