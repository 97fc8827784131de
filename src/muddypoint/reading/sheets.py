"""Choose the tables of a file that hold answers, each with the options that apply to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from muddypoint.errors import MuddypointError
from muddypoint.reading.columns.layout import Layout, course_column, find_layout
from muddypoint.reading.grid import Grid
from muddypoint.reading.lecture_names import names_a_lecture
from muddypoint.reading.options import ReadOptions
from muddypoint.reading.tables.table import Table, find_tables
from muddypoint.reading.vocabulary import load, plain

_TEACHERS_SHEETS = re.compile(load("headers")["files"]["teachers_sheets"])


class Part(NamedTuple):
    table: Table
    layout: Layout
    options: ReadOptions


def find_parts(grids: list[Grid], options: ReadOptions) -> tuple[list[Part], list[str]]:
    """The usable tables, and the names of the sheets that were passed over."""
    parts, errors = [], []
    for grid in _chosen(grids, options.sheet):
        try:
            tables = [
                pair for table in find_tables(grid, options.header_row) for pair in _split(table, options)
            ]
        except MuddypointError as error:
            errors.append(error)
            continue
        for table, own in tables:
            try:
                parts.append(Part(table, find_layout(table, own), own))
            except MuddypointError as error:
                # Report a wrong option for one course, even if the other courses can be read.
                if own is not options:
                    raise
                errors.append(error)
    if not parts:
        raise errors[0]
    parts = [part for part in parts if not _is_teachers_sheet(part)] or parts
    parts = _without_copies(parts)
    best = max(parts, key=lambda part: part.table.platform.sheet_priority).table
    if best.platform.sheet_priority:
        return [part for part in parts if part.table.sheet == best.sheet], []
    read = {part.table.sheet for part in parts}
    return parts, [] if options.sheet else [grid.name for grid in grids if grid.name not in read]


def _is_teachers_sheet(part: Part) -> bool:
    headers = {plain(part.table.columns[question.index].name) for question in part.layout.questions}
    has_only_notes = headers <= {"note", "notes", "remarks"} and not names_a_lecture(part.table.sheet)
    return has_only_notes or bool(_TEACHERS_SHEETS.fullmatch(plain(part.table.sheet)))


def _without_copies(parts: list[Part]) -> list[Part]:
    """A sheet whose submission times all recur on a longer or earlier one is someone's working copy of it."""
    kept: list[Part] = []
    seen: dict[str, str] = {}
    for part in sorted(parts, key=lambda part: -len(part.table.numbers)) if len(parts) > 1 else []:
        sheet = part.table.sheet
        times = [cell for column in part.layout.time[:1] for cell in column.cells if ":" in cell]
        is_copy = len(set(times)) > 2 and all(seen.get(time, sheet) != sheet for time in times)
        if not is_copy or names_a_lecture(sheet) or not part.table.platform.name:
            kept.append(part)
            seen |= dict.fromkeys(times, sheet)
    return [part for part in parts if not kept or any(part is other for other in kept)]


def _chosen(grids: list[Grid], sheet: str | None) -> list[Grid]:
    if sheet is None or not grids[0].name:
        return grids
    if chosen := [grid for grid in grids if grid.name.strip().casefold() == sheet.strip().casefold()]:
        return chosen
    raise MuddypointError(
        f"sheet must be one of {', '.join(repr(grid.name) for grid in grids)}; got {sheet!r}"
    )


def _split(table: Table, options: ReadOptions) -> Iterator[tuple[Table, ReadOptions]]:
    """The rows of each course that has options of its own, and then the rest."""
    column = course_column(table, options) if options.courses and not options.course else None
    cells = column.cells if column else []
    tables = {cell: options.table_name(cell.strip()) for cell in set(cells)}
    special = sorted(set(filter(None, tables.values())))
    for course in special:
        yield table.only([tables[cell] == course for cell in cells]), options.for_course(course)
    if not special:
        yield table, options
    elif None in tables.values():
        yield table.only([tables[cell] is None for cell in cells]), options
