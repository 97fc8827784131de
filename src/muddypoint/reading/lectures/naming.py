"""Give each row its lecture: from a column, a schedule, the sheet's or file's name, or its time."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple, TypeVar

from muddypoint.errors import MuddypointError
from muddypoint.reading.lectures.sittings import dated_starts, is_in_doubt, lecture_starts
from muddypoint.reading.lectures.timeline import Timeline
from muddypoint.reading.lectures.times import read_time
from muddypoint.reading.options import NO_COLUMN, ReadOptions
from muddypoint.reading.report import LectureSource

Time = TypeVar("Time", datetime, float)

BY_FILE, BY_SHEET = "the file's name", "the sheet's name"
# Dicts may come one at a time, so their times cannot show where a lecture begins.
BY_SOURCE = "the source's name"
_AMBIGUOUS = (
    "its dates can be read day first or month first, which changes the lectures; "
    "give --date-order dmy or mdy (date_order in a config)"
)
_DOUBT = (
    "lectures: the times leave doubt about where one ends; "
    "--schedule gives each lecture's start, and --lecture makes them one"
)


class Lectures(NamedTuple):
    """A row from before the schedule's first lecture has None. `origin` is for the report."""

    names: Sequence[str | None]
    origin: str
    source: LectureSource
    note: str = ""


class Fallback(NamedTuple):
    """The sheet's or file's name. `names_lecture`: it reads like a lecture's, or is one sheet of several."""

    name: str
    origin: str
    names_lecture: bool


def find_lectures(
    timeline: Timeline,
    courses: Sequence[str],
    students: Sequence[str],
    fallback: Fallback,
    options: ReadOptions,
    is_assignment: bool,
) -> Lectures:
    """For a table with no lecture column."""
    rows = len(timeline.times)
    by_name = Lectures(
        [fallback.name] * rows, fallback.origin, "sheet" if fallback.origin == BY_SHEET else "file"
    )
    is_asked_for = options.schedule or (options.lecture_column or "").lower() == NO_COLUMN
    if fallback.origin == BY_SOURCE and not options.schedule:
        return by_name
    if timeline.is_ambiguous:
        if fallback.names_lecture and not is_asked_for:
            return by_name
        return _one_ambiguous_day(timeline, options)
    if not any(timeline.times):
        if options.schedule and rows:
            raise MuddypointError("a schedule needs submission times, and none can be read; give --lecture")
        return by_name
    if options.schedule:
        return Lectures(_scheduled(timeline, options.schedule), "the schedule", "schedule")
    days, is_doubtful = _by_rush(timeline, courses, students, is_assignment)
    if fallback.names_lecture and not is_asked_for and not _spans_weeks(days):
        return by_name
    return Lectures(days, "submission times", "times", _DOUBT if is_doubtful and not is_assignment else "")


def by_event_and_time(events: list[str], timeline: Timeline, students: Sequence[str]) -> list[str]:
    """A workshop or module that was held more than once gets the date of each time after its name."""
    if timeline.is_ambiguous or not any(timeline.times):
        return events
    days, _ = _by_rush(timeline, events, students, False)
    held = Counter(event for event, _ in set(zip(events, days, strict=True)))
    is_recurring = {event: count > 1 and not re.search(r"\d{4}.\d\d", event) for event, count in held.items()}
    return [
        f"{event} {day}" if is_recurring[event] else event for event, day in zip(events, days, strict=True)
    ]


def _one_ambiguous_day(timeline: Timeline, options: ReadOptions) -> Lectures:
    """With one lecture it does not matter whether day or month comes first, so keep the date as written."""
    for day_first in (True, False):
        dated = [(t.replace(tzinfo=None), c) for c in set(timeline.cells) if (t := read_time(c, day_first))]
        if dated and max(dated)[0] - min(dated)[0] < timedelta(hours=22) and not options.schedule:
            day = min(dated)[1].replace(",", " ").split()[0]
            return Lectures([day] * len(timeline.cells), "its date as written", "times")
    raise MuddypointError(_AMBIGUOUS)


def _scheduled(timeline: Timeline, schedule: dict[str, datetime]) -> list[str | None]:
    names: list[str | None] = [None, *schedule]
    starts = list(schedule.values())
    grace = timedelta(days=1, seconds=-1) if timeline.is_dates_only else timedelta(0)
    return [
        names[bisect_right(starts, timeline.local(time) + grace)] for time in _filled_down(timeline.times)
    ]


def _by_rush(
    timeline: Timeline, courses: Sequence[str], students: Sequence[str], is_assignment: bool
) -> tuple[list[str], bool]:
    """Each row's lecture, named by its first date, and whether the times leave doubt."""
    times, seconds = _filled_down(timeline.times), _filled_down(timeline.seconds)
    by_course = defaultdict(list)
    for row in sorted(range(len(times)), key=seconds.__getitem__):
        by_course[courses[row]].append(row)
    names, is_doubtful = [""] * len(times), False
    for rows in by_course.values():
        moments, people = [seconds[row] for row in rows], [students[row] for row in rows]
        if timeline.is_dates_only:
            starts = dated_starts(moments, people)
        else:
            starts = lecture_starts(moments, people, is_assignment)
        is_doubtful = is_doubtful or is_in_doubt(moments, people, starts)
        for start, end in pairwise([*starts, len(rows)]):
            name = timeline.local(times[rows[start]]).date().isoformat()
            for row in rows[start:end]:
                names[row] = name
    return names, is_doubtful


def _filled_down(times: Sequence[Time | None]) -> list[Time]:
    """For its lecture only, a row without a time takes that of the row above."""
    last = next(time for time in times if time is not None)
    return [last := last if time is None else time for time in times]


def _spans_weeks(days: Sequence[str]) -> bool:
    """Whether full lectures lie a week or more apart. A file called "week 5" then holds weeks 1 to 5."""
    sizes = Counter(days)
    full = [date.fromisoformat(day) for day, size in sizes.items() if size >= max(3, max(sizes.values()) / 2)]
    return bool(full) and (max(full) - min(full)).days >= 7
