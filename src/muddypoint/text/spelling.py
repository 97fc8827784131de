"""The plain words in a token, and the known word behind a typo."""

from collections.abc import Sequence
from functools import lru_cache

import regex
from rapidfuzz import process
from rapidfuzz.distance import OSA

from muddypoint.text.slips import is_word

_PART = regex.compile(r"\d+(?:\.\d+)?|\p{L}[\p{L}\p{M}]*(?:\+\+|#)?")
_CLITIC = regex.compile(r"'(?:s|ve|ll|re|d|m)$")
_ORDINALS = {"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth", "6th": "sixth"}


@lru_cache(maxsize=100_000)
def parts(word: str) -> tuple[str, ...]:
    """The plain words in a token: "z-score" has two, and "A08" is "a" and "8"."""
    if word in _ORDINALS or "(" in word[1:]:
        return (_ORDINALS.get(word, word),)
    found = _PART.findall(_CLITIC.sub("", word))
    return tuple(part.lstrip("0") or "0" if part.isdigit() else part for part in found)


def respelled(word: str, known: Sequence[str]) -> str:
    """The known word that this one is a typo of, or the word itself. A dictionary word is never a typo.

    This is bolder than `slips.is_slip`: it suits matching against one text, not mending what is shown.
    """
    if len(word) < 4 or not word.isalpha() or is_word(word):
        return word
    nearest = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=1 if len(word) < 8 else 2)
    return str(nearest[0]) if nearest else word
