"""What was made of a file."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from muddypoint.reading.grid import NESTED
from muddypoint.records import Reject, Response

MOST_PROMPTS_NAMED = 4

LectureSource = Literal["given", "column", "schedule", "sheet", "file", "times"]
CourseSource = Literal["given", "column", "path"]


@dataclass(frozen=True, slots=True)
class FileReport:
    """How a file was read. It holds headers, questions and counts, and nothing that a student wrote.

    `columns` pairs each header with what it was taken for. `error` is set, without the file's name, when
    none of the file could be used. `ignored` are the names in `ignore_columns` that matched something.

    `identities` is filled on request. It gives each student the pseudonyms, the same in every course, of
    all the ids, addresses and names in that student's rows.
    """

    source: str
    platform: str = ""
    prompts: str = ""
    student: str = ""
    course: str = ""
    lecture: str = ""
    columns: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
    responses: int = 0
    rejects: int = 0
    blank: int = 0
    unclear_times: int = 0
    error: str | None = None
    ignored: tuple[str, ...] = ()
    course_from: CourseSource = "path"
    lecture_from: LectureSource = "file"
    is_assignment: bool = False
    identities: dict[str, tuple[str, ...]] = field(default_factory=dict, repr=False, hash=False)

    @property
    def description(self) -> str:
        if self.error:
            return self.error
        roles = [f"{role}: {getattr(self, role)}" for role in ("prompts", "student", "course", "lecture")]
        times = [f"unclear times left empty: {self.unclear_times:,}"] if self.unclear_times else []
        return "; ".join(filter(None, [self.platform, *roles, *self.notes, *times]))


class FileContents(NamedTuple):
    responses: list[Response]
    rejects: list[Reject]
    report: FileReport


def describe_columns(names: Iterable[str]) -> str:
    return "column " + " and ".join(map(_quoted, names))


def listed(names: Iterable[str]) -> str:
    distinct = sorted(set(names) - {NESTED})
    more = len(distinct) - MOST_PROMPTS_NAMED
    return ", ".join(map(_quoted, distinct[:MOST_PROMPTS_NAMED])) + (
        f" and {more:,} more" if more > 0 else ""
    )


def _quoted(name: str) -> str:
    line = " ".join(name.split())
    return f"'{line if len(line) <= 70 else line[:69] + '…'}'"
