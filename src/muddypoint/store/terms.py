"""Keep the terms of one course apart: by what the files call them, or where a lecture is given again."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from itertools import pairwise
from pathlib import PurePosixPath
from statistics import median_low
from typing import Protocol, TypeVar

from muddypoint.reading.folders import is_term


class _Timed(Protocol):
    @property
    def lecture(self) -> str: ...

    @property
    def submitted_at(self) -> datetime | None: ...


_Answer = TypeVar("_Answer", bound=_Timed)

# Gaps after which answers to the same lecture are a new term's: the shorter needs many answers, the longer
# only one.
_DAYS_TO_NEXT_TERM, _DAYS_TO_NEXT_YEAR = 100, 250
_FOLDERS_ASKED = 3

# A lecture's middle day, and its number of answers.
Sitting = tuple[int, int]


def term_in_path(source: str) -> str:
    folders = PurePosixPath(source.replace("\\", "/")).parent.parts[-_FOLDERS_ASKED:]
    return next(filter(is_term, reversed(folders)), "")


def split_terms(responses: Sequence[_Answer]) -> list[list[_Answer]]:
    """One file's responses of one course, in a list for each term that their times show."""
    days = defaultdict(list)
    for response in responses:
        if response.submitted_at:
            days[response.lecture].append(response.submitted_at.toordinal())
    starts = _term_starts((*one, name) for name, given in days.items() for one in _sittings(given))
    terms, term = defaultdict(list), 0
    for response in responses:
        if starts and response.submitted_at:
            term = bisect_right(starts, response.submitted_at.toordinal())
        terms[term].append(response)
    return list(terms.values())


def term_labels(readings: Sequence[tuple[str, Mapping[str, Sitting]]]) -> list[str]:
    """For each (term as written, sittings) in order of arrival, its term. All are "" if there is one.

    A reading that tells nothing of its term is taken to be of the same as the one before.
    """
    starts = _term_starts((*one, name) for _, sittings in readings for name, one in sittings.items())
    periods = [bisect_right(starts, median_low(own.values())[0]) if own else None for _, own in readings]
    spelling: dict[str, str] = {}
    written = [spelling.setdefault(re.sub(r"[\W_]", "", term.casefold()), term) for term, _ in readings]
    names: dict[int | None, str] = {}
    for period in set(periods) - {None} if starts else ():
        own = [index for index, other in enumerate(periods) if other == period]
        first = date.fromordinal(min(min(readings[index][1].values())[0] for index in own))
        names[period] = next(filter(None, (written[index] for index in own)), f"{first:%Y-%m}")
    labels = [term or names.get(period, "") for term, period in zip(written, periods, strict=True)]
    if len(set(labels) - {""}) < 2:
        return [""] * len(labels)
    last = next(filter(None, labels))
    return [last := label or last for label in labels]


def _sittings(days: list[int]) -> list[Sitting]:
    """Each occasion on which a lecture was given. A single late answer does not count as one."""
    days.sort()
    cuts = [index for index in range(1, len(days)) if days[index] - days[index - 1] > _DAYS_TO_NEXT_TERM]
    runs = [days[start:end] for start, end in pairwise([0, *cuts, len(days)])]
    return [(median_low(run), len(run)) for run in runs if len(run) > 1 or len(runs) == len(days)]


def _term_starts(sittings: Iterable[tuple[int, int, str]]) -> list[int]:
    """When a lecture is given again, a term began in the longest pause since it was last given."""
    ordered, starts = sorted(set(sittings)), list[int]()
    last_given: dict[str, int] = {}
    for index, (day, size, name) in enumerate(ordered):
        before = last_given.get(name, index)
        is_class = 2 * size > ordered[before][1]
        if day - ordered[before][0] > (_DAYS_TO_NEXT_TERM if is_class else _DAYS_TO_NEXT_YEAR):
            if not starts or ordered[before][0] >= starts[-1]:
                pauses = pairwise(other for other, *_ in ordered[before : index + 1])
                starts.append(sum(max(pauses, key=lambda pause: pause[1] - pause[0])) // 2 + 1)
        elif not is_class:
            continue
        last_given[name] = index
    return starts
