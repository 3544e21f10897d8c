"""Move the branch in two steps, so that nothing can move it while we replace the files."""

import os
import select
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from trimreview.errors import GitError
from trimreview.git.repo import Repo, error_text
from trimreview.git.write.locks import PATIENCE, wait_for


class BranchBusy(GitError):
    """The branch has moved, or another program has locked it."""


@contextmanager
def moving_branch(repo: Repo, ref: str, old: str, new: str) -> Iterator[None]:
    """Lock the branch at `old`, and move it if the block ends well. If we die, git lets go by itself."""
    with repo.start("update-ref", "-m", "trimreview: commit", "--stdin") as git:
        if not _ask(git, f"start\nupdate {ref} {new} {old}\nprepare\n", b"prepare: ok\n"):
            raise BranchBusy(error_text(git.communicate()[1]) or "git did not answer (2.34 or later is needed)")
        yield
        errors = git.communicate(b"commit\n")[1]
        if git.returncode:
            raise GitError(f"git update-ref failed: {error_text(errors)}")


def release_branch(repo: Repo, branch: str, new: str) -> None:
    """Wait for a killed writer's git to let go of the branch, and do it for a git that was killed too."""
    lock = repo.root / os.fsdecode(repo.run("rev-parse", "--git-path", f"{branch}.lock").rstrip(b"\n"))

    def released() -> bool:
        with suppress(FileNotFoundError):
            return lock.read_bytes().strip() != new.encode()  # only our lock can name our commit
        return True

    if not wait_for(released, PATIENCE / 2):
        (repo.git_dir / "HEAD.lock").unlink(missing_ok=True)  # git took the two together
        lock.unlink(missing_ok=True)


def _ask(git: subprocess.Popen[bytes], request: str, expected: bytes) -> bool:
    assert git.stdin and git.stdout
    with suppress(BrokenPipeError):
        os.write(git.stdin.fileno(), os.fsencode(request))
    answer = b""
    while not answer.endswith(expected):
        ready, _, _ = select.select([git.stdout], [], [], PATIENCE)
        if not ready or not (more := os.read(git.stdout.fileno(), 256)):
            return False
        answer += more
    return True
