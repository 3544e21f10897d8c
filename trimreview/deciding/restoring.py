"""Plan a restore by the sorting rule: which file, where in it, and which words."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial

from msgspec import structs

from trimreview.checkout.checkout import Checkout
from trimreview.checkout.lookups import origin, path_today, record_documents
from trimreview.config.backlog import Backlog, find_backlog
from trimreview.config.model import Role
from trimreview.deciding.checking import task_to_check
from trimreview.deciding.checks import require_held, require_sound
from trimreview.deciding.commands import Choice
from trimreview.deciding.lost_words import LostWords, holds_what_was_named, lost_words, to_mend_with
from trimreview.deciding.old_place import is_still_its_place, own_heading_for_rules
from trimreview.deciding.restoration import DocumentChange, Restoration
from trimreview.deciding.sorting import destinations, home_role, is_a_caveat, keeps
from trimreview.deciding.survivors import Survivor, survivor_of
from trimreview.deciding.task_files import task_file, with_a_free_id
from trimreview.deciding.whole import items_to_put_back
from trimreview.encoding import encode_like
from trimreview.errors import Refused, Unreadable
from trimreview.formats import format_of, read_document
from trimreview.formats.base import Deleted, Style
from trimreview.formats.merging import find_current_version
from trimreview.formats.task import Task, highest_number
from trimreview.git.trees import staged_files
from trimreview.git.write.commit import unwritable
from trimreview.history.unloaded import is_daily_note, unloaded_lines
from trimreview.judging.verdict import Change, Fate, Kind
from trimreview.model.finding import Finding
from trimreview.record import restored
from trimreview.record.document import Document
from trimreview.record.items import Item, Shape, own_ticket
from trimreview.record.secrets import looks_secret
from trimreview.wording import local_time, one_line

Way = Callable[[], Restoration]
_SECRET = "This looks like a password or key, which may have been deleted on purpose."
_MENDS = {None: "mends it", Change.CHANGED: "puts the old wording back", Change.TICKED: "takes the tick back"}
_BY_ROLE = {
    "by the sorting rule": Choice(),
    "where it was": Choice(in_place=True),
    "the task list": Choice(Role.TASKS),
    "memory": Choice(Role.MEMORY),
    "the handoff": Choice(Role.HANDOFF),
}
_MOST_FILES = 20  # offered by name, since each costs a plan
_NO_FILE = "Seat {} has no {} file to write to. Name one under restore_to in the config."


def brings_its_file_back(finding: Finding, choice: Choice) -> bool:
    return bool(finding.parts) and not finding.trim.new and choice in (Choice(), Choice(in_place=True))


def plan_restore(checkout: Checkout, finding: Finding, choice: Choice) -> Restoration:
    if brings_its_file_back(finding, choice):
        choice = Choice(whole="file")
    return _Planner(checkout, finding, choice).plan()


def working_choices(checkout: Checkout, finding: Finding) -> dict[str, Choice]:
    """The destinations to offer, by name: each has been planned, so none is then refused."""
    planner = _Planner(checkout, finding, Choice())  # one, so that the words and their origin are looked up once

    def works(choice: Choice) -> bool:
        planner.choice = choice
        with suppress(Refused):
            return bool(planner.plan())
        return False

    choices = {name: choice for name, choice in _BY_ROLE.items() if works(choice)}
    seat = checkout.config.seat(finding.trim.seat)
    paths = sorted(filter(checkout.config.is_live, checkout.files), key=lambda path: not seat.lists(path))
    for path in filter(lambda path: works(Choice(path=path)), paths[:_MOST_FILES]):
        choices[path] = Choice(path=path)
        titles = [heading.body for heading in _headings(checkout.document(path)) if 1 < heading.depth < 4]
        if titles and works(Choice(path=path, heading=titles[0])):
            choices |= {f"{path} › {title}": Choice(path=path, heading=title) for title in titles}
    return choices


def _headings(document: Document) -> list[Item]:
    hidden = format_of(document.path).commented_lines(document)
    return [item for item in document.items if item.shape is Shape.HEADING and item.start not in hidden]


class _Planner:
    def __init__(self, checkout: Checkout, finding: Finding, choice: Choice) -> None:
        self.checkout, self.config, self.finding, self.choice = checkout, checkout.config, finding, choice
        self.item, self.trim, self.verdict = finding.item, finding.trim, finding.assessment
        self.seat = checkout.config.seat(self.trim.seat)
        self.source = checkout.documents.document(self.trim.path, self.trim.old)
        self.home = path_today(checkout, self.trim.commit.id, self.trim.new_path)
        self.text = choice.text and "\n".join(line.rstrip() for line in choice.text.strip().splitlines())
        if choice.to_check:
            self.text, self.verdict = task_to_check(finding), structs.replace(self.verdict, kind=Kind.OBLIGATION)
        elif is_a_caveat(finding, checkout.reader):
            self.verdict = structs.replace(self.verdict, kind=Kind.LESSON)
        self.deleted = Deleted(self.item, self.source, self.text)
        self.owner = choice.owner and " ".join(choice.owner.split())

    def plan(self) -> Restoration:
        """The first way that works, and that leaves the item where it loads."""
        if self.text == "":
            raise Refused("The text is empty. To let the item go, mark it stale.")
        if self.choice.whole:
            return self._whole()
        if not self.choice.to_check and (mended := self._mend()):
            return mended
        self._require_missing()
        plans, refusals = [], []
        for way in self._ways():
            try:
                plans.append(way())
            except Refused as error:
                refusals.append(error)
            else:
                if self._loads(plans[-1]) and self._lasts(plans[-1].path):
                    return plans[-1]
        if not plans:
            role = self.choice.to or Role.HANDOFF
            raise refusals[-1] if refusals else Refused(_NO_FILE.format(self.seat.name, role))
        plan = next(filter(self._loads, plans), plans[0])
        return plan if self._lasts(plan.path) else replace(plan, action=f"{plan.action}, where it may not last")

    def _ways(self) -> Iterator[Way]:
        choice, is_live = self.choice, self.config.is_live(self.home)
        if choice.path and not self.config.is_live(choice.path):
            raise Refused(f"{choice.path} is no handoff, task list or memory of this record.")
        if choice.path and choice.heading:
            yield partial(self._as_note, choice.path, choice.heading)
        elif choice.path:
            yield from self._into(choice.path)
        elif choice.to_check:
            yield from (*self._to(Role.TASKS), *self._to(Role.HANDOFF))
        elif choice.to:
            yield from self._to(choice.to)
        elif is_live and (choice.in_place or self._belongs_to_its_file) and not self._has_moved:
            yield partial(self._put_back, marked=False)
            if not choice.in_place:
                yield partial(self._as_note, self.home, None)
        else:
            yield from self._by_the_sorting_rule()

    def _by_the_sorting_rule(self) -> Iterator[Way]:
        is_live, is_guarded = self.config.is_live(self.home), self.seat.guards(self.home)
        role = None if self.choice.in_place or self.item.ticked else home_role(self.verdict.kind)
        if role:
            yield from self._to(role)
        if is_guarded:
            yield from self._to(Role.MEMORY)
        if not is_live or self._has_moved or is_guarded or is_daily_note(self.home):
            yield from self._to(Role.HANDOFF)
        if is_live:
            yield from self._into(self.home)
        if not is_guarded:
            yield from self._to(Role.HANDOFF)
        if self.verdict.kind in (Kind.LESSON, Kind.GOAL) and not self._lasts(self.home):
            for role in (Role.MEMORY, Role.TASKS):
                for path in destinations(self.config, self.seat, role, self.checkout.files):
                    yield partial(self._as_note, path, self.verdict.kind)

    def _to(self, role: Role) -> Iterator[Way]:
        is_named = role in self.seat.restore_to
        at_home = self.config.role(self.home) is role and self.home in self.checkout.files
        if at_home and not (is_named or self.seat.guards(self.home) or is_daily_note(self.home)):
            yield from self._into(self.home)
        if role is Role.TASKS and not is_named and (file := task_file(self._task, self._backlog, self._recent_paths)):
            path, text = file
            if self.config.role(path) is role and path not in self.checkout.files:
                yield partial(self._restoration, path, f"adds it to {path}", lambda today: today.text or text)
        for path in destinations(self.config, self.seat, role, self.checkout.files):
            yield from self._into(path)

    def _into(self, path: str) -> Iterator[Way]:
        """In its old place if that still suits it, among its own kind, or else among the restored items."""
        role, kind = self.config.role(path), self.verdict.kind
        if path == self.home and self._suits_its_old_place:
            yield partial(self._put_back, marked=True)
        today = self.checkout.readable(path) if path == self.home and role is not Role.TASKS else None
        if today and (title := own_heading_for_rules(self.item, kind, self.source, today, self.checkout.reader)):
            yield partial(self._as_note, path, title)
        if role is Role.TASKS and (self.choice.to_check or not self.item.ticked):
            yield partial(self._as_task, path)
        elif role is Role.MEMORY or kind is Kind.LESSON:
            yield partial(self._as_note, path, kind)
        yield partial(self._as_note, path, None)
        if path == self.home and self.item.shape is Shape.NOTE:
            yield partial(self._put_back, marked=True)

    @property
    def _has_moved(self) -> bool:
        """Its handoff is gone, and the seat has another."""
        is_gone = self.home not in self.checkout.files and self.trim.role is Role.HANDOFF
        return is_gone and bool(destinations(self.config, self.seat, Role.HANDOFF, self.checkout.files))

    @property
    def _belongs_to_its_file(self) -> bool:
        is_a_field = self.item.shape is Shape.FIELD and self.home in self.checkout.files and not self.text
        return is_a_field or self._is_detail or self._is_a_task_file

    @property
    def _is_detail(self) -> bool:
        """A line that means something only under its task, which is still there."""
        is_a_field = self.verdict.fate is Fate.WEAKENED and self.verdict.vanished == (self.item.body,)
        if self.verdict.change in (Change.CHANGED, Change.TICKED):
            return False
        return is_a_field and self.item.shape is not Shape.NOTE and len(self.item.body.split()) < 8

    @property
    def _is_a_task_file(self) -> bool:
        return self.item.text == self.source.text.rstrip("\n") and self.item.shape is Shape.FIELD

    @cached_property
    def _suits_its_old_place(self) -> bool:
        if self.choice.to_check or not (today := self.checkout.readable(self.home)):
            return False
        is_id_taken = (ticket := own_ticket(self.item)) and ticket[0] != "#" and ticket in map(own_ticket, today.items)
        is_partial = not self.text and self._lost.is_partial
        is_reworded = is_partial or self.verdict.fate is Fate.WEAKENED
        fits = self.item.shape is Shape.NOTE or is_still_its_place(
            self.finding, self.source, today, self.checkout.reader
        )
        return fits and not (is_id_taken or is_reworded)

    def _require_missing(self) -> None:
        """A line may go back as often as it stood there."""
        path = self.choice.path or self.home
        today = self.checkout.readable(path)
        if today and not (self.choice.to or self.text or self._is_a_task_file):
            hidden, words = unloaded_lines(self.config, today), restored.without_mark(self.item.body)
            same = (i for i in today.items if i.key == self.item.key or restored.without_mark(i.body) == words)
            had = sum(item.key == self.item.key for item in self.source.items)
            is_only_its_title = self.item.shape is Shape.HEADING and self.item.text not in today.text
            if sum(item.start not in hidden for item in same) >= had and not is_only_its_title:
                raise Refused(f"{path} already has it.")

    def _loads(self, plan: Restoration) -> bool:
        hidden = unloaded_lines(self.config, plan.after)
        return self.choice.in_place or all(item.start not in hidden for item in plan.after.missing_from(plan.before))

    def _lasts(self, path: str) -> bool:
        """A file that the operator chose, here or in the config, is taken at their word."""
        is_chosen = self.choice.path or self.choice.in_place or path in self.seat.restore_to.values()
        if is_chosen or self._belongs_to_its_file or self.verdict.kind is Kind.STATE:
            return True
        return keeps(self.checkout, path, self.verdict.kind)

    def _mend(self) -> Restoration | None:
        """None if it is to be added instead. A changed line never is, since the two would contradict each other."""
        choice = self.choice
        survivor = None if self._is_detail else survivor_of(self.checkout, self.finding, self.source, self.home)
        if not (survivor and self.config.is_live(survivor.path)):
            return None
        is_wanted_there = choice.to in (None, self.config.role(survivor.path)) and choice.path in (None, survivor.path)
        if not is_wanted_there or (
            not survivor.change and (choice.heading or (choice.in_place and survivor.path != self.home))
        ):
            return None
        try:
            return self._mended(survivor)
        except Refused:
            if survivor.change:
                raise
            return None

    def _mended(self, survivor: Survivor) -> Restoration:
        path, deleted = survivor.path, self.deleted._replace(change=survivor.change)
        if survivor.change is not Change.TICKED:
            deleted = deleted._replace(item=to_mend_with(self.finding, survivor.item.body, self.checkout.reader))

        def change(document: Document) -> str:
            if not (version := find_current_version(document, survivor.item.key, survivor.item.body)):
                raise Refused(f"The surviving version has just changed in {path}. Try again once that is committed.")
            text = format_of(path).mend(document, version, deleted, self._style(path))
            require_sound(document, read_document(path, text), [version.key])
            return text

        plan = self._checked(path, f"{_MENDS[survivor.change]} in {path}", change, self.text or self.item.body)
        if not (mended := plan.after.missing_from(plan.before)):
            raise Refused(f"{path} already has it.")
        if not (survivor.change or self.text or holds_what_was_named(self.finding, mended[0].body)):
            raise Refused("A mend would leave out words that went.")
        return replace(plan, words=mended[0].body)

    def _whole(self) -> Restoration:
        path = self.home
        if not self.config.is_live(path):
            raise Refused(f"{path} is no longer part of the record. Restore its items one by one.")
        after = self.checkout.documents.document(self.trim.new_path, self.trim.new)

        def change(today: Document) -> str:
            if not today.text.strip() and self.choice.whole == "file":
                return self.source.text
            items = items_to_put_back(self.item, self.source, after, today, is_section=self.choice.whole == "section")
            return format_of(path).put_all_back(today, self.source, items, self._style(path))

        plan = self._restoration(path, f"puts the whole {self.choice.whole} back in {path}", change, "")
        if plan.after.text == plan.before.text:
            raise Refused(f"{path} already has all of it.")
        return plan

    def _put_back(self, *, marked: bool) -> Restoration:
        path = self.home
        if self._is_a_task_file and not self.text:
            path, text = with_a_free_id(path, self.source.text, self._backlog, self.checkout.files, self._recent_paths)
            return self._restoration(path, f"puts {path} back", lambda today: today.text or text, "")
        is_a_task = self.config.role(path) is Role.TASKS if marked else False
        has_owner = is_a_task or (self.owner and self.verdict.kind is Kind.OBLIGATION)
        task = self._task if has_owner else replace(self._task, owner="") if marked else None
        back = partial(format_of(path).put_back, deleted=self.deleted, style=self._style(path), task=task)
        is_whole = self.item.shape in (Shape.HEADING, Shape.CODE)
        words = self.text or (self.item.text if is_whole else self.item.body)
        return self._restoration(path, f"puts it back in {path}", back, words)

    def _as_task(self, path: str) -> Restoration:
        @cache
        def last_number(prefix: str) -> int:
            texts = [document.text for document, _ in record_documents(self.checkout)]
            return max(highest_number(prefix, text) for text in (*texts, *self._earlier_versions(path)))

        add = partial(format_of(path).add_task, task=self._task, style=self._style(path), last_number=last_number)
        return self._restoration(path, f"adds it to {path}, owner {self._task.owner}", add)

    def _as_note(self, path: str, under: Kind | str | None) -> Restoration:
        task = self._task if self.owner else replace(self._task, text=restored.without_mark(self._words), owner="")
        add = partial(format_of(path).add_note, words=task.inline, under=under, style=self._style(path))
        plan = self._restoration(path, f"adds it to {path}", add)
        line = max(item.start for item in plan.after.missing_from(plan.before) or plan.after.items)
        above = [heading for heading in _headings(plan.after) if heading.start < line and heading.depth > 1]
        if above and above[-1].body != restored.HEADING:
            return replace(plan, action=f"{plan.action}, under {one_line(above[-1].body, 40)}")
        return plan

    @cached_property
    def _lost(self) -> LostWords:
        return lost_words(self.finding, self.source, self.checkout.reader)

    @property
    def _words(self) -> str:
        return self.text or self._lost.text

    @cached_property
    def _backlog(self) -> Backlog | None:
        """Its settings are no part of the record, so they are not among the checkout's files."""
        present = staged_files(self.checkout.repo)

        def read(path: str) -> str:
            return self.checkout.documents.text_if_readable(present[path]) if path in present else ""

        return find_backlog(self._recent_paths.union(present), read)

    @cached_property
    def _task(self) -> Task:
        trim = self.trim
        first = trim.commit if trim.is_gone else origin(self.checkout, trim.parent, trim.path, self.item)
        source = restored.source(first.id, local_time(first.authored, "%Y-%m-%d"))
        return Task.of(self._words, self.owner, self.seat.name, source)

    @cached_property
    def _recent_paths(self) -> set[str]:
        history = self.checkout.history
        changed = {change.path for commit in history.ids[:200] for change in history.changes(commit)}
        return changed.union(self.checkout.files)

    def _earlier_versions(self, path: str) -> list[str]:
        """An id that a recent trim dropped must not be given to another task."""
        history = self.checkout.history
        blobs = [c.old for commit in history.ids[:200] for c in history.changes(commit) if c.path == path and c.old]
        return [document.text for blob in blobs[:20] if (document := self.checkout.documents.readable(path, blob))]

    def _restoration(self, path: str, action: str, change: DocumentChange, words: str | None = None) -> Restoration:
        words = self._words if words is None else words

        def checked(before: Document) -> str:
            after = read_document(path, change(before))
            require_sound(before, after)
            if words:
                require_held(before, after, self.item, words)
            return after.text

        return self._checked(path, action, checked, words)

    def _checked(self, path: str, action: str, change: DocumentChange, words: str) -> Restoration:
        if self.seat.guards(path):
            raise Refused(
                f"{path} instructs every agent, so it is written only when the config names it under restore_to. "
                "Name it there, or restore the item to another file."
            )
        if cause := unwritable(self.checkout.repo, path):
            raise Refused(cause)
        try:
            before = self.checkout.document(path)
        except Unreadable as error:
            raise Refused(f"{path} cannot be edited: {error}.") from error
        after = read_document(path, change(before))
        if blob := self.checkout.files.get(path):
            try:
                encode_like(self.checkout.repo.read(blob), after.text)
            except Refused as error:
                raise Refused(f"{path} cannot take this text: {error}.") from error
        written = [self.text or self.item.text, *(item.body for item in after.missing_from(before))]
        question = _SECRET if any(map(looks_secret, written)) else ""
        action += "" if blob else ", creating the file"
        return Restoration(self.finding, path, action, change, before, after, self.config.cap(path), question, words)

    def _style(self, path: str) -> Style:
        cap = self.config.cap(path)
        return Style(cap.width if cap else None, self.checkout.reader)
