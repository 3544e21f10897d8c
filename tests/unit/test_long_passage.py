from trimreview.judging.cues import Reader
from trimreview.judging.long_passage import LongPassage
from trimreview.judging.words import terms

READER = Reader({})
FILLER = [f"The billing service runs on host h{number}x." for number in range(500)]


def held(sentence, *others):
    return LongPassage(" ".join([*FILLER, *others]), READER).held(READER.sentence(sentence))


def test_a_sentence_is_found_far_down_among_many_that_share_its_words():
    sentence = "The billing service runs on host zebra."
    assert held(sentence, sentence) == terms(sentence)


def test_only_the_two_closest_sentences_answer():
    others = ("Finance wants refunds.", "The figures are for Friday.", "Somebody promised.")
    assert held("Promised finance the refund figures by Friday.", *others) == terms("finance refund figures Friday")


def test_words_that_are_nowhere_are_not_held():
    assert held("Promised finance the refund figures.") == frozenset()
