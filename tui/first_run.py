"""Whether a first run has something to ask."""

import shutil
from collections.abc import Callable
from typing import NamedTuple

from trimreview.config.ask import TOOLS, Ask, ask_for
from trimreview.review.scope import Scope
from trimreview.tui.workers import Workers

LONG_BACKLOG = 30  # flags, in places that have never been reviewed
NO_TOOL = f"None of {', '.join(TOOLS)} is on PATH. For other ways, see --ask in `trimreview --help`."


class Questions(NamedTuple):
    tools: list[Ask]  # to choose from
    about_places: bool = True


FirstQuestions = Callable[[], Questions | None]


def tools_on_path() -> list[Ask]:
    return [ask_for(tool) for tool in TOOLS if shutil.which(tool)]


def something_to_ask(workers: Workers, *, has_chosen_a_model: bool) -> Questions | None:
    """A tool that could read these trims, or a backlog too long to go through by words."""
    snapshot = workers.snapshot
    if not has_chosen_a_model and snapshot.report.trims and (tools := tools_on_path()):
        return Questions(tools)
    if workers.ask or workers.scope != Scope() or len(snapshot.report.open_flags) <= LONG_BACKLOG:
        return None
    from trimreview.session.first_run import is_new

    new = (place for place in snapshot.places.values() if place.session and is_new(place.session.checkout))
    return Questions([]) if sum(len(place.report.open_flags) for place in new) > LONG_BACKLOG else None
