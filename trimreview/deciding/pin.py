"""Pin an item: one that a trim touched, or any that a live file holds."""

import os
from pathlib import Path

from trimreview.checkout.checkout import Checkout
from trimreview.deciding.commands import PinLive
from trimreview.deciding.decide import Outcome, commit_decision, name_findings, target_of
from trimreview.encoding import decode
from trimreview.errors import Refused, Unreadable
from trimreview.formats import read_document
from trimreview.git.place import UNTRACKED
from trimreview.git.trees import read_work_file
from trimreview.git.untracked import is_tracked
from trimreview.judging.classify import kinds_in, weightiest
from trimreview.judging.verdict import Fate
from trimreview.model.decision import Action, Decision, Target, Wording
from trimreview.model.finding import Finding

_ALREADY = "That item is already pinned."


def pin(checkout: Checkout, finding: Finding) -> Outcome:
    """The item as it was, in case it comes back, and the version of it that survives."""
    verdict, target = finding.assessment, target_of(finding)
    if any(target in decision.items for decision in _pins(checkout)):
        raise Refused(_ALREADY)
    survivors = verdict.evidence[:1] if verdict.fate in (Fate.KEPT, Fate.WEAKENED) else ()
    wordings = [Wording(target.path, target.key), *(Wording(copy.path, copy.key) for copy in survivors)]
    decision = Decision(Action.PIN, items=(target,), pinned=tuple(dict.fromkeys(wordings)))
    return commit_decision(checkout, decision, f"Pin {name_findings([finding])}")


def pin_live(checkout: Checkout, command: PinLive) -> Outcome:
    path, head, listing = command.path, checkout.history.head, checkout.config.listing(command.path)
    if not (head and listing and listing.role.live):
        raise Refused(f"{path} is no handoff, task list or memory of this place, so nothing in it can be pinned.")
    if is_tracked(checkout.repo, path):
        raise Refused(f"Git tracks {path}. Pin the item on its branch.")
    if not (item := next((item for item in checkout.document(path).items if item.key == command.key), None)):
        raise Refused(f"That item of {path} is not committed as it stands. Pin it once it is.")
    wording = Wording(path, item.key)
    if any(wording in decision.pinned for decision in _pins(checkout)):
        raise Refused(_ALREADY)
    kind = weightiest(kinds_in(item, listing.role, checkout.reader))
    decision = Decision(Action.PIN, items=(Target(item.key, head, path, listing.seat.name, kind),), pinned=(wording,))
    return commit_decision(checkout, decision, f"Pin the item at {path}:{item.start}")


def item_at(checkout: Checkout, where: str) -> PinLive:
    """`where` is PATH:LINE, as an editor shows the file."""
    name, _, line = where.strip().rpartition(":")
    if not (name and line.isdecimal() and len(line) < 10):
        raise Refused(f"{where!r} is no place in a file. Write PATH:LINE, as in MEMORY.md:12.")
    repo, path = checkout.repo, _committed_path(checkout, name)
    try:
        content = read_work_file(repo, path) if repo.has_work_tree else None
        document = checkout.document(path) if content is None else read_document(path, decode(content))
    except Unreadable as error:
        raise Refused(f"{path} cannot be read: {error}.") from error
    items = [item for item in document.items if item.start <= int(line) <= item.end]
    if len(items) != 1:
        raise Refused(f"Line {line} of {path} holds {'several items' if items else 'no item'}. Name another line.")
    return PinLive(path, items[0].key)


def _committed_path(checkout: Checkout, name: str) -> str:
    """It may count from the current folder, or from the root."""
    root = checkout.repo.root
    files = [Path(os.path.realpath(file)) for file in (name, root / name)] if "\0" not in name else []
    paths = [file.relative_to(root).as_posix() for file in files if file.is_relative_to(root)]
    if path := next((path for path in paths if path in checkout.files), None):
        return path
    raise Refused(f"{name} is no committed file of the record. For one that git does not track, add --ref {UNTRACKED}.")


def _pins(checkout: Checkout) -> list[Decision]:
    return [decision for decision in checkout.ledger.in_force if decision.action is Action.PIN]
