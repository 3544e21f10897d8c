"""The review's keys that fetch, fast-forward and push."""

from collections.abc import Callable, Sequence
from functools import partial

from trimreview.errors import GitError, Refused, TrimreviewError
from trimreview.git import remotes
from trimreview.git.remotes import Tracking
from trimreview.screens import menus
from trimreview.screens.review_base import ReviewBase
from trimreview.session import Session
from trimreview.tui.keys import shown
from trimreview.tui.snapshot import Snapshot
from trimreview.tui.worker import PlaceWorker
from trimreview.wording import count


class RemoteKeys(ReviewBase):
    def action_fetch(self) -> None:
        self.fetch_all()

    def fetch_all(self) -> None:
        def fetch(worker: PlaceWorker, session: Session) -> str:
            worker.unfetched = None
            try:
                return "Fetched" if remotes.fetch(session.repo) else ""
            except GitError as error:
                worker.unfetched = str(error)
                raise

        jobs = [(root.snapshot, partial(fetch, root)) for root in self.places.roots]
        self._run("Fetching", jobs, "No repository here has a remote.")

    def action_fast_forward(self) -> None:
        def fast_forward(seen: Tracking, session: Session) -> str:
            remotes.fast_forward(session.repo, seen)
            return "Fast-forwarded"

        jobs = [(place, partial(fast_forward, seen)) for place, seen in self._tracked() if seen.behind]
        if not jobs:
            raise Refused(f"No branch is behind, as of the last fetch. Press {shown('fetch')} to fetch.")
        self._run("Fast-forwarding", jobs)

    async def action_push(self) -> None:
        def push(seen: Tracking, session: Session) -> str:
            remotes.push(session.repo, seen)
            return "Pushed"

        def push_these(chosen: Sequence[tuple[Snapshot, Tracking]]) -> None:
            self._run("Pushing", [(place, partial(push, seen)) for place, seen in chosen])

        if not (waiting := [(place, seen) for place, seen in self._tracked() if seen.decisions]):
            raise Refused("No decision waits to be pushed.")
        if any(seen.others for _, seen in waiting):
            await self._open(menus.pushing(waiting), push_these)
        else:
            push_these(waiting)

    def _tracked(self) -> list[tuple[Snapshot, Tracking]]:
        """The places in view that have a remote's branch. One with nothing to review yet may be behind it."""
        if self.state.snapshot.jobs_done < self.places.submitted:
            raise Refused("The last key is still being carried out. Press this one again in a moment.")
        places = (worker.snapshot for worker in self.places.all if self.state.place in (None, worker.place.key))
        return [(place, place.tracking) for place in places if place.tracking]

    def _run(self, doing: str, jobs: Sequence[tuple[Snapshot, Callable[[Session], str]]], if_none: str = "") -> None:
        """Each job says what it did, if anything. All is reported together at the end."""
        done: list[str] = []
        failures: list[str] = []

        def ended(place: Snapshot, result: str | TrimreviewError) -> None:
            if isinstance(result, str):
                done.append(result)
            else:
                failures.append(self.state.snapshot.named(place, str(result)))
            if len(done) + len(failures) == len(jobs):
                self._review_layout.under_way = ""
                if verbs := list(filter(None, done)):
                    self.report_done(f"{verbs[0]} {count(len(verbs), 'place')}")
                if failures or not verbs:
                    self.warn("\n".join(failures) or if_none)

        self._review_layout.under_way = f"{doing}…"
        for place, work in jobs:
            self.places.submit(place.place.key, work, partial(ended, place), partial(ended, place))
