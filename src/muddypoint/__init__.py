"""Summaries of what students write after a lecture."""

from typing import TYPE_CHECKING, Any

from muddypoint.errors import MuddypointError

if TYPE_CHECKING:
    from muddypoint.summarizer.api import summarize

__all__ = ["MuddypointError", "summarize"]


def __getattr__(name: str) -> Any:
    """Import the model code on first use, so that `muddypoint --help` does not."""
    if name == "summarize":
        from muddypoint.summarizer.api import summarize

        return summarize
    raise AttributeError(f"module 'muddypoint' has no attribute {name!r}")
