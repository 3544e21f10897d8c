"""What a restore writes, in files of every style. `«` and `»` enclose the text that it adds."""

import json
import re

import pytest

from tests.support.commands import LESSON
from trimreview.config.model import Judging
from trimreview.errors import Refused
from trimreview.formats import read_document
from trimreview.formats.base import Deleted, Style
from trimreview.formats.json import write
from trimreview.formats.markdown.add_note import add_note
from trimreview.formats.markdown.add_task import add_task
from trimreview.formats.markdown.mend import mend
from trimreview.formats.markdown.provenance import with_provenance
from trimreview.formats.markdown.put_back import put_back
from trimreview.formats.merging import find_current_version, merged
from trimreview.formats.standalone import standing_alone
from trimreview.formats.task import Task
from trimreview.judging.judge import Judge
from trimreview.judging.verdict import Kind
from trimreview.record.document import Document

READER = Judge(Judging()).reader
TASK = Task("Send the export.", "bo", "commit 0123456789")
INLINE = "Send the export. (owner: bo, from commit 0123456789)"
SECTION = "Send the export\nOwner: bo\nOrigin: commit 0123456789\n"


def without(marked: str) -> Document:
    return read_document("NOTES.md", re.sub("«.*?»", "", marked, flags=re.DOTALL))


def whole(marked: str) -> str:
    return re.sub("[«»]", "", marked)


def item_with(words: str, document: Document):
    return next(item for item in document.items if words in item.text)


@pytest.mark.parametrize(
    "marked",
    [
        f"«- [ ] {INLINE}\n»",
        f"# Tasks\n«\n- [ ] {INLINE}\n»",
        f"# Tasks\n\n* [ ] Rotate logs\n  * weekly\n* [x] Patch\n«* [ ] {INLINE}\n»",
        f"# Tasks\n\n1. Rotate logs\n2. Patch\n«3. {INLINE}\n»",
        f"# Tasks\n\n- [ ] **T-09** Rotate logs\n«- [ ] **T-10** {INLINE}\n»",
        f"# Tasks\n\n- **T-1 Rotate logs** weekly\n«- T-2 {INLINE}\n»",
        f"# Tasks\n\n- Rotate logs\n«- {INLINE}\n»\n## Done\n\n- Patch\n",
        f"# Tasks\n\n## Todo\n\n- [ ] Rotate logs\n«- [ ] {INLINE}\n»\n## Done\n\n- [x] Patch\n",
        f"## Blocked\n\n- [ ] Move\n\n## Now\n\n- [ ] Patch\n«- [ ] {INLINE}\n»\n## Someday\n\n- [ ] Paint\n",
        f"# Tasks\n\n## Open\n\n«- [ ] {INLINE}\n\n»## Done\n\n- [x] Patch\n",
        f"# Tasks\n\n«## Restored by the operator\n\n- [ ] {INLINE}\n\n»## Done\n\n- [x] Patch\n",
        f"# Tasks\n\n## T-1 Rotate logs\nOwner: ana\n\nWeekly.\n«\n## T-2 {SECTION}»",
        f"# Tasks\n\n## Open\n### T-1: Move\nOwner: ana\n\n«### T-3: {SECTION}\n»## Done\n### T-2: Patch\nOwner: ana\n",
        f"## Upgrade queue\n- Four is out.\n\n«## Restored by the operator\n\n- [ ] {INLINE}\n\n»## Done\nPatched.\n",
        "## T-1 Move\n- **owner:** ana\n«\n## T-2 Send the export\n- **owner:** bo\n- **origin:** commit 0123456789\n»",
        "| ID | Task | Owner | Status | Source |\n|-|-|-|-|-|\n| T-01 | Move | ana | done | |\n"
        "«| T-02 | Send the export. | bo | open | commit 0123456789 |\n»\nFooter.\n",
        f"| # | Task | Size |\n|---|---|---|\n| 1 | Move | S |\n«| 2 | {INLINE} |  |\n»",
        "| Task | Owner |\n|---|---|\n«| Send the export. (from commit 0123456789) | bo |\n»",
    ],
)
def test_a_task_takes_the_style_of_its_list(marked):
    assert add_task(without(marked), TASK, None, READER, lambda _: 0) == whole(marked)


def test_a_task_is_wrapped_as_its_neighbours_are():
    wrapped = read_document("TASKS.md", f"- {'word ' * 13}end\n  of it\n" * 3)
    text = add_task(wrapped, Task("Send " + "more " * 30, "bo", "0" * 10), None, READER, lambda _: 0)
    assert max(map(len, text.split("\n"))) == 70


@pytest.mark.parametrize(
    ("words", "chosen", "owner"),
    [
        ("Send the export.", None, "seat"),
        ("Send the export. Owner: Ana Ruiz", None, "Ana Ruiz"),
        ("Send the export. (**Owner:** ana)", "bo", "bo"),
        ("Send the export. (owner: ana, from commit 0123456789)", None, "ana"),
    ],
)
def test_a_task_has_one_owner(words, chosen, owner):
    assert Task.of(words, chosen, "seat", TASK.origin) == Task("Send the export.", owner, TASK.origin)


@pytest.mark.parametrize(
    "marked",
    [
        "- [ ] Send it« (owner: bo, from commit 0123456789)»\n  - by post",
        "- [ ] Send it (owner: bo)« (from commit 0123456789)»",
        f"- [ ] {INLINE}",
        "- [ ] Send it (owner:\n  bo, from\n  commit 0123456789)",
        "## T-1 Send it\nOwner: bo\n«Origin: commit 0123456789\n»\nBy post.",
        "| 1 | Send it« (owner: bo, from commit 0123456789)» | S |",
    ],
)
def test_a_task_that_returns_to_its_list_gains_only_what_it_lacks(marked):
    document = without(marked)
    assert with_provenance(document.items[0], document.lines, TASK, None) == whole(marked).split("\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("## Waiting on\n\n- Legal's answer", "Waiting on: Legal's answer"),
        ("## Waiting on others\n\n- Waiting for Legal", "Waiting for Legal"),
        ("## Blocked by the audit\n\n- Blocked: ask Legal", "Blocked by the audit: Blocked: ask Legal"),
        ("- Before the launch:\n  - ask Legal", "Before the launch: ask Legal"),
        ("| Who | What |\n|-|-|\n| Ana | ask Legal |", "Who: Ana; What: ask Legal"),
        ("# H\n## 2026-03-01 — Pallet supplier\n### Next steps\n- Ask Legal", "Pallet supplier: Ask Legal"),
        ("# H\n## Latest session (2026-03-01)\n- Ask Legal", "Ask Legal"),
        ("# H\n## Pallet supplier\n- Ask Legal about the pallet supplier", "Ask Legal about the pallet supplier"),
        ("Nothing is urgent. For the lease:\n- ask Legal", "For the lease: ask Legal"),
        (
            "We still have to ask Legal about:\n- the lease\n- the roof",
            "We still have to ask Legal about:\n- the lease\n- the roof",
        ),
        ("## Dock lease\n- Ask Legal", "Dock lease: Ask Legal"),
        ("# H\n## Future ideas\n- Ask Legal", "Future ideas: Ask Legal"),
        ("- [x] Ask Legal", "Done: Ask Legal"),
        ("# H\n## Lease\nAim: Legal has a copy\nStatus: complete", "Done: Lease: Aim: Legal has a copy"),
    ],
)
def test_an_item_takes_along_the_context_that_it_needs(text, words):
    document = read_document("", text)
    assert standing_alone(item_with("Legal", document), document, READER) == words


@pytest.mark.parametrize(
    "marked",
    [
        f"«- {LESSON}\n»",
        f"# Memory\n\n* The office is in Oslo.\n«* {LESSON}\n»",
        f"# Memory\n\n## Lessons\n\n1. Rest.\n«2. {LESSON}\n»\n## People\n\n- Ana\n",
        f"# Memory\n\n## Lessons\n\n«- {LESSON}\n\n»## People\n\n- Ana\n",
        f"# Memory\n\n## Lessons\n\nRest often.\n\n«{LESSON}\n\n»## People\n\nAna\n",
        f"# Memory\n\n## People\n\n- Ana\n«\n## Restored by the operator\n\n- {LESSON}\n»",
        f"# Memory\n\n## Rules\n\n- Rest.\n\n## Lessons\n\n- Eat.\n«- {LESSON}\n»",
        f"# Memory\n\n## The 3 rules\n\n- Rest.\n«\n## Restored by the operator\n\n- {LESSON}\n»",
        f"The office is in Oslo.\n§\nAna owns billing.\n«§\n{LESSON}\n»",
    ],
)
def test_a_lesson_takes_the_style_of_its_memory(marked):
    assert add_note(without(marked), LESSON, Kind.LESSON, None, READER) == whole(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "# H\n\n«- Oslo\n»- Rome\n",
        "# H\n\n- Rome\n  - west\n«- Oslo\n»- Bern\n",
        "# H\n\n- Rome\n«- North:\n  - Oslo\n»- Bern\n",
        "# H\n\nRome is hot.\n\n«Oslo is cold.\n\n»Bern is mild.\n",
        "Title\n=====\n\n«- Oslo\n»- Rome\n",
        "«Oslo first.\n\n»## South\n- Rome\n",
        "# H\n\n## South\n\n- Rome\n\n«## North\n\n- Oslo\n\n»## West\n",
        "# H\n\n## South\n\n- Rome\n\n«## Oslo\n\n»## West\n",
        "| City | Size |\n|---|---|\n«| Oslo | S |\n»| Rome | L |\n",
        "# H\n\nIntro.\n\n«| City | Size |\n|---|---|\n| Oslo | S |\n\n»End.\n",
        "---\n«city: Oslo\n»name: x\n---\n# H\n",
        "«---\ncity: Oslo\n---\n»# H\n",
        "---\nname: x\n---\n«Oslo is cold.\n\n»Rome is hot.\n",
        "«Oslo is cold.\n§\n»Rome is hot.\n",
        "Rome is hot.\n§\n«Oslo is cold.\n§\n»Bern is mild.\n",
        "# H\n\n- Rome«\n- Oslo»",
    ],
)
def test_a_line_goes_back_where_it_stood(marked):
    before = read_document("NOTES.md", whole(marked))
    item = item_with("Oslo", before)
    assert put_back(without(marked), before, item, item.text.split("\n")) == before.text


def test_a_line_goes_back_under_its_retitled_heading():
    before = read_document("NOTES.md", "## Next steps (3 March)\n\n- Oslo\n\n## Other\n")
    today = read_document("NOTES.md", "## Next steps (4 March)\n\n- Rome\n\n## Other\n")
    assert put_back(today, before, item_with("Oslo", before), ["- Oslo"]) == today.text.replace("- R", "- Oslo\n- R")


@pytest.mark.parametrize("indent", [None, 2, "\t"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"notes": [{"text": "Oslo"}, {"text": "Rome"}]}, {"notes": [{"text": "Rome"}]}),
        (["Rome", "Oslo"], ["Rome"]),
        ({"notes": [{"text": "Oslo"}], "more": ["Rome"]}, {"notes": [], "more": ["Rome"]}),
        ({"more": ["Rome"], "notes": ["Oslo"]}, {"more": ["Rome"]}),
        ({"more": "Rome", "goal": "Oslo"}, {"more": "Rome"}),
        ({"title": "Oslo", "status": "open"}, None),
    ],
)
def test_a_json_note_goes_back_in_the_files_own_indentation(old, new, indent):
    before = read_document("memo.json", json.dumps(old, indent=indent) + "\n")
    today = read_document("memo.json", json.dumps(new, indent=indent) + "\n" if new else "")
    restored = write.put_back(today, before, item_with("Oslo", before), None)
    assert restored == before.text if indent else json.loads(restored) == old


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_note_is_told_from_its_namesake_in_another_list(indent):
    def memo(goals):
        return json.dumps({"facts": ["Oslo", "Rome"], "goals": goals}, indent=indent)

    both = read_document("memo.json", memo(["Bern", "Oslo"]))
    goal = both.items[-1]
    assert write.remove(both, [goal]) == memo(["Bern"])
    assert write.replace_text(both, goal, str.upper) == memo(["Bern", "OSLO"])
    restored = write.put_back(read_document("memo.json", memo(["Bern"])), both, goal, None)
    assert json.loads(restored) == json.loads(both.text)


def test_a_json_note_is_told_from_its_namesake_in_the_same_list():
    first, second = '{"text": "Oslo", "seen": 1}\n', '{"text": "Oslo", "seen": 2}\n'
    both = read_document("memo.jsonl", first + second)
    assert write.remove(both, both.items[1:2]) == first


def test_a_json_key_keeps_its_newer_value():
    before, today = (
        read_document("memo.json", '{"goal": "Visit Oslo."}'),
        read_document("memo.json", '{"goal": "See Rome."}'),
    )
    assert write.put_back(today, before, before.items[0], None) == '{"goal": "See Rome. Visit Oslo."}'


def test_json_lines_stay_one_to_a_line():
    before = read_document("memo.jsonl", '{"text": "Rome"}\n{"text": "Oslo"}\n')
    today = read_document("memo.jsonl", '{"text": "Rome"}\n')
    assert write.put_back(today, before, before.items[1], "Bern") == before.text.replace("Oslo", "Bern")


def test_broken_json_is_not_written_to():
    before = read_document("memo.json", '["Oslo"]')
    with pytest.raises(Refused, match="not valid JSON"):
        write.put_back(read_document("memo.json", '["Rome"'), before, before.items[0], None)


@pytest.mark.parametrize(
    "marked",
    [
        "- Never migrate orders at noon«, because it locks the table».",
        "- Never migrate orders at noon«, because it locks the table». Ask Priya first, and tell support.",
        "- Never migrate or reindex orders at noon«, because it locks the table».",
        "- **Take care.** Never migrate orders at noon«, because it locks the table».",
    ],
)
def test_mending_keeps_newer_words(marked):
    original = read_document("", "- Never migrate orders at noon, because it locks the table.").items[0]
    survivor = find_current_version(without(marked), "", "- Never migrate orders at noon.")
    assert mend(without(marked), survivor, Deleted(original, without(marked)), Style(None, READER)) == whole(marked)


def test_a_lost_clause_is_not_hung_on_a_sentence_that_ends_with_something_else():
    original = "Never migrate orders at noon, because it locks the table."
    survivor = "Never migrate orders at noon, and always ask Priya before renaming any customer dashboard or report."
    assert merged(original, survivor, READER) == survivor
