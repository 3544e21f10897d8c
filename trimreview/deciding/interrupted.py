"""Put right what an earlier write left behind."""

from trimreview.checkout.checkout import Checkout
from trimreview.git.repo import STORE
from trimreview.git.write.journal import recover
from trimreview.git.write.old_merge_driver import remove_old_merge_driver
from trimreview.git.write.repair import repair_index


def recover_interrupted_write(checkout: Checkout) -> list[str]:
    """Finish or roll back a write that was killed, and repair a decision that an agent's index has lost."""
    remove_old_merge_driver(checkout.repo)
    return [*recover(checkout.repo), *repair_index(checkout.repo, STORE)]
