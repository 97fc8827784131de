"""The exceptions that users are meant to see."""

import difflib
import traceback
from collections.abc import Iterable
from pathlib import Path


class MuddypointError(Exception):
    """A problem the user can fix. The message names the cause and the fix, and holds no student text."""


class SetupError(MuddypointError):
    """A problem that every group would meet, such as a wrong address, so the whole run stops."""


def nearest_hint(name: str, known: Iterable[str], most: int = 1) -> str:
    """The end of a message about an unknown name, such as "; the nearest is 'STAT 101'"."""
    by_folded = {other.casefold(): other for other in sorted(known)}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=most, cutoff=0)
    names = ", ".join(repr(by_folded[other]) for other in nearest)
    return f"; the nearest {'is' if len(nearest) == 1 else 'are'} {names}" if nearest else ""


def describe(error: Exception) -> str:
    """Only our own messages are known to quote no student."""
    if isinstance(error, MuddypointError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"unexpected {type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
