"""The labelled histories, and the script that fetches them."""

import csv
import tomllib

from benchmarks.fetch_histories import CORPUS, fetch
from tests.support.commands import PROMISE, Operator, drop
from tests.support.workspace import Workspace


def test_each_file_of_labels_has_a_source_and_holds_only_positions():
    names = {history["name"] for history in tomllib.loads((CORPUS / "histories.toml").read_text())["history"]}
    files = list((CORPUS / "labels").glob("*.csv"))
    assert files and {file.stem for file in files} <= names
    for row in (row for file in files for row in csv.DictReader(file.read_text().splitlines())):
        assert list(row) == ["commit", "path", "start", "end", "truth", "sample", "p", "stands_for"]
        assert len(row["commit"]) == 40 and 0 < int(row["start"]) <= int(row["end"])


def test_a_history_is_fetched_as_it_was_when_it_was_labelled(work, tmp_path_factory):
    folder, at = tmp_path_factory.mktemp("fetched"), drop(work, PROMISE)
    work.commit({"HANDOFF.md": f"- {PROMISE}\n"})
    history = {"name": "one", "source": work.root.name, "at": at[:10], "seat": [{"handoff": ["HANDOFF.md"]}]}
    fetch(history, str(work.root.parent), folder)
    assert Operator(Workspace(folder / "one"), "--config", str(folder / "one.toml")).statuses() == ["open"]
