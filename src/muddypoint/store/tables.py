"""The store's tables: a row type and an Arrow schema for each, with the same columns in the same order."""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, NamedTuple, TypedDict, TypeVar

import pyarrow as pa

Row = TypeVar("Row", bound=tuple)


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
    """`fingerprint` is None while the group's other rows are being replaced."""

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


@dataclass(frozen=True)
class Table(Generic[Row]):
    name: str
    row: type[Row]
    schema: pa.Schema


def _table(name: str, row: type[Row], /, **not_strings: pa.DataType) -> Table[Row]:
    columns = [(column, not_strings.get(column, pa.string())) for column in row.__annotations__]
    return Table(name, row, pa.schema(columns))


_COUNT = pa.int64()
_TIME = pa.timestamp("us", tz="UTC")
_STRINGS = pa.list_(pa.string())
_COPIES = pa.list_(pa.struct([("source", pa.string()), ("submitted_at", _TIME), ("text", pa.string())]))

SUMMARIES = _table("summaries", SummaryRow, rank=_COUNT, supporters=_COUNT, quotes=_STRINGS)
MENTIONS = _table("mentions", MentionRow, rank=_COUNT, start=_COUNT, end=_COUNT)
RESPONSES = _table(
    "responses", ResponseRow, submitted_at=_TIME, nothing=pa.bool_(), concern=pa.bool_(), copies=_COPIES
)
GROUPS = _table(
    "groups", GroupRow, responses=_COUNT, students=_COUNT, nothing=_COUNT, covered=_COUNT, sources=_STRINGS
)
REJECTS = _table("rejects", RejectRow, row=_COUNT)
FILES = _table("files", FileRow, responses=_COUNT, rejects=_COUNT)
FAILURES = _table("failures", FailureRow)

TABLES: tuple[Table, ...] = (SUMMARIES, MENTIONS, RESPONSES, GROUPS, REJECTS, FILES, FAILURES)


def key_of(row: tuple) -> tuple[str, str, str]:
    """The course, lecture and prompt, which lead every row that belongs to a group."""
    return row[:3]
