"""The key that sums up the review, for a sign-off."""

from textual.widget import AwaitMount

from trimreview.deciding.signoff import signable
from trimreview.errors import NothingToSignOff, Refused
from trimreview.model.report import Report
from trimreview.screens.review import ReviewScreen
from trimreview.screens.signoff import SignOff
from trimreview.tui.commands.key import Key
from trimreview.tui.snapshot import Snapshot

Ready = list[tuple[Snapshot, Report]]


def to_sign(review: ReviewScreen) -> tuple[Ready, list[str]]:
    """The places that can be signed off, and why each other one cannot."""
    snapshot = review.state.snapshot
    ready: Ready = []
    left_out = []
    for place, report in review.state.reports_in_view():
        try:
            ready.append((place, _signable(review, place, report)))
        except NothingToSignOff:
            continue
        except Refused as refusal:
            left_out.append(snapshot.named(place, str(refusal)))
    if not ready:
        raise Refused(left_out[0] if left_out else "There is nothing to sign off.")
    return ready, left_out


def _signable(review: ReviewScreen, place: Snapshot, report: Report) -> Report:
    if not place.is_ready_for(review.places.scope_in_view):
        raise Refused("The trims are still being judged. Sign off when that has finished.")
    report = signable(report)
    if place.obstacle and review.state.snapshot.has_several:
        raise Refused(place.obstacle)
    return report


def sum_up(review: ReviewScreen, places: tuple[Ready, list[str]]) -> AwaitMount:
    (ready, left_out), state = places, review.state
    others = {decision: key for decision, key in state.snapshot.decided_elsewhere.items() if state.place in (None, key)}
    dialog = SignOff(ready, left_out, state.filter_name, list(others))
    return review.open(dialog, lambda _: review.controller.sign_off(ready, others))


SIGN_OFF = Key("sign_off", "o", "Sum up the review; y then signs it off", to_sign, sum_up, "sign off")
