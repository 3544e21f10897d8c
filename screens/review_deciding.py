"""The review's keys that decide."""

from collections.abc import Callable
from functools import partial

from textual.widget import AwaitMount

from trimreview.deciding.request import RestoreRequest
from trimreview.deciding.restoration import Choice
from trimreview.deciding.signoff import signable
from trimreview.deciding.whole import decided_with
from trimreview.errors import NothingToSignOff, Refused
from trimreview.model.finding import DECIDED, Finding
from trimreview.model.report import Report
from trimreview.record.items import Shape
from trimreview.screens import menus
from trimreview.screens.flag_list import FlagFilter, FlagList
from trimreview.screens.review_base import ReviewBase
from trimreview.screens.signoff import SignOff
from trimreview.session import require_committed
from trimreview.tui.keys import shown
from trimreview.tui.previewer import preview
from trimreview.tui.snapshot import Snapshot
from trimreview.tui.workers import Workers
from trimreview.widgets.standing import way_to_an_item


class DecidingKeys(ReviewBase):
    def __init__(self, workers: Workers) -> None:
        super().__init__(workers)
        self._flag_filter = FlagFilter()

    def action_restore(self, in_place: bool = False) -> None:
        finding, plan = self._undecided(), self.preview and self.preview.plan
        doubt = not in_place and self.preview and (not plan or plan.question or plan.broken_cap)
        self._controller.restore(RestoreRequest((finding,), Choice(in_place=in_place)), in_doubt=bool(doubt))

    async def action_edit(self) -> None:
        from trimreview.screens.edit_restore import EditRestore  # its text area is slow to import

        finding = self._undecided()
        session, item = self.state.session(finding.trim), finding.item
        plan = (self.preview or preview(session, finding, Choice())).plan
        words = item.text if item.shape is Shape.HEADING else plan.words if plan and plan.words else item.body
        files = [document for document, role in session.record() if role.live and session.config.listing(document.path)]
        look = partial(preview, session, finding)
        dialog = EditRestore(words, session.sentences(item), finding.trim.seat, files, look)
        await self._open(dialog, lambda choice: self._controller.restore(RestoreRequest((finding,), choice)))

    async def action_restore_whole(self) -> None:
        finding, reviewed = self._undecided(), self.state.reviewed

        def restore(choice: Choice) -> None:
            findings = decided_with(finding, reviewed.open_flags if reviewed else (), choice)
            self._controller.restore(RestoreRequest(findings, choice), in_doubt=True)

        await self._open(menus.whole(finding), restore)

    def action_stale(self) -> None:
        self._controller.mark_stale((self._undecided(),))

    async def action_close(self) -> None:
        await self._close((self._undecided(),))

    def _close(self, findings: menus.Flags) -> AwaitMount:
        return self._open(menus.closing(findings), partial(self._controller.close, findings))

    def action_later(self) -> None:
        self._controller.postpone((self._undecided(),))

    def action_pin(self) -> None:
        self._controller.pin(self._committed())

    async def action_ignore_section(self) -> None:
        finding = self._undecided()
        if not finding.section:
            raise Refused("This item stands under no heading but its file's title.")
        title = finding.item.headings[-1]
        near = (flag for flag in self.state.report.open_flags if flag.trim.place == finding.trim.place)
        flags = tuple({f.ref: f for f in (finding, *near) if f.section == finding.section and not f.pin}.values())
        if not flags:
            raise Refused("This item is pinned, so it is flagged under any heading. Decide it by itself.")
        await self._open(menus.ignoring(title, flags), partial(self._controller.ignore_section, title))

    async def action_flag_list(self) -> None:
        if not (self.state.report.open_flags or self.state.report.postponed):
            raise Refused("No open flags so far." if self.state.snapshot.is_scanning else "There are no open flags.")
        staying = {"stale": self._controller.mark_stale, "later": self._controller.postpone}
        leaving: dict[str, Callable[[menus.Flags], object]] = {
            "restore": lambda flags: self._controller.restore(RestoreRequest(flags), in_doubt=True),
            "close": self._close,
        }
        dialog = FlagList(self.state, self._flag_filter, self.typing, staying, leaving, self._controller.undo)
        await self._open(dialog, lambda chosen: chosen())

    async def action_batch(self) -> None:
        if not ((reviewed := self.state.reviewed) and (flags := tuple(reviewed.open_flags))):
            raise Refused("This trim has no open flags.")
        require_committed(reviewed.trim)
        verbs: dict[str, Callable[[menus.Flags], object]] = {
            "Restore": lambda group: self._controller.restore(RestoreRequest(group)),
            "Mark stale": self._controller.mark_stale,
            "Close": self._close,
            "Keep for later": self._controller.postpone,
        }
        await self._open(menus.batch(flags, self.state.finding, verbs), lambda chosen: chosen())

    def action_undo(self) -> None:
        self._controller.undo()

    async def action_sign_off(self) -> None:
        snapshot = self.state.snapshot
        ready: list[tuple[Snapshot, Report]] = []
        left_out = []
        for place, report in self.state.reports_in_view():
            try:
                ready.append((place, self._signable(place, report)))
            except NothingToSignOff:
                continue
            except Refused as refusal:
                left_out.append(snapshot.named(place, str(refusal)))
        if not ready:
            raise Refused(left_out[0] if left_out else "There is nothing to sign off.")
        others = {
            decision: key for decision, key in snapshot.decided_elsewhere.items() if self.state.place in (None, key)
        }
        dialog = SignOff(ready, left_out, self.state.filter_name, list(others))
        await self._open(dialog, lambda _: self._controller.sign_off(ready, others))

    def _signable(self, place: Snapshot, report: Report) -> Report:
        if not place.is_ready_for(self.places.scope_in_view):
            raise Refused("The trims are still being judged. Sign off when that has finished.")
        report = signable(report)
        if place.obstacle and self.state.snapshot.has_several:
            raise Refused(place.obstacle)
        return report

    async def action_decided_elsewhere(self) -> None:
        if not self.state.snapshot.decided_elsewhere:
            raise Refused("Nothing has been decided away from this screen since your last review.")
        menu = menus.decided_elsewhere(self.state.snapshot, self._controller.reopen, self._controller.accept)
        await self._open(menu, lambda chosen: chosen())

    def _committed(self) -> Finding:
        if not (finding := self.state.finding):
            raise Refused(f"No item is under the cursor. {way_to_an_item(self.state)}")
        require_committed(finding.trim)
        return finding

    def _undecided(self) -> Finding:
        if (finding := self._committed()).status in DECIDED:
            raise Refused(f"This item is already {finding.status}. Press {shown('undo')} to undo the last decision.")
        return finding
