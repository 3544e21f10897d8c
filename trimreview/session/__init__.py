"""All that the commands and the app may ask of one place."""

from trimreview.session.writing import UNCOMMITTED, Session, require_committed

__all__ = ["UNCOMMITTED", "Session", "require_committed"]
