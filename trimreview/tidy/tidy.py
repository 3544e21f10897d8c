"""Archive closed sections, and fit files to their caps, in the work tree."""

from bisect import bisect_left
from dataclasses import dataclass, field

from trimreview.checkout.checkout import Checkout
from trimreview.config.caps import Cap, Use
from trimreview.config.model import Role
from trimreview.deciding import archiving
from trimreview.errors import Refused
from trimreview.formats import is_writable
from trimreview.git.write.commit import Edit, edit_work_tree
from trimreview.judging.classify import evictable
from trimreview.judging.closure import section_is_closed
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, children
from trimreview.review.uncommitted import work_tree_files


@dataclass
class Tidied:
    """What happened to one file."""

    path: str
    role: Role
    archive: str = ""
    sections: list[Item] = field(default_factory=list)
    evicted: list[Item] = field(default_factory=list)
    over: Use | None = None  # the cap that it is still over
    full: bool = False  # and nothing more may be evicted


def tidy(checkout: Checkout, *, evict: bool, seat: str | None = None, dry_run: bool = False) -> list[Tidied]:
    only = checkout.config.seat(seat) if seat else None
    results, additions, removals = [], [], []
    for path, blob in sorted(work_tree_files(checkout).items()):
        listing = checkout.config.listing(path)
        if not (listing and listing.role.live) or listing.seat.guards(path) or (only and not only.lists(path)):
            continue
        has_work = listing.role is not Role.MEMORY or checkout.config.cap(path)
        if has_work and (document := checkout.documents.readable(path, blob)):
            result, rest = _plan(checkout, document, listing.role, evict)
            if rest != document:
                additions.append(archiving.archive_edit(checkout, document, result.sections, result.evicted))
                removals.append(_replacement(document, rest))
                result.archive = additions[-1].path
            if result.archive or result.over:
                results.append(result)
    if additions and not dry_run:
        edit_work_tree(checkout.repo, [*additions, *removals])  # cut short, this leaves two copies rather than none
    return results


def _plan(checkout: Checkout, document: Document, role: Role, evict: bool) -> tuple[Tidied, Document]:
    """What to move, and the file without it."""
    result, cap = Tidied(document.path, role), checkout.config.cap(document.path)
    if not is_writable(document.path):
        result.over = _over(cap, document)
        result.full = evict and bool(result.over)
        return result, document
    result.sections = [] if role is Role.MEMORY else _closed_sections(checkout, document)
    rest = archiving.without(document, result.sections) if result.sections else document
    if evict and role is not Role.TASKS and _over(cap, rest):
        old = archiving.oldest_first(checkout, rest, evictable(rest, role, checkout.reader))
        enough = bisect_left(range(len(old) + 1), True, key=lambda n: not _over(cap, archiving.without(rest, old[:n])))
        if enough > len(old):
            return Tidied(document.path, role, over=_over(cap, document), full=True), document
        result.evicted = old[:enough]
        rest = archiving.without(rest, result.evicted)
    result.over = _over(cap, rest)
    result.full = evict and bool(result.over)
    return result, rest


def _closed_sections(checkout: Checkout, document: Document) -> list[Item]:
    """The outermost ones."""
    headings, end = [], 0
    for at, item in enumerate(document.items):
        if item.shape is Shape.HEADING and item.start > end and section_is_closed(document.items, at, checkout.reader):
            headings.append(item)
            end = max(part.end for part in (item, *children(document.items, at)))
    return headings


def _replacement(old: Document, new: Document) -> Edit:
    def change(text: str | None) -> str:
        if text != old.text:
            raise Refused(f"{old.path} has just changed, so nothing was moved. Try again.")
        return new.text

    return Edit(old.path, change)


def _over(cap: Cap | None, document: Document) -> Use | None:
    """Width is left out: a wide line wants wrapping, not evicting."""
    return next((use for use in cap.uses(document) if use.over and use.unit != "width"), None) if cap else None
