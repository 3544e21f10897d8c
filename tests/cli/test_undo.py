"""Each command starts afresh, so every undo here is one after a restart."""

import codecs

from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.commands import GOAL, LESSON, OTHER_PROMISE, PROMISE, Operator, drop, handoff
from tests.support.workspace import Workspace

SAVED_AS = [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"", "latin-1"), (codecs.BOM_UTF16_LE, "utf-16-le")]


def test_undo_goes_back_one_decision_at_a_time(work):
    drop(work, GOAL, PROMISE)
    operator = Operator(work)
    operator.restore("Goal")
    operator.do("close", operator.id("Promised"), "--evidence", "Sent on Tuesday")
    operator.do("signoff")
    assert "the sign-off" in operator.do("undo")
    assert [item["status"] for item in operator.items()] == ["restored", "closed"]
    operator.do("undo")
    assert operator.statuses() == ["restored", "open"]
    operator.do("undo")
    assert (operator.statuses(), work.read("HANDOFF.md")) == (["open", "open"], handoff())
    assert "no decision to undo" in operator.refused("undo")
    assert work.git("rev-list", "--count", "HEAD") == "8"


def test_undo_keeps_what_an_agent_wrote_since(work):
    work.commit({"HANDOFF.md": handoff(LESSON)})
    work.commit({"HANDOFF.md": handoff(weakened := LESSON.partition(",")[0] + ".")})
    operator = Operator(work)
    operator.restore("Never")
    work.commit({"HANDOFF.md": handoff(PROMISE, LESSON, OTHER_PROMISE)})
    operator.do("undo")
    assert work.read("HANDOFF.md") == handoff(PROMISE, weakened, OTHER_PROMISE)
    assert operator.statuses() == ["open"]


def test_undo_leaves_a_line_that_an_agent_has_reworded(work):
    drop(work, GOAL)
    operator = Operator(work)
    operator.restore("Goal")
    work.commit({"HANDOFF.md": (reworded := handoff(f"{GOAL} Start with Oslo."))})
    assert "edited since" in operator.do("undo")
    assert work.read("HANDOFF.md") == reworded


@settings(max_examples=4)
@example(PROMISE, SAVED_AS[1], "\r\n", False)
@example(LESSON, SAVED_AS[2], "\n", False)
@example(GOAL, SAVED_AS[3], "\r\n", True)
@given(
    st.sampled_from([PROMISE, LESSON, GOAL]),
    st.sampled_from(SAVED_AS),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
)
def test_restore_then_undo_gives_back_the_same_bytes(tmp_path_factory, note, saved_as, line_end, final_newline):
    def saved(text: str) -> bytes:
        mark, encoding = saved_as
        return mark + (text if final_newline else text.rstrip()).replace("\n", line_end).encode(encoding)

    def on_disk() -> dict[str, bytes]:
        return {name: (work.root / name).read_bytes() for name in files}

    work = Workspace.create(tmp_path_factory.mktemp("bytes") / "work")
    texts = {"HANDOFF.md": handoff("Café"), "TASKS.md": "## T-1 Café\nOwner: ana\n", "MEMORY.md": "# Café\n"}
    files = {name: saved(text) for name, text in texts.items()}
    work.commit(files | {"HANDOFF.md": saved(handoff("Café", note))})
    work.commit(files)
    Operator(work).restore(note)
    assert any(note[:-1].encode(saved_as[1]) in data for data in on_disk().values())
    Operator(work).do("undo")
    assert (on_disk(), work.git("status", "--porcelain")) == (files, "")
