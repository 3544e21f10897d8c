"""What a scan of one branch says of its work tree, the other places, and the remote."""

import os
import shlex
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from trimreview.errors import TrimreviewError
from trimreview.git.place import UNTRACKED, short_name
from trimreview.git.remotes import Tracking
from trimreview.inbox.places import its_memory
from trimreview.inbox.sharing import PlaceReport
from trimreview.inbox.survey import Survey, survey
from trimreview.model.report import Report
from trimreview.review.scope import Scope
from trimreview.review.uncommitted import uncommitted_gaps
from trimreview.session import Session
from trimreview.wording import count, first_few


def with_the_work_tree(session: Session, report: Report, found: Survey, seat: str | None = None) -> Report:
    """With its uncommitted cuts, and all else that the place's commits do not cover."""
    known, pending = set(session.problems), session.pending()
    trims = [each for each in pending.trims if not seat or session.config.seat(seat).lists(each.trim.path)]
    unreadable = [problem for problem in session.problems if problem not in known]
    gaps = (*report.gaps, *uncommitted_gaps(trims), *unreadable, *found.gaps)
    return replace(report, gaps=gaps, uncommitted_flags=sum(len(each.open_flags) for each in trims))


def with_warnings_of_elsewhere(session: Session, report: Report, seat: str | None = None) -> Report:
    """Another place with something to review is a gap in this report."""
    repo = session.repo
    own = survey(session.checkout, is_side=not repo.has_work_tree or repo.place.untracked)
    report = with_the_work_tree(session, report, own, seat)
    gaps, warnings = list(report.gaps), [*report.warnings, *unpushed_warnings(own)]
    memory = [] if repo.is_private or not repo.has_work_tree else its_memory(repo)
    waiting = [*own.sides.items(), *((place, None) for place in memory)]
    while waiting:
        place, after = waiting.pop(0)
        try:
            with closing(Session(place)) as other:
                other.refresh()
                found = survey(other.checkout, is_side=after is not None)
                gaps += _gaps_in(other, Scope(after=after), found, repo.root)
                warnings += unpushed_warnings(found)
                waiting += found.sides.items()
        except TrimreviewError as error:
            gaps.append(f"{place.start or place.ref or place.folder} may have unreviewed trims: {error}")
    return replace(report, gaps=tuple(gaps), warnings=tuple(warnings))


def _gaps_in(other: Session, scope: Scope, found: Survey, here: Path) -> Iterator[str]:
    """A branch's trims are only counted, since many of its flags may be this one's too."""
    place = other.repo.place
    if scope.after is None or place.untracked:
        report, folder = other.report(scope), os.path.relpath(place.folder, here)
        name = f"What git does not track in {folder}" if place.untracked else folder
        if flags := report.open_flags:
            paths = first_few(sorted({os.path.normpath(f"{folder}/{flag.trim.path}") for flag in flags}))
            words = ["trimreview", *(["-C", str(place.folder)] if place.folder != here else []), "scan"]
            command = shlex.join([*words, "--ref", UNTRACKED] if place.untracked else words)
            where = f"{paths}, which git does not track," if place.untracked else paths
            yield f"{where} has {count(len(flags), 'open flag')}. See `{command}`, or the app."
    else:
        report, name = Report(), found.identity.branch
        if trims := other.unsigned(scope):
            yield f"{name} has {count(trims, 'unreviewed trim')}. `trimreview` shows them."
    report = with_the_work_tree(other, report, found)
    yield from (f"{name}: {text}" for text in (*report.problems, *report.narrowings, *report.gaps))


def unpushed_warnings(place: Survey) -> list[str]:
    return [_unpushed_warning(place.tracking)] if place.tracking and place.tracking.decisions else []


def unpushed_in(places: Iterable[PlaceReport]) -> list[str]:
    return [f"{p.identity.name}: {_unpushed_warning(p.tracking)}" for p in places if p.tracking and p.unpushed]


def _unpushed_warning(upstream: Tracking) -> str:
    decisions, remote = count(len(upstream.decisions), "decision"), short_name(upstream.destination.copy)
    return f"{short_name(upstream.branch)} has {decisions} not pushed, which agents that use {remote} cannot see yet."
