"""An edit of a file's text, and how it applies to the bytes of each version of that file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from trimreview.encoding import decode, encode_like
from trimreview.errors import Refused, Unreadable
from trimreview.git.repo import Repo
from trimreview.git.write.objects import write_object


@dataclass(frozen=True)
class Edit:
    """`change` is pure. It maps text to text, with None for no such file, and may raise `Refused`."""

    path: str
    change: Callable[[str | None], str | None]

    def apply(self, data: bytes | None) -> bytes | None:
        """The edited file, saved as `data` was."""
        old = self.text_of(data)
        new = self.change(old)
        if new == old:
            return data
        try:
            return None if new is None else encode_like(data or b"", new)
        except Refused as error:
            raise Refused(f"{self.path} cannot be edited: {error}.") from error

    def apply_in_work_tree(self, repo: Repo, data: bytes | None, encoding: str | None) -> bytes | None:
        """The same, for a file whose `working-tree-encoding` may be one that cannot be guessed."""
        if not data:
            new = self.apply(data)
            return new and self._checked_out(repo, new)
        if not encoding or encoding.lower().startswith("utf"):
            return self.apply(data)
        try:
            text = data.decode(encoding)
            if text.encode(encoding) != data:
                raise ValueError("other bytes would change")
            new = self.apply(text.encode())
            return new and new.decode().encode(encoding)
        except (LookupError, ValueError) as error:
            raise Refused(f"{self.path} cannot be saved as {encoding} ({error}). Edit it by hand.") from error

    def text_of(self, data: bytes | None) -> str | None:
        try:
            return None if data is None else decode(data)
        except Unreadable as error:
            raise Refused(f"{self.path} cannot be edited: {error}.") from error

    def _checked_out(self, repo: Repo, data: bytes) -> bytes:
        """A new file has no line ends or encoding to copy, so it gets those that git would give it."""
        return repo.setting("cat-file", "--filters", f"--path={self.path}", write_object(repo, "blob", data))


def one_per_file(edits: Sequence[Edit]) -> list[Edit]:
    """Join the edits of each file, keeping their order."""
    joined: dict[str, Edit] = {}
    for edit in edits:
        joined[edit.path] = _then(joined[edit.path], edit) if edit.path in joined else edit
    return list(joined.values())


def _then(first: Edit, second: Edit) -> Edit:
    return Edit(first.path, lambda text: second.change(first.change(text)))
