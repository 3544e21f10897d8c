"""Run git plumbing, and read objects as bytes."""

import os
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import cast

from trimreview.errors import GitError, NotARepository, NotFetched, Unreadable
from trimreview.git.place import Place
from trimreview.git.private import folder_with_private_history, is_codex_memory, private_git_dir

STORE = ".trimreview"
OUR_SUBJECT = "trimreview: "  # how the message of each decision opens
MAX_FILE_BYTES = 16 * 2**20

# A repository's own config and hooks must not run commands, and nothing is ever fetched.
_NO_HOOKS = [f"core.hooksPath={os.devnull}", "core.fsmonitor=false"]
_SETTINGS = [*_NO_HOOKS, "protocol.allow=never"]
_WRITING = ("update-ref", "update-index", "read-tree", "write-tree", "branch")  # the commands of ours that have hooks
_NO_PROMPTS = {
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_TERMINAL_PROMPT": "0",
}
SECONDS_ONLINE = 60.0
_ENVIRONMENT = {
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_GLOB_PATHSPECS": "0",  # git refuses either of these beside literal paths
    "GIT_ICASE_PATHSPECS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}
_MOST_READERS = 12  # each holds three open files, and a Mac allows a process 256
_started_readers: "deque[Repo]" = deque()


class Repo:
    """The work tree around a folder, or one branch of its repository. Threads may share one."""

    def __init__(self, where: Place | Path, *, new: bool = False) -> None:
        self.place = where if isinstance(where, Place) else Place(where)
        self.root = folder = self.place.folder
        if not folder.is_dir():
            raise GitError(f"{folder} is not a folder. Name a repository with -C DIR.")
        os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # a missing git gets our message instead
        from git.cmd import Git

        self._git = Git()
        self._git.update_environment(**_ENVIRONMENT)
        self._reader: subprocess.Popen[bytes] | None = None
        self._reading = threading.Lock()
        self._settings: dict[object, bytes] | None = None
        if new:
            self.run("init", "--quiet", "--initial-branch=main", "--template=")
        outside = folder_with_private_history(folder)
        has_own = outside and (outside / ".git").exists() and not is_codex_memory(outside)
        if has_own and not self.attempt("rev-parse", "--verify", "HEAD").returncode:
            outside = None  # it has commits of its own now. Some tools run `git init`, and never make one.
        if self.place.untracked:
            outside = folder
        self.is_private = bool(outside)
        self._location: dict[str, str] = {}
        if outside:
            git_dir = private_git_dir(outside, untracked=self.place.untracked)
            self._location = {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(outside)}
            self._git.update_environment(**self._location)
        found = self.attempt("rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir")
        if found.returncode:
            has_git = any(os.path.lexists(above / ".git") for above in (folder.resolve(), *folder.resolve().parents))
            raise (GitError if has_git or outside else NotARepository)(
                f"{folder.resolve()} is not a usable git work tree ({error_text(found.stderr)}). "
                "Start inside one, or name one with -C DIR."
            )
        self.root, self.git_dir, self.common_dir = (Path(os.fsdecode(line)) for line in found.stdout.splitlines())
        self._git.set_persistent_git_options(C=str(self.root), c=_SETTINGS)

    @property
    def has_work_tree(self) -> bool:
        """Whether the files at the root are those of the branch that is read."""
        return not self.place.ref

    def checks_out(self, path: str) -> bool:
        """Whether a committed file is also on disk. A private history keeps its decisions to itself."""
        return self.has_work_tree and not (self.is_private and path.startswith(f"{STORE}/"))

    def start(self, *arguments: str, env: Mapping[str, str] | None = None) -> subprocess.Popen[bytes]:
        """Start git at the root, with pipes on all three streams."""
        from git.exc import GitCommandNotFound

        settings = [*_SETTINGS, *(self._hooks_off if any(word in _WRITING for word in arguments[:3]) else ())]
        try:
            running = self._git.execute(
                self._command(arguments, settings),
                istream=subprocess.PIPE,
                as_process=True,
                env=env,
                start_new_session=True,  # Ctrl-C is ours to handle, and must not cut a write short
            )
        except GitCommandNotFound as error:
            raise GitError("git was not found. Install it, and put it on PATH.") from error
        # GitPython's wrapper kills the process when it is collected, so take the process over.
        process, running.proc = running.proc, None
        return cast("subprocess.Popen[bytes]", process)

    def _command(self, arguments: Sequence[str], settings: Sequence[str]) -> list[str]:
        return ["git", "-C", str(self.root), *(word for setting in settings for word in ("-c", setting)), *arguments]

    @cached_property
    def _hooks_off(self) -> list[str]:
        """From git 2.54, a hook that is set in config runs in spite of `core.hooksPath`."""
        keys = self.attempt("config", "-z", "--name-only", "--get-regexp", r"^hook\..+\.event$").stdout.split(b"\0")
        return [f"{os.fsdecode(key).removesuffix('.event')}.enabled=false" for key in keys if key]

    def attempt(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> subprocess.CompletedProcess[bytes]:
        """Run git, and leave its exit status to the caller."""
        with self.start(*arguments, env=env) as process:
            output, errors = process.communicate(stdin)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def run(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """Run git, and return what it printed."""
        done = self.attempt(*arguments, stdin=stdin, env=env)
        if done.returncode:
            raise GitError(f"git {arguments[0]} failed: {error_text(done.stderr)}")
        return done.stdout

    @contextmanager
    def remembering_settings(self) -> Iterator[None]:
        """For one write, so that what was asked before git's lock was taken is not asked again under it."""
        self._settings = {}
        try:
            yield
        finally:
            self._settings = None

    def setting(self, *arguments: str, stdin: bytes = b"", may_be_unset: bool = False) -> bytes:
        """Run a command whose answer depends only on the config and the attributes."""
        known = {} if self._settings is None else self._settings
        if (key := (arguments, stdin)) not in known:
            known[key] = self.attempt(*arguments).stdout if may_be_unset else self.run(*arguments, stdin=stdin)
        return known[key]

    def run_online(self, *arguments: str, with_hooks: bool = False) -> bytes:
        """Run a command that may reach a remote. It has no terminal, so it fails where it would ask for a password.

        It gets the user's environment, since ours and GitPython's would change what a hook or a helper sees.
        """
        settings = [] if with_hooks else [*_NO_HOOKS, *self._hooks_off]
        with subprocess.Popen(
            self._command(arguments, settings),
            env=os.environ | _NO_PROMPTS | self._location,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as git:
            try:
                output, errors = git.communicate(timeout=SECONDS_ONLINE)
            except BaseException as error:
                with suppress(ProcessLookupError):
                    os.killpg(git.pid, signal.SIGTERM)  # git leads its own group, with ssh in it
                if isinstance(error, subprocess.TimeoutExpired):
                    raise GitError(f"git {arguments[0]} had not ended after {SECONDS_ONLINE:.0f} seconds") from error
                raise
        if git.returncode:
            lines = (output + errors).splitlines()  # a hook may give its reason on either
            said = b"\n".join(line for line in lines if not line.startswith(b"hint:"))
            raise GitError(f"git {arguments[0]} failed: {error_text(said)[:400]}")
        return output

    def resolve(self, revision: str) -> str | None:
        """The full id of the commit that a revision names, if it names one."""
        found: str = self._git.rev_parse(
            "--end-of-options", f"{revision}^{{commit}}", verify=True, quiet=True, with_exceptions=False
        )
        return found if found.isalnum() else None

    def blob_at(self, commit: str, path: str) -> str | None:
        found: str = self._git.rev_parse(f"{commit}:{path}", verify=True, quiet=True, with_exceptions=False)
        return found or None

    def merge_base(self, one: str, other: str) -> str | None:
        return self._git.merge_base(one, other, with_exceptions=False) or None

    def commits_between(self, old: str, new: str) -> set[str]:
        """Those that lead to `new`, and not to `old`."""
        from git.exc import GitCommandError

        try:
            return set(self._git.rev_list(f"{old}..{new}", "--").split())
        except GitCommandError as error:
            raise GitError(f"git rev-list failed: {error.stderr.strip()}") from error

    def head(self) -> str | None:
        place = self.place
        return self.resolve(place.ref or "HEAD") or (self.resolve(place.start) if place.start else None)

    def branch(self) -> str:
        """The full name of the branch that is read or, for a detached HEAD, its commit."""
        if self.has_work_tree:
            return os.fsdecode(self.attempt("symbolic-ref", "--quiet", "HEAD").stdout).strip() or self.head() or ""
        return self.place.start if self.place.start and not self.resolve(self.place.ref) else self.place.ref

    def read(self, object_id: str) -> bytes:
        """An object's content, through one long-lived pipe. Only the latest few repositories keep theirs."""
        if len(_started_readers) > _MOST_READERS:
            _started_readers.popleft().close()
        with self._reading:
            try:
                return self._read(object_id)
            except BaseException:
                self._stop_reader()  # it may be halfway through an answer
                raise

    def close(self) -> None:
        """It can still be used afterwards."""
        with self._reading:
            self._stop_reader()

    def _read(self, object_id: str) -> bytes:
        if not self._reader:
            self._reader = self.start("cat-file", "--batch")
            _started_readers.append(self)
        reader = self._reader
        assert reader.stdin and reader.stdout
        with suppress(BrokenPipeError):
            reader.stdin.write(f"{object_id}\n".encode())
            reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) == 3:
            size = int(header[2])
            if size > MAX_FILE_BYTES:
                raise Unreadable(too_large(size))
            content = reader.stdout.read(size)
            if reader.stdout.read(1):
                return content
        raise NotFetched(
            f"git object {object_id[:12]} is missing or damaged. In a partial clone, clone again with no "
            "--filter; otherwise run `git fsck`"
        )

    def _stop_reader(self) -> None:
        reader, self._reader = self._reader, None
        if reader:
            with suppress(BrokenPipeError), reader:
                reader.kill()


def too_large(size: int) -> str:
    return f"it holds {size:,} bytes, and the limit is {MAX_FILE_BYTES:,} ({MAX_FILE_BYTES >> 20} MiB). Split it"


def error_text(stderr: bytes) -> str:
    """What git said, as a clause."""
    return " ".join(stderr.decode(errors="replace").replace("fatal: ", "").split()).rstrip(".")
