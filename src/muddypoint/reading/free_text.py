"""Tell a question that students answered in their own words from ratings, choices and metadata.

The cells come first, as they mean the same in every language. The header settles what they leave open.
"""

import re
from collections import Counter
from typing import NamedTuple

from muddypoint.reading import cells as kinds
from muddypoint.reading.cells import share
from muddypoint.reading.names import (
    asks_for_a_thing,
    asks_who,
    invites_writing,
    is_question,
    mentions_identity,
    offers_choices,
)
from muddypoint.reading.people import (
    are_name_like,
    are_names,
    has_given_name,
    is_long_id,
    is_name_with_id,
    is_term,
)
from muddypoint.reading.vocabulary import words_of

MOST = 0.8
MOST_OPTIONS = 12
LONGEST_OPTION = 80
_is_emoji = re.compile("[\u2600-\u2bff\ufe0f\u200d\U0001f300-\U0001faff]+").fullmatch


class Verdict(NamedTuple):
    """`kind` is what `inspect` shows. A `doubtful` column is a prompt only if the table has no other."""

    kind: str
    doubtful: bool = False


PROMPT = Verdict("prompt")
PERHAPS_CHOICES = Verdict("multiple choice", doubtful=True)
CHOICES = Verdict("multiple choice")
IDENTITY = Verdict("identity")
EMPTY = Verdict("empty")


def judge(name: str, values: list[str], is_free_text: bool | None = None, is_named: bool = False) -> Verdict:
    """`is_free_text` is what the file says. `is_named`: the column is called "response" or the like."""
    if not values:
        return EMPTY
    if is_free_text is False:
        return CHOICES
    if len(values) > 2 and share(_is_emoji, values) >= 0.9:
        return Verdict("rating")
    said = [value for value in values if not kinds.is_nothing(value)]
    invites = invites_writing(name) and not offers_choices(name)
    # One or two answers such as "42" or "yes" prove nothing against a header that asks for text.
    if not ((invites or is_named or is_free_text) and len(said) < 3) and (found := _by_shape(said, values)):
        return found
    if _are_people(name, said, invites or is_named):
        return IDENTITY
    if is_free_text:
        return PROMPT
    if _are_surely_picked(said, values):
        return PERHAPS_CHOICES if invites else CHOICES
    # A status, such as "Complete" in every row.
    if len(said) > 4 and len(set(values)) == 1 and " " not in said[0] + name and not is_named:
        return PERHAPS_CHOICES if invites else CHOICES
    if invites or is_named:
        return PROMPT
    if offers_choices(name):
        if not said or _seem_picked(said):
            return CHOICES
        return PROMPT if invites_writing(name) or len(said) > 4 or _look_typed(said) else PERHAPS_CHOICES
    if not is_question(name) and share(kinds.is_prose, said) < 0.3 and not _are_jotted(said):
        return Verdict("metadata", doubtful=not _seem_picked(said) and _look_typed(values))
    if name.lower() in ("note", "notes", "remarks"):
        return Verdict("metadata", doubtful=True)
    return PERHAPS_CHOICES if _seem_picked(said) else PROMPT


def _by_shape(said: list[str], values: list[str]) -> Verdict | None:
    if share(lambda value: kinds.is_email(value) or is_name_with_id(value), said) >= 0.5:
        return IDENTITY
    if share(is_long_id, said) >= MOST and len(set(said)) > max(2, len(said) / 2):
        return IDENTITY
    if share(kinds.is_figure, said) >= MOST or _are_amounts(said):
        return Verdict("numbers or dates")
    if share(kinds.is_code, said) >= MOST:
        return Verdict("ids or links")
    if share(kinds.FILE_NAME.search, said) >= 0.6:
        return Verdict("uploads")
    # "No" is both a rating and a way to raise nothing, so a few other ratings must not outvote it.
    if share(kinds.is_rating, said) >= 0.9 and share(kinds.is_rating, values) >= MOST:
        return Verdict("rating")
    return None


def _are_amounts(values: list[str]) -> bool:
    """Such as "6", "8-10" and "about 7 hours". In "slide 14" the number names something, and comes last."""
    amounts = [value for value in values if value.count(" ") < 6 and re.search(r"(?<![\w^])\d", value)]
    counted = [value for value in amounts if re.match(r"\W*\d(?!\d*[.)] )|.*\d ?[^\W\d]+\W*$", value)]
    return len(amounts) >= 0.7 * len(values) and len(counted) > 0.6 * len(values)


def _are_people(name: str, values: list[str], expects_text: bool) -> bool:
    """Students type their names in full or not, with capitals or without."""
    # In answer to "Which character…?", Jane Bennet is no student.
    if asks_for_a_thing(name):
        return False
    if expects_text and not mentions_identity(name):
        return are_name_like(values) and share(has_given_name, values) >= 0.7
    if are_name_like(values) and (asks_who(name) or share(has_given_name, values) >= 0.3):
        return True
    return not _are_surely_picked(values, values) and are_names(values)


def _seem_picked(values: list[str]) -> bool:
    """Whether a few options, letter for letter the same, make up most of the values."""
    counts = Counter(values)
    options = [value for value, count in counts.most_common(MOST_OPTIONS) if count > 1]
    picked = sum(counts[option] for option in options)
    # One answer that many give, beside others that all differ, is a way to raise nothing.
    if picked < max(2, len(values) * 0.6) or (len(options) == 1 and len(counts) > 3):
        return _are_ticks(values)
    # A teacher's options may differ in style too, but they are few, and all recur.
    is_closed_set = len(counts) <= 6 and len(options) == len(counts)
    # What was typed under "Other" says nothing of the options, if there is little of it.
    usual = [option for option in options if counts[option] >= len(values) / 20]
    has_few_others = len(values) >= 8 and sum(map(counts.__getitem__, usual)) >= len(values) * 0.7
    styled = usual if has_few_others else list(counts)
    return is_closed_set or not _differ_in_style(styled) or _are_ticks(values)


def _are_surely_picked(said: list[str], values: list[str]) -> bool:
    """Whether the cells show choices so plainly that no header can say otherwise."""
    # What follows a comma in a sentence is in lower case too, but unlike an option it never comes first.
    parts = [part for value in said for part in _parts(value)]
    leading = {part for value in said for part in _parts(value) if value.startswith(part)}
    if _are_ticks(said) and share(lambda part: part[0].islower() and part not in leading, parts) < 0.3:
        return True
    counts = Counter(values)
    options = [value for value, count in counts.items() if count > 1]
    if _are_a_scale(said) and not _differ_in_style(list(counts)):
        return True
    is_few = 2 <= len(options) <= 6 and len(values) >= max(8, 3 * len(counts))
    # Beside "Yes", "No" is an option, and no way to raise nothing.
    graded = share(kinds.is_rating, [option for option in options if option in said])
    raises_nothing = any(map(kinds.is_nothing, options)) and not graded
    # Options in lower case could be typed, unless they are grades such as "a lot" and "some".
    is_tidy = not raises_nothing and (graded >= 0.5 or not any(value[0].islower() for value in options))
    others = len(counts) - len(options)
    return is_few and is_tidy and not _differ_in_style(options) and others <= max(1, len(values) / 10)


def _are_a_scale(values: list[str]) -> bool:
    """Grades of one quality, as in "Muy claro", "Claro" and "Poco claro"."""
    qualities = Counter(map(kinds.without_degree, values))
    [(quality, count)] = qualities.most_common(1) or [("", 0)]
    grades = {words_of(value) for value in values if kinds.without_degree(value) == quality}
    return len(grades) > 1 and count >= max(3, len(values) / 2) and len(qualities) <= 4


def _are_ticks(values: list[str]) -> bool:
    """Several options in one cell, as in "Slides;Examples;". The same options recur in different company."""
    if share(lambda value: value.endswith(";"), values) >= MOST:
        return True
    ticks = {value: _parts(value) for value in values}
    company = Counter(part for parts in ticks.values() for part in parts)
    parts = [part for value in values for part in ticks[value]]
    return len(parts) > len(values) * 1.2 and share(lambda part: company[part] > 1, parts) >= 0.7


def _parts(value: str) -> set[str]:
    return set(filter(None, map(str.strip, re.split(r"[;,|\n、┋]", value))))


def _differ_in_style(values: list[str]) -> bool:
    """A teacher writes options in one style. Students differ in capitals and spelling, and ask things."""
    capitals = {value[0].isupper() for value in values if value[0].lower() != value[0].upper()}
    are_respelt = len(set(map(words_of, values))) < len(set(values))
    return len(capitals) > 1 or are_respelt or any(value.endswith(("?", "？")) for value in values)


def _are_jotted(values: list[str]) -> bool:
    """A word or two from each student, such as "pace" and "more breaks"."""
    is_varied = len(set(values)) >= max(4, 0.7 * len(values))
    return (
        is_varied and share(lambda value: value[0].islower(), values) >= 0.5 and share(is_term, values) >= 0.6
    )


def _look_typed(values: list[str]) -> bool:
    stops = {value.endswith(".") for value in values}
    return _differ_in_style(values) or len(stops) > 1 or any(len(value) > LONGEST_OPTION for value in values)
