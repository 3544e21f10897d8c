"""The keys that decide, and the sign-off."""

from functools import partial
from operator import call

from textual.widget import AwaitMount

from trimreview.deciding.commands import (
    Choice,
    Close,
    IgnoreSection,
    Later,
    LeaveUnread,
    Pin,
    Restore,
    Stale,
    require_committed,
)
from trimreview.errors import NothingToSignOff, Refused
from trimreview.model.finding import DECIDED, Finding
from trimreview.model.report import Report
from trimreview.record.items import Shape
from trimreview.screens import menus
from trimreview.screens.flag_list import Verbs
from trimreview.screens.menus import Flags
from trimreview.screens.review import ReviewScreen
from trimreview.tui.commands.key import Key, Keys, always
from trimreview.tui.keys import shown
from trimreview.tui.previewer import preview
from trimreview.tui.snapshot import Combined, Snapshot
from trimreview.widgets.standing import way_to_an_item

Ready = list[tuple[Snapshot, Report]]
_WHOLE = {
    "all that went from its section": Choice(whole="section"),
    "all that went from its file": Choice(whole="file"),
}


def committed(review: ReviewScreen) -> Finding:
    if not (finding := review.state.finding):
        raise Refused(f"No item is under the cursor. {way_to_an_item(review.state)}")
    require_committed(finding.trim)
    return finding


def undecided(review: ReviewScreen) -> Finding:
    if (finding := committed(review)).status in DECIDED:
        raise Refused(f"This item is already {finding.status}. Press {shown('undo')} to undo the last decision.")
    return finding


def section_flags(review: ReviewScreen) -> Flags:
    finding = undecided(review)
    if not finding.section:
        raise Refused("This item stands under no heading but its file's title.")
    near = (flag for flag in review.state.report.open_flags if flag.trim.place == finding.trim.place)
    flags = tuple({f.ref: f for f in (finding, *near) if f.section == finding.section and not f.pin}.values())
    if not flags:
        raise Refused("This item is pinned, so it is flagged under any heading. Decide it by itself.")
    return flags


def trim_flags(review: ReviewScreen) -> Flags:
    reviewed = review.state.reviewed
    if not (reviewed and reviewed.open_flags):
        raise Refused("This trim has no open flags.")
    require_committed(reviewed.trim)
    return tuple(reviewed.open_flags)


def the_rest(review: ReviewScreen) -> Flags:
    if not (rest := review.state.queue.rest):
        raise Refused("Every open flag has a card of its own.")
    return tuple(rest)


def unseen(review: ReviewScreen) -> Combined:
    if not review.state.snapshot.decided_elsewhere:
        raise Refused("Nothing has been decided away from this screen since your last review.")
    return review.state.snapshot


def restore(review: ReviewScreen, finding: Finding) -> None:
    plan = review.preview and review.preview.plan
    doubt = review.preview and (not plan or plan.question or plan.broken_cap)
    review.controller.decide(Restore((finding,)), in_doubt=bool(doubt))


def restore_in_place(review: ReviewScreen, finding: Finding) -> None:
    review.controller.decide(Restore((finding,), Choice(in_place=True)))


def hand(review: ReviewScreen, *findings: Finding) -> None:
    review.controller.decide(Restore(findings, Choice(to_check=True)))


def let_go(review: ReviewScreen, flags: Flags) -> None:
    review.controller.decide(LeaveUnread(flags))


def edit(review: ReviewScreen, finding: Finding) -> AwaitMount:
    from trimreview.screens.edit_restore import EditRestore  # its text area is slow to import

    session, item = review.state.session(finding.trim), finding.item
    plan = (review.preview or preview(session, finding, Choice())).plan
    words = item.text if item.shape is Shape.HEADING else plan.words if plan and plan.words else item.body
    look = partial(preview, session, finding)

    def places() -> dict[str, Choice]:
        return session.destinations(finding) | {name: choice for name, choice in _WHOLE.items() if look(choice).plan}

    dialog = EditRestore(words, session.sentences(item), finding.trim.seat, places, look)
    return review.open(dialog, partial(_restore_as_chosen, review, finding))


def restore_whole(review: ReviewScreen, finding: Finding) -> AwaitMount:
    return review.open(menus.whole(finding), partial(_restore_as_chosen, review, finding))


def _restore_as_chosen(review: ReviewScreen, finding: Finding, choice: Choice) -> None:
    from trimreview.deciding.whole import decided_with

    others = (flag for flag in review.state.report.open_flags if flag.trim.ref == finding.trim.ref)
    findings = decided_with(finding, others, choice) if choice.whole else (finding,)
    review.controller.decide(Restore(findings, choice), in_doubt=bool(choice.whole))


def stale(review: ReviewScreen, *findings: Finding) -> None:
    review.controller.decide(Stale(findings))


def close(review: ReviewScreen, *findings: Finding) -> AwaitMount:
    return review.open(menus.closing(findings), lambda evidence: review.controller.decide(Close(findings, evidence)))


def later(review: ReviewScreen, *findings: Finding) -> None:
    review.controller.decide(Later(findings))


def pin(review: ReviewScreen, finding: Finding) -> None:
    review.controller.decide(Pin((finding,)))


def ignore_section(review: ReviewScreen, flags: Flags) -> AwaitMount:
    title = undecided(review).item.headings[-1]
    return review.open(menus.ignoring(title, flags), lambda _: review.controller.decide(IgnoreSection(flags, title)))


def batch(review: ReviewScreen, flags: Flags) -> AwaitMount:
    verbs: Verbs = {
        "Restore": lambda group: review.controller.decide(Restore(group)),
        "Mark stale": lambda group: stale(review, *group),
        "Close": lambda group: close(review, *group),
        "Keep for later": lambda group: later(review, *group),
    }
    return review.open(menus.batch(flags, review.state.finding, verbs), call)


def others(review: ReviewScreen, snapshot: Combined) -> AwaitMount:
    return review.open(menus.decided_elsewhere(snapshot, review.controller.reopen, review.controller.accept), call)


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
    from trimreview.deciding.signoff import signable

    if not place.is_ready_for(review.places.scope_in_view):
        raise Refused("The trims are still being judged. Sign off when that has finished.")
    report = signable(report)
    if place.obstacle and review.state.snapshot.has_several:
        raise Refused(place.obstacle)
    return report


def sum_up(review: ReviewScreen, places: tuple[Ready, list[str]]) -> AwaitMount:
    from trimreview.screens.signoff import SignOff

    (ready, left_out), state = places, review.state
    others = {decision: key for decision, key in state.snapshot.decided_elsewhere.items() if state.place in (None, key)}
    dialog = SignOff(ready, left_out, state.filter_name, list(others), state.report.waiting)
    return review.open(dialog, lambda _: review.controller.sign_off(ready, others))


DECIDE: Keys = (
    Key("restore", "r", "Restore it: a task to the task list, a lesson to memory", undecided, restore),
    Key("in_place", "R", "Put it back where it was", undecided, restore_in_place),
    Key("edit", "e", "Choose where, whose and which words, or all that went, then restore", undecided, edit),
    Key("whole", "", "Put back all that the trim took from the file or section", undecided, restore_whole),
    Key("stale", "s", "Mark it stale, and its repeats too", undecided, stale),
    Key("hand", "h", "Hand it to the agent, as a task to check", undecided, hand),
    Key("close", "c", "Close it, with evidence", undecided, close),
    Key("later", "L", "Keep it for the next review", undecided, later),
    Key("pin", "", "Pin it, so that any loss of it or change to it is a flag", committed, pin),
    Key("ignore_section", "", "Never flag its section again", section_flags, ignore_section),
    Key("batch", "", "Decide a whole section or trim at once", trim_flags, batch),
    Key("let_go", "", "Let the less likely flags go unread, in one decision", the_rest, let_go),
    Key("undo", "u", "Undo the last decision or sign-off", always, lambda review, _: review.controller.undo()),
    Key("others", "", "List what was decided away from this screen, and reopen it", unseen, others),
)
