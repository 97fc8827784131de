"""Decide what a run has to do, and cut it into batches that each fit in memory."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from muddypoint.store import state
from muddypoint.store.folder import Store
from muddypoint.store.merging import Revisit
from muddypoint.store.semester.inbox import InputFile
from muddypoint.store.semester.selection import EVERYTHING, Selection
from muddypoint.store.tables import FILES, GROUPS, FileRow

_BYTES_A_RESPONSE = 100
_PACKED = (".parquet", ".xlsx", ".ods", ".gz", ".zip")
_PACKING = 5
# Each share of a large file costs a reading of all of it, so shares are larger than batches.
_BATCHES_A_SHARE = 5


@dataclass(frozen=True, slots=True)
class Share:
    """The courses of a file that fall in one of `of` parts."""

    file: InputFile
    number: int = 0
    of: int = 1

    def has_course(self, course: str) -> bool:
        return self.of == 1 or int(state.digest(course), 16) % self.of == self.number


@dataclass(slots=True)
class Batch:
    """One pipeline's work. `weight` is about its size as CSV, in bytes."""

    shares: list[Share] = field(default_factory=list)
    revisits: list[Revisit] = field(default_factory=list)
    weight: int = 0


def _stamp_for(file: InputFile, selection: Selection) -> str:
    """A file that was taken in part counts as seen only by runs that take the same part."""
    return file.stamp if selection == EVERYTHING else state.digest(file.stamp, repr(selection))


def unseen(store: Store, files: Iterable[InputFile], selection: Selection = EVERYTHING) -> list[InputFile]:
    seen = state.seen(store)
    return [f for f in files if seen.get(state.digest(f.path)) not in (f.stamp, _stamp_for(f, selection))]


def outdated_courses(store: Store, recipe: str, selection: Selection = EVERYTHING) -> dict[str, int]:
    """The courses with an unfinished group or one of another recipe, and how many responses those hold."""
    sizes: dict[str, int] = {}
    for table in store.scan(GROUPS, ["course", "fingerprint", "responses"]):
        for course, fingerprint, responses in zip(*table.to_pydict().values(), strict=True):
            if not (fingerprint or "").startswith(recipe):
                sizes[course] = sizes.get(course, 0) + responses
    return {course: size for course, size in sizes.items() if selection.has_course(course)}


def batches(files: Iterable[InputFile], courses: Mapping[str, int], limit: int, first: int) -> list[Batch]:
    """Weights double from `first` up to `limit`, so that a run that is soon stopped has saved something."""
    planned: list[Batch] = []
    for piece in _pieces(files, courses, limit):
        room = min(limit, first << min(len(planned) - 1, 30)) if planned else 0
        if not planned or planned[-1].weight + piece.weight > room:
            planned.append(Batch())
        planned[-1].shares += piece.shares
        planned[-1].revisits += piece.revisits
        planned[-1].weight += piece.weight
    return planned


class Ledger:
    """Ticks off one run's batches. An unusable file is left for every later run to try again."""

    def __init__(self, store: Store, selection: Selection = EVERYTHING) -> None:
        self._store = store
        self._selection = selection
        self._unusable: set[str] = set()

    def conclude(self, batch: Batch) -> list[FileRow]:
        """Call it once the tables and pages are written. Returns how the files now dealt with were read."""
        rows, stamps = [], {}
        for share in batch.shares:
            source = share.file.source
            if source in self._unusable:
                continue
            read = self._store.read(FILES, source)
            if any(row.error for row in read):
                self._unusable.add(source)
                rows += read
            elif share.number == share.of - 1:
                stamps[share.file.path] = _stamp_for(share.file, self._selection)
                rows += read
        state.mark_seen(self._store, stamps)
        state.clear_pending(self._store, state.pending(self._store))
        return rows


def _pieces(files: Iterable[InputFile], courses: Mapping[str, int], limit: int) -> Iterator[Batch]:
    for file in files:
        weight = max(1, file.size) * (_PACKING if file.path.lower().endswith(_PACKED) else 1)
        parts = math.ceil(weight / (limit * _BATCHES_A_SHARE))
        yield from (Batch([Share(file, number, parts)], [], weight // parts) for number in range(parts))
    for course, responses in sorted(courses.items()):
        yield Batch([], [Revisit(course, outdated=True)], responses * _BYTES_A_RESPONSE)
