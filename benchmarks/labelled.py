"""Walk labelled histories, and give each label its items and the context that they are judged in."""

import csv
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from tests import cases
from tests.support.parts import open_parts
from trimreview.config.model import Role
from trimreview.demo.build import build_history
from trimreview.history.trims import deleted_items
from trimreview.judging.context import TrimContext
from trimreview.record.items import Item, Shape, children

CASES = "cases"
_UNDECIDED = 35  # the chance of a loss, where the readings disagreed and gave none


class Label(NamedTuple):
    history: str
    truth: str  # "loss", "harmless" or "either"
    sample: str  # "uniform", "hunted", or CASES
    chance: float
    is_census: bool
    start: int
    end: int
    name: str

    def covers(self, item: Item) -> bool:
        return item.start <= self.end and self.start <= item.end


class Labelled(NamedTuple):
    context: TrimContext
    items: list[Item]
    labels: list[Label]


def labelled_history(file: Path) -> Iterator[Labelled]:
    """`NAME.csv` stands beside the repository `NAME` and its config, `NAME.toml`."""
    name = file.stem
    by_trim: dict[tuple[str, str], list[Label]] = {}
    for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines()):
        chance = {"loss": 1, "harmless": 0, "either": float(row["p"] or _UNDECIDED) / 100}[row["truth"]]
        is_census, start, end = bool(row["stands_for"]), int(row["start"]), int(row["end"])
        label = Label(name, row["truth"], row["sample"], chance, is_census, start, end, name)
        by_trim.setdefault((row["commit"], row["path"]), []).append(label)
    commits = {commit for commit, _ in by_trim}
    for trim, context, items in _trims(file.with_name(name), file.with_name(f"{name}.toml"), commits):
        if trim in by_trim:
            yield Labelled(context, items, by_trim[trim])


def labelled_cases(scratch: Path) -> Iterator[Labelled]:
    """The test suite's cases. Real histories have few of the plain losses that no operator would forgive."""
    for case in (case for case in cases.CASES if len(case["commit"]) == 2):
        build_history(scratch / case["name"], case["commit"])
        for _, context, items in _trims(scratch / case["name"]):
            yield Labelled(context, items, list(_case_labels(case, context, items)))


def _case_labels(case: dict, context: TrimContext, items: list[Item]) -> Iterator[Label]:
    """A parent is judged together with its children, so in a family only the losses are labelled."""
    everything = context.before.items
    families = ([item, *children(everything, everything.index(item))] for item in items)
    related = {item for family in families if family[1:] and _is_a_task(family[0], context) for item in family}
    for item in items:
        is_loss = any(text in " ".join(item.text.split()) for text in case["open"])
        if is_loss or item not in related:
            truth = "loss" if is_loss else "harmless"
            yield Label(CASES, truth, CASES, is_loss, False, item.start, item.end, case["name"])


def _is_a_task(item: Item, context: TrimContext) -> bool:
    return item.shape is not Shape.HEADING or context.role is not Role.HANDOFF


def _trims(
    folder: Path, config: Path | None = None, commits: Collection[str] = ()
) -> Iterator[tuple[tuple[str, str], TrimContext, list[Item]]]:
    with open_parts(folder, config) as (checkout, store):
        documents, history = checkout.documents, checkout.history
        for commit in (commit for commit in history.ids if commit in commits or not commits):
            for trim in store.trims(history, commit):
                context = store.contexts.build(history, trim, documents.files(trim.parent), documents.files(commit))
                yield (commit, trim.path), context, deleted_items(documents, trim)
