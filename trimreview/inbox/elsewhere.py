"""What a scan of one branch says of the others, and of the remote."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace

from trimreview.errors import TrimreviewError
from trimreview.git.place import short_name
from trimreview.git.remotes import Tracking
from trimreview.inbox.sharing import PlaceReport
from trimreview.inbox.survey import Survey, survey
from trimreview.model.report import Report
from trimreview.review.scope import Scope
from trimreview.session import Session
from trimreview.wording import count


def with_warnings_of_elsewhere(session: Session, report: Report) -> Report:
    own = survey(session.checkout, is_side=not session.repo.has_work_tree)
    warnings = unpushed_warnings(own)
    for side, after in own.sides.items():
        try:
            with closing(Session(side)) as other:
                found = survey(other.checkout, is_side=True)
                if trims := other.unsigned(Scope(after=after)):
                    unreviewed = count(trims, "unreviewed trim")
                    warnings.append(f"{found.identity.branch} has {unreviewed}. `trimreview` shows them.")
                warnings += unpushed_warnings(found)
        except TrimreviewError as error:
            warnings.append(f"{side.start or side.ref or side.folder} may have unreviewed trims: {error}")
    return replace(report, warnings=(*report.warnings, *warnings))


def unpushed_warnings(place: Survey) -> list[str]:
    return [_unpushed_warning(place.tracking)] if place.tracking and place.tracking.decisions else []


def unpushed_in(places: Iterable[PlaceReport]) -> list[str]:
    return [f"{p.identity.name}: {_unpushed_warning(p.tracking)}" for p in places if p.tracking and p.unpushed]


def _unpushed_warning(upstream: Tracking) -> str:
    decisions, remote = count(len(upstream.decisions), "decision"), short_name(upstream.upstream)
    return f"{short_name(upstream.branch)} has {decisions} not pushed, which agents that use {remote} cannot see yet."
