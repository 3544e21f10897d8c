"""The keys that fetch, pull and push."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.widget import AwaitMount

from trimreview.errors import GitError, Refused, TrimreviewError
from trimreview.git import remotes
from trimreview.git.remotes import Tracking
from trimreview.screens import menus
from trimreview.screens.review import ReviewScreen
from trimreview.session import Session
from trimreview.tui.commands.key import Key, Keys, always
from trimreview.tui.keys import shown
from trimreview.tui.snapshot import Snapshot
from trimreview.tui.worker import PlaceWorker
from trimreview.wording import count

Tracked = Sequence[tuple[Snapshot, Tracking]]


def behind(review: ReviewScreen) -> Tracked:
    if not (places := [(place, seen) for place, seen in _tracked(review) if seen.behind]):
        raise Refused(f"No branch is behind, as of the last fetch. Press {shown('fetch')} to fetch.")
    return places


def unpushed(review: ReviewScreen) -> Tracked:
    if not (places := [(place, seen) for place, seen in _tracked(review) if seen.decisions]):
        raise Refused("No decision waits to be pushed.")
    return places


def _tracked(review: ReviewScreen) -> Tracked:
    """The places in view that have a remote's branch. One with nothing to review yet may be behind it."""
    if review.state.snapshot.jobs_done < review.places.submitted:
        raise Refused("The last key is still being carried out. Press this one again in a moment.")
    places = (worker.snapshot for worker in review.places.all if review.state.place in (None, worker.place.key))
    return [(place, place.tracking) for place in places if place.tracking]


def fetch_all(review: ReviewScreen, _: None = None) -> None:
    def fetch(worker: PlaceWorker, session: Session) -> str:
        worker.unfetched = None
        try:
            return "Fetched" if remotes.fetch(session.repo) else ""
        except GitError as error:
            worker.unfetched = str(error)
            raise

    jobs = [(root.snapshot, partial(fetch, root)) for root in review.places.roots]
    _run(review, "Fetching", jobs, "No repository here has a remote.")


def pull(review: ReviewScreen, places: Tracked) -> None:
    from trimreview.deciding.keep_both import keep_both

    def work(seen: Tracking, session: Session) -> str:
        remotes.pull(session.repo, seen, keep_both)
        return "Pulled"

    _run(review, "Pulling", [(place, partial(work, seen)) for place, seen in places])


def push(review: ReviewScreen, places: Tracked) -> AwaitMount | None:
    def work(seen: Tracking, session: Session) -> str:
        remotes.push(session.repo, seen)
        return "Pushed"

    def push_these(chosen: Tracked) -> None:
        _run(review, "Pushing", [(place, partial(work, seen)) for place, seen in chosen])

    if any(seen.others for _, seen in places):
        return review.open(menus.pushing(places), push_these)
    push_these(places)
    return None


def _run(
    review: ReviewScreen, doing: str, jobs: Sequence[tuple[Snapshot, Callable[[Session], str]]], if_none: str = ""
) -> None:
    """Each job says what it did, if anything. All is reported together at the end."""
    done: list[str] = []
    failures: list[str] = []

    def ended(place: Snapshot, result: str | TrimreviewError) -> None:
        if isinstance(result, str):
            done.append(result)
        else:
            failures.append(review.state.snapshot.named(place, str(result)))
        if len(done) + len(failures) == len(jobs):
            review.panes.under_way = ""
            if verbs := list(filter(None, done)):
                review.report_done(f"{verbs[0]} {count(len(verbs), 'place')}")
            if failures or not verbs:
                review.warn("\n".join(failures) or if_none)

    review.panes.under_way = f"{doing}…"
    for place, work in jobs:
        review.places.submit(place.place.key, work, partial(ended, place), partial(ended, place))


REMOTES: Keys = (
    Key("fetch", "", "Fetch every repository", always, fetch_all),
    Key("fast_forward", "", "Pull the branches that are behind", behind, pull),
    Key("push", "", "Push the decisions, and ask first if other commits would go too", unpushed, push),
)
