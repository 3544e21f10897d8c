"""The review's keys that move, filter and look things up."""

from dataclasses import replace
from functools import partial

from trimreview.config.model import Role
from trimreview.config.user import Listed
from trimreview.errors import Refused, TrimreviewError
from trimreview.git.place import Place
from trimreview.review.scope import Scope, parse_date
from trimreview.screens import menus
from trimreview.screens.evidence import EvidenceViewer
from trimreview.screens.pages import Page, help_fields, record_fields
from trimreview.screens.review_base import ReviewBase
from trimreview.screens.search import Search
from trimreview.tui.keys import shown
from trimreview.tui.snapshot import Snapshot


class LookingKeys(ReviewBase):
    def action_flag(self, step: int) -> None:
        if not self.state.step_through(self.state.report.queue, step):
            raise Refused("No open flags so far." if self.state.snapshot.is_scanning else "There are no open flags.")

    def action_notice(self, step: int) -> None:
        if not self.state.step_through(self.state.report.notices, step):
            raise Refused("No notices so far." if self.state.snapshot.is_scanning else "There are no notices.")

    async def action_cleared(self) -> None:
        if not (cleared := self.state.report.cleared):
            raise Refused(
                "No flag has been cleared."
                if self.state.report.opinions
                else f"No model is asked. Press {shown('second_opinion')} to set one up."
            )
        await self._open(menus.cleared(cleared), self.state.go_to)

    def action_item(self, step: int) -> None:
        self._review_layout.step_item(step)

    def action_trim(self, step: int) -> None:
        self.state.step_trim(step)

    def action_page(self, step: int) -> None:
        self._review_layout.diff.scroll_relative(y=step * (self._review_layout.diff.size.height - 1), animate=False)

    def action_detail(self, step: int) -> None:
        for panel in (self._review_layout.verdict, self._review_layout.restore_panel):
            panel.scroll_relative(y=3 * step, animate=False)

    def on_virtual_list_clicked(self) -> None:
        self.draw()

    async def action_evidence(self) -> None:
        if not (finding := self.state.finding):
            raise Refused(
                f"No item is under the cursor. Press {shown('down')} to pick one, or {shown('search')} to search."
            )
        if not finding.passages:
            raise Refused(f"Nothing in the record is like this item. Press {shown('search')} to search for yourself.")
        trim = finding.trim
        when = f"as {trim.commit.id[:7]} left it" if trim.is_committed else "in the work tree"
        read = partial(self.state.session(trim).document_after, trim, self._here().uncommitted)
        await self._open(EvidenceViewer(finding.passages, read, when))

    async def action_search(self) -> None:
        await self._open(Search(self.state.session()))

    def action_zoom(self) -> None:
        self._review_layout.zoom_next()

    def action_fold(self) -> None:
        self._review_layout.folded = not self._review_layout.folded

    def action_open_only(self) -> None:
        self.state.filter(self.state.place, self.state.seat, open_only=not self.state.open_only)

    async def action_seat(self) -> None:
        def show(chosen: menus.View) -> None:
            self.state.filter(chosen.place, chosen.seat, open_only=self.state.open_only)
            if self.places.scope.seat:
                self.places.look_at(replace(self.places.scope, seat=None))

        if not self.state.snapshot.has_several and len(seats := self.state.session().config.seats) < 2:
            raise Refused(f"There is only one seat, {seats[0].name}.")
        await self._open(menus.views(self.state.snapshot), show)

    async def action_range(self) -> None:
        def look_at(scope: Scope) -> None:
            if scope == menus.TYPED_RANGE:
                self._open(menus.since(), lambda text: look_at(Scope(text)))
                return
            self.state.session().check(scope)
            is_a_commit = scope.since and parse_date(scope.since) is None  # which only this repository has
            alone = self._here().place.key if is_a_commit else None
            self.places.look_at(replace(scope, seat=self.places.scope.seat), alone)

        spans = {place.report.span for place in self.state.snapshot.places.values()}
        await self._open(menus.ranges(spans.pop() if len(spans) == 1 else "all that waits for a sign-off"), look_at)

    def action_back(self) -> None:
        self.app.clear_notifications()
        if not self._review_layout.unzoom():
            self.state.filter()
            self.places.look_at(self.places.first_scope)

    async def action_record(self) -> None:
        await self._open(Page("The record", list(record_fields(self.state.snapshot, self._here()))))

    async def action_add_file(self) -> None:
        def failed(error: TrimreviewError) -> None:
            self.warn(str(error))

        def add_file(path: str, role: Role) -> None:
            self.places.submit(key, lambda session: session.add_to_config(path, role), self.warn, failed)

        def add_memory(folder: Listed) -> None:
            from trimreview.inbox.listing import add_place

            self.places.submit(key, lambda _: add_place(folder), added, failed)

        def added(folder: Listed) -> None:
            self.places.add(Place(folder.path))
            self.warn(f"{folder.path} is now listed. Its trims are reviewed from now on.")

        here = self._here()
        key = here.place.key
        if not (here.left_out or here.memory_on_offer):
            raise Refused(
                f"No other file looks like part of the record. Press {shown('record')} for those that are searched."
            )
        await self._open(menus.left_out(here, add_file, add_memory), lambda chosen: chosen())

    async def action_audit(self) -> None:
        from trimreview.screens.audit import AuditScreen  # most mornings do without it

        def open_trim(chosen: tuple[str, str]) -> None:
            commit, title = chosen
            self.state.filter()
            self.places.look_at(Scope(commits=(commit,)), key)
            self.state.want(self.places.submitted, lambda f: title in (f.item.body, *f.item.headings))

        key, session = self._here().place.key, self.state.session()
        if not self.app.is_screen_installed(key):  # so that it keeps its figures and its place
            self.app.install_screen(AuditScreen(self.places, key, session), key)
        await self._open(self.app.get_screen(key, AuditScreen), open_trim)

    async def action_second_opinion(self) -> None:
        from trimreview.screens.ask_setup import AskSetup

        if opinions := self.state.report.opinions:
            raise Refused(str(opinions))
        if self.state.snapshot.is_scanning:
            raise Refused(f"The trims are still being judged. Press {shown('second_opinion')} when that has finished.")
        await self._open(AskSetup(self.places), self.warn)

    async def action_help(self) -> None:
        await self._open(Page("Keys", list(help_fields())))

    def _here(self) -> Snapshot:
        if not (here := self.state.here):
            raise Refused("The history is still being read.")
        return here
