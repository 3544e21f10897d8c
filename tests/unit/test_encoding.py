import codecs
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from trimreview.encoding import decode, encode_like
from trimreview.errors import Refused, Unreadable
from trimreview.record.items import content_key

SAVED_AS = [
    (b"", "utf-8"),
    (codecs.BOM_UTF8, "utf-8"),
    (b"", "utf-16-le"),
    (b"", "utf-16-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
]
texts = st.text("ab é-\n", max_size=30)
files = st.builds(
    lambda saved, text: saved[0] + f"# Café notes\n{text}".encode(saved[1]),
    st.sampled_from(SAVED_AS),
    st.text("ab é-\r\n", max_size=40),
)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(("mark", "encoding"), SAVED_AS)
def test_an_edit_is_saved_as_the_file_was(mark, encoding, end):
    original = mark + f"café{end}last".encode(encoding)
    assert decode(original) == "café\nlast"
    assert encode_like(original, "café\nnew\nlast") == mark + f"café{end}new{end}last".encode(encoding)


def test_old_lines_keep_their_ends_and_new_ones_take_the_commonest():
    assert encode_like(b"a\r\nb\nc\r\n", "a\nb\nnew\nc\n") == b"a\r\nb\nnew\r\nc\r\n"


def test_bytes_that_are_not_utf8_are_kept():
    assert encode_like(b"\x81\xe9\n", decode(b"\x81\xe9\n") + "x\n") == b"\x81\xe9\nx\n"


def test_pasted_line_ends_become_the_files_own():
    assert encode_like(b"a\n", "a\nb\r\nc\r\n") == b"a\nb\nc\n"


@pytest.mark.parametrize(("original", "text"), [(b"a\n", "a\0\n"), ("a\n".encode("utf-16"), "\udce9")])
def test_text_that_the_file_cannot_hold_is_refused(original, text):
    with pytest.raises(Refused):
        encode_like(original, text)


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", b"\0" * 8])
def test_binary_and_damaged_files_are_unreadable(data):
    with pytest.raises(Unreadable, match="binary"):
        decode(data)


def test_a_long_run_of_returns_is_as_many_lines():
    assert decode(b"\r" * 300_000) == "\n" * 300_000


@pytest.mark.parametrize(("stray", "shown"), [(b"caf\xe9\n", "caf\udce9\n"), (b"green \xe2\x80", "green \udce2\udc80")])
def test_a_stray_byte_changes_no_other_line_and_survives_a_write(stray, shown):
    original = "Jürgen 注文\n".encode() + stray
    assert decode(original) == f"Jürgen 注文\n{shown}"
    assert encode_like(original, f"Zoë →\n{decode(original)}") == "Zoë →\n".encode() + original


def test_an_item_with_such_a_byte_keeps_the_key_that_decisions_stored():
    assert content_key(decode(b"Call the caf\xe9")) == content_key("Call the café")
    assert content_key(decode("Долг".encode("cp1251"))) != content_key(decode("Цель".encode("cp1251")))


@given(st.binary(max_size=40) | files)
def test_whatever_can_be_read_is_saved_back_unchanged_or_refused(data):
    try:
        text = decode(data)
    except Unreadable:
        return
    assert "\r" not in text
    with suppress(Refused):  # as UTF-16 is, when it is cut in half a character
        assert encode_like(data, text) == data


@given(files, texts)
@example(b"a\nb\n\r", "\n\n")
@example(b"a\nb\rc\n", "a\nb\n\nc\n")
def test_an_edit_reads_back_as_it_was_written(original, text):
    assert decode(encode_like(original, text)) == text


@given(files, st.integers(0, 40))
def test_adding_a_line_and_taking_it_out_gives_the_same_bytes(original, at):
    lines = decode(original).split("\n")
    lines.insert(at, "restored")
    assert encode_like(encode_like(original, "\n".join(lines)), decode(original)) == original
