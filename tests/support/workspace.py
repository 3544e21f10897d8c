"""A real git repository that a test commits to as an agent would."""

import os
import subprocess
import time
from pathlib import Path


class Workspace:
    def __init__(self, root: Path):
        self.root = root
        self.clock = int(time.time()) - 6 * 3600

    @classmethod
    def create(cls, root: Path, *init_options: str):
        root.mkdir(parents=True)
        return cls(root).init(*init_options)

    def init(self, *options: str):
        self.git("init", "-q", "-b", "main", *options)
        return self._with_identity()

    def clone(self, root: Path, *options: str):
        self.git("clone", "-q", *options, self.root.as_uri(), str(root))
        return Workspace(root)._with_identity()

    def _with_identity(self):
        self.git("config", "user.name", "Operator")
        self.git("config", "user.email", "operator@example.com")
        return self

    def git(self, *arguments: str, env=None) -> str:
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, env=os.environ | (env or {}))
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode(errors="surrogateescape").strip()

    def write(self, files: dict[str, str | bytes | None]) -> None:
        """Edit the work tree. `None` deletes a file."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files: dict[str, str | bytes | None], message: str = "Update notes") -> str:
        """Write the files, commit everything a minute after the last commit, and return the id."""
        self.write(files)
        self.clock += 60
        date = f"{self.clock} +0000"
        self.git("add", "-A")
        self.git(
            "commit",
            "-q",
            "--allow-empty",
            "-m",
            message,
            env={"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date},
        )
        return self.git("rev-parse", "HEAD")

    def read(self, name: str) -> str:
        return (self.root / name).read_bytes().decode()
