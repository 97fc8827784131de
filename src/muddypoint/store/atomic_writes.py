"""Replace a file atomically, and only while this writer holds the store: `check_turn` raises otherwise."""

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from muddypoint.errors import MuddypointError

if TYPE_CHECKING:
    from muddypoint.reading.buckets import Buckets

_TRIES = 8


def write_file(path: Path, content: bytes, drafts: Path, check_turn: Callable[[], None]) -> None:
    draft = drafts / f"{uuid.uuid4().hex}.tmp"
    for folder in (drafts, path.parent):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        # A writer who takes over after this check clears the drafts, so the rename fails.
        check_turn()
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_object(fs: "Buckets", path: str, content: bytes, check_turn: Callable[[], None]) -> None:
    """Conditional, so that a writer who stalls after the check cannot undo its successor's work."""
    from muddypoint.reading.buckets import ChangedError

    for _ in range(_TRIES):
        version = fs.version(path)
        check_turn()
        with suppress(ChangedError):
            return fs.replace_version(path, content, version)
    raise MuddypointError(f"something else keeps changing {fs.unstrip_protocol(path)}")
