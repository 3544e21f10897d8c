"""The keys that move among the flags, items and trims."""

from collections.abc import Sequence
from functools import partial
from operator import call

from textual.widget import AwaitMount

from trimreview.deciding.commands import Restore
from trimreview.errors import Refused
from trimreview.model.finding import Finding
from trimreview.screens import menus
from trimreview.screens.flag_list import FlagList, Verbs
from trimreview.screens.review import ReviewScreen
from trimreview.tui.commands.deciding import close, later, stale
from trimreview.tui.commands.key import Key, Keys, always
from trimreview.tui.keys import shown


def queue(review: ReviewScreen) -> Sequence[Finding]:
    return _some(review, review.state.report.queue, "open flags")


def listed(review: ReviewScreen) -> Sequence[Finding]:
    return _some(review, review.state.report.open_flags or review.state.report.postponed, "open flags")


def notices(review: ReviewScreen) -> Sequence[Finding]:
    return _some(review, review.state.report.notices, "notices")


def _some(review: ReviewScreen, findings: Sequence[Finding], noun: str) -> Sequence[Finding]:
    if not findings:
        raise Refused(f"No {noun} so far." if review.state.snapshot.is_scanning else f"There are no {noun}.")
    return findings


def cleared(review: ReviewScreen) -> Sequence[Finding]:
    report = review.state.report
    if not report.cleared:
        no_model = f"No model is asked. Press {shown('second_opinion')} to set one up."
        raise Refused("No flag has been cleared." if report.opinions else no_model)
    return report.cleared


def list_flags(review: ReviewScreen, _: object) -> AwaitMount:
    staying: Verbs = {"stale": lambda flags: stale(review, *flags), "later": lambda flags: later(review, *flags)}
    leaving: Verbs = {
        "restore": lambda flags: review.controller.decide(Restore(flags), in_doubt=True),
        "close": lambda flags: close(review, *flags),
    }
    dialog = FlagList(review.state, review.flag_filter, review.typing, staying, leaving, review.controller.undo)
    return review.open(dialog, call)


def list_cleared(review: ReviewScreen, findings: Sequence[Finding]) -> AwaitMount:
    return review.open(menus.cleared(findings), review.state.go_to)


def forward(review: ReviewScreen, findings: Sequence[Finding]) -> None:
    review.state.step_through(findings, 1)


def backward(review: ReviewScreen, findings: Sequence[Finding]) -> None:
    review.state.step_through(findings, -1)


def page(step: int, review: ReviewScreen, _: None) -> None:
    review.panes.diff.scroll_relative(y=step * (review.panes.diff.size.height - 1), animate=False)


def scroll_details(step: int, review: ReviewScreen, _: None) -> None:
    for panel in (review.panes.verdict, review.panes.restore_panel):
        panel.scroll_relative(y=3 * step, animate=False)


MOVE: Keys = (
    Key("list", "l", "List the flags, to go to one or decide several", listed, list_flags, "list"),
    Key("next", "n", "Next open flag, from the trim with the likeliest loss", queue, forward, "next"),
    Key("previous", "p", "Previous open flag", queue, backward),
    Key("notice", "N", "Next notice", notices, forward),
    Key("previous_notice", "P", "Previous notice", notices, backward),
    Key("cleared", "x", "List the flags that the model cleared", cleared, list_cleared),
    Key("down", "down,j", "Next deleted item, flagged or not", always, lambda review, _: review.panes.step_item(1)),
    Key("up", "up,k", "Previous deleted item", always, lambda review, _: review.panes.step_item(-1)),
    Key("older", "right,tab", "Next trim", always, lambda review, _: review.state.step_trim(1)),
    Key("newer", "left,shift+tab", "Previous trim", always, lambda review, _: review.state.step_trim(-1)),
    Key("page_down", "pagedown,space", "Scroll the diff down", always, partial(page, 1)),
    Key("page_up", "pageup", "Scroll the diff up", always, partial(page, -1)),
    Key("details_down", "J,shift+down", "Scroll the details down", always, partial(scroll_details, 1)),
    Key("details_up", "K,shift+up", "Scroll the details up", always, partial(scroll_details, -1)),
)
