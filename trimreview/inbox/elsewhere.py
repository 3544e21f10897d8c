"""What a scan of one branch says of the others, and of the remote."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from trimreview.checkout.identity import Identity
from trimreview.errors import TrimreviewError
from trimreview.git.branches import Branches, work_trees
from trimreview.git.place import short_name
from trimreview.git.remotes import Tracking, tracking
from trimreview.inbox.places import side_places
from trimreview.inbox.sharing import PlaceReport
from trimreview.model.report import Report
from trimreview.review.scope import Scope
from trimreview.session import Session
from trimreview.wording import count


def with_warnings_of_elsewhere(session: Session, report: Report) -> Report:
    branches = Branches(session.repo)
    sides = side_places(session.checkout, branches, work_trees(session.repo)) if session.repo.has_work_tree else {}
    warnings = unpushed_warnings(session, branches)
    for side, after in sides.items():
        try:
            with closing(Session(side)) as other:
                name, trims = Identity.of(other.repo).branch, other.unsigned(Scope(after=after))
                warnings += [f"{name} has {count(trims, 'unreviewed trim')}. `trimreview` shows them."] if trims else []
                warnings += unpushed_warnings(other, branches)
        except TrimreviewError as error:
            warnings.append(f"{side.start or side.ref or side.folder} may have unreviewed trims: {error}")
    return replace(report, warnings=(*report.warnings, *warnings))


def unpushed_warnings(session: Session, branches: Branches | None = None) -> list[str]:
    upstream = tracking(branches or Branches(session.repo), session.repo.branch())
    return [_unpushed_warning(upstream)] if upstream and upstream.decisions else []


def unpushed_in(places: Iterable[PlaceReport]) -> list[str]:
    return [f"{p.identity.name}: {_unpushed_warning(p.tracking)}" for p in places if p.tracking and p.unpushed]


def _unpushed_warning(upstream: Tracking) -> str:
    decisions, remote = count(len(upstream.decisions), "decision"), short_name(upstream.upstream)
    return f"{short_name(upstream.branch)} has {decisions} not pushed, which agents that use {remote} cannot see yet."
