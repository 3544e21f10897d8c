"""Judge edits that are not committed yet, as if they were one more commit."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from trimreview.checkout.checkout import Checkout
from trimreview.errors import Unreadable
from trimreview.git.history import Change
from trimreview.git.trees import Files, blob_id, read_work_file, staged_files, untracked_paths
from trimreview.history.trims import differences, own_trims
from trimreview.history.verdict_store import VerdictStore
from trimreview.model.decision import is_decision
from trimreview.model.report import Reviewed
from trimreview.model.trim import PendingCommit
from trimreview.record.secrets import mask_secrets
from trimreview.status.resolve import resolve
from trimreview.today.today import Today
from trimreview.wording import count, one_line

_MOST_NEW_DOCUMENTS = 200


class Pending(NamedTuple):
    files: Files
    trims: list[Reviewed]
    parents: tuple[str, ...] = ()  # two or more during a merge


def work_tree_files(checkout: Checkout) -> Files:
    """The record as it is on disk, new files included, and the other documents as they are staged."""
    if not checkout.repo.has_work_tree:
        return checkout.files
    documents, listing = checkout.documents, checkout.config.listing
    files = dict(staged(checkout))
    new = [path for path in untracked_paths(checkout.repo, ignored=False) if documents.wants(path)]
    record = [path for path in {*files, *checkout.files, *new} if listing(path)]
    missing = []
    for path in (*record, *[path for path in new if not listing(path)][:_MOST_NEW_DOCUMENTS]):
        try:
            content = read_work_file(checkout.repo, path)
            if content is None:
                missing.append(path)
            elif path not in files or files[path] != blob_id(content, like=files[path]):
                files[path] = documents.hold(content)
        except Unreadable as error:
            if listing(path):
                documents.problems[path] = f"{path} cannot be read: {error}."
    if missing:
        for path in set(missing) - _outside_sparse_checkout(checkout):
            files.pop(path, None)
    return files


def staged(checkout: Checkout) -> Files:
    return {path: blob for path, blob in staged_files(checkout.repo).items() if checkout.documents.wants(path)}


def judge_pending(checkout: Checkout, store: VerdictStore, files: Files, seat: str | None = None) -> Pending:
    if not (head := checkout.history.head):
        return Pending(files, [])
    now, parents = int(time.time()), (head, *_being_merged(checkout))
    history = checkout.including(parents).history
    commit = PendingCommit("pending", parents, now, now, "", "Not committed yet")
    today = Today(checkout, store, pending=files)
    trims = [
        Reviewed(trim, today.with_facts(store.uncommitted(history, trim, files)))
        for trim in own_trims(checkout.documents, history, commit, files, _edits)
        if not seat or checkout.config.seat(seat).lists(trim.path)
    ]
    return Pending(files, resolve(trims, checkout.ledger.came_after), parents)


def _edits(old: Files, new: Files) -> list[Change]:
    """A decision that is not committed excuses nothing."""
    return [change for change in differences(old, new) if not is_decision(change.path)]


def _being_merged(checkout: Checkout) -> list[str]:
    with suppress(FileNotFoundError):
        if checkout.repo.has_work_tree:
            return (checkout.repo.git_dir / "MERGE_HEAD").read_text(encoding="ascii").split()
    return []


def _outside_sparse_checkout(checkout: Checkout) -> set[str]:
    entries = checkout.repo.run("ls-files", "-t", "-z").split(b"\0")
    return {os.fsdecode(entry[2:]) for entry in entries if entry.startswith(b"S ")}


def uncommitted_gaps(trims: Iterable[Reviewed]) -> tuple[str, ...]:
    """Such a flag cannot be decided yet, since an agent may still be at work on it."""
    gaps = []
    for reviewed in trims:
        if flags := reviewed.open_flags:
            gaps.append(
                f"{reviewed.trim.path} has {count(len(flags), 'flag')} not committed yet, such as "
                f"“{one_line(mask_secrets(flags[0].item.body), 80)}”. Put the text back, or commit the cut and decide."
            )
    return tuple(gaps)
