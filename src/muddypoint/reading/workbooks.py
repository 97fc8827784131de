"""Open workbooks and zip files, within limits that are checked before anything is unpacked."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from muddypoint.errors import MuddypointError
from muddypoint.reading.grid import Grid, cell_text, check_size
from muddypoint.reading.options import MAX_FILE_BYTES, MAX_SHEET_CELLS

ZIP = b"PK\x03\x04"
UNREADABLE = "not a readable workbook or zip file; it may be cut short or damaged"
_OFFICE_97 = b"\xd0\xcf\x11\xe0"
_PROTECTED = "protected by a password; save a copy without one"
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)>')


def is_workbook(data: bytes) -> bool:
    if not data.startswith(ZIP):
        return data.startswith(_OFFICE_97)
    with _opened(data) as archive:
        return any(name.startswith("xl/") or name == "content.xml" for name in archive.namelist())


def read_sheets(data: bytes) -> list[Grid]:
    """The visible sheets that hold anything."""
    import python_calamine as calamine

    if data.startswith(ZIP):
        _check_extents(data)
    elif "EncryptedPackage".encode("utf_16_le") in data:
        raise MuddypointError(_PROTECTED)
    grids = []
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for index, about in enumerate(book.sheets_metadata):
            is_shown = about.visible == calamine.SheetVisibleEnum.Visible
            if is_shown and about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_index(index, load_merged_cells=False)
                if sheet.end:
                    _check_extent(sheet.end[0] + 1, sheet.end[1] + 1)
                    rows = [tuple(map(cell_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                    grids.append(Grid(rows, name=about.name))
    except calamine.PasswordError:
        raise MuddypointError(_PROTECTED) from None
    except (MuddypointError, KeyboardInterrupt, SystemExit):
        raise
    # A damaged file can make the Rust library panic, which is no Exception.
    except BaseException as error:
        raise MuddypointError(UNREADABLE) from error
    if not grids:
        raise MuddypointError("the workbook is empty")
    return grids


def unzip(data: bytes, suffixes: tuple[str, ...]) -> list[tuple[str, bytes]]:
    with _opened(data) as archive:
        names = [n for n in archive.namelist() if n.lower().endswith(suffixes) and "__MACOSX" not in n]
        if not names:
            raise MuddypointError("neither a workbook nor a zip file of CSV files")
        return [(name, archive.read(name)) for name in sorted(names)]


def check_unpacked_size(data: bytes) -> None:
    with _opened(data):
        return


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if any(member.flag_bits & 1 for member in archive.infolist()):
                raise MuddypointError(_PROTECTED)
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise MuddypointError(f"unpacks to more than {MAX_FILE_BYTES // 10**6} MB; split the file")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError) as error:
        raise MuddypointError(UNREADABLE) from error


def _check_extents(data: bytes) -> None:
    """Refuse huge sheets.

    The library allocates the whole rectangle, so one distant cell could take gigabytes.
    """
    with _opened(data) as archive:
        for name in filter(re.compile(r"xl/.*sheet.*\.xml").fullmatch, archive.namelist()):
            rows, letters = 0, set()
            for cell in _FILLED_CELL.finditer(archive.read(name)):
                letters.add(cell[1])
                rows = max(rows, int(cell[2]))
            _check_extent(rows, max(map(_column_number, letters), default=0))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _check_extent(rows: int, columns: int) -> None:
    check_size(1, columns)
    if rows * columns > MAX_SHEET_CELLS:
        raise MuddypointError(
            f"a sheet spans more than the limit of {MAX_SHEET_CELLS:,} cells; save it as CSV"
        )
