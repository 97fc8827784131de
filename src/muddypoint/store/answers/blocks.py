"""An export has a block of rows for each lecture. Rows of several blocks may be one answer."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, time
from functools import cached_property

from muddypoint.store.history import STATED, Declared
from muddypoint.store.likeness import weight
from muddypoint.store.readings import ReadRow


@dataclass(eq=False, repr=False)
class Export:
    """What one version of one file holds for a course. `history.Version` explains the fields."""

    place: str
    source: str
    rows: list[ReadRow]
    number: int = 0
    lectures_from: int = STATED
    declared: Declared = ""
    vanished: frozenset[str] = frozenset()
    # False if its pseudonyms cannot be compared with those of other exports.
    has_comparable_students: bool = True
    is_migrated: bool = False

    @cached_property
    def blocks(self) -> dict[str, "Block"]:
        lectures = defaultdict(list)
        for row in self.rows:
            lectures[row.lecture].append(row)
        return {lecture: Block(self, lecture, rows) for lecture, rows in lectures.items()}

    @cached_property
    def span(self) -> tuple[datetime, datetime] | None:
        return _span(self.rows)


@dataclass(eq=False, repr=False)
class Block:
    """The rows of one export that the reader put in one lecture.

    `answers` runs parallel to `rows`. `home` is the lecture that the tables put it in, which follows one of
    its answers, the `anchor`, if that is moved.
    """

    export: Export
    lecture: str
    rows: list[ReadRow]
    answers: list["Answer"] = field(default_factory=list)
    anchor: "Answer | None" = None
    is_replaced: bool = False

    @property
    def home(self) -> str:
        return self.anchor.lecture if self.anchor else self.lecture

    @cached_property
    def wordings(self) -> list[str]:
        return [row.wording for row in self.rows]

    @cached_property
    def weight(self) -> int:
        return weight(self.wordings)

    @cached_property
    def students(self) -> set[str]:
        """The pseudonyms of the students who are not anonymous."""
        return (
            {row.student for row in self.rows if row.is_named}
            if self.export.has_comparable_students
            else set()
        )

    @cached_property
    def prompts(self) -> set[str]:
        return {row.prompt for row in self.rows}

    @cached_property
    def span(self) -> tuple[datetime, datetime] | None:
        return _span(self.rows)

    @cached_property
    def has_time_of_day(self) -> bool:
        """Whether any row has a time of day.

        Two sections can meet on one day, so a date cannot tell them apart.
        """
        return any(row.submitted_at and row.submitted_at.time() != time.min for row in self.rows)


@dataclass(eq=False, repr=False, slots=True)
class Answer:
    """What one student wrote once. It is in the tables while any block holds a row of it."""

    lecture: str
    placed_by: Block
    worded_by: ReadRow
    holders: dict[Block, ReadRow] = field(default_factory=dict)
    # The blocks that hold it as versions or copies of one export, and not by coincidence.
    copies: set[Block] = field(default_factory=set)


def _span(rows: list[ReadRow]) -> tuple[datetime, datetime] | None:
    times = [row.submitted_at for row in rows if row.submitted_at]
    return (min(times), max(times)) if times else None
