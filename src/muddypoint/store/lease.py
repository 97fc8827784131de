"""A lock in a bucket: one object that its holder keeps rewriting, and that others take once it stands still.

Every change is a conditional write, and each waiter times the stillness itself, so clocks need not agree.
"""

import json
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from muddypoint.errors import MuddypointError
from muddypoint.reading.buckets import Buckets, ChangedError, Version

SECONDS = 60.0
_RENEWALS = 6
_POLL_SECONDS = 0.5


@contextmanager
def leased(fs: Buckets, path: str, writer: str, on_wait: Callable[[], None]) -> Iterator[None]:
    lease = _Lease(fs, path, writer)
    lease.acquire(on_wait)
    done = threading.Event()
    renewing = threading.Thread(target=lease.renew_until, args=(done,), daemon=True)
    renewing.start()
    try:
        yield
    finally:
        done.set()
        renewing.join()
        # If the lease cannot be released, it expires by itself.
        with suppress(OSError):
            lease.rewrite(held=False)


def holder(fs: Buckets, path: str) -> str | None:
    return _read(fs, path)[0].get("writer")


class _Lease:
    def __init__(self, fs: Buckets, path: str, writer: str) -> None:
        self._fs, self._path, self._writer = fs, path, writer
        self._turn = uuid.uuid4().hex

    def acquire(self, on_wait: Callable[[], None]) -> None:
        seen, since = None, 0.0
        while True:
            state, version = _read(self._fs, self._path)
            if state.get("turn") == self._turn:
                return self._check_server()
            if state.get("writer") is None or (state == seen and time.monotonic() - since > state["seconds"]):
                # The next read tells who won, even if this write's reply is lost.
                with suppress(ChangedError):
                    self._write(version, held=True)
                continue
            if seen is None:
                on_wait()
            if state != seen:
                seen, since = state, time.monotonic()
            time.sleep(_POLL_SECONDS)

    def renew_until(self, done: threading.Event) -> None:
        while not done.wait(SECONDS / _RENEWALS):
            with suppress(OSError):
                self.rewrite(held=True)

    def rewrite(self, *, held: bool) -> None:
        state, version = _read(self._fs, self._path)
        if state.get("turn") == self._turn:
            self._write(version, held=held)

    def _write(self, version: Version | None, *, held: bool) -> None:
        # S3's version is a hash of the content, so the content must never repeat.
        state = {"format": 1, "turn": self._turn, "nonce": uuid.uuid4().hex, "seconds": SECONDS}
        content = json.dumps(state | {"writer": self._writer if held else None})
        self._fs.replace_version(self._path, content.encode(), version)

    def _check_server(self) -> None:
        """Some S3 look-alikes ignore the conditions, which would let two writers both win.

        Google always keeps to them, and would count these tries against its one write a second.
        """
        for stale in (None, '"0"') if self._fs.protocol == "s3" else ():
            with suppress(ChangedError):
                self._write(stale, held=False)
                raise MuddypointError(
                    "this object server ignores conditional writes, so runs could not take turns. "
                    "Upgrade it, or keep the store elsewhere."
                )


def _read(fs: Buckets, path: str) -> tuple[dict[str, Any], Version | None]:
    try:
        content, version = fs.read_versioned(path)
        return dict(json.loads(content)), version
    except FileNotFoundError:
        return {}, None
    except (ValueError, TypeError):
        # The empty lock file of a local store that was copied here.
        return {}, version
