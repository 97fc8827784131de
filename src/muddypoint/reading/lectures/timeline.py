"""Settle a table's date order and time zone, and give each row its time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, tzinfo
from functools import cached_property
from itertools import repeat
from zoneinfo import ZoneInfo

from muddypoint.reading.grid import NESTED
from muddypoint.reading.lectures.times import is_day_first, is_numeric_date, numeric_dates, read_time
from muddypoint.reading.options import ReadOptions
from muddypoint.reading.platforms import GOOGLE_FORMS, Platform
from muddypoint.reading.tables.table import Column


@dataclass(frozen=True)
class Timeline:
    """`times` are in the zone they were written in, and `zone` is the class's own, if the user gave it.

    `is_ambiguous`: the file does not say whether 02/03 is in March. `note` tells of an assumed order.
    """

    cells: Sequence[str] = field(repr=False)
    times: list[datetime | None] = field(repr=False)
    zone: tzinfo | None = None
    is_dates_only: bool = False
    is_ambiguous: bool = False
    note: str = ""
    has_numeric_dates: bool = False

    @cached_property
    def seconds(self) -> list[float | None]:
        return _seconds(self.times)

    def identities(self) -> Sequence[str]:
        """Each time's spelling for ids. It ignores `zone` and the day order, which may be settled later."""
        if not any(self.cells):
            return self.cells
        seconds = self.seconds
        if self.zone:
            seconds = _seconds(
                t.replace(tzinfo=UTC) if t and t.tzinfo is self.zone else t for t in self.times
            )
        return [
            cell.replace(NESTED, "?")
            if second is None or (self.has_numeric_dates and is_numeric_date(cell))
            else str(second)
            for cell, second in zip(self.cells, seconds, strict=True)
        ]

    def local(self, moment: datetime) -> datetime:
        """The time in the class's own zone."""
        return (moment.astimezone(self.zone) if self.zone and not self.is_dates_only else moment).replace(
            tzinfo=None
        )


def read_timeline(columns: list[Column], rows: int, platform: Platform, options: ReadOptions) -> Timeline:
    if not columns:
        return Timeline([""] * rows, [None] * rows)
    parts = [map(str.strip, column.cells) for column in columns]
    cells = list(parts[0] if len(parts) == 1 else map(str.strip, map(" ".join, zip(*parts, strict=True))))
    dates = numeric_dates(cells)
    day_first, note = _day_order(dates, platform, options)
    written = list(map(read_time, cells, repeat(day_first)))
    is_dates_only = all(moment.time() == time.min and not moment.tzinfo for moment in filter(None, written))
    # A distinct object, so that times with an assumed zone can be told from those whose file names one.
    zone = ZoneInfo.no_cache(options.timezone) if options.timezone else None
    # A date alone is the same date everywhere.
    assumed = UTC if is_dates_only else _zone(columns[0].heading.timezone) or zone or UTC
    times = [t if t is None or t.tzinfo else datetime.combine(t, t.time(), assumed) for t in written]
    is_ambiguous = day_first is None and any(read_time(f"{a}/{b}/2000", None) is None for a, _, b, _ in dates)
    if is_ambiguous:
        note = "dates: left unread, as the day or the month may be first (--date-order settles it)"
    return Timeline(cells, times, zone, is_dates_only, is_ambiguous, note, bool(dates))


def _day_order(
    dates: list[tuple[str, ...]], platform: Platform, options: ReadOptions
) -> tuple[bool | None, str]:
    if options.date_order:
        return options.date_order == "dmy", ""
    if (settled := is_day_first(dates)) is not None:
        return settled, ""
    # Google Sheets pads the month wherever it writes the day first with slashes.
    is_american = platform is GOOGLE_FORMS and all(
        mark == "/" and len(year) == 4 and "0" not in (first[0], second[0])
        for first, mark, second, year in dates
    )
    order = "mdy" if is_american and any(len(date[0]) == 1 for date in dates) else platform.date_order
    if order is None:
        return None, ""
    first = "day" if order == "dmy" else "month"
    return order == "dmy", f"dates: {first} first, as {platform.name} writes them (--date-order changes it)"


def _seconds(times: Iterable[datetime | None]) -> list[float | None]:
    return [moment.timestamp() if moment else None for moment in times]


def _zone(name: str | None) -> tzinfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        return None
