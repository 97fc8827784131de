"""The ways in which students write a query's words: joined, split, as initials or in full, or with a slip."""

from collections.abc import Iterator
from typing import NamedTuple

from muddypoint.query.expanding import Expansions
from muddypoint.query.terms import Word, stems_of
from muddypoint.text.acronyms import LONGEST, acronyms_of
from muddypoint.text.languages import ENGLISH, dictionary
from muddypoint.text.numerals import same_numbers
from muddypoint.text.slips import COMMON, RARE, american, is_slip, is_word
from muddypoint.text.words import COUNTED, NON_CONTENT_WORDS, stem

SHARED_LETTERS = 4


class Spelling(NamedTuple):
    """Consecutive stems that stand for the words `start` to `stop` of a phrase."""

    stems: tuple[str, ...]
    start: int
    stop: int


def spellings(phrase: tuple[Word, ...], lenient: bool, expansions: Expansions) -> list[Spelling]:
    """In order of `start`."""
    if not lenient:
        return [Spelling(stems_of((word,)), place, place + 1) for place, word in enumerate(phrase)]
    return [
        Spelling(stems, start, stop)
        for start in range(len(phrase))
        for stop in range(start + 1, min(start + LONGEST, len(phrase)) + 1)
        for stems in dict.fromkeys(_forms(phrase[start:stop], expansions))
    ]


def is_misspelling(written: str, asked: str) -> bool:
    """Whether either word is a typo of the other.

    Their first letters must agree: only such texts are read.
    """
    one, other = stem(written), stem(asked)
    return one[:SHARED_LETTERS] == other[:SHARED_LETTERS] and (
        is_slip(written, asked)
        or is_slip(asked, written)
        or (not is_word(written) and is_slip(one, other))
        or stem(american(written)) == stem(american(asked))
    )


def _forms(words: tuple[Word, ...], expansions: Expansions) -> Iterator[tuple[str, ...]]:
    parts = [part for word in words for part in word.parts]
    if len(words) == 1:
        yield stems_of(words)
    if len(parts) == 1:
        yield from _splits(parts[0])
        if parts[0] in expansions:
            yield tuple(map(stem, expansions[parts[0]]))
    elif len(parts) == 2 and parts[1].isdigit():
        yield from _numbered(*parts)
    elif len(parts) == 2 and parts[1].isalpha():
        yield (stem("".join(parts)),)
    yield from ((stem(acronym),) for acronym in acronyms_of(parts))
    yield from _renumbered(parts)


def _splits(word: str) -> Iterator[tuple[str, ...]]:
    """Students write "boxplot" as "box plot"."""
    counts = dictionary(ENGLISH)
    if counts.get(word, 0) < COMMON:
        for cut in range(3, len(word) - 2):
            halves = word[:cut], word[cut:]
            if all(counts.get(half, 0) > RARE and half not in NON_CONTENT_WORDS for half in halves):
                yield tuple(map(stem, halves))


def _numbered(name: str, number: str) -> Iterator[tuple[str, ...]]:
    """Students write "Assignment 8" as "A08", and the other way round."""
    if name in COUNTED:
        yield (name[0] + number,)
    yield from ((stem(counted), number) for counted in sorted(COUNTED) if counted[0] == name)


def _renumbered(parts: list[str]) -> Iterator[tuple[str, ...]]:
    """Students write "type 1 error" as "type I error". But "the part I missed" is not about part 1."""
    if len(parts) in (2, 3):
        for number in same_numbers(parts[0], parts[1], takes_one=len(parts) == 3):
            yield tuple(map(stem, [parts[0], number, *parts[2:]]))
