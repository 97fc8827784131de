"""Layouts that only a person types: no header, lectures one under another, a total at the foot."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from muddypoint.reading.cells import is_email, is_figure, is_prose, share
from muddypoint.reading.grid import Row, filled
from muddypoint.reading.lecture_names import is_lecture_heading
from muddypoint.reading.lectures.times import is_timestamp
from muddypoint.reading.people import are_names, could_be_a_name, is_personal_name

MOST = 0.8
_TOTAL = re.compile(r"\s*(?:(?:grand )?totals?|count|sum|average)(?: responses| students)?:?\s*", re.I)


def implied_header(top: Sequence[Row], sheet: str, is_sure: bool) -> Row | None:
    """A header for one column of text beside names, addresses or times. `is_sure`: no row reads like one."""
    rows = [row for row in top if filled(row)]
    width = max(map(len, rows), default=0)
    columns = [[row[index].strip() if index < len(row) else "" for row in rows] for index in range(width)]
    header = tuple(_implied_name(cells, is_sure) for cells in columns)
    if len(rows) < 3 or header.count("response") != 1 or "?" in header:
        return None
    return header if len(filled(header)) > 1 or (is_sure and is_lecture_heading(sheet)) else None


def _implied_name(cells: list[str], is_sure: bool) -> str:
    if not (values := list(filter(None, cells))):
        return ""
    for name, fits in (("email", is_email), ("submitted_at", is_timestamp)):
        if share(fits, values) >= MOST:
            return name if fits(cells[0]) else "?"
    if are_names(values):
        return "name" if is_personal_name(cells[0]) or (is_sure and could_be_a_name(cells[0])) else "?"
    return "response" if share(is_prose, values) >= 0.3 else "?"


def is_sideways(top: Sequence[Row]) -> bool:
    """Whether the students' names run along the top, and the questions down the side."""
    rows = [row for row in top if filled(row)]
    names = filled(rows[0][1:]) if rows else []
    has_questions = len(rows) > 1 and all(row[0].strip().endswith("?") for row in rows[1:])
    return has_questions and len(names) > 2 and share(is_personal_name, names) >= MOST


def turned(rows: Sequence[Row]) -> list[Row]:
    header, *students = zip_longest(*filter(filled, rows), fillvalue="")
    return [("name", *header[1:]), *students]


def stacked_lectures(above: Sequence[Row], rows: Sequence[Row]) -> list[str] | None:
    """Each row's lecture, where rows such as "Lecture 2" divide the table. A divider's own is ""."""
    lecture = next(filter(None, map(_divider, reversed(above))), "")
    if not lecture and not _divider(next(filter(filled, rows), ())):
        return None
    dividers = list(map(_divider, rows))
    if len({lecture, *dividers} - {""}) < 2:
        return None
    lectures = []
    for divider in dividers:
        lecture = divider or lecture
        lectures.append("" if divider else lecture)
    return lectures


def _divider(row: Row) -> str:
    name = row[0].strip().removesuffix(":") if row and not filled(row[1:]) else ""
    # Alone in a column of answers, "Lecture 3 was too fast" is one of them.
    return name if is_lecture_heading(name) else ""


def is_total(row: Row) -> bool:
    cells = filled(row)
    return len(cells) > 1 and bool(_TOTAL.fullmatch(row[0])) and all(map(is_figure, cells[1:]))
