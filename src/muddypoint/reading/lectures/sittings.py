"""Split one form's submission times into lectures.

A lecture begins with a rush of answers. Any other answer is a late one to the lecture before.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise

HOUR = 3600
DAY = 24 * HOUR
LOOK_AHEAD = 12 * HOUR
# How far a rush may be from the class's usual time of day.
LEEWAY = 1.5 * HOUR
LONGEST_SURVEY = 24 * DAY


def lecture_starts(times: Sequence[float], students: Sequence[str], is_assignment: bool = False) -> list[int]:
    """The index of each lecture's first answer. `times` ascend, and an anonymous student is ""."""
    return _joining_surveys(_rushes(times, students, is_assignment), times, students)


def dated_starts(dates: Sequence[float], students: Sequence[str]) -> list[int]:
    """The same for dates without a time of day, of which each is a lecture unless they make one survey."""
    starts = [0, *(index for index, (a, b) in enumerate(pairwise(dates), 1) if b > a)]
    largest = max(end - first for first, end in pairwise([*starts, len(dates)]))
    return _joining_surveys(starts, dates, students) if largest >= 5 else starts


def _joining_surveys(starts: list[int], times: Sequence[float], students: Sequence[str]) -> list[int]:
    for first, end in _open_surveys(times, students):
        starts[bisect_left(starts, first) : bisect_left(starts, end)] = [first]
    return starts


def _open_surveys(times: Sequence[float], students: Sequence[str]) -> list[tuple[int, int]]:
    """The ranges of answers that are one survey left open for a week or three, with reminders."""
    silences = [index for index, (a, b) in enumerate(pairwise(times), 1) if b - a > 7 * DAY]
    return [
        (first, end)
        for first, end in pairwise([0, *silences, len(times)])
        if end - first >= 10 and times[end - 1] - times[first] <= LONGEST_SURVEY
        if _is_one_survey(times[first:end], students[first:end])
    ]


def is_in_doubt(times: Sequence[float], students: Sequence[str], starts: list[int]) -> bool:
    """Whether much of a lecture came days late, or one is small enough to be late answers itself."""
    ranges = list(pairwise([*starts, len(times)]))
    for (before, _), (first, end) in pairwise(ranges):
        is_small = end - first < (first - before) / 3 and times[first] - times[before] < 7 * DAY - LEEWAY
        if is_small and set(filter(None, students[first:end])).isdisjoint(students[before:first]):
            return True
    late = (end - bisect_left(times, times[first] + DAY - LEEWAY, first, end) for first, end in ranges)
    return any(count >= max(3, (end - first) / 4) for count, (first, end) in zip(late, ranges, strict=True))


def _is_one_survey(times: Sequence[float], students: Sequence[str]) -> bool:
    """Answers trickle in on many days, nobody answers twice, and no later day is like a class of its own."""
    numbers = [int((time - times[0] + LEEWAY) // DAY) for time in times]
    days = {day: [times[i] for i in rows] for day, rows in groupby(range(len(times)), numbers.__getitem__)}
    visits = {(student, day) for student, day in zip(students, numbers, strict=True) if student}
    if len(days) < 5 or len({student for student, _ in visits}) < 0.9 * len(visits):
        return False
    largest = max(map(len, days.values()))
    classes = [
        day
        for day, answers in days.items()
        if len(answers) >= max(2, largest * (1 / 3 if day % 7 == 0 else 0.7))
        if _is_rush(answers, 0, len(answers)) or days.keys().isdisjoint(range(day - 3, day))
    ]
    trickle = sum(len(answers) for answers in days.values() if len(answers) <= max(2, largest / 3))
    return len(classes) < 2 and trickle >= 0.15 * len(times)


def _rushes(times: Sequence[float], students: Sequence[str], is_assignment: bool) -> list[int]:
    """Each decision looks only half a day ahead, so that rows which are added later change no earlier one."""
    starts, returning = [0], _ReturningStudents(students)
    answered: set[str] = set()
    index = 0
    while index < len(times):
        end = bisect_left(times, times[starts[-1]] + LOOK_AHEAD)
        if index >= end:
            end = bisect_right(times, times[index] + LOOK_AHEAD)
            again = returning.count(index, end, answered)
            if _opens_lecture(times, starts[-1], index, end, again, is_assignment):
                index = _onset(times, index, end)
                starts.append(index)
                answered, returning = set(), _ReturningStudents(students)
            end = index + 1
        answered.update(filter(None, students[index:end]))
        index = end
    return starts


def _opens_lecture(
    times: Sequence[float], start: int, index: int, end: int, again: int, is_assignment: bool
) -> bool:
    """Whether answers `index` to `end` are a new lecture. `again` counts students who answered the last."""
    elapsed, size, before = times[index] - times[start], end - index, index - start
    # Enough students answer again that these are not just a few second attempts.
    if again >= size / 3 and (
        again >= max(3, before / 5) or (again >= 2 and before < 10 and elapsed > DAY - LEEWAY)
    ):
        return True
    if is_assignment or elapsed < DAY - LEEWAY:
        return False
    is_usual_hour = abs((elapsed + DAY / 2) % DAY - DAY / 2) < LEEWAY
    if elapsed < 1.5 * DAY:
        is_large = size >= max(2, before * 0.6) or (is_usual_hour and size >= max(3, before / 4))
        return before == 1 or (is_large and _is_rush(times, index, end))
    is_after_silence = times[index] - times[index - 1] > DAY - LEEWAY
    if elapsed > 7 * DAY - LEEWAY and (is_after_silence or size >= 3):
        return True
    if before <= 2 or (is_usual_hour and is_after_silence and (size >= 3 or (again > 0 and before < 10))):
        return True
    # Answers that are spread over hours open a lecture only if they outnumber those of the day before.
    yesterday = index - bisect_left(times, times[index] - DAY)
    return size >= max(2, before / 3) and (size > 2 * yesterday or _is_rush(times, index, end))


def _is_rush(times: Sequence[float], index: int, end: int) -> bool:
    """Whether half of these answers came within an hour, as they do in class."""
    # Among a few answers, two may be close by chance.
    half = max((end - index) // 2, min(end - index - 1, 3))
    firsts = range(index, end - half, half // 50 + 1)
    return any(times[first + half] - times[first] <= HOUR for first in firsts)


def _onset(times: Sequence[float], index: int, end: int) -> int:
    """Where the rush begins. What trickled in hours before it still belongs to the last lecture."""
    # The look-ahead may have caught only the first answers of the rush.
    end = bisect_right(times, times[end - 1] + HOUR)
    peak = max(
        range(index, end, (end - index) // 100 + 1), key=lambda i: bisect_left(times, times[i] + HOUR) - i
    )
    longest_pause = min(max(3 * LOOK_AHEAD / (end - index), HOUR / 3), 4 * HOUR)
    while peak > index and times[peak] - times[peak - 1] <= longest_pause:
        peak -= 1
    return peak


class _ReturningStudents:
    """Counts the students in a sliding window who had answered by the time the window reached them."""

    def __init__(self, students: Sequence[str]) -> None:
        self._students = students
        self._found: list[int] = []
        self._seen: set[str] = set()
        self._end = 0

    def count(self, start: int, end: int, answered: set[str]) -> int:
        for index in range(max(start, self._end), end):
            if (student := self._students[index]) in answered and student not in self._seen:
                self._seen.add(student)
                self._found.append(index)
        self._end = end
        return len(self._found) - bisect_left(self._found, start)
