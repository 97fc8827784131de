"""Read a column of submission times. A time that is unclear is left out, never guessed."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta, timezone
from functools import lru_cache
from itertools import pairwise

from muddypoint.reading.vocabulary import load, words_of

_NUMERIC_DATE = re.compile(r"(\d\d?)([/.-])(\d\d?)[/.-](\d{4}|\d\d)(?!\d)")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])\.?\s?m\b\.?)?\s*", re.IGNORECASE)
# Chinese, Japanese and Korean put "p.m." before the time.
_HALF_OF_DAY = re.compile("(下午|午後|오후)|上午|午前|오전")
_OFFSET = re.compile(r"(?:GMT|UTC)?\s*([+-])(\d\d?):?(\d\d)?")
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "EDT": -4, "EST": -5}
_ZONE_HOURS |= {"CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_UNIX_TIME = re.compile(r"\d{10}(?:\d{3})?(?:\.\d+)?")
_SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}(?:[.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_LONGEST_TIME = 80
_MONTH_NUMBERS = {name: n for n, names in enumerate(load("cells")["months"], 1) for name in names.split()}

is_clock = _CLOCK.fullmatch
is_numeric_date = _NUMERIC_DATE.match


def is_timestamp(cell: str) -> bool:
    return bool(_CLOCK.search(cell)) and read_time(cell, True) is not None


def numeric_dates(cells: Iterable[str]) -> list[tuple[str, ...]]:
    """The (first, separator, second, year) of dates such as 02/03/2026, in order, without runs of one."""
    starts = dict.fromkeys(cell[:10] for cell in cells)
    return list(dict.fromkeys(match.groups() for match in map(_NUMERIC_DATE.match, starts) if match))


def is_day_first(dates: Sequence[tuple[str, ...]]) -> bool | None:
    """Whether 02/03/2026 is in March, if the dates settle it: by a 13 or more, dots, or their order."""
    day_first, month_first = (any(int(date[part]) > 12 for date in dates) for part in (0, 2))
    if day_first or month_first:
        return day_first if day_first != month_first else None
    if all(date[1] == "." or int(date[0]) == int(date[2]) for date in dates):
        return True
    days = [(int(year), int(first), int(second)) for first, _, second, year in dates]
    as_mdy, as_dmy = _is_sorted(days), _is_sorted([(year, second, first) for year, first, second in days])
    return as_dmy if as_dmy != as_mdy and len(days) > 3 else None


def _is_sorted(days: list[tuple[int, int, int]]) -> bool:
    return len({earlier < later for earlier, later in pairwise(days)}) == 1


def read_time(cell: str, day_first: bool | None) -> datetime | None:
    """The time as written: with its offset if the cell gives one that is known, and else with none."""
    if not cell or len(cell) > _LONGEST_TIME:
        return None
    try:
        # Without the dashes, some Unix times would pass for compact ISO dates.
        time = (_iso_time(cell) if cell[4:5] == "-" else None) or _written_time(cell, day_first)
    except (ValueError, OverflowError):
        return None
    return time if time and 1900 < time.year < 3000 else None


def _iso_time(cell: str) -> datetime | None:
    try:
        return datetime.fromisoformat(cell)
    except ValueError:
        return None


def _written_time(cell: str, day_first: bool | None) -> datetime | None:
    """dateutil is slow and reverses GMT+5:30, so it reads only the day, which many rows share."""
    colon = cell.find(":")
    if colon < 1:
        return _counted_time(cell) or _day(cell, day_first)
    start = colon - 2 if colon > 1 and cell[colon - 2].isdigit() else colon - 1
    day = _day(cell[:start], day_first)
    if day is None:
        return None
    clock, zone = _clock(cell[start:])
    if not cell.isascii() and (half := _HALF_OF_DAY.search(cell, 0, start)):
        clock = clock.replace(hour=clock.hour % 12 + 12 * bool(half[1]))
    return datetime.combine(day, clock, zone)


def _counted_time(cell: str) -> datetime | None:
    if _UNIX_TIME.fullmatch(cell):
        return datetime.fromtimestamp(float(cell) / (1000 if float(cell) >= 1e10 else 1), UTC)
    if _SPREADSHEET_DAYS.fullmatch(cell):
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(float(cell.replace(",", ".")) * 86_400))
    return None


@lru_cache(maxsize=1 << 17)
def _clock(text: str) -> tuple:
    if not (clock := _CLOCK.match(text)):
        raise ValueError("no time of day")
    hours, minutes, seconds, half = clock.groups()
    hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
    moment = datetime(2000, 1, 1, hour, int(minutes)) + timedelta(seconds=float(seconds or 0))
    return moment.time(), _zone(text[clock.end() :])


@lru_cache(maxsize=4096)
def _day(text: str, day_first: bool | None) -> datetime | None:
    if numeric := _NUMERIC_DATE.match(text):
        first, second, year = int(numeric[1]), int(numeric[3]), int(numeric[4])
        if day_first is None and first != second and max(first, second) <= 12:
            return None
        day, month = (first, second) if first > 12 or (day_first and second <= 12) else (second, first)
        return datetime(year + 2000 * (year < 100), month, day)
    if ordered := re.match(r"(\d{4})\D{1,2}(\d\d?)\D{1,2}(\d\d?)(?!\d)", text):
        return datetime(int(ordered[1]), int(ordered[2]), int(ordered[3]))
    worded = re.search(r"\b(\d\d?) (?:de )?(\w+) (?:de )?(\d{4})\b", words_of(text))
    if worded and worded[2] in _MONTH_NUMBERS:
        return datetime(int(worded[3]), _MONTH_NUMBERS[worded[2]], int(worded[1]))
    return _parsed_day(text) if re.search(r"\d", text) else None


def _parsed_day(text: str) -> datetime | None:
    from dateutil import parser

    try:
        # A day, month or year that the text lacks shows as a difference between two defaults.
        one, other = (
            parser.parse(text, default=default, ignoretz=True)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    except (ValueError, ArithmeticError):
        return None
    return one if one == other else None


@lru_cache(maxsize=256)
def _zone(text: str) -> timezone | None:
    """None for no zone, and for a name such as IST or CST, which several zones share."""
    if match := _OFFSET.fullmatch(text):
        sign, hours, minutes = match.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if text and not re.fullmatch(r"\(?[A-Za-z]{1,5}\)?", text):
        raise ValueError("more than a time")
    known = _ZONE_HOURS.get(text.upper().strip("()"))
    return None if known is None else timezone(timedelta(hours=known))
