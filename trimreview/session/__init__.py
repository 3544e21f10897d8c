"""All that the commands and the app may ask of one place."""

from trimreview.session.session import Session

__all__ = ["Session"]
