"""The user's own folders, outside any repository."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from platformdirs import user_config_path, user_data_path, user_state_path

_USUAL = {"config": user_config_path, "data": user_data_path, "state": user_state_path}
_stand_ins: list[Path] = []


def own_folder(kind: Literal["config", "data", "state"]) -> Path:
    return _stand_ins[-1] / kind if _stand_ins else _USUAL[kind]("trimreview")


@contextmanager
def own_folders_in(folder: Path) -> Iterator[None]:
    """Not through XDG variables, which macOS ignores, and which git and a model's tool would follow too."""
    _stand_ins.append(folder)
    try:
        yield
    finally:
        _stand_ins.pop()
