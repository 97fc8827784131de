"""What a sheet holds, whether it is about to be written or has just been read."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import NamedTuple

FORMAT = 1

# Control codes, which a Word file cannot hold or would not give back.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Mark(NamedTuple):
    """A span in one colour, given as RRGGBB."""

    start: int
    end: int
    colour: str


@dataclass(frozen=True, slots=True)
class Row:
    """One student's answer. `number` is what the sheet calls the row, for messages."""

    number: str
    text: str = field(repr=False)
    marks: tuple[Mark, ...] = ()


@dataclass(frozen=True, slots=True)
class Entry:
    """One line of a summary, with its cells as they were typed."""

    rank: int
    colour: str | None
    phrase: str
    count: str = ""
    kind: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    prompt: str
    entries: tuple[Entry, ...]
    rows: tuple[Row, ...]


@dataclass(frozen=True, slots=True)
class Sheet:
    """One lecture. `draft` is the `digest` that it had when it was exported."""

    course: str
    lecture: str
    sections: tuple[Section, ...]
    annotator: str = ""
    draft: str = ""

    def digest(self) -> str:
        """Changes with any bullet, count or highlight, and not with spacing."""
        work = [
            (
                [(letters(entry.phrase), entry.count, entry.kind) for entry in section.entries],
                [_coloured_letters(row) for row in section.rows],
            )
            for section in self.sections
        ]
        return hashlib.sha256(ascii(work).encode()).hexdigest()[:8]


def writable(text: str) -> str:
    """Of the same length, so that offsets still hold."""
    return _UNWRITABLE.sub(" ", text)


def letters(text: str) -> str:
    """What is left of a text without its spacing, which word processors do not keep exactly."""
    return "".join(writable(text).split())


def marks_of(text: str, colours: list[str | None]) -> tuple[Mark, ...]:
    """From a colour for each character. Spaces have none of their own: they join words of one colour."""
    marks: list[Mark] = []
    previous = None
    for position, (character, colour) in enumerate(zip(writable(text), colours, strict=True)):
        if character == "\n":
            previous = None
        elif not character.isspace():
            if colour:
                marks.append(
                    Mark(marks.pop().start if colour == previous else position, position + 1, colour)
                )
            previous = colour
    return tuple(marks)


def _coloured_letters(row: Row) -> list[tuple[str, str]]:
    return [(letters(row.text[start:end]), colour) for start, end, colour in row.marks]
