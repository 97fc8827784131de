"""Whether a cell, or a whole column, names people."""

import re
from collections.abc import Sequence

from muddypoint.reading.cells import is_rating, share
from muddypoint.reading.vocabulary import load, word_set, words_of

GIVEN_NAMES, ORDINARY_NAMES, FAMOUS_NAMES, NOT_NAMES = (
    word_set(load("people")[kind]) for kind in ("given", "ordinary", "famous", "not_names")
)
_is_nobody = re.compile(
    r"\W*(?:an[oó]n(?:[iy]e?m\w*)?|n/?a|null|none|nan|unknown|unregistered|guest|匿名|익명|аноним\w*"
    r"|no(?:pe| name| thanks?(?: you)?)?|(?:i'?d |i )?(?:prefer|rather) not(?: to)?(?: say| answer)?"
    # Excel saves a long number as 1.184E+11, which is then the same for everyone.
    r"|\d(?:[.,]\d{1,5})?E\+\d\d)?"
    r"(?: (?:user|participant|student|respondent|voter))?\W*",
    re.IGNORECASE,
).fullmatch
LONG_ID = r"\b[A-Za-z]{0,3}\d{6,}\b"
is_long_id = re.compile(LONG_ID).fullmatch
_ID_IN_TEXT = re.compile(rf"[^@\s]{{1,64}}@[^@\s]+|{LONG_ID}")
_NAME_LIKE = re.compile(r"[^\W\d_]+(?:(?:[ '’-]|[.,] ?)[^\W\d_]+){0,4}\.?")
_JOINING_WORDS = word_set(
    "a an the of in on to for with and or vs is was were it i not all how why what when about"
)
_ENDINGS = ("s", "es", "d", "ed", "ing", "ly")


def names_nobody(cell: str) -> bool:
    """Whether a cell is a placeholder for a student's id, such as "anonymous"."""
    return len(cell) < 40 and "@" not in cell and _is_nobody(cell) is not None


def could_be_a_name(cell: str) -> bool:
    """A name however it is typed: a few words of letters, none of which joins a phrase."""
    return bool(_NAME_LIKE.fullmatch(cell)) and _JOINING_WORDS.isdisjoint(cell.lower().split())


def has_given_name(cell: str) -> bool:
    """Whether a cell is a name that begins or ends with a well-known given name."""
    words = words_of(cell).split()
    return 0 < len(words) < 4 and bool({words[0], words[-1]} & GIVEN_NAMES) and could_be_a_name(cell)


def is_personal_name(cell: str) -> bool:
    """Two to four capitalised words."""
    words = [word for word in cell.replace(",", " ").split() if word not in ("de", "van", "von", "der", "da")]
    are_capitalised = all(word[0].isupper() and re.fullmatch(r"[^\d?!:;()]+", word) for word in words)
    return 2 <= len(words) <= 4 and are_capitalised and not is_rating(cell)


def is_name_with_id(cell: str) -> bool:
    """Such as "Ann Lee, 20260037", or a name and an address."""
    rest, ids = _ID_IN_TEXT.subn(" ", cell)
    return ids > 0 and could_be_a_name(" ".join(re.findall(r"[^\s,;:/()<>-]+", rest)))


def are_name_like(cells: Sequence[str]) -> bool:
    return len(cells) > 2 and share(could_be_a_name, cells) >= 0.9


def are_names(cells: Sequence[str]) -> bool:
    """Whether the cells alone show people: by known given names, or as full names that are no terms."""
    is_like, in_full = are_name_like(cells), share(is_personal_name, cells)
    if is_like and share(has_given_name, cells) >= 0.3:
        return True
    return (in_full >= 0.8 or (is_like and len(cells) > 3 and in_full >= 0.2)) and share(is_term, cells) < 0.5


def is_term(cell: str) -> bool:
    """Whether a cell is common English words, as "Linked Lists" is. They take endings, and names do not."""
    from muddypoint.text.languages import ENGLISH, dictionary

    known = dictionary(ENGLISH)
    return not has_given_name(cell) and all(
        word in known and any(word + end in known or word.endswith(end) for end in _ENDINGS)
        for word in words_of(cell).split()
    )
