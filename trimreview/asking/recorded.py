"""Replay what a model once answered, item by item, so that it does not matter how a request is worded today."""

import json
import tomllib
from pathlib import Path

from trimreview.asking.request import Request, Subject


def replay(recording: Path, request: Request) -> str:
    """An item that the model did not read gets no answer."""
    recorded = tomllib.loads(recording.read_text(encoding="utf-8"))
    said = {key: {"fate": "stale", "p": 0} for key in recorded["harmless"]} | recorded["night"]
    if request.is_look_up:
        said |= recorded["look_ups"]
    answers = []
    for name, subject in request.subjects.items():
        if not subject.refs:  # planted, to test a model that is reading now
            answers.append({"item": name, "fate": "lost", "p": 100})
        elif (key := key_of(subject)) in said:
            answers.append({**said[key], "item": name})
    return json.dumps({"answers": answers, "rest": "unread", "waiting": recorded["waiting"]})


def key_of(subject: Subject) -> str:
    """That of its item, which depends only on the item's words."""
    return subject.refs[0].rpartition(" ")[2]
