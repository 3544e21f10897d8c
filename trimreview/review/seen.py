"""Which decisions this operator has made or seen at their own screen. The list is kept outside the repository."""

import logging
import time
from collections.abc import Iterable

from platformdirs import user_state_path

from trimreview.checkout.checkout import Checkout
from trimreview.model.decision import Decision
from trimreview.record.items import digest

_log = logging.getLogger(__name__)
_FIRST_LOOK = 7 * 24 * 3600  # seconds: how far back to list, before there has been any review here


class SeenDecisions:
    """Each is known by its file's content, so an edited one is new. Linked worktrees share a list."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._file = user_state_path("trimreview") / f"seen-{digest(str(checkout.repo.common_dir))}.txt"

    def unseen(self) -> list[Decision]:
        """Oldest first."""
        in_force = self._checkout.ledger.in_force
        try:
            seen = set(self._file.read_text(encoding="ascii", errors="replace").split())
        except OSError:
            return [decision for decision in in_force if decision.seconds > time.time() - _FIRST_LOOK]
        return [decision for decision in in_force if self._checkout.files.get(decision.path) not in seen]

    def add(self, decisions: Iterable[Decision]) -> None:
        files, unseen = self._checkout.files, self.unseen()
        earlier = [] if self._file.exists() else [d for d in self._checkout.ledger.in_force if d not in unseen]
        blobs = (files[decision.path] for decision in (*earlier, *decisions) if decision.path in files)
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with self._file.open("a", encoding="ascii") as file:
                file.writelines(f"{blob}\n" for blob in ([] if file.tell() else ["version=1"]) + list(blobs))
        except OSError:  # they are then listed again, which errs on the safe side
            _log.exception("The list of seen decisions cannot be written")
