"""Find the header among a grid's first rows."""

import re
from collections.abc import Sequence

from muddypoint.reading.cells import is_email, is_figure, is_nothing, is_prose, share
from muddypoint.reading.grid import Row, filled
from muddypoint.reading.lecture_names import is_lecture_heading
from muddypoint.reading.lectures.times import is_timestamp
from muddypoint.reading.names import ADDRESSES_STUDENTS, has_header_word, is_prompt_line, is_question, role_of
from muddypoint.reading.people import (
    ORDINARY_NAMES,
    are_names,
    could_be_a_name,
    has_given_name,
    is_personal_name,
    is_term,
)
from muddypoint.reading.platforms import GENERAL, GOOGLE_FORMS, find_platform
from muddypoint.reading.vocabulary import words_of
from muddypoint.text.words import STOP_WORDS

_FIRST_PERSON = re.compile(r"\b(?:I|i|me|my|My)\b")
_is_word_with_digit = re.compile(r"[^\s\d]*\d\S*").fullmatch
_ENDS_OF_HEADERS = ("?", "？", "؟", ":", "：")


def find_header(top: Sequence[Row]) -> int | None:
    """The index of the header. With none, the first row holds a student's words, and must name nothing.

    It is the first row that spans the table, unless that row is like the ones under it or a later one names
    the columns.
    """
    rows = [(index, cells) for index, row in enumerate(top) if (cells := filled(row))]
    widest = max((len(cells) for _, cells in rows), default=0)
    has_columns = is_table(top)
    lone = None if has_columns else _lone_header(rows)
    first: tuple[int, int] | None = None
    named = [(len(cells), sum(role_of(cell) is not None for cell in cells)) for _, cells in rows[:12]]
    for place, (index, cells) in enumerate(rows):
        known = sum(role_of(cell) is not None for cell in cells)
        # A report may begin with a smaller table about the meeting.
        is_preamble = any(size > len(cells) and count > max(2, known) for size, count in named[place:])
        if len(cells) == 1 or is_preamble or _is_label_and_value(cells):
            continue
        # A comma splits an answer such as "In class, the proof was hard" into what looks like two headers.
        if (
            place
            and not has_columns
            and any(cell[:1] == " " and is_prose(cell[1:]) for cell in top[index][1:])
        ):
            continue
        is_wide = len(cells) >= widest * 0.6
        if lone is not None and index > lone and known < 2:
            continue
        if find_platform(cells) not in (GENERAL, GOOGLE_FORMS) and not any(map(is_email, cells)):
            return index
        if not (is_wide or known >= 2):
            continue
        votes = header_votes(top[index], top[index + 1 :])
        if known and votes > (max(first[1], 0) if first else 0):
            return index
        if is_wide and (not first or (votes > max(first[1], 1) and not filled(top[index - 1]))):
            first = index, votes
    if lone is not None:
        return lone
    if first and first[1] >= 0 and (has_columns or first[1] > 0):
        return first[0]
    return next((index for index, cells in rows[:6] if len(cells) == 1 and _is_half_header(top, index)), None)


def _is_half_header(top: Sequence[Row], index: int) -> bool:
    """Over a first column of names or row numbers, the header may be left out."""
    row, below = top[index], [other for other in top[index + 1 :] if filled(other)]
    is_numbered = share(is_figure, [other[0] for other in below]) >= 0.8
    return not row[0].strip() and (
        is_prompt_line(filled(row)[0]) or (is_numbered and header_votes(row, below) >= -1)
    )


def header_votes(row: Row, below: Sequence[Row]) -> int:
    """Above zero if a row's cells read like names for the cells under them, and below if like data."""
    # Cut to a length that keeps patterns quick.
    rest = [[cell.strip()[:300] for cell in other] for other in below if other != row]
    return sum(
        _vote(cell.strip(), [other[i] for other in rest if i < len(other) and other[i]], row)
        for i, cell in enumerate(row)
        if cell.strip()
    )


def _vote(cell: str, column: list[str], row: Row) -> int:
    if is_email(cell) or is_timestamp(cell):
        return -6
    if cell in column or is_nothing(cell):
        return -2
    if role_of(cell):
        return 3
    if is_figure(cell):
        return -2 if share(is_figure, column) > 0.5 and not is_lecture_heading(cell) else 0
    if share(_is_datum, column) >= 0.8:
        # A cell such as "s17" above "s18" and "s19" is data, not a header.
        return -2 if re.search(r"\d", cell) and len(cell) in map(len, column) and " " not in cell else 2
    if not has_header_word(cell) and (vote := _as_a_name(cell, column, row)):
        return vote
    # A header stands above a few repeating values, and is not one of them.
    if len(column) > 3 and len(set(column)) <= len(column) / 2 and not is_prose(cell):
        return 2
    if cell.endswith(_ENDS_OF_HEADERS) and not cell[0].islower():
        return 2 if is_prompt_line(cell) or cell[-1] in ":：" or not _FIRST_PERSON.search(cell) else 0
    if is_prose(cell):
        return -1 if cell[0].islower() or _FIRST_PERSON.search(cell) else int(is_prompt_line(cell))
    return int(share(is_prose, column) >= 0.5 or is_lecture_heading(cell))


def _as_a_name(cell: str, column: list[str], row: Row) -> int:
    """Above a column of names, a name votes for data, and a word such as "Pupil" for a header."""
    if has_given_name(cell) or (is_personal_name(cell) and share(is_personal_name, column) >= 0.5):
        return -3 if share(is_prose, column) < 0.5 else 0
    if not (could_be_a_name(cell) and are_names(column)):
        return 0
    if is_term(cell) and cell.lower() not in ORDINARY_NAMES:
        return 2
    # In an English row, a label would be an English word.
    is_english = share(STOP_WORDS.__contains__, words_of(" ".join(row)).split()) > 0.2
    return -3 if is_english and not any(map(is_prompt_line, row)) else 0


def _is_datum(cell: str) -> bool:
    return any(fits(cell) for fits in (is_figure, is_email, _is_word_with_digit, is_timestamp))


def header_score(row: Row) -> int:
    """How many of a row's cells make sense as headers."""
    return sum(2 if role_of(cell) else is_question(cell) for cell in filled(row))


def is_table(rows: Sequence[Row]) -> bool:
    """Whether most rows fill several columns. A cell that starts with a space follows a comma in prose."""
    counts = [sum(cell[:1].strip() != "" for cell in row) for row in rows if any(row)]
    return len(counts) > 1 and sum(count > 1 for count in counts) > len(counts) * 2 / 3


def _is_label_and_value(cells: list[str]) -> bool:
    """A line of a preamble, such as "Course:, STAT 101"."""
    if len(cells) != 2 or role_of(cells[1]):
        return False
    label = role_of(cells[0])
    if cells[0].endswith(":") and not cells[1].endswith(":"):
        return not is_question(cells[1])
    is_value = bool(re.search(r"\d", cells[1])) or is_personal_name(cells[1])
    return label in ("course", "metadata", "lecture", "term") and is_value and not is_question(cells[1])


def _lone_header(rows: list[tuple[int, list[str]]]) -> int | None:
    """A single column's header. "Reflections" may be a title above it, and "feedback" an answer below."""
    lone = [(index, cells[0]) for index, cells in rows[:6] if len(cells) == 1]
    named = [index for index, cell in lone if words_of(cell) in ("response", "answer")]
    likely = [i for i, cell in lone if role_of(cell) in ("response", "comment") or is_prompt_line(cell)]
    below = [", ".join(cells) for _, cells in rows[1:]]
    first = [index for index, cell in lone[:1] if index == rows[0][0] and _heads_a_list(cell, below)]
    asked = [index for index, cell in lone[:1] if _is_teachers_question(cell)]
    return next(iter(named + likely + asked + first), None)


def _is_teachers_question(cell: str) -> bool:
    """Whether a first line is the teacher's question.

    In a spreadsheet it usually is, so less evidence is needed.
    """
    is_students = re.match(r"(?:Why|How|When|Is|Does|Can)\b", cell) and not ADDRESSES_STUDENTS.search(cell)
    is_asked = cell.endswith(_ENDS_OF_HEADERS[:3]) and not cell[0].islower()
    return is_asked and not is_students and not _FIRST_PERSON.search(cell)


def _heads_a_list(cell: str, below: list[str]) -> bool:
    """A short label over sentences."""
    is_label = (
        (not is_prose(cell) or cell.endswith(":")) and not is_nothing(cell) and not is_lecture_heading(cell)
    )
    return is_label and len(below) > 2 and share(is_prose, below) >= 0.7 and cell not in below
