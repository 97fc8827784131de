"""A completed section as a corpus's bullets, with notes on whatever does not add up."""

import re
from collections import defaultdict
from typing import Literal, NamedTuple

from muddypoint.errors import MuddypointError
from muddypoint.learning.annotation.palette import meant_colour, name_of
from muddypoint.learning.annotation.records import Entry, Section
from muddypoint.learning.corpus.records import Colour, Highlight, is_all_clear

Kind = Literal["topic", "nothing", "other"]
_KINDS: dict[str, Kind] = {"topic": "topic", "nothing": "nothing", "other": "other"}
_CATCH_ALL = re.compile(r"(others?|misc\w*)( (statement|comment|answer|response|topic)s?)?\W*", re.I)
MOST_ROWS_NAMED = 12


class Bullets(NamedTuple):
    """A highlight's `student` is its row's number. Notes name ranks and rows, and quote no one."""

    bullets: tuple[Colour, ...]
    notes: list[str]


def read_bullets(section: Section) -> Bullets:
    highlights: dict[str | None, list[Highlight]] = defaultdict(list)
    rows_of: dict[str, list[str]] = defaultdict(list)
    used = _colours(section)
    for row in section.rows:
        for start, end, colour in row.marks:
            rows_of[colour].append(row.number)
            if meant := meant_colour(colour, used):
                highlights[meant].append(Highlight(student=row.number, start=start, end=end))
    bullets, notes = [], []
    for entry in section.entries:
        own = highlights[entry.colour]
        students = list(dict.fromkeys(highlight.student for highlight in own))
        count = _count(entry, len(students))
        bullets.append(
            Colour(phrase=entry.phrase, supporters=count, kind=_kind(entry), highlights=tuple(own))
        )
        if entry.colour is None:
            notes.append(f"bullet {entry.rank} has no colour, so it has no highlights")
        elif count != len(students):
            notes.append(
                f"bullet {entry.rank} ({name_of(entry.colour)}) has the count {count}, "
                f"but is highlighted for {len(students)} ({_listed(students)})"
            )
        elif not students:
            notes.append(f"bullet {entry.rank} ({name_of(entry.colour)}) has no highlights")
    for colour, rows in rows_of.items():
        if (meant := meant_colour(colour, used)) != colour:
            fate = f"was taken as {name_of(meant)}" if meant else "is no bullet's colour, and was left out"
            notes.append(f"{name_of(colour)} ({_listed(rows)}) {fate}")
    return Bullets(tuple(bullets), notes)


def _colours(section: Section) -> list[str]:
    owners: dict[str, Entry] = {}
    for entry in section.entries:
        if entry.colour and (owner := owners.setdefault(entry.colour, entry)) is not entry:
            raise MuddypointError(
                f"bullets {owner.rank} and {entry.rank} are both {name_of(entry.colour)}; "
                "highlight one's rank in another colour"
            )
    return list(owners)


def _count(entry: Entry, highlighted: int) -> int:
    if not entry.count:
        return highlighted
    if found := re.fullmatch(r"[^\d-]*(\d{1,3}(?:,\d{3})+|\d{1,9})\D*", entry.count):
        return int(found[1].replace(",", ""))
    raise MuddypointError(
        f"the count of bullet {entry.rank} must be one whole number, or empty; got {entry.count[:30]!r}"
    )


def _kind(entry: Entry) -> Kind:
    if not entry.kind:
        return (
            "other"
            if _CATCH_ALL.fullmatch(entry.phrase)
            else "nothing"
            if is_all_clear(entry.phrase)
            else "topic"
        )
    if kind := _KINDS.get(entry.kind.lower().strip("“”\"'.")):
        return kind
    raise MuddypointError(
        f"the kind of bullet {entry.rank} must be {', '.join(_KINDS)} or empty; got {entry.kind[:30]!r}"
    )


def _listed(rows: list[str]) -> str:
    rows = list(dict.fromkeys(rows))
    more = ", …" if len(rows) > MOST_ROWS_NAMED else ""
    return (
        f"row{'s' if len(rows) > 1 else ''} {', '.join(rows[:MOST_ROWS_NAMED])}{more}" if rows else "no row"
    )
