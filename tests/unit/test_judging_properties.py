"""Whatever a trim does to whatever text, judging answers for every item that went."""

from hypothesis import given
from hypothesis import strategies as st

from tests.cases import CASES
from trimreview.config.model import LIVE_ROLES, Judging
from trimreview.formats import read_document
from trimreview.judging.context import TrimContext
from trimreview.judging.entry import Entry
from trimreview.judging.index import Index
from trimreview.judging.judge import Judge
from trimreview.judging.sections import judge_items
from trimreview.judging.verdict import Fate, Kind

TEXTS = [text for case in CASES for text in case["commit"][0]["files"].values() if text]
JUDGE = Judge(Judging())


@st.composite
def trims(draw):
    """A text, and the same with lines dropped, and words dropped or borrowed from other lines."""
    before, random = (
        draw(st.sampled_from(TEXTS)) + draw(st.sampled_from(TEXTS)),
        draw(st.randoms(use_true_random=False)),
    )
    words, after = before.split(), []
    for line in before.split("\n"):
        parts = line.split(" ")
        for _ in range(random.choice([0, 1, 1, 2, 5])):
            at = random.randrange(len(parts) + 1)
            parts[at : at + random.randrange(3)] = random.sample([*words, "done", "[x]"], random.randrange(2))
        after += [" ".join(parts)] * (random.random() < 0.8)
    return read_document("notes.md", before), read_document("notes.md", "\n".join(after))


@given(trims(), st.sampled_from(LIVE_ROLES))
def test_every_item_that_went_gets_a_sound_verdict(trim, role):
    before, after = trim
    record, fresh = Index(), Index()
    record.put(after, role)
    fresh.add(added := [Entry(after.path, role, item) for item in after.missing_from(before)])
    gone = before.missing_from(after)

    judged = judge_items(JUDGE, gone, TrimContext(role, before, after, record, added, fresh))

    assert all(any(whole.start <= item.start and item.end <= whole.end for whole, _ in judged) for item in gone)
    for _, verdict in judged:
        assert 0 <= verdict.score <= 1
        assert verdict.why
        assert not verdict.flagged or (verdict.kind is not Kind.STATE and verdict.fate in (Fate.LOST, Fate.WEAKENED))
        assert all(passage.text in after.text for passage in verdict.evidence)
