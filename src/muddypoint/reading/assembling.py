"""Give every row of a file's tables its course, lecture and student, and report how."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from muddypoint.pseudonyms import Pseudonymizer
from muddypoint.reading.cells import share
from muddypoint.reading.columns.questions import Question
from muddypoint.reading.folders import Place
from muddypoint.reading.grid import NESTED
from muddypoint.reading.ignoring import refuse_typos
from muddypoint.reading.lecture_names import names_a_lecture
from muddypoint.reading.lectures.naming import (
    BY_FILE,
    BY_SHEET,
    BY_SOURCE,
    Fallback,
    Lectures,
    by_event_and_time,
    find_lectures,
)
from muddypoint.reading.lectures.timeline import Timeline, read_timeline
from muddypoint.reading.names import EVENT, meaning
from muddypoint.reading.people import is_personal_name, names_nobody
from muddypoint.reading.report import (
    CourseSource,
    FileContents,
    FileReport,
    LectureSource,
    describe_columns,
    listed,
)
from muddypoint.reading.rows import ResponseMaker, Rows
from muddypoint.reading.sheets import Part
from muddypoint.reading.spellings import names_in
from muddypoint.reading.students import find_students, identity_cells, linked_identities, roster_of
from muddypoint.reading.tables.table import Column, Table
from muddypoint.records import Reject

_UNNAMED_SHEET = re.compile(r"(?:sheet|form responses|feuil(?:le)?|tabelle|hoja|form) ?\d*", re.IGNORECASE)


class _Reading(NamedTuple):
    """How one table was read. `origins` says in words where its students, course and lectures came from."""

    rejects: list[tuple[int, str]]
    origins: dict[str, str]
    notes: list[str]
    course_from: CourseSource
    lecture_from: LectureSource
    rows: Rows


def assemble(
    parts: list[Part],
    skipped: list[str],
    source: str,
    place: Place,
    pseudonymizer: Pseudonymizer,
    with_identities: bool,
) -> FileContents:
    ignored = tuple(dict.fromkeys(name for part in parts for name in part.layout.ignored))
    for part in parts:
        refuse_typos((name for name in part.options.ignore_columns if name not in ignored), _prompts(part))
    maker = ResponseMaker(source, pseudonymizer, roster_of(part.layout for part in parts))
    has_sheets = len({part.table.sheet for part in parts}) > 1 and not _has_sheet_per_student(parts)
    readings = [_read_part(part, _fallback(part, place, has_sheets), place, maker) for part in parts]
    rejects: dict[Reject, None] = {}
    identities: dict[str, tuple[str, ...]] = {}
    for part, reading in zip(parts, readings, strict=True):
        sheet = f" (sheet '{part.table.sheet}')" if has_sheets else ""
        rejects |= {
            Reject(source, number, reason + sheet): None for number, reason in sorted(reading.rejects)
        }
        if with_identities:
            linked = linked_identities(
                part.layout.students, reading.rows.courses, reading.rows.students, pseudonymizer
            )
            identities |= {
                one: tuple(sorted(links.union(identities.get(one, ())))) for one, links in linked.items()
            }
    told = {
        role: " or ".join(dict.fromkeys(r.origins[role] for r in readings)) for role in readings[0].origins
    }
    notes = [*dict.fromkeys(note for reading in readings for note in reading.notes if note)]
    notes += [f"sheets not read: {listed(skipped)}"] if skipped else []
    report = FileReport(
        source,
        platform=parts[0].table.platform.name,
        prompts=listed(prompt for part in parts for prompt in _prompts(part)) or "none yet",
        student=told["student"],
        course=told["course"],
        lecture=told["lecture"],
        columns=tuple(
            dict.fromkeys(kind for part in parts for kind in part.layout.kinds if NESTED not in kind[0])
        ),
        notes=tuple(notes),
        responses=len(maker.responses),
        rejects=len(rejects),
        blank=maker.blank,
        unclear_times=maker.unclear_times,
        ignored=ignored,
        course_from=readings[0].course_from,
        lecture_from=readings[0].lecture_from,
        is_assignment=parts[0].table.platform.is_assignment,
        identities=identities,
    )
    return FileContents(maker.responses, list(rejects), report)


def _prompts(part: Part) -> set[str]:
    return {prompt for question in part.layout.questions for prompt in set(question.prompts) if prompt}


def _has_sheet_per_student(parts: list[Part]) -> bool:
    """Whether there is a sheet for each student.

    Its name is then private, and must name no lecture or reject.
    """
    sheets = [part.table.sheet for part in parts]
    are_dated = all(part.layout.lecture or part.layout.time for part in parts)
    return len(parts) > 2 and are_dated and share(is_personal_name, sheets) >= 0.8


def _read_part(part: Part, fallback: Fallback, place: Place, maker: ResponseMaker) -> _Reading:
    table, layout, options = part
    count = len(table.numbers)
    timeline = read_timeline(layout.time, count, table.platform, options)
    written = _names(None if options.course else layout.course, table)
    lectures = _lectures(part, fallback, timeline, written)
    names_its_lectures = bool(layout.lecture) or fallback.origin == BY_SHEET
    is_file = lectures.origin == BY_FILE
    is_one_lecture = is_file or (fallback.names_lecture and not names_its_lectures)
    course, course_origin = place.course(is_one_lecture, names_its_lectures)
    courses = [name or options.course or course for name in written]
    terms = [term.replace(NESTED, "") for term in _names(layout.term, table)]
    students = find_students(layout.students, courses, maker.pseudonymizer)
    rows = Rows(table.numbers, courses, lectures.names, terms, students, timeline)
    questions = [replace(q, lecture="") for q in layout.questions] if options.lecture else layout.questions
    rejected = [*table.rejects.items(), *maker.add(questions, rows, is_file)]
    first = min(question.index for question in layout.questions)
    if min(table.widths, default=first + 1) <= first:
        widths = zip(table.numbers, table.widths, strict=True)
        rejected += [
            (n, "the row ends before the column of answers") for n, width in widths if width <= first
        ]
    if not table.platform.name:
        # A table from no platform should hold only answers, so a cell that is left out is a reject.
        rejected += _closed_rows(layout.questions, table.numbers)
    if any(written) and layout.course:
        course_origin = describe_columns([layout.course.name])
    origins = {
        "student": describe_columns(column.name for column in layout.students[0])
        if layout.students
        else "one for each row",
        "course": f"'{options.course}' as given" if options.course else course_origin,
        "lecture": lectures.origin,
    }
    course_from: CourseSource = "given" if options.course else "column" if any(written) else "path"
    return _Reading(rejected, origins, [timeline.note, lectures.note], course_from, lectures.source, rows)


def _names(column: Column | None, table: Table) -> list[str]:
    return names_in(column.cells, table.is_typed) if column else [""] * len(table.numbers)


def _closed_rows(questions: list[Question], numbers: Sequence[int]) -> list[tuple[int, str]]:
    return [
        (number, "its question is not free text; `muddypoint inspect` shows why")
        for question in questions
        if not all(question.prompts)
        for number, prompt, answer in zip(numbers, question.prompts, question.answers, strict=True)
        if prompt is None and answer.strip()
    ]


def _lectures(part: Part, fallback: Fallback, timeline: Timeline, courses: Sequence[str]) -> Lectures:
    table, layout, options = part
    count = len(table.numbers)
    if options.lecture:
        return Lectures([options.lecture] * count, f"'{options.lecture}' as given", "given")
    if all(question.lecture for question in layout.questions):
        return Lectures([fallback.name] * count, "a column for each", "column")
    names = _names(layout.lecture, table)
    if layout.lecture and any(names):
        names = [name or fallback.name for name in names]
        if meaning(layout.lecture.name) == EVENT and not options.lecture_column:
            names = by_event_and_time(names, timeline, _ids(part))
        return Lectures(names, describe_columns([layout.lecture.name]), "column")
    return find_lectures(timeline, courses, _ids(part), fallback, options, table.platform.is_assignment)


def _ids(part: Part) -> list[str]:
    """Enough of each row's identity to tell who answers again. An anonymous row has ""."""
    if not part.layout.students:
        return [""] * len(part.table.numbers)
    cells = identity_cells(part.layout.students[0])
    ids = {cell: "" if names_nobody(cell) else cell.strip().casefold() for cell in set(cells)}
    return list(map(ids.__getitem__, cells))


def _fallback(part: Part, place: Place, has_sheets: bool) -> Fallback:
    sheet = part.table.sheet.strip()
    is_named = not _UNNAMED_SHEET.fullmatch(sheet) and not part.table.platform.sheet_priority
    if is_named and names_a_lecture(sheet):
        return Fallback(sheet, BY_SHEET, True)
    if has_sheets:
        return Fallback(sheet, BY_SHEET, is_named and not part.table.platform.name)
    if not place.parts:
        return Fallback(place.lecture, BY_SOURCE, True)
    return Fallback(place.lecture, BY_FILE, names_a_lecture(place.lecture))
