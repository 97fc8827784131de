"""Split CSV and its relatives into cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

from muddypoint.reading.grid import Grid, Row, filled
from muddypoint.reading.names import role_of
from muddypoint.reading.options import HEADER_SEARCH_ROWS, MAX_FILE_BYTES
from muddypoint.reading.tables.header import find_header, header_score, is_table

_UNCLOSED = "a quotation mark is opened and not closed; the file may be cut short"
_DELIMITERS = ",\t;|"
_CELL = {d: re.compile(f'[{d}]((?:"[^"]*"|[^{d}])*)') for d in _DELIMITERS}


def split_delimited(data: bytes, encoding: str, may_be_lines: bool = False) -> Grid:
    """With `may_be_lines`, text that has no table's header is a row a line."""
    # The module's own limit of 128 kB would cut a long answer's row in two.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    delimiter, header, has_columns = _find_delimiter(data, encoding)
    if may_be_lines and (len(header) < 2 or not (any(map(role_of, header)) or has_columns)):
        return Grid([(line.rstrip("\r\n"),) for line in _text(data, encoding)], is_plain_text=True)
    padded = len(header) > 1 and all(name.startswith(" ") for name in header[1:])
    unreadable = {}
    try:
        lines = _text(data, encoding)
        rows = list(map(tuple, csv.reader(lines, delimiter=delimiter, skipinitialspace=padded, strict=True)))
    except csv.Error:
        mended = list(_rows(data, encoding, delimiter, padded))
        unreadable = {number: _UNCLOSED for number, row in enumerate(mended, 1) if row is None}
        rows = [row or () for row in mended]
    if len(header) == 1:
        # With one column nothing is separated, so a comma is part of the answer.
        rows = [(delimiter.join(row).rstrip(delimiter),) if len(row) > 1 else row for row in rows]
    elif _is_cut_short(rows) and not data.rstrip(b"\0").endswith((b"\n", b"\r")):
        unreadable[len(rows)] = "the file ends in the middle of this row; it may be cut short"
    return Grid(rows, unreadable=unreadable)


def _is_cut_short(rows: list[Row]) -> bool:
    """Whether the last row was cut off. A short row shows that only if all the others have every cell."""
    widths = set(map(len, rows[-20:-1]))
    return len(rows) > 3 and len(widths) == 1 and len(rows[-1]) < widths.pop() and any(rows[-1])


def _find_delimiter(data: bytes, encoding: str) -> tuple[str, Row, bool]:
    """The delimiter that gives the likeliest header.

    Counting delimiters fails on prose, which has many commas.
    """
    candidates = []
    for delimiter in _DELIMITERS:
        top = [row or () for row in islice(_rows(data, encoding, delimiter, False), HEADER_SEARCH_ROWS)]
        index = find_header(top)
        header = () if index is None else top[index]
        # A comma in a lone question splits it too, but leaves a space at the start of the next cell.
        table = is_table(top[index or 0 :])
        is_split = len(filled(header)) > 1 and (
            table or all(map(role_of, filled(header)[:2])) or _is_even(top[index:], header)
        )
        merit = (header_score(header) if is_split else 0, table, bool(header), header_score(header))
        is_sentence = not is_split and len(header) > 1 and all(cell[:1] == " " for cell in header[1:])
        candidates.append((merit, delimiter, (delimiter.join(header),) if is_sentence else header, table))
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _is_even(rows: list[Row], header: Row) -> bool:
    """Whether every row has the header's number of cells, even if most are empty."""
    return len(rows) > 2 and all(len(row) == len(header) for row in rows if row)


def _text(data: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace", newline="")


def _rows(data: bytes, encoding: str, delimiter: str, padded: bool) -> Iterator[Row | None]:
    """Parse the rows so that a stray quotation mark spoils at most its own line, and not those after it."""
    file = _text(data, encoding)
    row_lines: list[str] = []
    retry: list[str] = []

    def lines() -> Iterator[str]:
        while line := retry.pop() if retry else file.readline():
            row_lines.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(lines(), delimiter=delimiter, skipinitialspace=padded, strict=True):
                row_lines.clear()
                yield tuple(row)
            return
        except csv.Error:
            yield _typed_row(row_lines[0], delimiter)
            retry.extend(reversed(row_lines[1:]))
            row_lines.clear()


def _typed_row(line: str, delimiter: str) -> Row | None:
    """A line whose quotation marks are a person's own, as in: "CLT" was unclear."""
    if line.count('"') % 2:
        return None
    return tuple(map(_unquote, _CELL[delimiter].findall(delimiter + line.rstrip("\r\n"))))


def _unquote(cell: str) -> str:
    bare = cell.strip()
    return bare[1:-1].replace('""', '"') if len(bare) > 1 and bare[0] == bare[-1] == '"' else cell
