"""What some changes wrote into the record."""

from collections.abc import Collection

from trimreview.config.model import Role
from trimreview.git.history import Change
from trimreview.history.documents import Documents
from trimreview.judging.entry import Entry
from trimreview.ledger.files import decisions_among, keys_edited
from trimreview.record.document import Document


def added_entries(documents: Documents, changes: Collection[Change]) -> list[Entry]:
    """The items that these changes wrote into the record, but for those only respelt, and our own."""
    added, decisions = [], decisions_among(changes)
    for path, old, new in changes:
        role = documents.config.role(path)
        if role and role is not Role.SUMMARIES and new and (after := documents.readable(path, new)):
            before = documents.readable(path, old) or Document.empty(path)
            respelt = {item.key for item in before.missing_from(after)} | keys_edited(
                documents.repo, decisions, path
            ).wrote
            added += [Entry(path, role, item) for item in after.missing_from(before) if item.key not in respelt]
    return added
