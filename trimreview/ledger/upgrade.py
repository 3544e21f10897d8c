"""The only code that knows the formats of earlier releases.

Decisions are read from past commits too, so they are upgraded on reading and never rewritten. Releases 0.1.0 and 0.2.0
both wrote version 1 for most actions, so the fields that are missing tell them apart.
"""

import msgspec
from msgspec import Struct, structs

from trimreview.errors import Unreadable
from trimreview.model.decision import Action, Decision, Wording

FORMAT_VERSION = 3


class _Versioned(Struct):
    version: int


def upgraded(stored: object) -> Decision:
    version = msgspec.convert(stored, _Versioned).version
    if not 1 <= version <= FORMAT_VERSION:
        raise Unreadable(f"it has format {version}, which this release cannot read. Upgrade trimreview")
    decision = msgspec.convert(stored, Decision)
    if version < 3 and decision.action is Action.SIGNOFF:
        decision = structs.replace(decision, watches_decisions=False, accepts_first_config=True)
    return _from_first_release(decision) if version == 1 else decision


def _from_first_release(decision: Decision) -> Decision:
    if decision.action is Action.RESTORE and not decision.pinned:
        written = (Wording(edit.path, key) for edit in decision.edits for key in edit.wrote)
        return structs.replace(decision, pinned=tuple(written))
    if decision.action is Action.SIGNOFF and not decision.config:
        return structs.replace(decision, accepted_until=decision.seconds)
    return decision
