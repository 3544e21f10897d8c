"""A quick run of the state machine. `benchmarks/nights.py` is the long one."""

import pytest

from tests.support.nights import Nights, play


@pytest.mark.parametrize("seed", range(1, 5))
def test_no_promise_goes_unseen(seed):
    before = Nights.steps["promises accounted for"]
    play(seed, repositories=2)
    assert Nights.steps["promises accounted for"] > before
