"""The first run: one screen of all that there is to choose. Nothing is sent or saved until it is accepted."""

import time
from collections.abc import Iterator, Sequence

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static

from trimreview.asking.check import Check, Score
from trimreview.errors import TrimreviewError
from trimreview.screens.dialogs import Dialog, following
from trimreview.screens.first_run_parts import FileRoles, Homes, files_in_brief, homes_in_brief
from trimreview.tui.first_run import NO_TOOL, Questions, tools_on_path
from trimreview.tui.proposal import Proposal
from trimreview.tui.workers import Workers
from trimreview.widgets import styles
from trimreview.widgets.field_list import Field, FieldList
from trimreview.wording import count, visible

_SECONDS_TO_READ = 0.5  # after it opens, and after a key that means nothing here
_MOVING = ("up", "down", "left", "right", "pageup", "pagedown", "tab")
_SENT = (
    "In every review, of any repository, it is sent the notes, what was cut, commit subjects, and the lines of "
    "tracked files that match its searches. Secrets are masked."
)
_KEPT = "Nothing is committed. Your choices go into your own config."


class FirstRun(Dialog[str]):
    """Its answer is a warning, if there is any."""

    def __init__(self, workers: Workers, questions: Questions) -> None:
        if questions.about_places:
            title, keys = "First run", [("enter", "accepts it all"), ("1", "to 4 changes a part")]
            changes = [self._change_files, self._change_homes, self._change_model, self._change_start]
        else:
            title, keys = "Have a model read the night", [("enter", "accepts"), ("1", "changes it")]
            changes = [self._change_model]
        super().__init__(title, *keys, ("escape", "not now"))
        self._by_key = {"enter": self._accept} | {str(number): each for number, each in enumerate(changes, 1)}
        self._places, self._questions = workers, questions
        self._proposal = Proposal(workers, questions.tools, self._failed, about_places=questions.about_places)
        self._check: Check | None = None
        self._calm_from = time.monotonic() + _SECONDS_TO_READ
        self._fields, self._status = FieldList(), Static(styles.text(_KEPT, styles.MUTED), classes="question")

    def body(self) -> ComposeResult:
        yield from (self._fields, self._status)

    def on_mount(self) -> None:
        self._draw()
        self.set_interval(0.1, self._draw)

    def on_unmount(self) -> None:
        if self._check:
            self._check.close()

    # What it shows

    def _draw(self) -> None:
        if not self.is_active:
            return
        self._proposal.gather()
        parts = {"Model": list(self._about_the_model())}
        if self._questions.about_places:
            setups, is_whole = self._proposal.setups, self._proposal.is_whole
            absent = [styles.text("None could be read." if is_whole else "Reading the history…", styles.MUTED)]
            parts = {
                "Files": files_in_brief(setups, self._fields.width - len("2 Restores  ")) or absent,
                "Restores": homes_in_brief(setups) or absent,
                **parts,
                "Start": list(self._about_the_start()) if is_whole else absent,
            }
        fields = []
        for number, (name, lines) in enumerate(parts.items(), 1):
            label = styles.line((f"{number} ", styles.KEY), (name, styles.STRONG))
            fields += [Field.of(""), Field(label, lines[0]), *(Field.of("", line) for line in lines[1:])]
        if fields != self._fields.fields:
            self._fields.show(fields, rewind=False)

    def _about_the_model(self) -> Iterator[Content]:
        tools, model, requests = self._questions.tools, self._proposal.model, self._proposal.requests
        if tools:
            yield _among([*(tool.name for tool in tools), "no model"], model.name if model else "no model")
        if model:
            amount = f"{count(len(requests), 'request')}, {sum(map(len, requests)):,} characters in all, and look-ups"
            now = f"Now: {amount if requests else 'only a test, with nothing of yours in it'}."
            yield styles.text(f"{_SENT}\n{now if self._proposal.is_whole else 'Counting…'}", styles.MUTED)
        else:
            yield styles.text("Nothing is sent. Words alone miss about half of the losses.", styles.MUTED)
            if not (tools or tools_on_path()):
                yield styles.text(NO_TOOL, styles.MUTED)

    def _about_the_start(self) -> Iterator[Content]:
        backlog, from_now, options = self._proposal.backlog, self._proposal.from_now, ["from last night", "from now"]
        if not backlog:
            yield styles.text(self._places.snapshot.report.span)
            return
        trims, flags = count(len(backlog.trims), "trim"), count(len(backlog.open_flags), "flag")
        yield _among(options, options[from_now])
        if from_now:
            yield styles.text(f"Leaves {trims} unreviewed. --since and --all show them.", styles.MUTED)
        else:
            yield styles.text(f"{trims}, in which words alone raise {flags}.", styles.MUTED)

    def _say(self, words: str, style: str) -> None:
        self._status.update(styles.text(words, style))

    def _failed(self, error: TrimreviewError) -> None:
        self.app.notify(visible(str(error) or "A place could not be read in full."), severity="warning", markup=False)

    # Keys

    def on_key(self, key: events.Key) -> None:
        if self._check or key.key in _MOVING:
            return
        if key.time < self._calm_from or key.key not in self._by_key:
            self._calm_from = key.time + _SECONDS_TO_READ
            self._say("That key chose nothing. Wait a second, and use those below.", styles.DOUBTFUL)
            return
        self._say(_KEPT, styles.MUTED)
        self._by_key[key.key]()
        self._draw()

    def _change_files(self) -> None:
        if setups := self._proposal.setups:
            self.app.push_screen(FileRoles(setups))

    def _change_homes(self) -> None:
        if setups := self._proposal.setups:
            self.app.push_screen(Homes(setups))

    def _change_model(self) -> None:
        self._proposal.model = following([*self._questions.tools, None], self._proposal.model)

    def _change_start(self) -> None:
        if self._proposal.is_whole and self._proposal.backlog:
            self._proposal.from_now = not self._proposal.from_now

    def _accept(self) -> None:
        """Only what has been shown can be accepted, and only a model that has passed is sent the record."""
        if not self._proposal.is_whole:
            self._say("Press Enter again when the history has been read.", styles.DOUBTFUL)
        elif model := self._proposal.model:
            check = self._check = Check(model)
            self._say(f"Testing {model.name} on built-in cases. This may take a minute…", styles.DOUBTFUL)
            self.run_worker(lambda: self.call_later(self._checked, check.score()), thread=True)
        else:
            self._finish()

    def _checked(self, score: Score) -> None:
        if not self.is_active:  # cancelled
            return
        self._check = None
        if score.is_fit:
            self._finish()
        else:
            self._proposal.model, self._calm_from = None, time.monotonic() + _SECONDS_TO_READ
            self._say(f"{score} Enter goes on by words alone.", styles.BAD)
            self._draw()

    def _finish(self) -> None:
        warning = ""
        try:
            self._proposal.save()
        except (TrimreviewError, OSError) as error:
            if self._proposal.from_now:  # or the model would be sent the backlog
                self._say(f"A start from now cannot be saved: {error}", styles.BAD)
                return
            warning = f"Your choices cannot be saved, so you will be asked again. {error}"
        self._proposal.apply()
        self.answer(warning)


def _among(options: Sequence[str], chosen: str) -> Content:
    marked = (
        styles.text(f"● {option}", styles.GOOD) if option == chosen else styles.text(f"○ {option}", styles.MUTED)
        for option in options
    )
    return Content("   ").join(marked)
