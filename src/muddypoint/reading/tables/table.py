"""A grid's rows under its header, as named columns."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import itemgetter
from typing import Self

from muddypoint.errors import MuddypointError
from muddypoint.reading.grid import Grid, Row, check_size, filled
from muddypoint.reading.names import is_prompt_line, role_of
from muddypoint.reading.notes import read_notes
from muddypoint.reading.options import HEADER_SEARCH_ROWS
from muddypoint.reading.platforms import GENERAL, Platform, find_platform
from muddypoint.reading.tables.brightspace import by_submission
from muddypoint.reading.tables.header import find_header, header_votes
from muddypoint.reading.tables.subheaders import Heading, read_headings
from muddypoint.reading.tables.typed import implied_header, is_sideways, is_total, stacked_lectures, turned
from muddypoint.reading.vocabulary import plain

NO_ANSWERS = "no 'response' column, and no question with free-text answers"


@dataclass(frozen=True, slots=True)
class Column:
    heading: Heading
    cells: Sequence[str] = field(repr=False)

    @property
    def name(self) -> str:
        return self.heading.name


@dataclass(frozen=True, slots=True)
class Table:
    """`numbers` and `widths` give each row's number and its count of cells. `rejects` are rows left out.

    `is_typed` is false for formats that only programs write, where an empty cell never means "as above".
    """

    sheet: str
    platform: Platform
    title: str
    columns: list[Column]
    numbers: Sequence[int]
    widths: Sequence[int]
    rejects: dict[int, str]
    is_typed: bool

    def only(self, keep: Sequence[bool]) -> Self:
        columns = [Column(column.heading, list(compress(column.cells, keep))) for column in self.columns]
        numbers, widths = list(compress(self.numbers, keep)), list(compress(self.widths, keep))
        return dataclasses.replace(self, columns=columns, numbers=numbers, widths=widths)


def find_tables(grid: Grid, header_row: int | None = None) -> list[Table]:
    if grid.header is not None:
        return [_table(grid, grid.header, 0, len(grid.rows))]
    if header_row:
        if header_row > len(grid.rows):
            raise MuddypointError(f"header_row is {header_row}, but there are only {len(grid.rows)} rows")
        return [_table(grid, grid.rows[header_row - 1], header_row, len(grid.rows))]
    if grid.is_plain_text:
        return [_notes(grid)]
    if polls := _polls(grid):
        return polls
    top = grid.rows[:HEADER_SEARCH_ROWS]
    if (
        is_sideways(top)
        and len(grid.rows) == len(top)
        and not any(map(role_of, next(filter(filled, top))[1:]))
    ):
        return find_tables(dataclasses.replace(grid, rows=turned(top)), header_row=1)
    index = find_header(top)
    # A first answer can read like a question, and the name beside it must not become a header.
    is_unsure = index is None or header_votes(top[index], top[index + 1 :]) <= 0
    if is_unsure and (implied := implied_header(top, grid.name, index is None)):
        return [_table(grid, implied, 0, len(grid.rows))]
    if index is None:
        # The cells found are not quoted: without a header they are a student's words.
        raise MuddypointError(f"{NO_ANSWERS}; add a header such as 'response', or give --header-row")
    return [_table(grid, grid.rows[index], index + 1, len(grid.rows), _question_in(grid.rows[:index]))]


def _notes(grid: Grid) -> Table:
    header, rows, numbers = read_notes([row[0] for row in grid.rows])
    headings = [Heading(name, is_free_text=True if name == "response" else None) for name in header]
    return Table(
        grid.name, GENERAL, "", _columns(headings, rows), numbers, [len(header)] * len(rows), {}, False
    )


def _columns(headings: list[Heading], rows: Sequence[Row]) -> list[Column]:
    return [Column(heading, list(map(itemgetter(i), rows))) for i, heading in enumerate(headings)]


def _polls(grid: Grid) -> list[Table]:
    """Poll Everywhere puts a tally of every answer above each poll's own rows."""
    tally = ("summary", "resultssummary")
    if not any(plain("".join(row)) in tally for row in grid.rows[:10]):
        return []
    marks = [plain(cells[0]) if len(cells := filled(row)) == 1 else "" for row in grid.rows]
    tallies = [index for index, mark in enumerate(marks) if mark in tally]
    tables, above = [], 0
    for start, end in zip(tallies, [*tallies[1:], len(marks)], strict=True):
        title = _question_in(grid.rows[above:start], marked=len(tallies) == 1)
        while end < len(marks) and end > start and len(filled(grid.rows[end - 1])) < 2:
            end -= 1
        above = end
        if "individualresults" in marks[start:end]:
            first = marks.index("individualresults", start) + 1
            if (index := find_header(grid.rows[first:end][:HEADER_SEARCH_ROWS])) is not None:
                tables.append(_table(grid, grid.rows[first + index], first + index + 1, end, title))
    return tables


def _question_in(titles: Sequence[Row], marked: bool = True) -> str:
    lines = [cells[-1] for row in titles if 1 <= len(cells := filled(row)) <= 2]
    asked = [line for line in lines if line.endswith("?") or (is_prompt_line(line) and line.count(" ") > 3)]
    return next(reversed(asked or ([] if marked else lines[:1])), "")


def _table(grid: Grid, header: Row, start: int, end: int, title: str = "") -> Table:
    check_size(end - start, len(header))
    if [plain(name) for name in filled(header)][:2] == ["response", "count"]:
        raise MuddypointError("a tally of answers, not a row for each; export the individual responses")
    platform = find_platform(header)
    below = [] if grid.header is not None else grid.rows[start : min(end, start + 4)]
    headings, extra = read_headings(header, below, platform)
    platform = find_platform(heading.name for heading in headings) if not platform.name else platform
    # Files that were joined end to end repeat their header.
    repeated = [header, *below[:extra]] if grid.header is None and len(header) > 1 else []
    start, width = start + extra, len(header)
    rows, numbers = grid.rows[start:end], range(start + 1, end + 1)
    rejects = {number: reason for number, reason in grid.unreadable.items() if start < number <= end}
    widths = list(map(len, rows))
    for index in [index for index, found in enumerate(widths) if found != width]:
        if rows[index] == ("```",):  # The end of a table that was copied from a chat.
            rows[index] = ()
        if any(map(str.strip, rows[index][width:])):
            # Cells that have slipped out of their columns could put a name where an answer belongs.
            advice = "put quotes around text that holds the separator"
            rejects[numbers[index]] = f"{widths[index]} cells under a header of {width}; {advice}"
        rows[index] = (rows[index] + ("",) * width)[:width] if filled(rows[index]) else ("",) * width
    for index, heading in enumerate(headings):
        for pattern, reason in platform.exclusions(heading.name).items():
            matches = re.compile(rf"\s*(?:{pattern})\s*", re.IGNORECASE).fullmatch
            rejects |= {n: reason for n, row in zip(numbers, rows, strict=True) if matches(row[index])}
    if grid.header is None and not platform.name:
        feet = zip(numbers[-3:], rows[-3:], strict=True)
        rejects |= {number: "a total, not a student's answer" for number, row in feet if is_total(row)}
        has_lectures = "lecture" in map(role_of, header)
        if not has_lectures and (lectures := stacked_lectures(grid.rows[:start], rows)):
            headings, repeated = [*headings, Heading("lecture")], [*repeated, header]
            pairs = zip(rows, lectures, strict=True)
            rows = [(*row, name) if name and any(row) and row not in repeated else () for row, name in pairs]
    keep = [
        n not in rejects and any(row) and row not in repeated for n, row in zip(numbers, rows, strict=True)
    ]
    kept: Sequence[int] = numbers
    if not all(keep):
        rows, kept = list(compress(rows, keep)), list(compress(numbers, keep))
        widths = list(compress(widths, keep))
    if platform.name == "D2L Brightspace":
        headings, rows, kept = by_submission(headings, rows, kept)
        widths = [len(headings)] * len(rows)
    return Table(
        grid.name, platform, title, _columns(headings, rows), kept, widths, rejects, grid.header is None
    )
