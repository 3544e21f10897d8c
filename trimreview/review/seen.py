"""Which decisions this operator has made or seen at their own screen. The list is kept outside the repository."""

import logging
import os
import re
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from trimreview.checkout.checkout import Checkout
from trimreview.errors import Refused
from trimreview.folders import own_folder
from trimreview.git.repo import Repo
from trimreview.model.decision import Action, Decision
from trimreview.record.items import digest

_log = logging.getLogger(__name__)
_FIRST_LOOK = 7 * 24 * 3600  # seconds: how far back to list, before there has been any review here
AGENT_VARIABLES = {
    "CLAUDE_CODE_CHILD_SESSION": "Claude Code",
    "CODEX_THREAD_ID": "Codex",
    "GEMINI_CLI": "Gemini",
    "OPENCODE": "OpenCode",
    "CURSOR_AGENT": "Cursor",
}


def agent_shell() -> str:
    """The tool whose shell this is, if any. It is a hint, and no ground to refuse."""
    return next((tool for variable, tool in AGENT_VARIABLES.items() if os.environ.get(variable)), "")


def needing_attention(repo: Repo, unseen: Sequence[Decision]) -> set[Decision]:
    operator = ""
    if unseen:
        from trimreview.git.write.checks import identity

        with suppress(Refused):
            operator = identity(repo)
    return {decision for decision in unseen if _needs_attention(decision, operator)}


def _needs_attention(unseen: Decision, operator: str) -> bool:
    """A sign-off that the operator's own script made needs none, as long as it lets nothing pass."""
    if unseen.action is Action.SIGNOFF:
        return bool(unseen.agent or unseen.by != operator or unseen.items or unseen.accepted or unseen.unread)
    return bool(unseen.agent) and unseen.action in (Action.STALE, Action.CLOSE)


class SeenDecisions:
    """Each is known by its file's content, so an edited one is new. Linked worktrees share a list."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._file = own_folder("state") / f"seen-{digest(str(checkout.repo.common_dir))}.txt"

    def unseen(self) -> list[Decision]:
        """Oldest first."""
        seen, since = self._read()
        listed = (decision for decision in self._checkout.ledger.in_force if decision.seconds > since)
        unseen = [decision for decision in listed if self._checkout.files.get(decision.path) not in seen]
        if unseen and not seen:
            self.add([])  # which stops the first look from moving on
        return unseen

    def add(self, decisions: Iterable[Decision]) -> None:
        files = self._checkout.files
        blobs = [files[decision.path] for decision in decisions if decision.path in files]
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("a", encoding="ascii") as file:
                header = [] if file.tell() else ["version=1", f"since={time.time() - _FIRST_LOOK:.0f}"]
                file.writelines(f"{line}\n" for line in (*header, *blobs))
        except OSError:  # they are then listed again, which errs on the safe side
            _log.exception("The list of seen decisions cannot be written")

    def _read(self) -> tuple[set[str], float]:
        """The list, and the time up to which every decision counts as seen."""
        try:
            text = self._file.read_text(encoding="ascii", errors="replace")
        except OSError:
            return set(), time.time() - _FIRST_LOOK
        since = re.search(r"^since=(\d{1,12})$", text, re.MULTILINE)
        return set(text.split()), int(since[1]) if since else 0
