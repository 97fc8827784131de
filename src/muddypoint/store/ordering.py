"""The date and order of a course's lectures, which decide what "latest" and "new" mean."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from statistics import median_low
from zoneinfo import ZoneInfo

from natsort import natsort_keygen, ns

# Sorts lecture 2 before lecture 10.
natural_key = natsort_keygen(alg=ns.IGNORECASE)

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_WRITTEN_DAY = re.compile(
    rf"\b(?:({_MONTH})\W*(\d\d?)(?!\d)|(\d\d?)(?:st|nd|rd|th)?\W*({_MONTH})\b(?!\W*\d\d?\b))", re.IGNORECASE
)
_ISO_DAY = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_NUMERIC_DAY = re.compile(
    r"(?<![\d/.-])(\d\d?)(?:/(\d\d?)(?:/(\d{4}|\d\d))?|[.-](\d\d?)[.-](\d{4}))(?![\d/])"
)
_WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
_WEEKDAY = re.compile(rf"(?<![a-z])({'|'.join(_WEEKDAYS)})(?:[a-z]{{0,3}}day|s|rs?)?(?![a-z])")
# A leap year, for days that are written without theirs.
_NO_YEAR = 4


def lecture_date(name: str, times: Sequence[datetime], timezone: str | None) -> date | None:
    """The date in its name, or else the local date of its median answer, which late answers hardly move."""
    if day := _iso_day(name):
        return day
    if not times:
        return None
    middle = median_low(times)
    # A date alone is the same date everywhere.
    return middle.astimezone(ZoneInfo(timezone) if timezone and middle.time() != time.min else UTC).date()


def schedule(times: Mapping[str, Sequence[datetime]], timezone: str | None) -> dict[str, date | None]:
    """The lectures in order, each with its date if known. `times` has them in order of arrival."""
    names, named = list(times), _days_in_names(times)
    dates = {name: lecture_date(name, times[name], timezone) for name in names}
    dates |= {name: day for name, day in named.items() if not dates[name] and day.year != _NO_YEAR}
    if all(times.values()):
        names.sort(key=lambda name: (median_low(times[name]), name))
    elif all(dates.values()):
        names.sort(key=lambda name: (dates[name], name))
    elif len(named) == len(names):
        names = _by_day_of_year(named)
    # Numbers outrank times, since a class may answer late.
    ordered = _by_number(names, [name for name in names if name not in named])
    return {name: dates[name] for name in ordered}


def _by_number(names: list[str], undated: list[str]) -> list[str]:
    """Sort each series, such as "Lecture N", within the places that it has. Other names stay put."""
    series = defaultdict(list)
    for name in undated:
        if found := re.match(r"(\D*)\d", name):
            series[re.sub(r"[\W_]", "", found[1].casefold())].append(name)
    moved: dict[str, str] = {}
    for members in series.values():
        moved |= dict(zip(members, sorted(members, key=_numbers), strict=True))
    return [moved.get(name, name) for name in names]


def _numbers(name: str) -> tuple[list[int], int]:
    leading = re.findall(r"\d{1,9}(?:[.-]\d{1,9})*", name)[0]
    weekday = _WEEKDAY.search(name.casefold())
    return list(map(int, re.findall(r"\d+", leading))), _WEEKDAYS.index(weekday[1]) if weekday else 0


def _days_in_names(names: Iterable[str]) -> dict[str, date]:
    """Reads 11/12 month first unless that is impossible for some name, or day first is a shorter term."""
    readings = [
        {name: day for name in names if (day := _day_in(name, day_first))} for day_first in (False, True)
    ]
    return min(readings, key=lambda days: (-len(days), _length(days)))


def _length(days: dict[str, date]) -> int:
    return (max(days.values()) - min(days.values())).days if days else 0


def _day_in(name: str, day_first: bool) -> date | None:
    with suppress(ValueError):
        if found := _WRITTEN_DAY.search(name):
            year = re.search(r"\b20\d\d\b", name)
            month = _MONTHS.index((found[1] or found[4])[:3].lower()) + 1
            return date(int(year[0]) if year else _NO_YEAR, month, int(found[2] or found[3]))
        if found := _NUMERIC_DAY.search(name):
            one, other, written = int(found[1]), int(found[2] or found[4]), found[3] or found[5]
            month, day = (other, one) if day_first else (one, other)
            return date(2000 + int(written) % 100 if written else _NO_YEAR, month, day)
    return _iso_day(name)


def _iso_day(name: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(found[0]) if (found := _ISO_DAY.search(name)) else None
    return None


def _by_day_of_year(days: dict[str, date]) -> list[str]:
    """A term may run from December into January, so it starts wherever that makes it shortest."""
    numbers = {name: day.replace(year=_NO_YEAR).toordinal() for name, day in days.items()}
    first = min(sorted(numbers.values()), key=lambda first: max((n - first) % 366 for n in numbers.values()))
    return sorted(days, key=lambda name: (numbers[name] - first) % 366)
