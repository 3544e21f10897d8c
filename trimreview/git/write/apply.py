"""Make a drafted commit the branch's tip, with the same edit in the index and the work tree."""

from functools import cache, partial

from trimreview.errors import Refused, TrimreviewError
from trimreview.git.repo import Repo
from trimreview.git.write import index, work_files
from trimreview.git.write.checks import require_plain
from trimreview.git.write.draft import Draft
from trimreview.git.write.edits import Edit
from trimreview.git.write.journal import Journal, Step, forget, roll_back
from trimreview.git.write.objects import FileEntry
from trimreview.git.write.refs import BranchBusy, moving_branch
from trimreview.git.write.work_files import Rewrite, WorkFiles


def rehearse(repo: Repo, draft: Draft) -> None:
    """Ask git, before its lock is taken, what applying the draft will need to know."""
    index.without_filters(repo)
    for edit in draft.edits:
        if edit.path not in draft.before and repo.checks_out(edit.path):
            edit.apply_in_work_tree(repo, None, draft.encodings.get(edit.path))


def apply_draft(repo: Repo, draft: Draft, branch: str) -> None:
    """Hold the index lock. Raises `BranchBusy` before anything has changed, and rolls back other failures."""
    staged = index.staged(repo, draft.after)
    steps, rewrites = [], {}
    for edit in draft.edits:
        path = edit.path
        require_plain(staged, path)
        entry = _in_index(repo, draft, edit, staged.get(path))
        work = edited = None
        if repo.checks_out(path):
            rewrites[path], work = _rewrite(repo, draft, edit), work_files.read(repo, path)
            edited = rewrites[path](work)
        steps.append(Step(path, (staged.get(path), entry), (work, edited)))
    new_index = index.updated_copy(repo, {step.path: step.staged[1] for step in steps})
    journal = Journal(branch, draft.parent, draft.commit, steps)
    journal.save(repo)
    try:
        # Leaving `WorkFiles` waits out the grace, which the lock on the index needs too.
        with WorkFiles(repo) as replacing, moving_branch(repo, "HEAD", draft.parent, draft.commit):
            for path, rewrite in rewrites.items():
                replacing.rewrite(path, rewrite)
            new_index.replace(index.index_file(repo))
    except BranchBusy:
        forget(repo)
        raise
    except BaseException:
        new_index.unlink(missing_ok=True)  # on a full disk, this makes room
        _take_back(repo, journal)
        raise
    forget(repo)


def _take_back(repo: Repo, journal: Journal) -> None:
    try:
        roll_back(repo, journal)
    except (OSError, TrimreviewError) as error:
        raise Refused(
            f"The decision was not committed, and part of its edit is still in the work tree ({error}). "
            "Put that right: the next start or decision rolls it back."
        ) from error


def _in_index(repo: Repo, draft: Draft, edit: Edit, entry: FileEntry | None) -> FileEntry | None:
    if entry == draft.before.get(edit.path):
        return draft.after[edit.path]
    old = index.content(repo, entry)
    return index.store(repo, _edit_uncommitted(repo, draft, edit, "the index", edit.apply, old), entry)


def _rewrite(repo: Repo, draft: Draft, edit: Edit) -> Rewrite:
    apply = partial(edit.apply_in_work_tree, repo, encoding=draft.encodings.get(edit.path))
    return cache(partial(_edit_uncommitted, repo, draft, edit, "the work tree", apply))


def _edit_uncommitted(
    repo: Repo, draft: Draft, edit: Edit, place: str, apply: Rewrite, old: bytes | None
) -> bytes | None:
    """Edit an uncommitted version, unless that would adopt, revive or destroy an agent's work."""
    path, committed = edit.path, draft.before.get(edit.path)
    if old is None and committed:
        if draft.after[path] is None:
            return None
        raise Refused(f"{path} was deleted from {place}. Bring it back, or commit its deletion.")
    if old is not None and not committed:
        raise Refused(f"{path} is in {place} but not committed. Commit it first, or name another file.")
    new = apply(old)
    if new is None and edit.text_of(old) != edit.text_of(index.content(repo, committed)):
        raise Refused(f"{path} has uncommitted edits, which deleting it would lose. Commit or undo them.")
    return new
