"""Review what AI agents trimmed from their handoff files."""

import logging
from typing import TYPE_CHECKING, Any

from trimreview.errors import NeedsConsent, Refused, TrimreviewError

if TYPE_CHECKING:
    from trimreview.api import Review, open_review

__all__ = ["NeedsConsent", "Refused", "Review", "TrimreviewError", "open_review"]
__version__ = "0.3.0"

logging.getLogger(__name__).addHandler(logging.NullHandler())


def __getattr__(name: str) -> Any:
    """The core is imported on first use, so that `--help` and shell completion stay quick."""
    if name in ("Review", "open_review"):
        from trimreview import api

        return getattr(api, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
