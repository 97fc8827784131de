"""Which courses and dates a backfill takes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date
from fnmatch import fnmatchcase
from statistics import median_low
from zoneinfo import ZoneInfo

from muddypoint.errors import MuddypointError
from muddypoint.reading import ReadOptions
from muddypoint.records import Response


@dataclass(frozen=True, slots=True)
class Selection:
    """`courses` are names or patterns such as `STAT*`. Both dates are included."""

    courses: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None

    def __post_init__(self) -> None:
        if self.since and self.until and self.since > self.until:
            raise MuddypointError(f"since must not be after until; got {self.since} and {self.until}")

    def has_course(self, course: str) -> bool:
        name, patterns = course.casefold(), map(str.casefold, self.courses)
        return not self.courses or any(name == one or fnmatchcase(name, one) for one in patterns)

    def choose(self, responses: Iterable[Response], options: ReadOptions) -> tuple[list[Response], int]:
        """The responses taken, and the number left out for having no date.

        Lectures are taken whole, since half of one would give wrong counts.
        """
        lectures = defaultdict(list)
        for response in responses:
            lectures[response.course, response.lecture].append(response)
        taken, undated = [], 0
        for (course, _), answers in lectures.items():
            if not self.has_course(course):
                continue
            if not (self.since or self.until):
                taken += answers
            elif (day := _day(answers, options.for_course(course).timezone)) is None:
                undated += len(answers)
            elif (self.since or day) <= day <= (self.until or day):
                taken += answers
        return taken, undated


EVERYTHING = Selection()


def _day(answers: list[Response], timezone: str | None) -> date | None:
    """The day of a lecture's middle answer, which a few late ones do not move, or else its name's."""
    if times := [answer.submitted_at for answer in answers if answer.submitted_at]:
        return median_low(times).astimezone(ZoneInfo(timezone) if timezone else UTC).date()
    try:
        return date.fromisoformat(answers[0].lecture[:10])
    except ValueError:
        return None
