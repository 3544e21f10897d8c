"""A report's problems, which make it incomplete, and its warnings."""

from collections.abc import Collection, Iterator, Sequence

from trimreview.checkout.checkout import Checkout
from trimreview.git.trees import Files
from trimreview.ledger.signoffs import Withdrawal
from trimreview.record.items import STRAY_BYTE, Shape
from trimreview.review.beads import import_warnings
from trimreview.wording import count, one_line

_MOST_NAMED = 30  # entries of one file


def range_problems(checkout: Checkout, commits: Sequence[str]) -> list[str]:
    cut_off = (
        f"This is a shallow clone, so {commit[:7]} and older commits cannot be judged. "
        "Run `git fetch --unshallow`, or narrow the range with --since."
        for commit in commits
        if checkout.history.is_cut_off(commit)
    )
    return [*cut_off, *checkout.ledger.problems]


def file_problems(checkout: Checkout) -> tuple[list[str], dict[str, Collection[str]]]:
    """Those of today's files, and those of old versions alone, with their blobs. A sign-off can waive the latter."""
    documents, current, old = checkout.documents, [], {}
    for path, problem in list(documents.problems.items()):
        blobs = documents.unreadable.get(path, set())
        if not blobs or not checkout.readable(path):
            current.append(problem)
        elif unwaived := blobs - documents.waived:
            old[f"An earlier version of {problem} It has been mended, so a sign-off can waive this."] = unwaived
    return current, dict(old)


def record_warnings(checkout: Checkout, reverts: Sequence[Withdrawal]) -> Iterator[str]:
    config = checkout.config
    yield from map(str, config.narrowings)
    for revert in reverts:
        yield f"{revert.commit[:7]} reverted a decision ({revert.decision.path}), so what it decided is open again."
    yield from import_warnings(checkout)
    yield from _not_utf8(checkout)
    yield from entries_past_caps(checkout, checkout.files)


def _not_utf8(checkout: Checkout) -> Iterator[str]:
    for path in filter(checkout.config.is_live, checkout.files):
        text = checkout.documents.text_if_readable(checkout.files[path])
        if byte := STRAY_BYTE.search(text):
            line = text.count("\n", 0, byte.start()) + 1
            yield f"{path}:{line} has a byte that is not UTF-8. It is kept, but not shown. Save the file as UTF-8."


def entries_past_caps(checkout: Checkout, files: Files) -> Iterator[str]:
    """Each entry that stands in a part of its file which agents do not load."""
    config = checkout.config
    if all(cap.loads == "all" for seat in config.seats for cap in seat.caps.values()):
        return
    for path, blob in files.items():
        cap = config.cap(path)
        if cap and cap.loads != "all" and (document := checkout.documents.readable(path, blob)):
            lines = cap.unloaded(document)
            entries = [item for item in document.items if item.start in lines and item.shape is not Shape.HEADING]
            for item in entries[:_MOST_NAMED]:
                yield f"{path}:{item.start} is past the cap, so agents do not load it: {one_line(item.body, 120)}"
            if entries[_MOST_NAMED:]:
                yield f"{path} has {count(len(entries) - _MOST_NAMED, 'more item')} past the cap."
