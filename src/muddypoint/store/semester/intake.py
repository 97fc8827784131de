"""Read one changed file, and work out what its earlier versions left that must now go."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading import FileContents, FileReport, ReadOptions, read_file
from muddypoint.reading.files import read_bytes
from muddypoint.records import Reject, Response
from muddypoint.store import state
from muddypoint.store.copies import Key, by_group, split, to_row
from muddypoint.store.failures import describe
from muddypoint.store.folder import Store
from muddypoint.store.forgotten import Forgotten
from muddypoint.store.merging import Revisit
from muddypoint.store.semester.inbox import InputFile
from muddypoint.store.semester.planning import Share
from muddypoint.store.semester.selection import EVERYTHING, Selection
from muddypoint.store.tables import RESPONSES
from muddypoint.store.versions import NewVersion


class Taken(NamedTuple):
    """`report` is None for a file whose answers are none of this run's business."""

    responses: list[Response]
    rejects: list[Reject]
    report: FileReport | None
    revisits: list[Revisit]
    counts: Counter[str]


@dataclass(frozen=True)
class Intake:
    store: Store
    options: ReadOptions
    key: Pseudonymizer
    selection: Selection = EVERYTHING

    def look(self, file: InputFile) -> Taken:
        """What `take` would read, with nothing written."""
        return self._chosen(self._read(file)[1], Share(file), [])

    def take(self, share: Share) -> Taken:
        """Safe to repeat. A file that cannot be used raises nothing, and takes nothing back."""
        content, contents = self._read(share.file)
        withdrawn = defaultdict(list)
        if contents.report.error is None:
            for key in self._withdrawn(share.file.source, content, contents.responses):
                withdrawn[key[0]].append(key)
        revisits = [
            Revisit(course, source=share.file.source, withdrawn=tuple(sorted(keys)))
            for course, keys in withdrawn.items()
            if share.has_course(course) and self.selection.has_course(course)
        ]
        return self._chosen(contents, share, revisits)

    def _read(self, file: InputFile) -> tuple[bytes, FileContents]:
        key = Forgotten.of(self.store).marking(self.key)
        try:
            # In this order, a file that grows meanwhile is still known to begin with these bytes.
            return read_bytes(file.path), read_file(file.path, self.options, key, file.folder)
        except Exception as error:
            reason = describe(error)
        report = FileReport(file.source, rejects=1, error=reason)
        return b"", FileContents([], [Reject(file.source, None, reason)], report)

    def _chosen(self, contents: FileContents, share: Share, revisits: list[Revisit]) -> Taken:
        courses = {response.course for response in contents.responses}
        mine = set(filter(share.has_course, courses))
        allowed = self._unforgotten(mine, contents.report.source)
        responses, undated = self.selection.choose(
            (response for response in contents.responses if response.course in allowed), self.options
        )
        barred = mine - allowed
        counts = Counter(undated=undated, forgotten=sum(r.course in barred for r in contents.responses))
        if courses and not responses and share.of == 1:
            return Taken([], [], None, revisits, counts)
        return Taken(responses, contents.rejects, contents.report, revisits, counts)

    def _unforgotten(self, courses: set[str], source: str) -> set[str]:
        forgotten = Forgotten.of(self.store)
        return {c for c in courses if not (forgotten.has_course(c) or forgotten.has_folder(c, source))}

    def _withdrawn(self, source: str, content: bytes, responses: list[Response]) -> set[Key]:
        """The groups that must lose this file's rows, although it no longer mentions them."""
        last = state.last_reading(self.store, source) or state.Reading(0, "", [], [])
        keys: set[Key] = {(r.course, r.lecture, r.prompt) for r in responses}
        courses = {key[0] for key in keys}
        # A file that has only grown still holds every row, so a group that it lost was a misreading.
        misread = set(last.groups) - keys if _digest(content[: last.size]) == last.digest else set()
        moved = set(self._relabelled(source, set(last.courses) - courses, responses))
        known = self._unforgotten(courses.union(last.courses), source)
        groups = sorted(key for key in keys | misread if key[0] in known)
        reading = state.Reading(len(content), _digest(content), groups, sorted(known))
        if reading != last:
            state.record_reading(self.store, source, reading)
        return misread | moved

    def _relabelled(self, source: str, lost: set[str], responses: list[Response]) -> Iterator[Key]:
        """The groups of `lost` courses whose answers the file now gives to another course."""
        file = NewVersion([to_row(response) for response in responses if lost], held=())
        for course in lost:
            rows = (row for row in split(self.store.read(RESPONSES, course)) if row.source == source)
            yield from (key for key, old in by_group(rows).items() if file.relabels(old))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
