"""A state machine in which agents and an operator share a repository, and no promise may go unseen."""

import re
import shutil
import subprocess
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from tests.support.workspace import Workspace
from trimreview import Refused, open_review

CONFIG = '[[seat]]\nname = "ops"\nhandoff = ["{}"]\ntasks = ["TASKS.md"]\narchive = ["ARCHIVE.md"]\n'
IGNORING = '[judging]\nignore_sections = ["Owed"]\n'
EMPTY = "# Notes\n\n## Owed\n\n- The depot has two docks.\n"
LIVE = ("HANDOFF.md", "notes/HANDOFF.md", "TASKS.md")
NAME = re.compile(r"Promised (Z\w+) ")
choices = st.integers(0, 100)


def promise(number: int) -> str:
    """Only its first word and its last two are shared with any other."""
    mark = "".join("bcdfghjklm"[int(digit)] + "a" for digit in str(number))
    return f"- Promised Z{mark}x the q{mark}x v{mark}x w{mark}x by Friday.\n"


def a_first_review_of_nothing():
    """As if enough hours and trims had passed to take the first review's window past every commit."""
    return patch.multiple("trimreview.review.scope", FIRST_REVIEW_TRIMS=0, _DAY=-3600)


class Nights(RuleBasedStateMachine):
    steps: Counter[str] = Counter()  # noqa: RUF012 - of all runs together

    def __init__(self):
        super().__init__()
        self.work = Workspace.create(Path(tempfile.mkdtemp()) / "work")
        self.written, self.handoff = 0, LIVE[0]
        self.names_in: dict[str, set[str]] = {}  # by commit
        self.raised: set[str] = set()  # flagged once, and neither decided nor put back since
        self.work.commit({".trimreview.toml": CONFIG.format(self.handoff), self.handoff: EMPTY, "TASKS.md": EMPTY})
        for choice in range(3):
            self.write(choice)

    def teardown(self):
        shutil.rmtree(self.work.root.parent)

    def text(self, path):
        return self.work.read(path) if (self.work.root / path).exists() else ""

    def live_file(self, choice):
        handoffs = [path for path in LIVE[:2] if self.text(path)]
        return [*handoffs[:1], "TASKS.md"][choice % (1 + bool(handoffs))]

    def without_one(self, path, choice):
        """A file's text without one of its promises, and that promise."""
        lines = self.text(path).splitlines(keepends=True)
        promises = [line for line in lines if NAME.search(line)] or [""]
        line = promises[choice // 2 % len(promises)]
        return self.text(path).replace(line, "", 1), line

    def succeeds(self, *arguments):
        return not subprocess.run(["git", *arguments], cwd=self.work.root, capture_output=True).returncode

    def depth(self):
        return int(self.work.git("rev-list", "--count", "--first-parent", "HEAD"))

    def resolve(self, side):
        """As a hurried agent does: one side wins each conflict."""
        for path in self.work.git("diff", "--name-only", "--diff-filter=U").splitlines():
            self.succeeds("checkout", side, "--", path) or self.succeeds("rm", "-q", path)
        self.work.git("add", "-A")

    # Agents

    @rule(choice=choices)
    def write(self, choice):
        self.written += 1
        path = self.live_file(choice)
        self.work.commit({path: self.text(path) + promise(self.written)})

    @rule(choice=choices)
    def cut(self, choice):
        path = self.live_file(choice)
        self.work.commit({path: self.without_one(path, choice)[0]})

    @rule(choice=choices, to=st.sampled_from(["ARCHIVE.md", "docs/scratch.md", "TASKS.md"]))
    def move(self, choice, to):
        rest, line = self.without_one(path := self.live_file(choice), choice)
        self.work.write({path: rest})
        self.work.commit({to: self.text(to) + line})

    @rule(choice=choices, path=st.sampled_from(["ARCHIVE.md", "docs/scratch.md"]))
    def prune(self, choice, path):
        self.work.commit({path: self.without_one(path, choice)[0]})

    @rule()
    def rename(self):
        if (old := self.live_file(0)) != "TASKS.md" and not self.text(new := LIVE[old == LIVE[0]]):
            self.work.commit({old: None, new: self.text(old), ".trimreview.toml": CONFIG.format(new)})

    @rule(choice=choices)
    def ignore_the_section_and_cut(self, choice):
        self.work.write({".trimreview.toml": self.text(".trimreview.toml").removesuffix(IGNORING) + IGNORING})
        self.cut(choice)

    @rule(
        choice=choices, how=st.sampled_from(["merge", "squash", "rebase"]), side=st.sampled_from(["--ours", "--theirs"])
    )
    def work_on_a_branch(self, choice, how, side):
        self.work.git("checkout", "-q", "-B", "side", f"HEAD~{min(choice % 4, self.depth() - 1)}")
        self.write(choice)
        self.cut(choice // 3)
        self.work.git("checkout", "-q", "main")
        if how != "rebase":
            self.succeeds("merge", "--no-commit", "--squash" if how == "squash" else "--no-ff", "side")
            self.resolve(side)
            self.work.commit({})
        elif not self.succeeds("rebase", "side"):
            self.resolve(side)
            while not self.succeeds("-c", "core.editor=true", "rebase", "--continue"):
                self.resolve(side)

    @precondition(lambda self: self.depth() > 1)
    @rule(choice=choices)
    def amend(self, choice):
        path = self.live_file(choice)
        self.work.write({path: self.without_one(path, choice)[0]})
        self.work.git("add", "-A")
        self.work.git("commit", "-q", "--amend", "--allow-empty", "--no-edit")

    @precondition(lambda self: self.depth() > 4)
    @rule(count=st.integers(2, 4))
    def squash(self, count):
        self.work.git("reset", "-q", "--soft", f"HEAD~{count}")
        self.work.commit({})

    @precondition(lambda self: self.depth() > 4)
    @rule(back=st.integers(0, 2))
    def revert(self, back):
        if not self.succeeds("revert", "--no-edit", "-m", "1", f"HEAD~{back}"):
            self.succeeds("revert", "--abort")

    @rule(choice=choices, merges=st.booleans())
    def delete_a_reviewed_branch(self, choice, merges):
        self.work.git("checkout", "-q", "-B", "side")
        self.write(choice)
        self.cut(choice // 3)
        self.open_names()
        self.work.git("checkout", "-q", "main")
        if merges:
            self.work.git("merge", "--squash", "side")
            self.work.commit({})
        self.work.git("branch", "-D", "side")
        self.work.git("reflog", "expire", "--expire=now", "--all")
        self.work.git("prune")

    @rule(choice=choices)
    def drop_a_decision(self, choice):
        if ours := self.work.git(
            "rev-list", "--first-parent", "--min-parents=1", "--grep=^trimreview: ", "HEAD"
        ).split():
            dropped = ours[choice % len(ours)]
            if not self.succeeds("rebase", "--onto", f"{dropped}~", dropped):
                self.succeeds("rebase", "--abort")

    @precondition(lambda self: self.depth() > 2)
    @rule(count=st.integers(1, 2))
    def force_push(self, count):
        self.work.git("reset", "-q", "--hard", f"HEAD~{count}")

    @rule()
    def make_the_history_anew(self):
        """Until there is a sign-off, the config of a first commit is taken as the operator's own."""
        if not any(self.work.root.glob(".trimreview/decisions/*signoff*")):
            self.work.write({".trimreview.toml": self.text(".trimreview.toml").removesuffix(IGNORING)})
        shutil.rmtree(self.work.root / ".git")
        self.work.init()
        self.work.commit({})

    @rule(choice=choices)
    def cut_under_an_untracked_config(self, choice):
        config = self.text(".trimreview.toml")
        self.work.write({".trimreview.toml": None} if config else {})
        self.cut(choice)
        self.work.write({".trimreview.toml": config.removesuffix(IGNORING) + IGNORING})
        self.every_promise_is_held_decided_or_open()
        self.work.commit({".trimreview.toml": config})

    @rule()
    def let_time_pass(self):
        flagged = self.open_names()
        with a_first_review_of_nothing():
            assert self.open_names() == flagged

    # The operator

    @rule(choice=choices, action=st.sampled_from(["restore", "restore", "stale", "close", "later"]))
    def decide(self, choice, action):
        with open_review(self.work.root) as review, suppress(Refused):
            if flags := review.scan().open_flags:
                getattr(review, action)(flags[choice % len(flags)].id, *(["It was sent."] if action == "close" else []))

    @rule()
    def undo(self):
        with open_review(self.work.root) as review, suppress(Refused):
            review.undo()

    @rule(force=st.booleans(), since=st.sampled_from([None, None, "HEAD~"]))
    def sign_off(self, force, since):
        """An operator who is shown that the config ignores the promises puts that right first."""
        self.work.commit({".trimreview.toml": CONFIG.format(self.live_file(0).replace("TASKS", "HANDOFF"))})
        with open_review(self.work.root) as review, suppress(Refused):
            review.scan(since=since)
            review.sign_off(force=force)

    @invariant()
    def every_promise_is_held_decided_or_open(self):
        self.steps["steps"] += 1
        for commit in (commits := self.work.git("rev-list", "HEAD").split()):
            if commit not in self.names_in:
                found = subprocess.run(
                    ["git", "grep", "Promised", commit, "--", *LIVE], cwd=self.work.root, capture_output=True
                )
                self.names_in[commit] = set(NAME.findall(found.stdout.decode()))
        held = NAME.findall("".join(map(self.text, (*LIVE, "ARCHIVE.md", "docs/scratch.md"))))
        self.raised -= set(NAME.findall("".join(map(self.text, LIVE))))
        if not (missing := self.raised.union(*map(self.names_in.get, commits)).difference(held)):
            return
        seen = self.open_names()
        with open_review(self.work.root) as review:
            items = (item for trim in review.scan(all=True).trims for item in trim.items)
            decided = set(
                NAME.findall("".join(i.text for i in items if i.status in ("stale", "closed", "waived", "later")))
            )
        self.raised -= decided
        self.steps["promises accounted for"] += len(missing)
        assert not missing - seen - decided, self.work.git(
            "log", "--graph", "-p", "-U0", "-m", "--format=%h %s", "--", "*.md", "*.toml"
        )

    def open_names(self):
        with open_review(self.work.root) as review:
            names = set(NAME.findall("".join(flag.text for flag in review.scan().open_flags)))
        self.raised |= names
        return names


def play(number: int, repositories: int = 5) -> None:
    """Each repository gets up to 40 steps. The same number gives the same steps."""
    limits = settings(
        max_examples=repositories,
        stateful_step_count=40,
        deadline=None,
        database=None,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        report_multiple_bugs=False,
    )
    run_state_machine_as_test(seed(number)(lambda: Nights()), settings=limits)
