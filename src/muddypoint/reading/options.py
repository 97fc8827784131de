"""What the user can say about a file, and the limits on what is read."""

import codecs
import zoneinfo
from datetime import date, datetime, time
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, Self

import pydantic
from pydantic import AfterValidator, BeforeValidator

from muddypoint.errors import MuddypointError
from muddypoint.records import Terms
from muddypoint.settings import loosely

MAX_FILE_BYTES = 500_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = 20_000_000
MAX_NAME_CHARACTERS = 2_000
HEADER_SEARCH_ROWS = 50

# As a column's name: the file has no such column, whatever it seems to have.
NO_COLUMN = "none"


def _name(value: object) -> str:
    if isinstance(value, int | date) and not isinstance(value, bool):
        return str(value)
    if not (isinstance(value, str) and value.strip()):
        raise ValueError("must be text that is not blank")
    if value.encode(errors="replace").decode() != value:
        raise ValueError("must be valid Unicode")
    return value


def _zone(name: str) -> str:
    try:
        zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("must be a time zone such as America/New_York") from None
    return name


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise ValueError("must be an encoding such as utf-8, cp1251 or shift_jis") from None
    return codecs.lookup(name).name


def _one_or_more(value: object) -> object:
    return value if isinstance(value, list | tuple) else (value,)


def _start(value: object) -> datetime:
    try:
        start = datetime.fromisoformat(str(value).strip())
    except ValueError:
        raise ValueError("must hold dates such as 2026-03-03 or 2026-03-03 14:00") from None
    if start.tzinfo:
        raise ValueError("must hold local times, with no offset; timezone gives the zone")
    return start


def _schedule(value: Any) -> dict[str, datetime]:
    """A list of starts, each named by its date, or a table of names and starts."""
    if isinstance(value, dict):
        schedule = {_name(name): _start(start) for name, start in value.items()}
    else:
        starts = map(_start, value if isinstance(value, list | tuple) else [value])
        schedule = {f"{s:%Y-%m-%d}" if s.time() == time.min else f"{s:%Y-%m-%d %H:%M}": s for s in starts}
    if len(set(schedule.values())) < len(schedule):
        raise ValueError("must give each lecture its own start; add times of day")
    return dict(sorted(schedule.items(), key=lambda lecture: lecture[1]))


Name = Annotated[str, BeforeValidator(_name)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_one_or_more)]


class _Overrides(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", defer_build=True)

    lecture: Name | None = None
    timezone: Annotated[Name, AfterValidator(_zone)] | None = None
    schedule: Annotated[dict[str, datetime], BeforeValidator(_schedule)] = {}
    date_order: Literal["dmy", "mdy"] | None = None
    prompt_columns: Names = ()
    ignore_columns: Names = ()
    student_column: Name | None = None
    course_column: Name | None = None
    lecture_column: Name | None = None
    time_column: Name | None = None
    header_row: pydantic.PositiveInt | None = None
    sheet: Name | None = None
    encoding: Annotated[Name, AfterValidator(_encoding)] | None = None
    glossary: tuple[Terms, ...] = ()


class CourseOptions(_Overrides):
    """One `[courses."NAME"]` table. `files` are patterns for the paths of files that belong to the course."""

    files: Names = ()


class ReadOptions(_Overrides):
    """Overrides for the reader's guesses, as docs/inputs.md lists them.

    `course` and `lecture` apply to every row. What `courses` sets for a course wins over the other fields.
    """

    course: Name | None = None
    courses: dict[Name, CourseOptions] = {}

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except pydantic.ValidationError as error:
            raise MuddypointError(explain(error)) from None

    def for_course(self, course: str) -> Self:
        """These options with that course's own table laid over them."""
        own = self.courses.get(self.table_name(course) or course)
        names = own.model_fields_set - {"files"} if own else ()
        update = {name: getattr(own, name) for name in names}
        if own and own.ignore_columns:
            # Leaving out one more question must not publish those that every course leaves out.
            update["ignore_columns"] = tuple(dict.fromkeys((*self.ignore_columns, *own.ignore_columns)))
        return self.model_copy(update=update) if update else self

    def table_name(self, course: str) -> str | None:
        """The key in `courses` that applies to a course. "STAT101" does to "stat 101"."""
        if course in self.courses:
            return course
        return next((name for name in self.courses if loosely(name) == loosely(course)), None)

    def glossary_of(self, course: str) -> tuple[tuple[str, ...], ...]:
        """A course's own entries add to those for every course."""
        return tuple(dict.fromkeys([*self.glossary, *self.for_course(course).glossary]))

    def course_of(self, source: str) -> str | None:
        """The course that these options give a file. A pattern matches the whole path or any end of it."""
        path = "/" + source.replace("\\", "/").casefold()
        claims = (
            name
            for name, own in self.courses.items()
            for pattern in own.files
            if fnmatchcase(path, "*/" + pattern.replace("\\", "/").casefold().removeprefix("./"))
        )
        return self.course or next(claims, None)


def explain(error: pydantic.ValidationError) -> str:
    """One line that names each wrong key, its rule and the value received."""
    problems = []
    for problem in error.errors():
        key = ".".join(map(str, problem["loc"]))
        rule = problem["msg"].removeprefix("Value error, ").replace("Input should", "must")
        if problem["type"] in ("extra_forbidden", "missing"):
            problems.append(f"{key} is {'missing' if problem['type'] == 'missing' else 'not a known key'}")
        else:
            problems.append(f"{key} {rule}; got {problem['input']!r}".lstrip())
    return ". ".join(problems)
