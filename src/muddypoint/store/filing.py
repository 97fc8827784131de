"""Put what was read into the history: as a new file, a new version of one, or a version read again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from muddypoint.reading import FileContents, ReadOptions
from muddypoint.records import Response
from muddypoint.store import readings
from muddypoint.store.drafts import Draft, drafts_of
from muddypoint.store.folder import Store
from muddypoint.store.forgotten import Forgotten, Incoming
from muddypoint.store.history import (
    FROM_FILE_NAME,
    FROM_TIMES,
    STATED,
    Declared,
    File,
    History,
    Version,
)
from muddypoint.store.moving import FileFinder
from muddypoint.store.ordering import natural_key
from muddypoint.store.places import Places, short_name
from muddypoint.store.readings import ReadRow, read_reading
from muddypoint.store.terms import split_terms, term_in_path
from muddypoint.store.vault import Vault

LECTURES_FROM = {"file": FROM_FILE_NAME, "times": FROM_TIMES}


@dataclass(frozen=True, repr=False)
class Arrival:
    """One input as it is now. `content` are its bytes, if it has any."""

    place: str
    contents: FileContents
    content: bytes = b""
    declared: Declared = ""
    options: ReadOptions | None = None


class Filing:
    """Changes the history in memory, until `save`.

    `renamed` are the old names of renamed courses, and `left_out` counts the rows that are forgotten.
    """

    def __init__(self, store: Store, vault: Vault, history: History, forgotten: Forgotten) -> None:
        self.store, self.vault, self.history, self.forgotten = store, vault, history, forgotten
        self.places = Places(store, vault)
        self.finder = FileFinder(store, history, self.places, vault)
        self.left_out = 0
        self.renamed: set[str] = set()
        self._maybe_unused: set[str] = set()

    def file_at(self, place: str, source: str) -> File:
        if (file := self.finder.by_place.get(place)) is None:
            self.history.files.append(file := File(place, ""))
            self.finder.index(file)
        if not file.source:
            file.source = short_name(source, self.finder.by_source)
            self.finder.index(file)
        return file

    def erase_name(self, file: File) -> None:
        """Erase the name of a file whose answers are all forgotten, since it may name a forgotten course."""
        self.finder.by_source.pop(file.source, None)
        file.source, file.read_as, file.responses, file.rejects = "", None, 0, []

    def discard(self, file: File) -> None:
        self.erase_name(file)
        del self.finder.by_place[file.place]
        self.history.files = [other for other in self.history.files if other is not file]

    def version_replaced_by(self, place: str, content: bytes) -> Version | None:
        """The last version, if the new one repeats all of it. Such a version need not be kept."""
        file = self.finder.by_place.get(place)
        last = file.versions[-1] if file and file.versions else None
        return last if last and last.size and last.digest == self.vault.digest(content[: last.size]) else None

    def add(self, arrival: Arrival) -> File:
        responses, _, report = arrival.contents
        digest = self.vault.digest(arrival.content) if arrival.content else ""
        drafts = drafts_of(responses, report.identities, self.vault, term_in_path(report.source))
        file, old_place = self._file_of(arrival, digest, drafts)
        drafts = self._allowed(drafts, file, report.source, digest)
        if responses and not drafts:
            return file
        replaced = self.version_replaced_by(file.place, arrival.content)
        if replaced and old_place != file.place and replaced.digest != digest:
            # A file that grew and was renamed may hold a new lecture. Only its earlier version can show which
            # rows.
            replaced = None
        is_from_path = report.course_from == "path"
        for draft in drafts if is_from_path else ():
            draft.course = self.finder.original_course(draft, file)
        self._rename_courses(file, old_place, drafts, replaced)
        parts = [draft.write(self.store, arrival.options) for draft in drafts]
        lectures_from = LECTURES_FROM.get(report.lecture_from, STATED)
        version = Version(
            0, parts, digest, len(arrival.content), lectures_from, is_from_path, arrival.declared
        )
        self._put(file, version, replaced)
        return file

    def append(
        self,
        place: str,
        source: str,
        responses: Sequence[Response],
        identities: Mapping[str, Iterable[str]],
        options: ReadOptions | None = None,
    ) -> File:
        """For a stream, which has no versions. A response with an id that it gave before adds nothing."""
        file = self.file_at(place, source)
        if not file.versions:
            file.versions.append(Version(self.history.next_number(), []))
        parts = file.versions[-1].parts
        for draft in self._allowed(drafts_of(responses, identities, self.vault), file, "", ""):
            old = [part for part in parts if (part.read_under, part.term) == (draft.course, draft.term)]
            held = (row for part in old for row in read_reading(self.store, part.reading))
            rows = {row[:3]: row for row in (*held, *sorted(draft.rows, key=_arrival))}
            self._maybe_unused |= {part.reading for part in old}
            terms = (
                replace(draft, rows=own).write(self.store, options)
                for own in split_terms(list(rows.values()))
            )
            parts[:] = [*(part for part in parts if part not in old), *terms]
        self.finder.index(file)
        return file

    def save(self) -> None:
        self.forgotten.save(self.store)
        self.history.save(self.store)
        if self._maybe_unused:
            for reading in self._maybe_unused - {entry.part.reading for entry in self.history.entries()}:
                self.store.delete(readings.file_name(reading))
        self._maybe_unused = set()

    def _put(self, file: File, version: Version, replaced: Version | None) -> None:
        if replaced:
            self._maybe_unused |= {part.reading for part in replaced.parts}
            version.number, version.vanished = replaced.number, replaced.vanished
            version.declared = version.declared or replaced.declared
            file.versions[-1] = version
        elif version.parts or (file.versions and version.declared == "prune"):
            courses = {part.course for part in version.parts if file.versions}
            others = {entry.file.place for course in courses for entry in self.finder.in_course(course)}
            version.number = self.history.next_number()
            version.vanished = sorted(filter(self.places.is_gone, others))
            file.versions.append(version)
        self.finder.index(file)

    def _file_of(self, arrival: Arrival, digest: str, drafts: list[Draft]) -> tuple[File, str]:
        """The input's record, with the versions that it had under another name, and the place of that."""
        file = self.file_at(arrival.place, arrival.contents.report.source)
        if file.versions or not drafts or self.places.location(file.place) is None:
            return file, file.place
        if earlier := self.finder.renamed_from(
            file, short_name(arrival.contents.report.source), digest, drafts
        ):
            file.versions, earlier.versions = earlier.versions, []
            self.discard(earlier)
            self.erase_name(file)
            self.file_at(file.place, arrival.contents.report.source)
        elif found := self.finder.overwritten_version(file, digest, drafts):
            earlier, version = found
            earlier.versions.remove(version)
            file.versions = [version]
        self.finder.index(file)
        return file, earlier.place if earlier else file.place

    def _allowed(self, drafts: list[Draft], file: File, location: str, digest: str) -> list[Draft]:
        own_courses = {part.course for version in file.versions for part in version.parts}
        for draft in drafts if self.forgotten.requests else ():
            is_known, is_new = draft.course in own_courses, not self.finder.in_course(draft.course)
            incoming = Incoming(
                draft.course, draft.term, draft.rows, location, digest, self.vault, is_known, is_new
            )
            draft.rows = self.forgotten.allowed(incoming)
            self.left_out += len(incoming.rows) - len(draft.rows)
        return [replace(draft) for draft in drafts if draft.rows]

    def _rename_courses(
        self, file: File, old_place: str, drafts: list[Draft], replaced: Version | None
    ) -> None:
        courses = {draft.course for draft in drafts}
        for draft in drafts:
            entries = self.finder.under_other_course_name(draft, file, courses)
            lost = {entry.part.course: entry.version.course_from_path for entry in entries}
            if replaced and len(drafts) == 1:
                lost |= {
                    p.course: replaced.course_from_path for p in replaced.parts if p.course not in courses
                }
            for entry in entries:
                entry.part.course = draft.course
            for course, is_from_path in lost.items():
                rest = self.finder.rest_of_renamed_course(course, file, old_place) if is_from_path else []
                for entry in rest:
                    entry.part.course = draft.course
                entries += rest
                self.renamed.add(course)
                self.forgotten.follow(course, draft.course)
            for entry in entries:
                self.finder.index(entry.file)


def _arrival(row: ReadRow) -> tuple:
    """A sort key, since a Beam collection's elements come in no fixed order."""
    return row.submitted_at.timestamp() if row.submitted_at else 0, natural_key(row.lecture), row[:3]
