"""How far the Stop hook has looked."""

from contextlib import suppress

from trimreview.checkout.checkout import Checkout
from trimreview.record.items import digest


class LastChecked:
    """The commit up to which the Stop hook has looked, kept in the git folder."""

    def __init__(self, checkout: Checkout, seat: str | None) -> None:
        self._checkout = checkout
        self._file = checkout.repo.git_dir / f"trimreview-guard-{digest(seat or '', 8)}"

    def since(self) -> str:
        """On the first run, or after a rebase, the last hour's commits."""
        with suppress(OSError, ValueError):
            if (commit := self._file.read_text(encoding="ascii").strip()) in self._checkout.history.age:
                return commit
        return "1 hour ago"

    def advance(self) -> None:
        with suppress(OSError):
            self._file.write_text(self._checkout.history.head or "", encoding="ascii")
