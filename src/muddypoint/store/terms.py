"""Keep the terms of one course apart: by what the files call them, or where a lecture is given again."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import pairwise
from pathlib import PurePosixPath
from statistics import median_low
from typing import TypeVar

from muddypoint.reading.folders import is_term
from muddypoint.records import Response
from muddypoint.store.readings import ReadRow

_Answer = TypeVar("_Answer", Response, ReadRow)

# Later than this, answers to "lecture 1" are not late ones, but another term's.
_DAYS_BETWEEN_TERMS = 100
_FOLDERS_ASKED = 3


def term_in_path(source: str) -> str:
    folders = PurePosixPath(source.replace("\\", "/")).parent.parts[-_FOLDERS_ASKED:]
    return next(filter(is_term, reversed(folders)), "")


def split_terms(responses: Sequence[_Answer]) -> list[list[_Answer]]:
    """One file's responses of one course, in a list for each term that their times show."""
    days = defaultdict(list)
    for response in responses:
        if response.submitted_at:
            days[response.lecture].append(response.submitted_at.toordinal())
    starts = _term_starts((day, name) for name, given in days.items() for day in _sittings(given))
    terms, term = defaultdict(list), 0
    for response in responses:
        if starts and response.submitted_at:
            term = bisect_right(starts, response.submitted_at.toordinal())
        terms[term].append(response)
    return list(terms.values())


def term_labels(readings: Sequence[tuple[str, Mapping[str, int]]]) -> list[str]:
    """For each (term as written, lectures' days) in order of arrival, its term. All are "" if there is one.

    A reading that tells nothing of its term is taken to be of the same as the one before.
    """
    starts = _term_starts((day, name) for _, days in readings for name, day in days.items())
    periods = [bisect_right(starts, median_low(days.values())) if days else None for _, days in readings]
    spelling: dict[str, str] = {}
    written = [spelling.setdefault(re.sub(r"[\W_]", "", term.casefold()), term) for term, _ in readings]
    names: dict[int | None, str] = {}
    for period in set(periods) - {None} if starts else ():
        own = [index for index, other in enumerate(periods) if other == period]
        first = date.fromordinal(min(min(readings[index][1].values()) for index in own))
        names[period] = next(filter(None, (written[index] for index in own)), f"{first:%Y-%m}")
    labels = [term or names.get(period, "") for term, period in zip(written, periods, strict=True)]
    if len(set(labels) - {""}) < 2:
        return [""] * len(labels)
    last = next(filter(None, labels))
    return [last := label or last for label in labels]


def _sittings(days: list[int]) -> list[int]:
    """The middle day of each time that a lecture was given. One straggler makes no sitting."""
    days.sort()
    cuts = [index for index in range(1, len(days)) if days[index] - days[index - 1] > _DAYS_BETWEEN_TERMS]
    runs = [days[start:end] for start, end in pairwise([0, *cuts, len(days)])]
    return [median_low(run) for run in runs if len(run) > 1 or len(runs) == len(days)]


def _term_starts(sittings: Iterable[tuple[int, str]]) -> list[int]:
    """When a lecture is given again, a term began in the longest pause since it was last given."""
    ordered, starts = sorted(set(sittings)), list[int]()
    last_given: dict[str, int] = {}
    for index, (day, name) in enumerate(ordered):
        before = last_given.get(name, index)
        is_this_term = not starts or ordered[before][0] >= starts[-1]
        if is_this_term and day - ordered[before][0] > _DAYS_BETWEEN_TERMS:
            pauses = pairwise(other for other, _ in ordered[before : index + 1])
            starts.append(sum(max(pauses, key=lambda pause: pause[1] - pause[0])) // 2 + 1)
        last_given[name] = index
    return starts
