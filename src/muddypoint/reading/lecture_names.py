"""Tell whether the name of a file, sheet, column or row is a lecture's."""

import re

LECTURE_WORD = (
    "lectures?|lect?|l|weeks?|wk|w|class|session|day|lesson|module|unit|topic|chapter|ch"
    "|semana|clase|sesi[oó]n|d[ií]a|aula|woche|vorlesung|sitzung|tag|semaine|s[eé]ance|jour|lezione"
)
_LECTURE = re.compile(
    rf"(?<![^\W_])(?:{LECTURE_WORD}|quiz|ticket)[ _#-]*\d{{1,3}}(?!\d)|^\d{{1,3}}(?!\d)", re.I
)
_ONLY_LECTURE = re.compile(rf"(?:{LECTURE_WORD})[ _#-]*\d{{1,3}}", re.I)
MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = rf"\d{{4}}-\d\d-\d\d|\d\d?/\d\d?(?:/\d{{2,4}})?|{MONTH}\.? \d\d?|\d\d?[ -]{MONTH}"
_WEEKDAY = (
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day|lunes|martes|miércoles|jueves|viernes"
    "|montag|dienstag|mittwoch|donnerstag|freitag|lundi|mardi|mercredi|jeudi|vendredi"
)
_NUMBERED = rf"(?:{LECTURE_WORD})[ _#-]*(?:\d{{1,3}}|(?<= )(?:one|two|three|four|five))"
_NUMBERED += r"|第[\d一二三四五六七八九十]{1,3}[周週讲講课課回]"
_LECTURE_HEADING = re.compile(
    rf"(?:(?:{_WEEKDAY}),? )?(?:{_DAY})|(?:{_WEEKDAY})(?: (?:morning|afternoon|[ap]m))?"
    rf"|(?:{_NUMBERED})(?: \([^()]{{1,40}}\)|(?::| [-–—]) [^?]{{1,40}})?",
    re.I,
)
_WHEN = re.compile(
    rf"\b(?:{_DAY}|{_WEEKDAY}|{_NUMBERED}|morning|afternoon|\d\d?\.\d\d?\.\d{{2,4}}"
    r"|(?:workshop|part)[ _#-]*(?:\d{1,3}|one|two|three|four|five))\b",
    re.I,
)


def tells_when(heading: str) -> bool:
    """Such as "Monday feedback" or "Day 2, part 1", but not "What was unclear in week 3?"."""
    return bool(_WHEN.search(heading)) and not re.search(
        r"[?？]|^(?:what|which|how|one thing) ", heading, re.I
    )


def names_a_lecture(name: str) -> bool:
    return bool(_LECTURE.search(name))


def lecture_in(name: str) -> str:
    """The "week3" of "ann_week3"."""
    return found[0] if (found := _LECTURE.search(name)) and not found[0].isdigit() else ""


def is_only_a_lecture(name: str) -> bool:
    return bool(_ONLY_LECTURE.fullmatch(name))


def is_lecture_heading(name: str) -> bool:
    """Such as "Week 2", "Lecture 3: hashing" or "Mar 5"."""
    return bool(_LECTURE_HEADING.fullmatch(name))
