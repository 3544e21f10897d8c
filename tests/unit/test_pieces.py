import re

from hypothesis import given
from hypothesis import strategies as st

from trimreview.formats.markdown.read import _BLOCK_END
from trimreview.record.pieces import Pieces

TEXTS = st.lists(st.sampled_from(["\n", "\n\n", ".", "> ", "  ", "# ", "- ", "**", "some words", "😀"])).map("".join)


@given(TEXTS, st.lists(TEXTS, min_size=2, max_size=4), TEXTS)
def test_each_version_is_cut_as_if_it_were_the_first(head, middles, tail):
    pieces = Pieces(_BLOCK_END, str)
    for text in (head + middle + tail for middle in middles):
        assert pieces.of(text) == _BLOCK_END.split(text)


def test_only_the_pieces_around_a_change_are_read_again():
    read = []
    pieces = Pieces(re.compile("\n"), read.append)
    text = "\n".join(f"This is line {number}." for number in range(100))
    pieces.of(text)
    read.clear()
    pieces.of(text.replace("is line 50", "was line fifty"))
    assert read == ["This is line 49.", "This was line fifty.", "This is line 51."]
