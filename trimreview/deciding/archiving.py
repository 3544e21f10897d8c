"""Make room in a live file by moving what is safe to its archive."""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date

from trimreview.checkout.checkout import Checkout
from trimreview.config.globs import is_glob, matches
from trimreview.config.model import ARCHIVE_NAME, Role
from trimreview.errors import Refused
from trimreview.formats import can_be_archive, format_of, read_document
from trimreview.git.write.commit import Edit
from trimreview.record.document import Document
from trimreview.record.items import Item, children


def oldest_first(checkout: Checkout, document: Document, items: Sequence[Item]) -> list[Item]:
    """By how many of the file's latest versions have held each; among equals, by its date, or from the top."""
    history, versions = checkout.history, dict.fromkeys(items, 0)
    blobs = (c.new for commit in history.ids for c in history.changes(commit) if c.path == document.path)
    for count, blob in zip(range(200), blobs, strict=False):
        earlier = checkout.documents.readable(document.path, blob)
        lasting = [item for item, held in versions.items() if held == count and earlier and item.key in earlier.keys]
        if not lasting:
            break
        versions |= dict.fromkeys(lasting, count + 1)
    created = format_of(document.path).creation_times(document)
    return sorted(items, key=lambda item: (-versions[item], created.get(item, math.inf)))


def without(document: Document, items: Sequence[Item]) -> Document:
    """With these items taken out, wherever they stand in this version."""
    return read_document(document.path, format_of(document.path).remove(document, _find(document, items)))


def _find(document: Document, items: Sequence[Item]) -> list[Item]:
    """Of several with the same words, that very one, or else the one that has least under it."""
    free: dict[object, list[Item]] = defaultdict(list)
    exact, found = Counter(items) & Counter(document.items), []
    for other in (Counter(document.items) - exact).elements():
        free[other.key, other.headings].append(other)
    for item in items:
        if exact[item]:
            exact[item] -= 1
            found.append(item)
        elif alike := free[item.key, item.headings]:
            found.append(min(alike, key=lambda other: len(children(document.items, document.position(other)))))
            alike.remove(found[-1])
        else:
            raise Refused(f"{document.path} has just changed, and no longer holds what was to be moved. Try again.")
    return found


def archive_of(checkout: Checkout, path: str) -> str:
    """Where things that leave a file go."""
    config = checkout.config
    listing = config.listing(path)
    assert listing
    existing = [p for p in config.files_of(listing.seat, Role.ARCHIVE, checkout.files) if can_be_archive(p)]
    for pattern in listing.seat.patterns.get(Role.ARCHIVE, ()):
        dated = pattern.replace("????-??-??*", str(date.today()))
        name = dated.replace("**/", "").replace("**", "*.md").replace("*", "archive")
        if not is_glob(name) and can_be_archive(name) and matches(pattern, name) and config.role(name) is Role.ARCHIVE:
            return next((p for p in existing if not is_glob(pattern) and matches(pattern, p)), name)
    if existing or not config.source:
        return existing[0] if existing else posixpath.join(posixpath.dirname(path), ARCHIVE_NAME)
    raise Refused(
        f'Seat {listing.seat.name} has no archive. Set archive = ["{ARCHIVE_NAME}"] for it in {config.source}.'
    )


def archive_edit(checkout: Checkout, document: Document, sections: Sequence[Item], notes: Sequence[Item]) -> Edit:
    """Whole sections are added as they are, and loose notes under a heading that says where they were."""
    archive = archive_of(checkout, document.path)
    passages = [format_of(document.path).as_markdown(document, section) for section in sections]
    if notes:
        bullets = (format_of(document.path).as_markdown(document, note) for note in _find(document, notes))
        passages.append("\n".join([f"## Moved from {document.path}, {date.today()}", "", *bullets]))

    def add(text: str | None) -> str:
        return format_of(archive).add_to_archive(read_document(archive, text or "# Archive\n"), "\n\n".join(passages))

    return Edit(archive, add)


def removal(path: str, items: Sequence[Item]) -> Edit:
    return Edit(path, lambda text: without(read_document(path, text or ""), items).text)
