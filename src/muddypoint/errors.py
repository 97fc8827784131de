"""The exceptions that users are meant to see."""

import traceback
from pathlib import Path


class MuddypointError(Exception):
    """A problem the user can fix. The message names the cause and the fix, and holds no student text."""


class SetupError(MuddypointError):
    """A problem that every group would meet, such as a wrong address, so the whole run stops."""


def describe(error: Exception) -> str:
    """Only our own messages are known to quote no student."""
    if isinstance(error, MuddypointError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"unexpected {type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
