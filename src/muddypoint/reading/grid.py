"""The shape that every format is read into."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from numbers import Number

from muddypoint.errors import MuddypointError
from muddypoint.reading.options import MAX_CELLS, MAX_COLUMNS

Row = tuple[str, ...]

# Stands for a list or an object. It only matters in a column that has a role.
NESTED = "\ud800nested"


@dataclass(frozen=True, slots=True)
class Grid:
    """Cells as text. `rows[0]` is row 1, and `unreadable` maps row numbers to reasons.

    `header` is set by formats that name their columns outside the rows, and `name` for a workbook's sheet.
    `is_plain_text` says that each row is one line of a text file.
    """

    rows: list[Row]
    header: Row | None = None
    unreadable: dict[int, str] = field(default_factory=dict)
    name: str = ""
    is_plain_text: bool = False


def filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def grid_of_records(records: Iterable[object]) -> Grid:
    """Line dicts up under their keys, whose case may vary. None is an empty row."""
    columns: dict[str, int] = {}
    names: dict[int, str] = {}
    rows: list[Row] = []
    unreadable = {}
    for number, record in enumerate(records, 1):
        if not isinstance(record, Mapping):
            rows.append(())
            if record is not None:
                unreadable[number] = "not an object with named fields"
            continue
        cells = {columns.setdefault(str(k).strip().lower(), len(columns)): v for k, v in record.items()}
        if len(names) < len(columns):
            names = {columns[str(key).strip().lower()]: cell_text(str(key)) for key in record} | names
        check_size(number, len(columns))
        rows.append(tuple([cell_text(cells.get(index)) for index in range(len(columns))]))
    width = len(columns)
    header = tuple(names[index] for index in range(width))
    return Grid([row and row + ("",) * (width - len(row)) for row in rows], header, unreadable)


def cell_text(value: object) -> str:
    """A typed value as a spreadsheet would show it: 3.0 is "3", and null and NaN are empty."""
    if isinstance(value, str):
        # Half an emoji, left by a tool that cut the text short, cannot be stored as UTF-8.
        return (
            value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple | set | Mapping):
        return NESTED
    if isinstance(value, Number | date) and value != value:
        return ""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, datetime) and value.tzinfo is None and value.time() == time.min:
        return str(value.date())
    return str(value)


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise MuddypointError(f"more than the limit of {MAX_COLUMNS:,} columns")
    if rows * columns > MAX_CELLS:
        raise MuddypointError(f"more than the limit of {MAX_CELLS:,} cells; split the file")
