"""What differs between two wordings of one thing."""

import random

import pytest

from trimreview.judging.changes import what_changed


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Cap the fee at 15%", "Cap the fee at 50%", "15% became 50%."),
        ("Wait 30 days", "Wait 30 hours", "30 days became 30 hours."),
        ("Dose 0.125 ml", "Dose 125 ml", "0.125 became 125."),
        ("Chill to -18 degrees", "Chill to 18 degrees", "-18 became 18."),
        ("Pay €40", "Pay $40", "€40 became $40."),
        ("Stay on 2.4.1", "Stay on 2.5.0", "2.4.1 became 2.5.0."),
        ("Open at 9am", "Open at 9pm", "9am became 9pm."),
        ("Keep 5 to 10 crates", "Keep 10 to 5 crates", "5 became 10. 10 became 5."),
        ("Reply by Friday", "Reply some day", '"Friday" became "some day".'),
        ("Reply by Friday", "Reply", 'It lost its "Friday".'),
        ("Reply by 3 May", "Reply by 3 June", '"May" became "June".'),
        ("Reply by 2031-04-12", "Reply by 2031-05-13", "2031-04-12 became 2031-05-13."),
        ("Ask Ingrid first", "Ask Tobias first", '"Ingrid" became "Tobias".'),
        ("Ingrid will sign it", "Tobias will sign it", '"Ingrid" became "Tobias".'),
        ("Ask @ingrid first", "Ask first", 'It lost its "@ingrid".'),
        ("Lock the gate", "Do not lock the gate", 'It gained "not".'),
        ("Don’t lock the gate", "Lock the gate", 'It lost its "Don\'t".'),
        ("You must log it", "You should log it", '"must" became "should".'),
        ("鍵を渡さない", "鍵を渡す", 'It lost its "ない".'),
        ("保存三十天", "保存十五天", '"三十天" became "十五天".'),
        ("3월까지 보낸다", "5월까지 보낸다", "3월 became 5월."),
    ],
)
def test_a_changed_detail_is_named(old, new, said):
    assert " ".join(map(str, what_changed(old, new))) == said


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("3. Ask Ingrid for 15% by Friday", "7) Ask Ingrid for\n   15% by Friday"),
        ("- [ ] **Never** pay `$1,000`", "* Never pay _$1000_"),
        ("Read the guide", "Read [the guide](docs/v2/guide-3.md)"),
        ("Keep two keys for 1 hour", "Keep 2 keys for 60 minutes"),
        ("Höchstens 1.500,50 €", "Höchstens 1500,5 Euro"),
        ("Reply by 2031-04-12", "Reply by 12 April 2031"),
        ("Never lock the gate", "Don't lock the gate"),
        ("Ne jamais fermer", "Ne pas fermer"),
        ("Ask Ingrid and Tobias", "Ask Tobias and Ingrid"),
        ("The gate is locked by Ingrid", "Ingrid locks the gate"),
        ("上限は４２度", "上限は42度"),
    ],
)
def test_another_spelling_is_no_change(old, new):
    assert what_changed(old, new) == []


def test_any_text_can_be_compared():
    pieces = [*"0159.,' -/:%$十万一٣²ſİ月", "000", "may ", "ſix ", "fünf ", "dreißig ", "k", "not ", "さん", "2031-"]
    chance = random.Random(1)
    for _ in range(2000):
        old, new = ("".join(chance.choices(pieces, k=8)) for _ in range(2))
        assert bool(what_changed(old, new)) == bool(what_changed(new, old)), (old, new)
