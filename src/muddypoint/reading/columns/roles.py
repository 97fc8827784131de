"""Tell what a column is for, where its header alone could mislead."""

import re
from collections import Counter

from muddypoint.reading.cells import is_email, is_figure, is_prose, is_rating, sample, share
from muddypoint.reading.lecture_names import is_lecture_heading
from muddypoint.reading.lectures.times import is_timestamp
from muddypoint.reading.names import EVENT, WEAKEST_ID, Meaning, is_question, meaning
from muddypoint.reading.people import names_nobody
from muddypoint.reading.spellings import spelling_key
from muddypoint.reading.tables.table import Column, Table
from muddypoint.reading.vocabulary import plain

ANSWER_ROLES = ("response", "comment", "prompt")
_GROUPING_ROLES = ("course", "lecture", "term", "time")
_METADATA = Meaning("metadata", 0)
_is_year_of_study = re.compile(
    r"fresh(?:man|er)|sophomore|junior|senior|(?:under)?grad(?:uate)?", re.I
).fullmatch
_is_term = re.compile(
    r"\d{4}|\d\d[/-]\d\d|^[a-z]{1,4} ?[12]\d$|spring|summer|fall|autumn|winter", re.I
).search
_has_digit = re.compile(r"\d").search


def column_meaning(column: Column, table: Table) -> Meaning | None:
    """None for a column that may be a question."""
    name = plain(column.name)
    if role := table.platform.roles.get(name):
        return Meaning(role, -1)
    found = meaning(column.name)
    if found and found.role in ANSWER_ROLES:
        return found
    # Only the top of a column: a later row must not change what the earlier ones were taken for.
    if not (values := sample(column.cells[:200])):
        return found
    if name == "id" and not table.platform.name and min(map(len, values)) >= 5:
        return Meaning("student", WEAKEST_ID + 1)
    if found and name in ("course", "lecture") and _has_row_per_answer(table):
        return found
    if found:
        return _checked(found, column.name, values) if found.role in _GROUPING_ROLES else found
    if share(is_email, [value for value in values if not names_nobody(value)]) >= 0.8:
        return Meaning("student", WEAKEST_ID - 1)
    is_time = not is_question(column.name) and share(is_timestamp, values) >= 0.8
    return Meaning("time", 100) if is_time else None


def _has_row_per_answer(table: Table) -> bool:
    """Such a table has no column of ratings, so its "course" and "lecture" are what they say."""
    return any(plain(column.name) == "prompt" for column in table.columns)


def _checked(found: Meaning, header: str, values: list[str]) -> Meaning | None:
    """Whether the cells bear out a header that speaks of a course, a lecture, a term or a time."""
    name, counts = plain(header), Counter(map(spelling_key, values))
    is_unsure = found == EVENT or is_question(header)
    # "What is this week about?" has only a lecture's words, but its answers are sentences.
    is_written = share(is_prose, values) > 0.5 and len(counts) > max(2, len(values) * 0.8)
    if is_unsure and is_written and share(is_timestamp, values) < 0.5 and share(_has_digit, values) < 0.5:
        return _METADATA if re.search("name|title|which", name) else None
    if found.role == "time":
        return found
    if found.role == "term":
        # A cell such as "3rd" is a student's semester of study, not a term.
        return found if share(_is_term, values) >= 0.8 else _METADATA
    if found.role == "course" and share(_is_year_of_study, values) > 0.5:
        return _METADATA
    if found.role == "course" and "class" in name and share(is_lecture_heading, values) > 0.5:
        return Meaning("lecture", 100)
    if name == "session" and len(counts) <= 3 and not any(map(_has_digit, values)):
        return _METADATA  # Such as "morning" and "afternoon", which name no lecture.
    if share(lambda value: len(value) > 1 and is_rating(value) and not is_figure(value), values) >= 0.8:
        return _METADATA
    # Typed freely, one workshop has a dozen names, and would become a dozen lectures.
    unique = [value for value in values if counts[spelling_key(value)] == 1 and not _has_digit(value)]
    is_typed = len(unique) > max(2, len(values) / 5) or _are_variants(list(counts))
    may_be_typed = is_unsure or found.rank >= 100 or "name" in name
    return _METADATA if may_be_typed and is_typed and len(values) > 4 else found


def _are_variants(names: list[str]) -> bool:
    """Whether most of the names are parts of others, as "python" is of "intro to python"."""
    worded = [set(name.split()) for name in names if not _has_digit(name)]
    related = [one for one in worded if any(one < other or other < one for other in worded)]
    return len(related) > max(2, len(names) / 2)
