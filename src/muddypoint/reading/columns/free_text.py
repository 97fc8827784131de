"""Tell a question that students answered in their own words from ratings, choices and metadata.

The cells come first, as they mean the same in every language. The header settles what they leave open.
"""

import re
from typing import NamedTuple

from muddypoint.reading import cells as kinds
from muddypoint.reading.cells import share
from muddypoint.reading.columns.choices import are_surely_picked, look_typed, seem_picked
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

MOST = 0.8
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
    # If the header asks for text, one or two answers such as "42" or "yes" do not make it a rating.
    if not ((invites or is_named or is_free_text) and len(said) < 3) and (found := _by_shape(said, values)):
        return found
    if _are_people(name, said, invites or is_named):
        return IDENTITY
    if is_free_text:
        return PROMPT
    # Such as "Complete" in every row.
    is_status = len(said) > 4 and len(set(values)) == 1 and " " not in said[0] + name and not is_named
    if is_status or are_surely_picked(said, values):
        return PERHAPS_CHOICES if invites else CHOICES
    if invites or is_named:
        return PROMPT
    if offers_choices(name):
        if not said or seem_picked(said):
            return CHOICES
        return PROMPT if invites_writing(name) or len(said) > 4 or look_typed(said) else PERHAPS_CHOICES
    if not is_question(name) and share(kinds.is_prose, said) < 0.3 and not _are_short_notes(said):
        return Verdict("metadata", doubtful=not seem_picked(said) and look_typed(values))
    if name.lower() in ("note", "notes", "remarks"):
        return Verdict("metadata", doubtful=True)
    return PERHAPS_CHOICES if seem_picked(said) else PROMPT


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
    # "No" may also mean "nothing to raise", so a few ratings beside it do not make a rating column.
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
    # Names that answer a question such as "Which character…?" are answers, not students.
    if asks_for_a_thing(name):
        return False
    if expects_text and not mentions_identity(name):
        return are_name_like(values) and share(has_given_name, values) >= 0.7
    if are_name_like(values) and (asks_who(name) or share(has_given_name, values) >= 0.3):
        return True
    return not are_surely_picked(values, values) and are_names(values)


def _are_short_notes(values: list[str]) -> bool:
    """A word or two from each student, such as "pace" and "more breaks"."""
    is_varied = len(set(values)) >= max(4, 0.7 * len(values))
    return (
        is_varied and share(lambda value: value[0].islower(), values) >= 0.5 and share(is_term, values) >= 0.6
    )
