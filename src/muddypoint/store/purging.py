"""Take out of the stored readings whatever the requests to forget cover."""

from contextlib import suppress
from dataclasses import replace

from muddypoint.store import readings, state
from muddypoint.store.filing import Filing
from muddypoint.store.folder import DamagedError, Store
from muddypoint.store.forgotten import Incoming, course_token
from muddypoint.store.history import Entry, History
from muddypoint.store.kept import cache_folder
from muddypoint.store.readings import ReadRow, part_of, read_reading


def as_incoming(filing: Filing, course: str, entry: Entry) -> Incoming:
    """`course` is the entry's name in the tables, which may end with its term."""
    name, rows = entry.part.course, list[ReadRow]()
    with suppress(DamagedError):
        rows = read_reading(filing.store, entry.part.reading)
    term, location = course[len(name) + 2 : -1], filing.places.location(entry.file.place) or ""
    return Incoming(name, term, rows, location, entry.version.digest, filing.vault, is_known=True)


def purge(filing: Filing) -> None:
    """Repeat until no request finds a new linked id or name.

    Mark them applied only after all else is saved.
    """
    store, forgotten, courses = filing.store, filing.forgotten, filing.history.courses()
    while not forgotten.is_applied:
        forgotten.is_applied = True
        for course, entries in courses.items():
            for entry in entries:
                incoming = as_incoming(filing, course, entry) if entry.part.rows else None
                if incoming and len(rows := forgotten.allowed(incoming)) < len(incoming.rows):
                    rewrite(filing, entry, rows)
                    clear_cache(store, course)
                    if not any(version.parts for version in entry.file.versions):
                        entry.file.versions = []
                        filing.erase_name(entry.file)
    for course in courses:
        if any(course_token(course) in request.tokens for request in forgotten.requests.values()):
            for name in store.names("corrections"):
                if state.digest(course) in name:
                    store.delete(name)
    replace(forgotten, is_applied=False).save(store)
    filing.history.has_forgotten = True
    filing.history.save(store)
    sweep(store, filing.history)
    forgotten.save(store)


def rewrite(filing: Filing, entry: Entry, rows: list[ReadRow]) -> None:
    """Put a reading of these rows in the place of the entry's. `sweep` deletes the old one."""
    part = entry.part
    if rows:
        new = part_of(filing.store, filing.vault, part.course, rows)
        part.reading, part.sittings, part.sample = new.reading, new.sittings, new.sample
    else:
        entry.version.parts = [other for other in entry.version.parts if other is not part]
    part.rows = len(rows)


def clear_cache(store: Store, course: str) -> None:
    for name in store.names(cache_folder(course)):
        store.delete(name)


def sweep(store: Store, history: History) -> None:
    """Delete the readings that the saved history does not list, such as those of a run that was killed."""
    listed = {readings.file_name(entry.part.reading) for entry in history.entries()}
    for name in store.names(readings.FOLDER):
        if name.endswith(".parquet") and name not in listed:
            store.delete(name)
