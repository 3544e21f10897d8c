"""The keys that move among the flags, items and trims."""

from collections.abc import Sequence
from functools import partial
from operator import call

from textual.widget import AwaitMount

from trimreview.deciding.commands import Restore
from trimreview.errors import Refused
from trimreview.model.finding import Finding
from trimreview.screens.flag_list import FlagList, Group, Verbs
from trimreview.screens.review import ReviewScreen
from trimreview.tui.commands.deciding import close, hand, later, stale
from trimreview.tui.commands.key import Key, Keys, always
from trimreview.tui.keys import shown
from trimreview.tui.state import View


def open_flags(review: ReviewScreen) -> Sequence[Finding]:
    return _some(review, review.state.report.open_flags, "open flags")


def listed(review: ReviewScreen) -> Group:
    """The group that the list opens on."""
    state = review.state
    if state.view is View.REST:
        return Group.REST
    _some(review, [finding for group in Group for finding in group.of(state)], "flags")
    return next(group for group in Group if group.of(state))


def notices(review: ReviewScreen) -> Sequence[Finding]:
    return _some(review, review.state.report.notices, "notices")


def _some(review: ReviewScreen, findings: Sequence[Finding], noun: str) -> Sequence[Finding]:
    if not findings:
        raise Refused(f"No {noun} so far." if review.state.snapshot.is_scanning else f"There are no {noun}.")
    return findings


def cleared(review: ReviewScreen) -> Group:
    report = review.state.report
    if not report.cleared:
        no_model = f"No model is asked. Press {shown('second_opinion')} to set one up."
        raise Refused("No flag has been cleared." if report.opinions else no_model)
    return Group.CLEARED


def list_flags(review: ReviewScreen, group: Group) -> AwaitMount:
    review.flag_filter.group = group
    staying: Verbs = {"stale": lambda flags: stale(review, *flags), "later": lambda flags: later(review, *flags)}
    leaving: Verbs = {
        "restore": lambda flags: review.controller.decide(Restore(flags), in_doubt=True),
        "hand": lambda flags: hand(review, *flags),
        "close": lambda flags: close(review, *flags),
    }
    dialog = FlagList(review.state, review.flag_filter, review.typing, staying, leaving, review.controller.undo)
    return review.open(dialog, call)


def step_card(step: int, review: ReviewScreen, _: object) -> None:
    review.state.step_card(step)


def step_notice(step: int, review: ReviewScreen, findings: Sequence[Finding]) -> None:
    review.state.step_through(findings, step)


def step_item(step: int, review: ReviewScreen, _: None) -> None:
    if review.state.view is View.COMMITS:
        review.panes.commits.step_item(step)
    else:
        review.state.step_card(step)


def step_trim(step: int, review: ReviewScreen, _: None) -> None:
    if review.state.view is View.COMMITS:
        review.state.step_trim(step)
    else:
        review.state.step_card(step)


def switch_view(review: ReviewScreen, _: None) -> None:
    state = review.state
    if state.view is View.COMMITS and not (state.report.open_flags or state.is_waiting):
        raise Refused("There is no card to go back to.")
    state.browse(state.view is not View.COMMITS)


def page(step: int, review: ReviewScreen, _: None) -> None:
    diff = review.panes.commits.diff
    diff.scroll_relative(y=step * (diff.size.height - 1), animate=False)


def scroll_details(step: int, review: ReviewScreen, _: None) -> None:
    for panel in (review.panes.commits.verdict, review.panes.commits.restore_panel):
        panel.scroll_relative(y=3 * step, animate=False)


MOVE: Keys = (
    Key("next", "n", "Next card", open_flags, partial(step_card, 1)),
    Key("previous", "p", "Previous card", open_flags, partial(step_card, -1)),
    Key("list", "l", "List the flags, to go to one or decide several", listed, list_flags),
    Key("commits", "tab", "Switch between the cards and the commits, with their whole diffs", always, switch_view),
    Key("down", "down,j", "Among the commits: next deleted item, flagged or not", always, partial(step_item, 1)),
    Key("up", "up,k", "Previous deleted item", always, partial(step_item, -1)),
    Key("older", "right", "Next commit", always, partial(step_trim, 1)),
    Key("newer", "left", "Previous commit", always, partial(step_trim, -1)),
    Key("notice", "N", "Next notice: worth a look, and needs no decision", notices, partial(step_notice, 1)),
    Key("previous_notice", "", "Previous notice", notices, partial(step_notice, -1)),
    Key("cleared", "", "List the flags that the model cleared", cleared, list_flags),
    Key("page_down", "", "Scroll the diff down", always, partial(page, 1)),
    Key("page_up", "", "Scroll the diff up", always, partial(page, -1)),
    Key("details_down", "", "Scroll the details down", always, partial(scroll_details, 1)),
    Key("details_up", "", "Scroll the details up", always, partial(scroll_details, -1)),
)
