"""Give each of a table's columns its role."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from muddypoint.errors import MuddypointError
from muddypoint.reading.cells import is_figure, sample, share
from muddypoint.reading.columns.questions import Question, find_questions
from muddypoint.reading.columns.roles import ANSWER_ROLES, column_meaning
from muddypoint.reading.ignoring import matches
from muddypoint.reading.lectures.times import is_clock, is_timestamp
from muddypoint.reading.names import IDENTITY_ROLES, WEAKEST_ID, Meaning, is_a_name, meaning, role_of
from muddypoint.reading.options import NO_COLUMN, ReadOptions
from muddypoint.reading.people import names_nobody
from muddypoint.reading.tables.table import NO_ANSWERS, Column, Table
from muddypoint.reading.vocabulary import plain


@dataclass(frozen=True, slots=True)
class Layout:
    """`students` are tried in turn for each row, and each is one column or the parts of a name.

    `time` is one column, or a date and a time of day. `kinds` pairs each header with what it was taken for.
    """

    questions: list[Question]
    students: list[list[Column]]
    course: Column | None
    lecture: Column | None
    term: Column | None
    time: list[Column]
    kinds: list[tuple[str, str]]
    ignored: list[str]
    # The other cells that say who someone is.
    identities: list[Sequence[str]]


def find_layout(table: Table, options: ReadOptions) -> Layout:
    columns = table.columns
    chosen = [index for name in options.prompt_columns for index in _named(table, name, "prompt_columns")]
    roles = _roles(table, options, chosen)
    taken = {index for role, indexes in roles.items() if role not in ANSWER_ROLES for index in indexes}
    free = [index for index in range(len(columns)) if index not in taken]
    questions = find_questions(table, free, chosen, options.ignore_columns)
    if not questions.found and not table.numbers and not table.rejects:
        raise MuddypointError("a header with no rows under it")
    if not questions.found:
        raise MuddypointError(f"{NO_ANSWERS}; name the column of answers with --prompt-column")
    students = _students(table, roles, options)
    time = _time(table, roles["time"])
    course, lecture, term = roles["course"][:1], roles["lecture"][:1], roles["term"][:1]
    kinds = dict.fromkeys(range(len(columns)), "metadata") | questions.kinds
    for role in IDENTITY_ROLES:
        kinds |= dict.fromkeys(roles[role], "identity")
    used = {"ignored": roles["ignored"], "course": course, "lecture": lecture, "term": term, "time": time}
    for kind, indexes in {**used, "student": students[0] if students else []}.items():
        kinds |= dict.fromkeys(indexes, kind)
    others = [
        index
        for index, kind in kinds.items()
        if kind == "identity" and index not in roles["student"] + roles["name part"]
    ]
    others += [index for index in roles["ignored"] if role_of(columns[index].name) in IDENTITY_ROLES]
    return Layout(
        questions=questions.found,
        students=[[columns[index] for index in parts] for parts in students],
        course=columns[course[0]] if course else None,
        lecture=columns[lecture[0]] if lecture else None,
        term=columns[term[0]] if term else None,
        time=[columns[index] for index in time],
        kinds=[(columns[index].name, kind) for index, kind in kinds.items()] + list(questions.asked.items()),
        ignored=[
            name
            for name in options.ignore_columns
            if _ignored(table, name) or any(matches(name, asked) for asked in questions.asked)
        ],
        identities=[columns[index].cells for index in others] + questions.identities,
    )


def course_column(table: Table, options: ReadOptions) -> Column | None:
    return next((table.columns[index] for index in _roles(table, options, [])["course"]), None)


def _roles(table: Table, options: ReadOptions, chosen: list[int]) -> defaultdict[str, list[int]]:
    """For each role, its columns from the best down."""
    given = {
        "student": options.student_column,
        "course": options.course_column,
        "lecture": options.lecture_column,
        "time": options.time_column,
    }
    meanings = {i: column_meaning(column, table) for i, column in enumerate(table.columns) if i not in chosen}
    for role, name in given.items():
        if name is not None:
            aside = Meaning("identity" if role == "student" else "metadata", 0)
            meanings |= {index: aside for index, found in meanings.items() if found and found.role == role}
    for role, name in given.items():
        if name is not None and name.lower() != NO_COLUMN:
            meanings[_named(table, name, f"{role}_column")[0]] = Meaning(role, 0)
    for name in options.ignore_columns:
        meanings |= dict.fromkeys(_ignored(table, name), Meaning("ignored", 0))
    roles = defaultdict(list)
    for found, index in sorted((found, index) for index, found in meanings.items() if found):
        roles[found.role].append(index)
    return roles


def _students(table: Table, roles: dict[str, list[int]], options: ReadOptions) -> list[list[int]]:
    keys = [[index] for index in roles["student"]]
    if roles["name part"] and not options.student_column:
        # These rank above a platform's submission number, which differs between one student's attempts.
        weak = [k for k in keys if (found := meaning(table.columns[k[0]].name)) and found.rank == WEAKEST_ID]
        parts = roles["name part"]
        is_half = len(parts) == 1 and "preferred" not in plain(table.columns[parts[0]].name)
        halves = [key for key in keys if is_half and is_a_name(table.columns[key[0]].name)][:1]
        keys = [key for key in keys if key not in weak + halves] + [[key[0] for key in halves] + parts] + weak
    return [parts for parts in keys if any(_names_anyone(table.columns[index].cells) for index in parts)]


def _names_anyone(cells: Sequence[str]) -> bool:
    return not all(map(names_nobody, filter(None, cells)))


def _time(table: Table, candidates: list[int]) -> list[int]:
    values = {index: sample(table.columns[index].cells[:200]) for index in candidates}
    clocks = [index for index in candidates if share(is_clock, values[index]) > 0.8]
    dates = [index for index in candidates if index not in clocks and any(table.columns[index].cells)]
    best = next((i for i in dates if share(lambda v: is_figure(v) or is_timestamp(v), values[i]) > 0.5), None)
    if best is None:
        return (dates or clocks)[:1]
    return [best] if any(":" in value for value in values[best]) else [best, *clocks[:1]]


def _named(table: Table, name: str, option: str) -> list[int]:
    if not (found := _matching(table, name)):
        raise MuddypointError(
            f"{option} names {name!r}, which is no column here; `muddypoint inspect` lists them"
        )
    return found


def _ignored(table: Table, name: str) -> list[int]:
    """The columns to ignore. A name that is part of several headers ignores them all."""
    return _matching(table, name) or [
        i for i, column in enumerate(table.columns) if matches(name, column.name)
    ]


def _matching(table: Table, name: str) -> list[int]:
    """Columns by their header or the platform's id, or else by a part that only one header has."""
    wanted = plain(name)
    headings = [(plain(column.name), plain(column.heading.alias)) for column in table.columns]
    exact = [index for index, names in enumerate(headings) if wanted and wanted in names]
    partial = [index for index, column in enumerate(table.columns) if matches(name, column.name)]
    return exact or (partial if len(partial) == 1 else [])
