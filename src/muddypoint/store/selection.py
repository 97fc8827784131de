"""Which courses and dates a backfill takes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from fnmatch import fnmatchcase

from muddypoint.errors import MuddypointError, nearest_hint
from muddypoint.reading import ReadOptions
from muddypoint.records import Response
from muddypoint.store.ordering import lecture_date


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

    def takes(
        self, course: str, lecture: str, answers: Sequence[Response], options: ReadOptions
    ) -> bool | None:
        """None for a lecture with no date. Lectures are taken whole, since half of one gives wrong counts."""
        if not self.has_course(course) or not (self.since or self.until):
            return self.has_course(course)
        times = [answer.submitted_at for answer in answers if answer.submitted_at]
        day = lecture_date(lecture, times, options.for_course(course).timezone)
        return None if day is None else (self.since or day) <= day <= (self.until or day)

    def check(self, courses: Collection[str]) -> None:
        """Raise if a name or pattern matches none of these courses."""
        for pattern in self.courses:
            if not any(map(Selection((pattern,)).has_course, courses)):
                raise MuddypointError(f"no course matches {pattern!r}{nearest_hint(pattern, courses)}")


EVERYTHING = Selection()
