"""The store's tables: a row type and an Arrow schema for each, with the same columns in the same order."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Generic, NamedTuple, TypedDict, TypeVar

import pyarrow as pa

from muddypoint.records import ANONYMOUS

Row = TypeVar("Row", bound=tuple)
Day = date


class Copy(TypedDict):
    """One source's copy of a response. `text` is None unless it differs, as line endings may."""

    source: str
    submitted_at: datetime | None
    text: str | None


class SummaryRow(NamedTuple):
    course: str
    lecture: str
    prompt: str
    rank: int
    phrase: str
    supporters: int
    quotes: list[str]
    point: str | None = None
    stance: str | None = None
    edited: bool = False


class MentionRow(NamedTuple):
    course: str
    lecture: str
    prompt: str
    rank: int
    response_id: str
    student: str
    start: int
    end: int
    text: str


class ResponseRow(NamedTuple):
    course: str
    lecture: str
    prompt: str
    response_id: str
    student: str
    text: str
    submitted_at: datetime | None
    source: str
    nothing: bool
    copies: list[Copy]
    concern: bool = False


class GroupRow(NamedTuple):
    """`fingerprint` is None while the group's other rows are being replaced. `position` counts from 1."""

    course: str
    lecture: str
    prompt: str
    responses: int
    students: int
    nothing: int
    covered: int
    system: str
    model: str
    fingerprint: str | None
    sources: list[str]
    date: Day | None = None
    position: int | None = None
    edited: bool = False
    left_out: bool = False


class RejectRow(NamedTuple):
    source: str
    row: int | None
    reason: str


class FileRow(NamedTuple):
    """How a file was last read. `error` is None unless the whole file was unusable."""

    source: str
    read_as: str
    responses: int
    rejects: int
    error: str | None


class FailureRow(NamedTuple):
    """A group whose answers are stored, but could not be summarized."""

    course: str
    lecture: str
    prompt: str
    reason: str


class NoticeRow(NamedTuple):
    """An input that was meant for a course, and cannot be used as it is now."""

    course: str
    source: str
    problem: str


@dataclass(frozen=True)
class Table(Generic[Row]):
    name: str
    row: type[Row]
    schema: pa.Schema


def table_of(name: str, row: type[Row], /, **not_strings: pa.DataType) -> Table[Row]:
    columns = [(column, not_strings.get(column, pa.string())) for column in row.__annotations__]
    return Table(name, row, pa.schema(columns))


_COUNT = pa.int64()
TIME = pa.timestamp("us", tz="UTC")
_STRINGS = pa.list_(pa.string())
_COPIES = pa.list_(pa.struct([("source", pa.string()), ("submitted_at", TIME), ("text", pa.string())]))

SUMMARIES = table_of(
    "summaries", SummaryRow, rank=_COUNT, supporters=_COUNT, quotes=_STRINGS, edited=pa.bool_()
)
MENTIONS = table_of("mentions", MentionRow, rank=_COUNT, start=_COUNT, end=_COUNT)
RESPONSES = table_of(
    "responses", ResponseRow, submitted_at=TIME, nothing=pa.bool_(), concern=pa.bool_(), copies=_COPIES
)
GROUPS = table_of(
    "groups",
    GroupRow,
    responses=_COUNT,
    students=_COUNT,
    nothing=_COUNT,
    covered=_COUNT,
    sources=_STRINGS,
    date=pa.date32(),
    position=_COUNT,
    edited=pa.bool_(),
    left_out=pa.bool_(),
)
REJECTS = table_of("rejects", RejectRow, row=_COUNT)
FILES = table_of("files", FileRow, responses=_COUNT, rejects=_COUNT)
FAILURES = table_of("failures", FailureRow)
NOTICES = table_of("notices", NoticeRow)

COURSE_TABLES: tuple[Table, ...] = (RESPONSES, MENTIONS, SUMMARIES, FAILURES, NOTICES, GROUPS)
TABLES: tuple[Table, ...] = (*COURSE_TABLES, REJECTS, FILES)


def key_of(row: tuple) -> tuple[str, str, str]:
    """The course, lecture and prompt, which lead every row that belongs to a group."""
    return row[:3]


def is_anonymous(row: ResponseRow) -> bool:
    """Whether the student is known by this one answer alone."""
    return row.student == ANONYMOUS + row.response_id
