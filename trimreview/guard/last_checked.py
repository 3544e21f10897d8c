"""How far the Stop hook has looked, and what it has raised."""

from contextlib import suppress

from trimreview.checkout.checkout import Checkout
from trimreview.git.repo import Repo
from trimreview.guard.check import GuardResult, stops
from trimreview.record.items import digest

_MOST_REMEMBERED = 1000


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


def raises_anew(repo: Repo, session: str, result: GuardResult) -> bool:
    """Whether it blocks for something that this conversation has not been stopped for. That is then remembered."""
    causes = [f"{flag.trim.path} {flag.item.key}" for flag in result.flags if stops(flag)]
    causes += [overflow.path for overflow in result.overflows if overflow.blocks]
    file, raised = repo.git_dir / "trimreview-guard-raised", []
    with suppress(OSError, ValueError):
        raised = file.read_text(encoding="ascii").split()
    new = sorted({digest(f"{session} {cause}", 16) for cause in causes}.difference(raised))
    if new:
        with suppress(OSError):
            file.write_text("\n".join([*raised[-_MOST_REMEMBERED:], *new]), encoding="ascii")
    return bool(new)
