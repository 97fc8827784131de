"""What a query's acronyms stand for: the usual ones from a list, and longer ones from the texts searched."""

import re
from collections.abc import Iterable, Sequence

import pyarrow.compute as pc

from muddypoint.query.batches import Batch
from muddypoint.query.terms import Query
from muddypoint.text.acronyms import (
    SHORTEST_GUESSED,
    USUAL,
    Phrase,
    expansions,
    may_be_acronym,
    singular_and_plural,
)

Expansions = dict[str, Phrase]


def expand(query: Query, batches: Iterable[Batch]) -> tuple[Expansions, Iterable[Batch]]:
    """Also gives the batches back, because a guess has to read them once before the search does."""
    found = {}
    for word in dict.fromkeys(word.parts[0] for word in query.words if len(word.parts) == 1):
        if not (word.isascii() and may_be_acronym(word)):
            continue
        if listed := [USUAL[letters] for letters in singular_and_plural(word) if letters in USUAL]:
            found[word] = listed[0]
        elif len(word) >= SHORTEST_GUESSED:
            batches = list(batches)
            found |= _guess(word, batches)
    return found, batches


def _guess(acronym: str, batches: Sequence[Batch]) -> Expansions:
    """Arrow finds the runs of words with these initials, so that Python reads few texts."""
    readings = [letters for letters in singular_and_plural(acronym) if len(letters) >= SHORTEST_GUESSED]
    patterns = ("[ -](?:of )?".join(letter + "[a-z]+" for letter in letters) for letters in readings)
    runs = [re.split("[ -]", run) for pattern in patterns for run in _find(rf"\b{pattern}\b", batches)]
    return expansions({acronym: len(_find(rf"\b{readings[-1]}s?\b", batches))}, runs) if runs else {}


def _find(pattern: str, batches: Sequence[Batch]) -> list[str]:
    holders = (b.texts.filter(pc.match_substring_regex(b.texts, pattern, ignore_case=True)) for b in batches)
    return [
        run for texts in holders for text in texts.to_pylist() for run in re.findall(pattern, text.lower())
    ]
