"""Failures that reach the operator as a sentence naming the cause and the way out."""

import logging


class TrimreviewError(Exception):
    """Something that trimreview cannot do. The message is shown as it is."""


class GitError(TrimreviewError):
    """Git is missing, or a git command failed."""


class NotARepository(GitError):
    """No work tree is around the folder."""


class ConfigError(TrimreviewError):
    """A config file is wrong, or no record was found."""


class NoRecord(ConfigError):
    """The repository has no config, and nothing in it looks like a record."""


class NoPlaces(ConfigError):
    """The operator has listed none."""


class Unreadable(TrimreviewError):
    """A file or object cannot be read as text. The review goes on, and lists it as a problem."""


class Refused(TrimreviewError):
    """A decision was not made, and nothing was changed."""


class NeedsConsent(Refused):
    """A decision that goes ahead only if the operator insists."""


class UnknownId(Refused):
    """No item of this branch has that id."""


class NothingToSignOff(Refused):
    """Every trim in the range is signed off already."""


class NoAnswer(TrimreviewError):
    """A model gave no answer that can be used. The text completes "The model failed: "."""


class NotFetched(Unreadable):
    """Git lacks the object. That has a cure, so it is never waived."""


class Interrupted(TrimreviewError):
    """Long reading gives way to whatever the operator has asked for since."""


def as_failure(error: Exception) -> TrimreviewError:
    if isinstance(error, TrimreviewError):
        return error
    if isinstance(error, OSError):
        return TrimreviewError(str(error))
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return TrimreviewError(f"Unexpected error: {error!r}. Set TRIMREVIEW_DEBUG=1 for a log.")
