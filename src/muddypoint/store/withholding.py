"""Keep out what the config withholds, even where its setting is misspelt or the file has gone."""

import difflib
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import PurePosixPath

from muddypoint.errors import SetupError
from muddypoint.reading import FileContents, ReadOptions
from muddypoint.reading.ignoring import matches, unmatched
from muddypoint.reading.options import CourseOptions
from muddypoint.settings import LLM, Settings
from muddypoint.store.history import File, Part
from muddypoint.store.readings import ReadRow

_TYPO_LIKENESS = 0.7
_FOLDERS_ASKED = 2


def matched_by(contents: FileContents, options: ReadOptions) -> set[str]:
    """The courses' tables, and the names in `ignore_columns`, that fit this file."""
    report, courses = contents.report, {response.course for response in contents.responses}
    tables = set(_tables_of(report.source, courses, options).values())
    names = {_setting(options, table, name) for table in tables or [None] for name in report.ignored}
    return names | {_setting(options, table) for table in tables if table}


def refusal(contents: FileContents, options: ReadOptions, has_matched: Callable[[str], bool]) -> str | None:
    """Why the file must not be stored. `has_matched` says whether any file was `matched_by` a setting."""
    responses, _, report = contents
    if not responses or not (options.courses or options.ignore_columns):
        return None
    prompts = {(response.course, response.prompt) for response in responses}
    path = PurePosixPath(report.source.replace("\\", "/"))
    folders = path.parent.parts[::-1]
    for course, table in _tables_of(
        report.source, sorted({course for course, _ in prompts}), options
    ).items():
        for name, nearest in unmatched(options.for_course(table or "").ignore_columns, [report]).items():
            if not has_matched(_setting(options, table, name)):
                return (
                    f"ignore_columns names {name!r}, which is no column of any file that it applies to; "
                    f"the nearest here is {nearest!r}. The file is not read until the name is corrected "
                    "or removed"
                )
        own = {prompt for other, prompt in prompts if other == course}
        for other, settings in options.courses.items() if table is None else ():
            names = (course, path.stem, *folders[:_FOLDERS_ASKED])
            if _withholds(settings, own) and any(_is_misspelling(other, name) for name in names):
                return (
                    f'[courses."{other}"] leaves a question out, but does not apply to this file, whose '
                    f"course is {course!r}. Correct its name or its `files`. "
                    f'If that is another course, add an empty [courses."{course}"]'
                )
    return None


def check_kept_from_llm(settings: Settings, courses: Collection[str]) -> None:
    """Stop if a table that keeps a course from the language model matches none, but nearly matches one."""
    applying = {settings.name_for(course) for course in courses}
    for name, own in settings.courses if settings.system == LLM else ():
        if own.system == LLM or name in applying:
            continue
        for course in sorted(courses):
            if settings.name_for(course) is None and _is_misspelling(name, course):
                raise SetupError(
                    f'[courses."{name}"] keeps answers from the model, but the course is {course!r}. '
                    f'Correct the name. If that is another course, give [courses."{course}"] system = "llm"'
                )


def questions_in_doubt(
    contents: FileContents, options: ReadOptions, has_matched: Callable[[str], bool]
) -> dict[tuple[str, str], str]:
    """The (course, prompt) pairs that a table which fits no course may be meant for, each with a notice."""
    idle = {
        table: own
        for table, own in options.courses.items()
        if own.ignore_columns and not has_matched(_setting(options, table))
    }
    prompts = {(response.course, response.prompt) for response in contents.responses} if idle else set()
    tables = _tables_of(contents.report.source, {course for course, _ in prompts}, options)
    return {
        (course, prompt): f'{prompt!r} is kept out of {course}, as [courses."{table}"] fits no course yet. '
        f'Correct its name. If it is for another course, add an empty [courses."{course}"].'
        for course, prompt in sorted(prompts)
        for table, own in (idle.items() if tables[course] is None else ())
        if not _have_other_numbers(table, course) and any(matches(n, prompt) for n in own.ignore_columns)
    }


def withhold(file: File, options: ReadOptions, is_read: bool) -> None:
    """Apply `ignore_columns` to the versions that cannot be read again. `is_read`: the last one can be."""
    for version in file.versions:
        for part in version.parts:
            course = options.course_of(file.source) or part.course
            table = _tables_of(file.source, [course], options)[course]
            names = options.for_course(table or "").ignore_columns
            part.withheld = [] if is_read and version is file.versions[-1] else list(names)


def published(rows: list[ReadRow], part: Part) -> list[ReadRow]:
    """A reading's rows, less those of the questions that are withheld."""
    if not part.withheld:
        return rows
    hidden = {p for p in {row.prompt for row in rows} if any(matches(name, p) for name in part.withheld)}
    return [row for row in rows if row.prompt not in hidden]


def _tables_of(source: str, courses: Iterable[str], options: ReadOptions) -> dict[str, str | None]:
    """For each of a file's courses, the name of the config's table that applies."""
    folders = PurePosixPath(source.replace("\\", "/")).parent.parts[::-1]
    return {c: next(filter(None, map(options.table_name, (c, *folders))), None) for c in courses}


def _setting(options: ReadOptions, table: str | None, name: str = "") -> str:
    """A key for a course's table or a name in `ignore_columns`.

    Each course's setting must match on its own.
    """
    is_own = table and (not name or name in options.courses[table].ignore_columns)
    return f"[{table}]{name}" if is_own else name


def _withholds(settings: CourseOptions, prompts: Collection[str]) -> bool:
    chosen = settings.prompt_columns
    if chosen and not all(any(matches(name, prompt) for name in chosen) for prompt in prompts):
        return True
    return bool(settings.ignore_columns) and any(
        matches(name, prompt) or _likeness(name, prompt) >= _TYPO_LIKENESS
        for name in settings.ignore_columns
        for prompt in prompts
    )


def _is_misspelling(name: str, other: str) -> bool:
    """STAT 101 is like Statistics, STATS 101 and STAT 110, but STAT 102 and BIO 101 are other courses."""
    if _have_other_numbers(name, other):
        return False
    letters = (re.findall(r"[^\W\d_]", one.casefold()) for one in (name, other))
    short, long = sorted(map("".join, letters), key=len)
    return (len(short) > 2 and short in long) or _likeness(short, long) >= _TYPO_LIKENESS


def _have_other_numbers(name: str, other: str) -> bool:
    one, two = ("".join(re.findall(r"\d", text)) for text in (name, other))
    return bool(one and two) and sorted(one) != sorted(two) and one not in two


def _likeness(one: str, other: str) -> float:
    return difflib.SequenceMatcher(None, one.casefold(), other.casefold()).ratio()
