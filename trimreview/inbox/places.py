"""The places that the operator listed, and the memory that belongs with a repository."""

from trimreview.config.agent_memory import belongs_to, memory_folders
from trimreview.config.user import Listed, read_places
from trimreview.errors import GitError, NoPlaces
from trimreview.git.branches import main_folder
from trimreview.git.place import Place
from trimreview.git.private import private_git_dir
from trimreview.git.repo import Repo
from trimreview.git.write.locks import lock_problem


def listed_places() -> list[Place]:
    if not (listed := read_places()):
        raise NoPlaces("The inbox has no places yet. List one with `trimreview repos add PATH`.")
    return [Place(each.path, config=each.config) for each in listed]


def require_present(place: Place) -> None:
    if not place.folder.is_dir():
        raise GitError(
            f"{place.folder} is missing. Bring it back or, if it is listed, run `trimreview repos remove` on it."
        )


def place_problem(repo: Repo, patience: float = 0) -> str | None:
    """What keeps a place that can be read from being all clear."""
    if repo.has_work_tree and not repo.is_private and private_git_dir(repo.root).exists():
        return (
            "It has become a repository, so its private history is no longer read. To decide the flags there, move its "
            ".git aside. To go on without them, run `trimreview repos add` on it again."
        )
    return lock_problem(repo, patience)


def its_memory(repo: Repo) -> list[Place]:
    """The listed folders that are part of a repository's record."""
    main = main_folder(repo)
    return [Place(f.path, config=f.config) for f in read_places() if f.path != main and belongs_to(f, main)]


def memory_on_offer(repo: Repo) -> list[tuple[Listed, str]]:
    """The folders that its agents' tools may be using, and that are not listed, each with the tool's name."""
    main, listed = main_folder(repo), {place.path for place in read_places()}
    found = {} if repo.is_private else memory_folders(main)
    return [(Listed(folder, memory_of=main), tool) for folder, tool in found.items() if folder not in listed]
