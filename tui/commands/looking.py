"""The keys that filter and look things up."""

from dataclasses import replace
from functools import partial
from operator import call

from textual.widget import AwaitMount

from trimreview.config.model import Role
from trimreview.config.user import Listed
from trimreview.deciding.commands import Choice, PinLive
from trimreview.errors import Refused, TrimreviewError
from trimreview.git.place import Place
from trimreview.model.finding import Finding
from trimreview.review.scope import Scope, parse_date
from trimreview.screens import menus
from trimreview.screens.evidence import Details, EvidenceViewer
from trimreview.screens.pages import Page, record_fields
from trimreview.screens.review import ReviewScreen
from trimreview.tui import theme
from trimreview.tui.commands.key import Key, Keys, always, place_in_view
from trimreview.tui.keys import shown
from trimreview.tui.previewer import preview
from trimreview.tui.snapshot import Snapshot
from trimreview.tui.state import View


def with_evidence(review: ReviewScreen) -> Finding:
    if not (finding := review.state.finding):
        raise Refused(
            f"No item is under the cursor. Press {shown('down')} to pick one, or {shown('search')} to search."
        )
    if not finding.passages and review.state.view is View.COMMITS:
        raise Refused(f"Nothing in the record is like this item. Press {shown('search')} to search for yourself.")
    return finding


def several_views(review: ReviewScreen) -> None:
    if not review.state.snapshot.has_several and len(seats := review.state.session().config.seats) < 2:
        raise Refused(f"There is only one seat, {seats[0].name}.")


def with_more_files(review: ReviewScreen) -> Snapshot:
    """The place under the cursor if it has any, or else the first that has."""
    for place in (place_in_view(review), *review.state.snapshot.places.values()):
        if place.left_out or place.memory_on_offer:
            return place
    raise Refused(f"No other file looks like part of the record. Press {shown('record')} for those that are searched.")


def no_model_yet(review: ReviewScreen) -> None:
    if opinions := review.state.report.opinions:
        raise Refused(str(opinions))
    if review.state.snapshot.is_scanning:
        raise Refused(f"The trims are still being judged. Press {shown('second_opinion')} when that has finished.")


def evidence(review: ReviewScreen, finding: Finding) -> AwaitMount:
    """The commits show the details already, so there it goes straight to the file."""
    if review.state.view is View.COMMITS:
        return _in_its_file(review, finding)
    found = review.preview or preview(review.state.session(finding.trim), finding, Choice())
    return review.open(Details(finding, found), partial(_in_its_file, review))


def _in_its_file(review: ReviewScreen, finding: Finding) -> AwaitMount:
    trim = finding.trim
    when = f"as {trim.commit.id[:7]} left it" if trim.is_committed else "in the work tree"
    read = partial(review.state.session(trim).document_after, trim, place_in_view(review).uncommitted)
    return review.open(EvidenceViewer(finding.passages, read, when))


def search(review: ReviewScreen, _: None) -> AwaitMount:
    from trimreview.screens.search import Search

    def chosen(hit: PinLive | Finding) -> None:
        if isinstance(hit, Finding):
            review.state.go_to(hit)
        else:
            review.controller.pin(session.repo.place.key, hit)

    session, report = review.state.session(), review.state.report
    flags = [*report.open_flags, *report.postponed, *report.left_unread, *report.cleared]
    return review.open(Search(session, flags), chosen)


def zoom(review: ReviewScreen, _: None) -> None:
    review.state.browse(True)
    review.panes.commits.zoom_next()


def fold(review: ReviewScreen, _: None) -> None:
    review.state.browse(True)
    review.panes.commits.folded = not review.panes.commits.folded


def open_only(review: ReviewScreen, _: None) -> None:
    review.state.browse(True)
    review.state.filter(review.state.place, review.state.seat, open_only=not review.state.open_only)


def choose_view(review: ReviewScreen, _: None) -> AwaitMount:
    def show(chosen: menus.View) -> None:
        review.state.filter(chosen.place, chosen.seat, open_only=review.state.open_only)
        if review.places.scope.seat:
            review.places.look_at(replace(review.places.scope, seat=None))

    return review.open(menus.views(review.state.snapshot), show)


def choose_range(review: ReviewScreen, _: None) -> AwaitMount:
    def look_at(scope: Scope) -> None:
        if scope == menus.TYPED_RANGE:
            review.open(menus.since(), lambda text: look_at(Scope(text)))
            return
        review.state.session().check(scope)
        is_a_commit = scope.since and parse_date(scope.since) is None  # which only this repository has
        alone = place_in_view(review).place.key if is_a_commit else None
        review.places.look_at(replace(scope, seat=review.places.scope.seat), alone)

    spans = {place.report.span for place in review.state.snapshot.places.values()}
    return review.open(menus.ranges(spans.pop() if len(spans) == 1 else "all that waits for a sign-off"), look_at)


def back(review: ReviewScreen, _: None) -> None:
    review.app.clear_notifications()
    if not review.panes.commits.unzoom():
        review.state.browse(False)
        review.state.filter()
        review.places.look_at(review.places.first_scope)


def record(review: ReviewScreen, here: Snapshot) -> AwaitMount:
    return review.open(Page("The record", list(record_fields(review.state.snapshot, here))))


def add(review: ReviewScreen, here: Snapshot) -> AwaitMount:
    def failed(error: TrimreviewError) -> None:
        review.warn(str(error))

    def add_file(path: str, role: Role) -> None:
        from trimreview.session.setup import add_to_config

        review.places.submit(key, lambda session: add_to_config(session.checkout, path, role), review.warn, failed)

    def add_memory(folder: Listed) -> None:
        from trimreview.inbox.listing import add_place

        review.places.submit(key, lambda _: add_place(folder), added, failed)

    def added(folder: Listed) -> None:
        review.places.add(Place(folder.path))
        review.warn(f"{folder.path} is now listed. Its trims are reviewed from now on.")

    key = here.place.key
    return review.open(menus.left_out(here, add_file, add_memory), call)


def audit(review: ReviewScreen, here: Snapshot) -> AwaitMount:
    from trimreview.screens.audit import AuditScreen  # most mornings do without it

    def open_trim(chosen: tuple[str, str]) -> None:
        commit, title = chosen
        review.state.filter()
        review.places.look_at(Scope(commits=(commit,)), key)
        review.state.want(review.places.submitted, lambda f: title in (f.item.body, *f.item.headings))

    key, session = here.place.key, review.state.session()
    if not review.app.is_screen_installed(key):  # so that it keeps its figures and its place
        review.app.install_screen(AuditScreen(review.places, key, session), key)
    return review.open(review.app.get_screen(key, AuditScreen), open_trim)


def set_up_model(review: ReviewScreen, _: None) -> AwaitMount:
    from trimreview.screens.first_run import FirstRun
    from trimreview.tui.first_run import NO_TOOL, Questions, tools_on_path

    if not (tools := tools_on_path()):
        raise Refused(NO_TOOL)
    return review.open(FirstRun(review.places, Questions(tools, about_places=False)), review.warn)


def switch_theme(review: ReviewScreen, _: None) -> None:
    review.app.theme = (theme.LIGHT if review.app.current_theme.dark else theme.DARK).name


LOOK: Keys = (
    Key("evidence", "v,enter", "Show the evidence, and all that a restore would write", with_evidence, evidence),
    Key("search", "slash", "Search the cards and the whole repository", always, search),
    Key("zoom", "", "Zoom the details, then the diff, then neither", always, zoom),
    Key("fold", "", "Unfold or fold the unchanged text and the commit message", always, fold),
    Key("open_only", "", "Show only the trims with open flags, or all", always, open_only),
    Key("place", "", "Show one place or seat, or all", several_views, choose_view),
    Key("range", "", "Change the range", always, choose_range),
    Key("back", "escape", "Back to the cards, with no filter, in the first range", always, back),
    Key("record", "i", "Any problems, what is waiting on you, the files and their caps", place_in_view, record),
    Key("add", "", "Add a file that was left out of the record, or memory outside git", with_more_files, add),
    Key("audit", "a", "Audit the whole history", place_in_view, audit),
    Key("second_opinion", "", "Have your own model read the night", no_model_yet, set_up_model),
    Key("theme", "", "Switch between the light and dark themes", always, switch_theme),
)
