"""However a list is marked or enclosed, a line that goes from it is one flag, and comes back once."""

import pytest

from tests.support.commands import Operator

STEPS = ["Sweep the loading dock", "Renew the forklift licence", "Label the top shelves", "Order more pallet wrap"]


def listed(mark, steps):
    return "".join(f"{mark.format('abcd'[at], at + 1)}{step}\n" for at, step in enumerate(steps))


FILES = {
    **{mark: ("# Handoff\n\n## Next\n\n{}", mark) for mark in ("- ", "⬜ ", "{}) ", "{1}. ", "    ", "", "👉 ")},
    "org-mode": ("* Next\n{}", "** TODO "),
    "wrapped": ("```markdown\n# Handoff\n\n## Next\n{}\n```sh\nmake\n```\n```\n", "- "),
    "never closed": ("# Handoff\n```sh\nmake\n\n## Next\n{}", "- "),
    "left open above another": ("# Handoff\n```sh\nmake\n\n## Next\n{}\n```sh\nmake\n```\n", "- "),
    "underlined": ("Next\n~~~~\n\n{}\nLog\n~~~~\n", "- "),
    "no leading pipe": ("## Next\n\nWho | Step\n--- | ---\n{}", "ops | "),
}


@pytest.mark.parametrize("style", FILES)
def test_a_line_is_flagged_alone_and_put_back_as_it_was(work, style):
    frame, mark = FILES[style]
    before = frame.format(listed(mark, STEPS))
    work.commit({"HANDOFF.md": before})
    work.commit({"HANDOFF.md": frame.format(listed(mark, STEPS[:1] + STEPS[2:]))})
    operator = Operator(work)
    (flag,) = [item for item in operator.items() if item["status"] == "open"]
    assert (flag["text"].endswith(STEPS[1]), flag["start"]) == (True, flag["end"])
    operator.do("restore", flag["id"], "--in-place")
    assert work.read("HANDOFF.md") == before
