"""Bring a private history up to date."""

from contextlib import closing

from trimreview.checkout.beside import is_plain_file, untracked_files
from trimreview.config.loading import CONFIG_NAME
from trimreview.config.model import Config
from trimreview.formats import is_prose_file
from trimreview.git.repo import Repo
from trimreview.git.trees import paths_in, staged_files
from trimreview.git.write.snapshot import files_in, take_snapshot


def snapshot(repo: Repo, config: Config) -> None:
    """Untracked files come with the tracked part of the record, since an item that moved there is not lost."""
    if not repo.place.untracked:
        take_snapshot(repo, [path for path in files_in(repo.root) if is_prose_file(path) or config.listing(path)])
        return
    with closing(Repo(repo.root)) as real:
        tracked = set(paths_in(real, head)) if (head := real.head()) else set()
        found = {*tracked, *staged_files(real), *untracked_files(real, config)}
    record = {CONFIG_NAME, *filter(config.listing, found)}
    # A file that the config no longer lists has not been deleted.
    paths = {path for path in record.union(staged_files(repo)) if repo.checks_out(path) and is_plain_file(repo, path)}
    take_snapshot(repo, paths, tracked & (paths | record))
