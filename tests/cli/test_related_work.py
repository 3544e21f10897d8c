"""The commits that may have done what a flag asks for, and a rewrite as one entry."""

from tests.support.commands import Operator, handoff

STEP = "Teach the importer to cope with blank currency cells in `parse_row`."


def matching(work):
    (flag,) = Operator(work).items("blank currency")
    return [(found["subject"], found["paths"], found["identifiers"]) for found in flag["commits"]]


def test_commits_between_the_writing_and_the_cutting_match_by_message_path_and_identifier(work):
    work.commit({"HANDOFF.md": handoff(), "old.py": "1"}, "Blank currency cells break the importer")
    work.commit({"HANDOFF.md": handoff(STEP)})
    work.commit({"a.py": "def parse_row(): ...\n"}, "More")
    work.commit({"a.py": "def parse_row(): ...\n# again\n"}, "Tidy the logo")
    work.commit({"importer/currency_cells.py": "1"}, "Allow blank ones")
    work.commit({"HANDOFF.md": handoff()})
    work.commit({"b.py": "1"}, "Look at blank currency cells again")
    assert matching(work) == [("Allow blank ones", ["importer/currency_cells.py"], []), ("More", [], ["parse_row"])]
    assert "Allow blank ones (changed importer/currency_cells.py)" in Operator(work).run("scan").out


def test_a_message_that_only_names_the_cut_is_no_match(work):
    work.commit({"HANDOFF.md": handoff(STEP)})
    work.commit({"HANDOFF.md": handoff()}, "Drop the note on blank currency cells in the importer")
    assert matching(work) == []


def test_a_rewrite_prints_its_likeliest_losses_first_and_keeps_all_its_flags_open(work):
    things = ["anvil", "bellows", "chisel", "drill", "easel", "funnel", "gauge", "hammer", "ingot", "jig", "kiln"]
    work.commit({"HANDOFF.md": handoff(*(f"Mend the {t}." for t in things), "Promised Ana the lathe by Friday.")})
    work.commit({"HANDOFF.md": handoff()})
    operator = Operator(work)
    text = operator.run("scan", "--top", "3").out
    assert (text.count("LOST"), "9 less likely cards" in text) == (3, True)
    assert text.index("lathe") < text.index("Mend the")
    assert operator.statuses() == ["open"] * 12
