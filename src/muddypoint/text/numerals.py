"""Numbers in names, however they are written: "type II", "type two", "A08" and "assignment 8"."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

from muddypoint.text.words import COUNTED, NON_CONTENT_WORDS, VAGUE_WORDS

ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8"}
_WORDS = "one two three four five six seven eight nine ten"
SPELLED = {word: str(number) for number, word in enumerate(_WORDS.split(), 1)}
_ORDINALS = ["first 1st", "second 2nd", "third 3rd", "fourth 4th", "fifth 5th", "sixth 6th"]
ORDINAL = {word: str(number) for number, words in enumerate(_ORDINALS, 1) for word in words.split()}
_ALWAYS_NUMBERED = frozenset(["type", "phase", "war"])
_NUMERALS = frozenset([*ROMAN, *SPELLED, "squared"])


def numerals(answers: Sequence[Sequence[str]]) -> Iterator[tuple[int, int, str]]:
    """The answer, place and digits of each lower-case token that is the number in a name."""
    found = [
        (index, place, words[place - 1], word)
        for index, words in enumerate(answers)
        if not _NUMERALS.isdisjoint(words)
        for place, word in enumerate(words)
        if word in _NUMERALS and place
    ]
    # "I" is a number only after a word that is known to take one: not in "the part I missed".
    has_first = _ALWAYS_NUMBERED | {before for _, _, before, word in found if word == "ii"}
    for index, place, before, word in found:
        if digits := number_after(before, word, has_first):
            yield index, place, digits


def number_after(before: str, word: str, has_first: Container[str] = _ALWAYS_NUMBERED) -> str | None:
    """The digits for `word`, if it numbers the word before it. "r squared" is read as "r^2"."""
    if word == "squared":
        return "2" if len(before) == 1 and before.isalpha() else None
    if word in SPELLED:
        return SPELLED[word] if before in COUNTED or before in has_first else None
    if not before.isalpha() or before in NON_CONTENT_WORDS:
        return None
    return ROMAN.get(word) if word != "i" or before in has_first else None


def same_numbers(name: str, number: str, takes_one: bool) -> list[str]:
    """The other ways to write the number after `name`. `takes_one` says that "I" may be a number there."""
    digits = number if number.isdigit() else number_after(name, number, [name])
    has_first = _ALWAYS_NUMBERED | {name} if takes_one else _ALWAYS_NUMBERED
    words = [word for word in [*ROMAN, *SPELLED] if number_after(name, word, has_first) == digits]
    return [other for other in [digits, *words] if other != number] if digits else []


def numbered_names(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Per initial, the word that the group numbers: "assignment 8" explains the "A" of "A09"."""
    names = Counter(word for word, following in pairs if word in COUNTED and following.isdigit())
    ranked = sorted(names, key=lambda word: (word not in VAGUE_WORDS, names[word], word))
    return {word[0]: word for word in ranked}
