"""The store's record of its inputs: each file, its versions, and the readings that they gave.

With the readings, this is the truth from which every table is derived. It is one file, replaced whole.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from muddypoint.store import state
from muddypoint.store.folder import Store
from muddypoint.store.terms import Sitting, term_labels

FILE = "readings/history.json"

# --keep says that a version withdraws nothing, and --prune that it replaces all earlier ones.
Declared = Literal["", "keep", "prune"]
# Where a version's lectures got their names, from the weakest evidence to the strongest.
FROM_FILE_NAME, FROM_TIMES, STATED = range(3)


@dataclass(slots=True)
class Part:
    """One reading, and the course that it belongs to.

    `sittings` give the day and size of each lecture that has times, to tell terms apart.
    `sample` holds digests of a few answers, to find the file again if it is moved.
    `read_under` is the course's name when it was read, on which its pseudonyms depend.
    `withheld` are names in `ignore_columns`, whose questions the reading may hold but the tables must not.
    """

    course: str
    read_under: str
    reading: str
    rows: int
    term: str = ""
    sittings: dict[str, Sitting] = field(default_factory=dict)
    sample: list[str] = field(default_factory=list)
    timezone: str | None = None
    withheld: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Version:
    """`number` orders all the versions of a store. `digest` and `size` are those of the file's bytes.

    `vanished` has the places of its courses' other files that were gone when it came.
    `is_migrated`: it was made from the tables of a format 1 store.
    """

    number: int
    parts: list[Part]
    digest: str = ""
    size: int = 0
    lectures_from: int = STATED
    course_from_path: bool = False
    declared: Declared = ""
    vanished: list[str] = field(default_factory=list)
    is_migrated: bool = False


@dataclass(slots=True)
class File:
    """`place` says where it is: see `Places`. `source` is its name in the tables, or "" if it is forgotten.

    `stamp` is its state when last read, and the rest how that went.
    `courses` are those that an unusable file was probably meant for. `offsets` are a topic's.
    """

    place: str
    source: str
    versions: list[Version] = field(default_factory=list)
    stamp: str = ""
    is_missing: bool = False
    read_as: str | None = None
    responses: int = 0
    rejects: list[tuple[int | None, str]] = field(default_factory=list)
    error: str | None = None
    courses: list[str] = field(default_factory=list)
    offsets: dict[str, int] = field(default_factory=dict)


class Entry(NamedTuple):
    file: File
    version: Version
    part: Part


@dataclass(slots=True)
class History:
    """`matched_settings` are digests of the withholding settings that have fitted some file.

    `has_forgotten` shows that there should be a file of requests to forget, in case that is lost.
    """

    key_fingerprint: str
    files: list[File] = field(default_factory=list)
    last_number: int = 0
    matched_settings: list[str] = field(default_factory=list)
    is_migrating: bool = False
    has_forgotten: bool = False

    @staticmethod
    def load(store: Store) -> "History | None":
        return state.load(
            store, FILE, History, "Or delete it, and the next run starts it again from the tables."
        )

    def save(self, store: Store) -> None:
        state.save(store, FILE, self)

    def next_number(self) -> int:
        self.last_number += 1
        return self.last_number

    def entries(self) -> Iterator[Entry]:
        for file in self.files:
            for version in file.versions:
                yield from (Entry(file, version, part) for part in version.parts)

    def courses(self) -> dict[str, list[Entry]]:
        """Each course of the tables, with its readings in order. A name that spans terms is one a term."""
        by_name, courses = defaultdict(list), defaultdict(list)
        for entry in sorted(self.entries(), key=lambda entry: entry.version.number):
            by_name[entry.part.course].append(entry)
        for name, entries in by_name.items():
            labels = term_labels([(entry.part.term, entry.part.sittings) for entry in entries])
            for entry, label in zip(entries, labels, strict=True):
                courses[f"{name} ({label})" if label else name].append(entry)
        return dict(courses)

    def name_of(self, course: str) -> str:
        """A course's name without its term, as the inputs and the config give it."""
        entries = self.courses().get(course)
        return entries[0].part.course if entries else course
