"""Summaries of what students write after a lecture."""

import os
from typing import TYPE_CHECKING, Any

from muddypoint.errors import MuddypointError

if TYPE_CHECKING:
    from muddypoint.summarizer.api import summarize

# Importing onnxruntime starts its maker's telemetry unless this is already set. Every command, library call
# and worker imports this module first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = ["MuddypointError", "summarize"]


def __getattr__(name: str) -> Any:
    """Import the model code on first use, so that `muddypoint --help` does not."""
    if name == "summarize":
        from muddypoint.summarizer.api import summarize

        return summarize
    raise AttributeError(f"module 'muddypoint' has no attribute {name!r}")
