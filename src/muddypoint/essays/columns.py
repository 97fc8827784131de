"""Find the table of essays in a file, and its columns."""

import re
from dataclasses import replace

from muddypoint.errors import MuddypointError
from muddypoint.reading.files import file_name, read_bytes
from muddypoint.reading.formats import read_grids
from muddypoint.reading.grid import Grid, Row
from muddypoint.reading.options import HEADER_SEARCH_ROWS
from muddypoint.reading.vocabulary import load

_COLUMN_NAMES = load("headers")["essays"]
_STUDENT_NUMBER = re.compile(r"[A-Za-z]?-?\d+")


def essay_grid(location: str) -> Grid:
    suffix = file_name(location).suffix.lower()
    # Excel saves a tab-separated table as .txt, which would otherwise be read as an answer a line.
    grids = read_grids(read_bytes(location), ".csv" if suffix in (".txt", ".text") else suffix)
    found = [grid for grid in grids if _headers(grid)]
    if not found:
        raise MuddypointError("no 'text' column; name the column of essays text or essay")
    if len(found) > 1:
        raise MuddypointError(f"{len(found)} sheets hold essays; put them on one, or save each as a file")
    return _with_student_numbers(found[0])


def _with_student_numbers(grid: Grid) -> Grid:
    """A "student" column gives the ids if nothing else does, and if it holds numbers and no names."""
    start, header = find_header(grid)
    names = list(map(_plain, header))
    if id_header(grid) or "student" not in names:
        return grid
    column = names.index("student")
    cells = [row[column].strip() for row in grid.rows[start:] if column < len(row) and row != header]
    if not all(map(_STUDENT_NUMBER.fullmatch, filter(None, cells))):
        return grid
    renamed = (*header[:column], "student_id", *header[column + 1 :])
    rows = [renamed if row == header else row for row in grid.rows]
    return replace(grid, rows=rows, header=grid.header and renamed)


def id_header(grid: Grid) -> str:
    _, header = find_header(grid)
    column = column_roles(header).get("essay_id")
    return "" if column is None else _plain(header[column])


def find_header(grid: Grid) -> tuple[int, Row]:
    """The index of the first row of essays, and the header."""
    return max(_headers(grid), key=lambda candidate: len(column_roles(candidate[1])))


def _headers(grid: Grid) -> list[tuple[int, Row]]:
    above = [(0, grid.header)] if grid.header is not None else enumerate(grid.rows[:HEADER_SEARCH_ROWS], 1)
    return [(start, row) for start, row in above if "text" in column_roles(row)]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name[:60].casefold())


def column_roles(header: Row) -> dict[str, int]:
    plain = list(map(_plain, header))
    columns = {}
    for role, names in _COLUMN_NAMES.items():
        if name := next((n for n in names.replace("_", "").split() if n in plain), None):
            if plain.count(name) > 1:
                raise MuddypointError(f"more than one '{name}' column; keep one")
            columns[role] = plain.index(name)
    return columns
