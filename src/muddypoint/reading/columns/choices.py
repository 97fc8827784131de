"""Tell options that students picked from words that they typed, by how the cells repeat."""

import re
from collections import Counter

from muddypoint.reading.cells import is_nothing, is_rating, share, without_degree
from muddypoint.reading.vocabulary import words_of

MOST_OPTIONS = 12
LONGEST_OPTION = 80


def seem_picked(values: list[str]) -> bool:
    """Whether a few options, letter for letter the same, make up most of the values."""
    counts = Counter(values)
    options = [value for value, count in counts.most_common(MOST_OPTIONS) if count > 1]
    picked = sum(counts[option] for option in options)
    # One common answer among others that all differ is not an option, but something like "nothing".
    if picked < max(2, len(values) * 0.6) or (len(options) == 1 and len(counts) > 3):
        return _are_checkboxes(values)
    # A teacher's options may differ in style too, but they are few, and all recur.
    is_closed_set = len(counts) <= 6 and len(options) == len(counts)
    # Ignore a few one-off values, which were typed under "Other".
    usual = [option for option in options if counts[option] >= len(values) / 20]
    has_few_others = len(values) >= 8 and sum(map(counts.__getitem__, usual)) >= len(values) * 0.7
    styled = usual if has_few_others else list(counts)
    return is_closed_set or not _differ_in_style(styled) or _are_checkboxes(values)


def are_surely_picked(said: list[str], values: list[str]) -> bool:
    """Whether the cells show choices so plainly that no header can say otherwise."""
    # What follows a comma in a sentence is in lower case too, but unlike an option it never comes first.
    parts = [part for value in said for part in _parts(value)]
    leading = {part for value in said for part in _parts(value) if value.startswith(part)}
    if _are_checkboxes(said) and share(lambda part: part[0].islower() and part not in leading, parts) < 0.3:
        return True
    counts = Counter(values)
    options = [value for value, count in counts.items() if count > 1]
    if _are_a_scale(said) and not _differ_in_style(list(counts)):
        return True
    is_few = 2 <= len(options) <= 6 and len(values) >= max(8, 3 * len(counts))
    # If "Yes" occurs too, "No" is an option, not a student's way to say "nothing".
    graded = share(is_rating, [option for option in options if option in said])
    raises_nothing = any(map(is_nothing, options)) and not graded
    # Options in lower case could be typed, unless they are grades such as "a lot" and "some".
    is_tidy = not raises_nothing and (graded >= 0.5 or not any(value[0].islower() for value in options))
    others = len(counts) - len(options)
    return is_few and is_tidy and not _differ_in_style(options) and others <= max(1, len(values) / 10)


def _are_a_scale(values: list[str]) -> bool:
    """Grades of one quality, as in "Muy claro", "Claro" and "Poco claro"."""
    qualities = Counter(map(without_degree, values))
    [(quality, count)] = qualities.most_common(1) or [("", 0)]
    grades = {words_of(value) for value in values if without_degree(value) == quality}
    return len(grades) > 1 and count >= max(3, len(values) / 2) and len(qualities) <= 4


def _are_checkboxes(values: list[str]) -> bool:
    """Whether cells hold several options, as in "Slides;Examples;", which recur in different combinations."""
    if share(lambda value: value.endswith(";"), values) >= 0.8:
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


def look_typed(values: list[str]) -> bool:
    stops = {value.endswith(".") for value in values}
    return _differ_in_style(values) or len(stops) > 1 or any(len(value) > LONGEST_OPTION for value in values)
