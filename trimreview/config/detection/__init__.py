"""Find the record with no config: from the names of files, how often history rewrote them, and what they say."""

from collections.abc import Collection, Iterable, Mapping

from trimreview.config.detection import roles, seats
from trimreview.config.detection.content import Read, defines_an_agent, mark_notes
from trimreview.config.detection.cuts import Edits
from trimreview.config.detection.files import File, is_skipped, is_text
from trimreview.config.layouts import Layouts
from trimreview.config.model import Config, Role, Seat

LOOKED_FOR = (
    "HANDOFF.md, NEXT_SESSION.md, STATUS.md, session-notes.*, TASKS.md, TODO.md, BACKLOG.md, MEMORY.md, memory/, "
    "memory-bank/, .planning/STATE.md, .squad/ and .beads/"
)


def detect_seats(
    present: Collection[str], edits: Mapping[str, int], read: Read = lambda _: "", history: Edits | None = None
) -> tuple[Seat, ...]:
    """`present` are today's paths, and `edits` counts the recent commits to each path, deleted ones too."""
    paths = sorted(path for path in {*present, *edits} if is_text(path))
    files = [File(path, path in present, edits.get(path, 0)) for path in paths]
    skipped = {file.path for file in files if is_skipped(file) or defines_an_agent(file, read)}
    files = [file for file in files if file.path not in skipped]
    settings = {path: True for path in present if path.startswith(".") and not is_text(path)}  # they show a tool in use
    layouts = Layouts(settings | {file.path: file.present for file in files}, read)
    mark_notes((file for file in files if not layouts.claim(file.path)), read)
    found = roles.without_one_offs([file for file in files if roles.classify(file, layouts)])
    seats.name_seats(found)
    roles.assign_stand_ins(found)
    roles.take_main_notes(files, found)
    for file in (history or Edits()).often_cut(_without_a_role(files, layouts), files):
        file.role, file.is_only_cut = Role.HANDOFF, True
        if file not in found:
            found.append(file)
    seats.narrow_globs(found, skipped)
    return seats.gather(found, layouts, paths)


def left_out(config: Config, present: Collection[str], history: Edits, read: Read) -> dict[str, Role]:
    """Files that look like part of the record, and that the config does not list."""
    edited = [File(path, True, count) for path, count in history.counts.items() if path in present and is_text(path)]
    layouts = Layouts(dict.fromkeys(present, True), read)
    files = [file for file in edited if file.living and not config.listing(file.path)]
    files = [file for file in files if not (is_skipped(file) or defines_an_agent(file, read))]
    mark_notes((file for file in files if not layouts.claim(file.path)), read)
    for file in files:
        roles.classify(file, layouts)
    cut = history.often_cut(_without_a_role(files, layouts), edited)
    notes = [file for file in files if file.is_notes and not history.is_for_readers(file)]
    likely = (file for file in files if (file.role.live if file.role else file in notes or file in cut))
    return {file.path: file.role or Role.HANDOFF for file in sorted(likely, key=lambda file: (-file.edits, file.path))}


def _without_a_role(files: Iterable[File], layouts: Layouts) -> list[File]:
    return [file for file in files if file.living and not (file.role or layouts.claim(file.path))]
