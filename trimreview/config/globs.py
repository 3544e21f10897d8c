"""Match paths against the config's globs."""

import fnmatch
import re
from collections.abc import Collection
from functools import lru_cache

from trimreview.record.items import fold

_GLOB_PART = re.compile(r"(?<![^/])\*{2,}+/|\*+|\[[^\]/]{1,100}\]|.", re.DOTALL)


@lru_cache(maxsize=4096)
def compile_glob(pattern: str) -> re.Pattern[str]:
    """Each star takes the least that lets the text after it match, and keeps to that, so no glob can stall."""
    regex, in_star = "(?>", False
    for part in _GLOB_PART.findall(fold(pattern)):
        if part.startswith("**"):
            regex += ")" * in_star + ")(?>" + ("(?:[^/]*+/)*?" if part.endswith("/") else ".*?")
            in_star = False
        elif part == "*":
            regex += ")" * in_star + "(?>[^/]*?"
            in_star = True
        elif part == "?" or len(part) > 1:
            regex += "(?!/)" + fnmatch.translate(part)[:-2]  # without its end anchor
        else:
            regex += re.escape(part)
    return re.compile(regex + r"\Z" + ")" * in_star + ")", re.DOTALL)


def matches(pattern: str, path: str) -> bool:
    """Whether a glob names a path, in any letter case. `**` crosses folders."""
    folded = fold(path)
    return fold(pattern) == folded or bool(may_vary(pattern) and compile_glob(pattern).match(folded))


def matching(pattern: str, folded_paths: Collection[str]) -> list[str]:
    """As `matches`, for many paths at once."""
    exact = [fold(pattern)] if fold(pattern) in folded_paths else []
    return [*exact, *filter(compile_glob(pattern).match, folded_paths)] if may_vary(pattern) else exact


def is_glob(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern


def may_vary(pattern: str) -> bool:
    """Brackets are a set of characters, or else part of a name."""
    return is_glob(pattern) or "[" in pattern
