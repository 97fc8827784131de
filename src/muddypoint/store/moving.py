"""Recognise a file that was renamed or moved, and a course that was renamed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from muddypoint.errors import MuddypointError
from muddypoint.reading.files import read_bytes
from muddypoint.store.drafts import Draft
from muddypoint.store.folder import DamagedError, Store
from muddypoint.store.history import Entry, File, History, Version
from muddypoint.store.likeness import NEARLY_ALL, Outline, is_renaming
from muddypoint.store.places import Places
from muddypoint.store.readings import read_reading
from muddypoint.store.vault import Vault

# An answer that is in this many files identifies none of them.
_MOST_FILES_PER_ANSWER = 100
_ARCHIVE = re.compile(r"[\W_]*(?:old|archived?|backups?|done|processed|previous)", re.I)


class FileFinder:
    """Looks files up by place, bytes, answers and course. Old entries stay, so callers check each hit."""

    def __init__(self, store: Store, history: History, places: Places, vault: Vault) -> None:
        self._store, self._places, self._vault = store, places, vault
        self._outlines = lru_cache(maxsize=256)(self._read_outline)
        self._is_renamed_folder = cache(self._compare_folders)
        self.by_place: dict[str, File] = {}
        self.by_source: dict[str, File] = {}
        self._by_digest: defaultdict[str, dict[int, File]] = defaultdict(dict)
        self._by_mark: defaultdict[str, dict[int, File]] = defaultdict(dict)
        self._by_course: defaultdict[str, dict[int, File]] = defaultdict(dict)
        for file in history.files:
            self.index(file)

    def index(self, file: File) -> None:
        self.by_place[file.place] = self.by_source[file.source] = file
        for version in file.versions:
            self._by_digest[version.digest][id(file)] = file
            for part in version.parts:
                self._by_course[part.course][id(file)] = file
                for mark in part.sample:
                    self._by_mark[mark][id(file)] = file

    def in_course(self, course: str) -> list[Entry]:
        files = self._by_course.get(course, {}).values()
        return [entry for file in files for entry in _entries(file) if entry.part.course == course]

    def renamed_from(self, new: File, source: str, digest: str, drafts: list[Draft]) -> File | None:
        """The missing file that this one was renamed or moved from, if any."""
        for file in self._by_digest.get(digest, {}).values():
            is_same = (
                file.versions and file.versions[-1].digest == digest and self._places.is_gone(file.place)
            )
            if is_same and self._is_same_export(file, new, drafts):
                return file
        namesake, courses = self.by_source.get(source), {draft.course for draft in drafts}
        if (
            namesake
            and any(e.part.course in courses for e in _entries(namesake))
            and self._places.is_gone(namesake.place)
        ):
            return namesake
        for draft in drafts:
            for entry in (e for e in self._sharing_answers(draft) if self._places.is_gone(e.file.place)):
                old = self._outline(entry)
                # With a different name and no new answers, it could be an older download and not a renamed
                # file.
                is_later = old.shared(draft.outline) < draft.outline.weight
                if old.resembles(draft.outline) and (is_later or _base(entry.file.source) == _base(source)):
                    return entry.file
        return None

    def overwritten_version(self, new: File, digest: str, drafts: list[Draft]) -> tuple[File, Version] | None:
        """A version with these bytes whose place another export has taken."""
        files = self._by_digest.get(digest, {}).values()
        found = (
            (file, version) for file in files for version in file.versions[:-1] if version.digest == digest
        )
        return next((one for one in found if self._is_same_export(one[0], new, drafts)), None)

    def original_course(self, draft: Draft, file: File) -> str:
        """A folder such as "stat101 (1)" or "stat101/old" is no new course if it holds stat101's answers."""
        is_archive = bool(_ARCHIVE.fullmatch(_base(draft.course)))
        for entry in self._sharing_answers(draft):
            course = entry.part.course
            if course != draft.course and entry.version.course_from_path:
                is_elsewhere = entry.file is not file and not self._places.is_gone(entry.file.place)
                is_copy = is_archive or (is_elsewhere and is_renaming(course, draft.course))
                if is_copy and self._is_repeated_in(entry, draft, may_have_more=True):
                    return course
        return draft.course

    def under_other_course_name(self, draft: Draft, file: File, courses: set[str]) -> list[Entry]:
        """The readings, of this file or one that is gone, with the draft's answers in another course."""
        had_course = any(entry.part.course == draft.course for entry in _entries(file))
        own = [
            e
            for e in _entries(file)
            if e.part.course not in courses and self._is_repeated_in(e, draft, had_course)
        ]
        if had_course:
            return own
        others = (
            e for e in self._sharing_answers(draft) if e.file is not file and e.part.course not in courses
        )
        return own + [
            e
            for e in others
            if self._places.is_gone(e.file.place) and self._outline(e).resembles(draft.outline)
        ]

    def rest_of_renamed_course(self, course: str, file: File, old_place: str) -> list[Entry]:
        """The readings that follow `file` to a new course name: its own, and perhaps those of deleted files.

        Those follow if a folder named the course, and no file is left in it.
        """
        rest = self.in_course(course)
        is_misfiled = self._places.folder(old_place) != self._places.folder(file.place)
        if is_misfiled and not self._places.is_folder_gone(old_place):
            return [entry for entry in rest if entry.file is file]
        if all(
            e.version.course_from_path and (e.file is file or self._places.is_gone(e.file.place))
            for e in rest
        ):
            return rest
        return [entry for entry in rest if entry.file is file]

    def _is_same_export(self, old: File, new: File, drafts: list[Draft]) -> bool:
        """Equal bytes are not enough: two students may each hand in a file that says "Nothing"."""
        if any(draft.outline.is_distinctive for draft in drafts):
            return True
        entries = _entries(old)
        if not any(self._outline(entry).shared(draft.outline) for entry in entries for draft in drafts):
            return False
        folders = [self._places.folder(file.place) for file in (old, new)]
        if folders[0] == folders[1]:
            return True
        names = (_base(self._places.location(file.place) or "") for file in (old, new))
        courses = {entry.part.course for entry in entries}
        return len(set(names)) == 1 and (
            courses.isdisjoint(draft.course for draft in drafts) or self._is_renamed_folder(*folders)
        )

    def _compare_folders(self, old: str | None, new: str | None) -> bool:
        """Whether most files of a folder that has gone are in another, and do not all say the same."""
        files = [f for f in self.by_place.values() if f.versions and self._places.folder(f.place) == old]
        found = []
        for file in files if files and self._places.is_folder_gone(files[0].place) else ():
            with suppress(OSError, MuddypointError):
                content = read_bytes(f"{new}/{_base(self._places.location(file.place) or '')}")
                if self._vault.digest(content) == file.versions[-1].digest:
                    found.append(file.versions[-1].digest)
        return len(found) >= NEARLY_ALL * len(files) and len(set(found)) > 1

    def _is_repeated_in(self, entry: Entry, draft: Draft, may_have_more: bool) -> bool:
        """A reading too small to be distinctive must be there in full."""
        old = self._outline(entry)
        shared = old.shared(draft.outline)
        return old.resembles(draft.outline) or (
            0 < shared == old.weight and (may_have_more or shared == draft.outline.weight)
        )

    def _sharing_answers(self, draft: Draft) -> Iterator[Entry]:
        marks = draft.outline.texts.keys() & self._by_mark.keys() if self._by_mark else set()
        marks = {mark for mark in marks if len(self._by_mark[mark]) <= _MOST_FILES_PER_ANSWER}
        files = {key: file for mark in sorted(marks) for key, file in self._by_mark[mark].items()}
        return (e for file in files.values() for e in _entries(file) if not marks.isdisjoint(e.part.sample))

    def _outline(self, entry: Entry) -> Outline:
        return self._outlines(entry.part.reading)

    def _read_outline(self, reading: str) -> Outline:
        with suppress(DamagedError):
            return Outline.of(read_reading(self._store, reading), self._vault)
        return Outline.of([], self._vault)


def _entries(file: File) -> list[Entry]:
    return [Entry(file, version, part) for version in reversed(file.versions) for part in version.parts]


def _base(source: str) -> str:
    return source.replace("\\", "/").rpartition("/")[2]
