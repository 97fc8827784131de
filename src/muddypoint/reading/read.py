"""Read one file, or a caller's own dicts, and report what was made of it."""

import gc
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from muddypoint.errors import MuddypointError
from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading.assembling import assemble
from muddypoint.reading.documents import read_document
from muddypoint.reading.files import Location, file_name, file_size, read_bytes, safe_source, source_name
from muddypoint.reading.folders import CourseFolder, Place, place_of
from muddypoint.reading.formats import FOLDER_SUFFIXES, read_grids
from muddypoint.reading.grid import Grid, grid_of_records
from muddypoint.reading.options import MAX_FILE_BYTES, ReadOptions
from muddypoint.reading.report import FileContents, FileReport
from muddypoint.reading.sheets import find_parts
from muddypoint.reading.submissions import DOCUMENT_SUFFIXES, submission_of
from muddypoint.records import Reject

QUICK_BYTES = 200_000


def read_file(
    path: Location,
    options: ReadOptions,
    pseudonymizer: Pseudonymizer,
    folder: CourseFolder | None = None,
    *,
    with_identities: bool = False,
) -> FileContents:
    """A file that cannot be used raises nothing: it gives one reject, and a report with `error` set."""
    location = os.fspath(path)
    source, place = safe_source(location, pseudonymizer), place_of(location, folder)
    options = _options_for(source_name(location), place, options)
    try:
        with _collector_paused():
            grids = _grids(location, options)
            parts, skipped = find_parts(grids, options)
            del grids
            return assemble(parts, skipped, source, place, pseudonymizer, with_identities)
    except MuddypointError as error:
        return _unusable(source, error)


def why_unusable(path: str, options: ReadOptions) -> str | None:
    """The `error` that `read_file` would report, if quick to tell: a large file is not parsed twice."""
    try:
        if QUICK_BYTES < file_size(path) <= MAX_FILE_BYTES:
            return None
    except MuddypointError as error:
        return str(error)
    return read_file(path, options, Pseudonymizer("not kept")).report.error


def read_records(
    records: Iterable[object],
    source: str,
    options: ReadOptions,
    pseudonymizer: Pseudonymizer,
    *,
    with_identities: bool = False,
) -> FileContents:
    """Read dicts as if they were the lines of a JSONL file called `source`."""
    place = Place(source, source, "")
    try:
        parts, skipped = find_parts([grid_of_records(records)], _options_for(source, place, options))
        return assemble(parts, skipped, source, place, pseudonymizer, with_identities)
    except MuddypointError as error:
        return _unusable(source, error)


def _grids(location: str, options: ReadOptions) -> list[Grid]:
    data, suffix = read_bytes(location), file_name(location).suffix.lower()
    is_table = suffix in FOLDER_SUFFIXES and suffix not in DOCUMENT_SUFFIXES
    if not is_table and (submission := submission_of(source_name(location))):
        return [read_document(data, suffix, submission, options.encoding)]
    return read_grids(data, suffix, options.encoding)


def _options_for(source: str, place: Place, options: ReadOptions) -> ReadOptions:
    """With the table of the course that claims the file, or else that its path names."""
    if not options.courses:
        return options
    if course := options.course_of(source):
        return options.for_course(course).model_copy(update={"course": course})
    names = (place.course(True, False)[0], place.course(False, True)[0], place.folder, *reversed(place.parts))
    return options.for_course(next((name for name in names if options.table_name(name)), ""))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Records hold no cycles, and scanning them again and again as they pile up slows a large file."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _unusable(source: str, error: MuddypointError) -> FileContents:
    return FileContents(
        [], [Reject(source, None, str(error))], FileReport(source, rejects=1, error=str(error))
    )
