"""Lay out the semester's chart: a row per theme and a column per lecture."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

from muddypoint.report.course import Bullet, Course
from muddypoint.report.semester import Thread
from muddypoint.report.themes import Raised, Status, Theme

ABOUT_CLASS = "about class"
_PAST_SHOWN = 8
_Row = tuple[str, Theme]
_PAST = (Status.TOO_FEW, Status.WENT_AWAY)


class Cell(NamedTuple):
    """`dot` is a theme in one lecture, or the number of answers that still name a fading theme.

    Without one, the cell is `width` empty columns. A line is "solid" between consecutive lectures' dots,
    "dashed" across a gap, and "" where there is none.
    """

    dot: Raised | int | None
    width: int
    line_before: str
    line_after: str


class Line(NamedTuple):
    """An `extra` row is shown on request."""

    label: str
    theme: Theme
    cells: list[Cell]
    extra: bool


@dataclass(frozen=True)
class Chart:
    """`lines` has a section for each status, and one for what keeps coming up about the class itself."""

    thread: Thread
    lines: dict[str, list[Line]]
    largest_share: float

    @classmethod
    def of(cls, course: Course, thread: Thread) -> Self:
        columns = {lecture.name: column for column, lecture in enumerate(course.lectures)}
        sections: dict[str, list[_Row]] = {status: [] for status in Status if status not in _PAST}
        sections[ABOUT_CLASS] = _repeated_complaints(thread)
        for theme in thread.themes:
            if _worth_a_row(theme):
                sections.setdefault(theme.status, []).append((theme.label, theme))
        lines = {
            name: [
                Line(label, theme, list(_cells(theme, columns)), name in _PAST and n >= _PAST_SHOWN)
                for n, (label, theme) in enumerate(themes)
            ]
            for name, themes in sections.items()
            if themes
        }
        shares = (one.share for themes in sections.values() for _, t in themes for one in t.raised.values())
        return cls(thread, lines, max(shares, default=1))

    def size(self, raised: Raised) -> float:
        """A dot's width, from 0 to 1."""
        return round(math.sqrt(raised.share / self.largest_share), 2)


def _repeated_complaints(thread: Thread) -> list[_Row]:
    """Logistics and complaints of several lectures. All quizzes share a row, as does all homework."""
    by_label: defaultdict[str, list[Bullet]] = defaultdict(list)
    for theme in thread.themes if thread.about_trouble else ():
        for bullet in theme.bullets:
            if theme.about_class:
                label = bullet.subject.coursework or theme.leader.subject.coursework or theme.label
                by_label[label.casefold()].append(bullet)
            elif bullet.about_class and bullet.subject.coursework:
                by_label[bullet.subject.coursework].append(bullet)
    rows = []
    for label, bullets in by_label.items():
        theme = Theme(sorted(bullets, key=lambda bullet: -bullet.supporters), thread.asked)
        if len(theme.raised) > 1:
            name = theme.label if theme.label.casefold() == label else label
            rows.append((name[:1].upper() + name[1:], theme))
    return sorted(rows, key=lambda row: -len(row[1].raised))


def _worth_a_row(theme: Theme) -> bool:
    """Not if only one student ever raised it. Themes about the class have rows of their own."""
    one_voice = sum(raised.supporters for raised in theme.raised.values()) == 1
    return not (one_voice or theme.about_class or theme.status == Status.GENERIC)


def _cells(theme: Theme, columns: dict[str, int]) -> Iterator[Cell]:
    dots: dict[int, Raised | int] = dict(theme.raised)
    if theme.status == Status.FADING:
        dots[len(theme.asked) - 1] = theme.still_named
    done, before, last = 0, "", max(dots)
    for place, dot in dots.items():
        column = columns[theme.asked[place].lecture.name]
        if column > done:
            yield Cell(None, column - done, before, before)
        after = "" if place == last else "solid" if place + 1 in theme.raised else "dashed"
        yield Cell(dot, 1, before, after)
        done, before = column + 1, after
    if done < len(columns):
        yield Cell(None, len(columns) - done, "", "")
