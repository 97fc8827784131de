"""Files to records, without Beam.

`formats` turns bytes into grids of cells, `tables` and `notes` find the tables in them, `columns` gives each
column its role, and `assembling` makes the records, with the help of `lectures`, `students` and `masking`.
"""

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
