"""Remove the merge driver that release 0.2.0 set up. It made `git merge -X theirs` stop at a conflict."""

from contextlib import suppress

from trimreview.errors import GitError
from trimreview.git.repo import Repo


def remove_old_merge_driver(repo: Repo) -> None:
    attributes = repo.common_dir / "info" / "attributes"
    with suppress(OSError, GitError):
        if b'[merge "trimreview"]' in (repo.common_dir / "config").read_bytes():
            repo.run("config", "--local", "--remove-section", "merge.trimreview")
    with suppress(OSError):
        lines = attributes.read_bytes().splitlines(keepends=True)
        others = [line for line in lines if not line.rstrip().endswith(b" merge=trimreview")]
        if others == lines:
            return
        if others:
            attributes.write_bytes(b"".join(others))
        else:
            attributes.unlink()
