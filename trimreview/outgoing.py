"""Make text and data fit to leave: reports are mailed, posted and logged, and a cut line may hold a password."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass, replace
from functools import cache
from typing import Any, TypeVar, cast

from trimreview.record.secrets import mask_secrets
from trimreview.wording import visible

_Data = TypeVar("_Data")
_NAMES = frozenset({"id", "commit", "path", "paths", "ref", "repository", "seat", "role", "kind", "fate", "status"})
# A CI runner obeys `::name::` at the start of a line, and `##[name]` or `##vso[name]` anywhere.
_RUNNER_COMMAND = re.compile(r"^[^\S\n]*+:(?=:.*::)|##(?=(?:vso)?\[)", re.MULTILINE | re.IGNORECASE)


def outgoing(text: str) -> str:
    """With no secret, and nothing that a terminal or a CI runner would obey."""
    return _RUNNER_COMMAND.sub(r"\g<0> ", visible(mask_secrets(text)))


def masked(data: _Data) -> _Data:
    """Every string at any depth, but for those that programs use as names."""
    return cast(_Data, _masked(data, "", cache(mask_secrets)))


def json_text(data: object, *, ensure_ascii: bool = True) -> str:
    """Spelt so that a CI runner sees no command. A dataclass's field that is None is left out."""
    text = json.dumps(
        data,
        ensure_ascii=ensure_ascii,
        default=lambda part: {name: value for name, value in vars(part).items() if value is not None},
    )
    return re.sub(r"(?i)##(?=(?:vso)?\[)", r"#\\u0023", text)


def _masked(data: Any, within: str, mask: Callable[[str, str], str]) -> Any:
    if isinstance(data, str):
        return mask(data, within)
    if isinstance(data, list | tuple):
        return type(data)([_masked(part, within, mask) for part in data])
    if isinstance(data, Mapping):
        return {**data, **_changes(data, within, mask)}
    if is_dataclass(type(data)) and (changes := _changes(vars(data), within, mask)):
        return replace(data, **changes)
    return data


def _changes(fields: Mapping[str, Any], within: str, mask: Callable[[str, str], str]) -> dict[str, Any]:
    """The fields beside a `text` may quote a piece of its secret."""
    if isinstance(text := fields.get("text"), str) and mask(text, "") != text:
        within = f"{within}\n{text}"
    changes = {}
    for name, value in fields.items():
        if value and name not in _NAMES and not isinstance(value, int | float):
            new = _masked(value, "" if name == "text" else within, mask)
            if new != value:
                changes[name] = new
    return changes
