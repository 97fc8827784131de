"""Tell when a file in the inbox has been written to its end."""

import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from muddypoint.store.inbox import InputFile

_TEXT = (".csv", ".tsv", ".txt", ".jsonl", ".ndjson")
# Text that stops in mid-line may be whole, as Google's exports are, but has to stand still for longer.
_MID_LINE_PATIENCE = 2.5


@dataclass(slots=True)
class _Sighting:
    stamp: str
    since: float
    given: bool = False


class Settling:
    """Remembers one stamp for each file that is in the inbox now, and nothing of the others."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._sightings: dict[str, _Sighting] = {}

    def settled(self, files: Iterable[InputFile], now: float) -> list[InputFile]:
        """The files that have just stopped changing. Each version is returned once."""
        earlier, self._sightings, ready = self._sightings, {}, []
        for file in files:
            last = earlier.get(file.path)
            sighting = last if last and last.stamp == file.stamp else _Sighting(file.stamp, now)
            self._sightings[file.path] = sighting
            if not sighting.given and self._is_at_rest(file, now - sighting.since):
                sighting.given = True
                ready.append(file)
        return ready

    def expects_more(self, now: float) -> bool:
        """Whether a file that was seen to change will soon be returned by `settled`."""
        patience = _MID_LINE_PATIENCE * self._seconds
        return any(not one.given and now - one.since < patience for one in self._sightings.values())

    def _is_at_rest(self, file: InputFile, still_for: float) -> bool:
        if still_for < self._seconds:
            return False
        if "://" in file.path:
            return True
        if _is_open_for_writing(file.path):
            return False
        return still_for >= _MID_LINE_PATIENCE * self._seconds or not _stops_in_mid_line(file)


def _stops_in_mid_line(file: InputFile) -> bool:
    with suppress(OSError), Path(file.path).open("rb") as content:
        content.seek(max(0, file.size - 2))
        return file.path.lower().endswith(_TEXT) and not content.read(2).rstrip(b"\0").endswith(
            (b"\n", b"\r")
        )
    return False


def _is_open_for_writing(path: str) -> bool:
    """Linux refuses a read lease on a file that has a writer. It only tells the file's owner, or root."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        with Path(path).open("rb") as file:
            # A writer who comes during the lease sends a signal, by default one that would end this process.
            fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
    except BlockingIOError:
        return _has_local_leases(path)
    except OSError:
        return False
    return False


def _has_local_leases(path: str) -> bool:
    """NFS and SMB refuse leases for reasons of their own, so there a refusal says nothing."""
    with suppress(OSError):
        mounts = [line.split()[1:3] for line in Path("/proc/self/mounts").read_text().splitlines()]
        real = Path(path).resolve()
        _, kind = max(((at, kind) for at, kind in mounts if real.is_relative_to(at)), key=lambda m: len(m[0]))
        return not kind.startswith(("nfs", "cifs", "smb", "ceph"))
    return False
