"""Tell an agent's notes from other documents, by how often they change and by what they say."""

import re
from collections.abc import Callable, Iterable

from trimreview.config.detection.files import PROSE, RULES, File, words_of

Read = Callable[[str], str]  # a file's text today
_LEAST_EDITS = 5
_MOST_READ = 25  # files
_TITLE = re.compile(r"^(?:#+ .{1,80}|[-* ]*[^\n:：]{1,30}[:：])", re.MULTILINE)
_DEFINITION = re.compile(r"---\s*\n(?=(?:.*\n){0,20}?name:)(?:.*\n){0,20}?description:")


def mark_notes(files: Iterable[File], read: Read) -> None:
    busy = (file for file in files if file.present and file.ending in PROSE and file.edits >= _LEAST_EDITS)
    unnamed = (file for file in busy if not re.search(RULES["content"]["for_readers"], file.stem))
    for file in sorted(unnamed, key=lambda file: -file.edits)[:_MOST_READ]:
        file.is_notes = _speaks_of_what_is_next(file, read(file.path))


def defines_an_agent(file: File, read: Read) -> bool:
    """A file directly in `agents/` with a name and a description is a prompt."""
    return bool(file.folders and words_of(file.folders[-1]) == "agents" and _DEFINITION.match(read(file.path)))


def _speaks_of_what_is_next(file: File, text: str) -> bool:
    """A manual's page has "Next steps" too, so in a visible folder a file must also say where the work stands."""
    titles = "\n".join(map(words_of, _TITLE.findall(text[:200_000])))
    looks_ahead = "- [ ] " in text or re.search(RULES["content"]["ahead"], titles, re.MULTILINE)
    is_at_hand = not file.folders or file.path.startswith(".")
    return bool(looks_ahead and (is_at_hand or re.search(RULES["content"]["now"], titles, re.MULTILINE)))
