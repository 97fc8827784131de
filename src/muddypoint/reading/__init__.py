"""Files to records, without Beam: bytes -> grid of cells -> header -> a role for each column -> records."""

from muddypoint.reading.files import find_files, safe_source, source_name
from muddypoint.reading.options import ReadOptions
from muddypoint.reading.read import read_file, read_records
from muddypoint.reading.report import FileContents, FileReport

__all__ = [
    "FileContents",
    "FileReport",
    "ReadOptions",
    "find_files",
    "read_file",
    "read_records",
    "safe_source",
    "source_name",
]
