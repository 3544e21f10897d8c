"""The parts behind the front door, for tests and benchmarks that look inside."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from trimreview.checkout.checkout import Checkout
from trimreview.git.place import Place
from trimreview.history.verdict_store import VerdictStore


@contextmanager
def open_parts(folder: Path, config: Path | None = None) -> Iterator[tuple[Checkout, VerdictStore]]:
    checkout = Checkout.open(Place(folder, config=config))
    store = VerdictStore(checkout.documents, checkout.history)
    with closing(checkout.repo), closing(store.cache):
        yield checkout, store
