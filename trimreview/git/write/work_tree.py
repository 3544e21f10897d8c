"""Edit the work tree, and leave staging and committing to whoever asked."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial

from trimreview.errors import Refused, TrimreviewError
from trimreview.git.repo import Repo
from trimreview.git.write import index, work_files
from trimreview.git.write.checks import require_plain, require_writable
from trimreview.git.write.edits import Edit, one_per_file
from trimreview.git.write.journal import undo_in_work_tree, writing
from trimreview.git.write.merge3 import Conflict
from trimreview.git.write.signals import uninterrupted
from trimreview.git.write.work_files import WorkFiles


def edit_work_tree(repo: Repo, edits: Sequence[Edit]) -> None:
    """Edit files in the order given, each in one step. Nothing is staged or committed."""
    if not repo.has_work_tree:
        raise Refused("That branch is not checked out, so it has no files to edit. Switch to it first.")
    joined = one_per_file(edits)
    paths = [edit.path for edit in joined]
    with writing(repo), uninterrupted():
        encodings, staged = require_writable(repo, paths), index.staged(repo, paths)
        planned = []
        for edit in joined:
            require_plain(staged, edit.path)
            rewrite = cache(partial(edit.apply_in_work_tree, repo, encoding=encodings.get(edit.path)))
            before = work_files.read(repo, edit.path)
            planned.append((edit.path, rewrite, before, rewrite(before)))
        with WorkFiles(repo) as replacing:
            for done, (path, rewrite, _, _) in enumerate(planned):
                try:
                    replacing.rewrite(path, rewrite)
                except BaseException:
                    # Stop at a file that cannot be undone: an earlier one may hold what was cut from it.
                    with suppress(Conflict, OSError, TrimreviewError):
                        for earlier, _, before, after in reversed(planned[:done]):
                            undo_in_work_tree(repo, replacing, earlier, before, after)
                    raise
