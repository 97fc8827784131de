"""Whether one word is a mistyping of another, and which dictionary word a slip stands for."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations, groupby, product
from string import ascii_lowercase

from rapidfuzz.distance import OSA

from muddypoint.text.languages import ENGLISH, dictionary, dictionary_stems, stem_in, without_accents
from muddypoint.text.words import STOP_WORDS

# The dictionaries give this count to every word that is rarer still.
RARE = 50
COMMON = 1000
_VERY_COMMON = 300_000
LONGEST_WORD = 30
_VOWELS = "aeiouy"
_ACCENTS = {"a": "áàâãä", "c": "ç", "e": "éèê", "i": "íîï", "n": "ñ", "o": "óôõö", "u": "úûü"}
_ENDING = re.compile(r"(?:ed|ing|ers?|able|ly|ize[sd]?|less|ness|wise)$")
_VERB_ENDING = re.compile(r"[aeo][mns]?$")
_DOUBLED = re.compile(r"(.)\1+")
# The English dictionary is American.
_AMERICAN = [
    (re.compile(british), american)
    for british, american in [
        (r"(?<=\w\w)our", "or"),
        (r"(?<=\w\w[iy])s(?=e|ing|a[tb])", "z"),
        (r"(?<=[tb])re(?=[sd]?$)", "er"),
        (r"(?<=\w\w[aeiu])ll(?=ed|ing|er|or|ous)", "l"),
        (r"(?<=[rft][oi])l(?=s?$|ment|ful)", "ll"),
        (r"[ao]e(?=\w\w)", "e"),
        (r"ence(?=s?$)(?<=[fct]ence)", "ense"),
        (r"(?<=gram)me|(?<=og)ue|(?<=dg)e(?=ment)|(?<=alumin)i", ""),
        (r"sulph", "sulf"),
        (r"practis", "practic"),
    ]
]


@lru_cache(maxsize=100_000)
def is_word(word: str, language: str = ENGLISH) -> bool:
    """Whether a lower-case word is spelled correctly, as far as the dictionary can tell."""
    known = dictionary(language)
    if word in known:
        return True
    if language == ENGLISH:
        return word in STOP_WORDS or american(word) in known
    # The other dictionaries lack most plurals and verb forms.
    return stem_in(language, word) in dictionary_stems(language)


@lru_cache(maxsize=100_000)
def american(word: str) -> str:
    """The American spelling of a British word. Any other word is unchanged."""
    known = dictionary(ENGLISH)
    if word in known or len(word) < 5:
        return word
    return next((new for british, fix in _AMERICAN if (new := british.sub(fix, word)) in known), word)


def is_slip(written: str, intended: str, language: str = ENGLISH) -> bool:
    """Whether `written` is no word, and one slip of the fingers from `intended`.

    Doubled letters and accents are free. Terms often differ in a first letter, in a last one that is added
    ("printf") or in one that is changed ("amylose", "microstate"), so those seldom count.
    """
    if written == intended or len(written) < 4 or not written.isalpha() or is_word(written, language):
        return False
    one, other = _outline(written), _outline(intended)
    if one == other:
        return True
    if OSA.distance(written, intended) == 1:
        one, other = written, intended
    elif len(one) < 7 or OSA.distance(one, other) > 1:
        return False
    if one[0] != other[0] or one[:-1] == other:
        return False
    if len(one) != len(other):
        return len(written) > 4
    changed = [place for place, (a, b) in enumerate(zip(one, other, strict=True)) if a != b]
    if len(changed) == 2:
        return not _is_formula(written, language)
    if _is_derived(written, language):
        return False
    count = dictionary(language).get(intended, 0)
    return (len(written) > 5 and count > RARE) or (len(written) > 8 and 3 < changed[0] < len(one) - 3)


@lru_cache(maxsize=100_000)
def dictionary_spelling(word: str, language: str = ENGLISH) -> str | None:
    """The one dictionary word that `word` unmistakably stands for, if it is a typo."""
    known = dictionary(language)
    if not known or word in known or not 3 <= len(word) <= LONGEST_WORD:
        return None
    if language != ENGLISH and len(accented := known.keys() & _with_accents(word)) == 1:
        # The dictionary lacks verb forms, and "duplica" is no slip for "dúplica".
        is_verb = language in ("es", "pt") and _VERB_ENDING.sub("ar", word) in known
        return None if is_verb else accented.pop()
    if (
        is_word(word, language)
        or is_word(word)
        or word.removesuffix("s") in known
        or _is_formula(word, language)
    ):
        return None
    # The shorter a word and the bolder the change, the commoner the result must be.
    for shortest, least, edits in [
        (3, _VERY_COMMON, _swapped),
        (6, RARE, _redoubled),
        (5, COMMON, _swapped),
        (7, RARE, _swapped),
        (7, COMMON, _one_letter_off),
        (9, RARE + 1, _one_letter_off),
    ]:
        if len(word) < shortest or (edits is _one_letter_off and _is_derived(word, language)):
            continue
        if found := _in_dictionary(word, edits, language):
            best, *others = found
            if known[best] >= least and all(known[best] > 20 * known[other] for other in others):
                return best
    return None


@lru_cache(maxsize=8)
def _in_dictionary(word: str, edits: Callable[[str], Iterator[str]], language: str) -> list[str]:
    known = dictionary(language)
    return sorted(known.keys() & edits(word), key=lambda found: (-known[found], found))


def _is_derived(word: str, language: str) -> bool:
    """A word and an ending: "overlayed" is no slip for "overplayed"."""
    return _ENDING.sub("", word) in dictionary(language)


def _is_formula(word: str, language: str) -> bool:
    """A short word and a variable, as in "logn" and "sinx"."""
    return len(word) == 4 and word[-1] in "nxyz" and word[:-1] in dictionary(language)


def _outline(word: str) -> str:
    return _DOUBLED.sub(r"\1", word if word.isascii() else without_accents(word))


def _swapped(word: str) -> Iterator[str]:
    return (word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in range(len(word) > 3, len(word) - 1))


def _redoubled(word: str) -> Iterator[str]:
    """One letter doubled or made single, or one of each: "proffesor"."""
    runs = ["".join(run) for _, run in groupby(word)]
    shorter = ["".join([*runs[:i], run[1:], *runs[i + 1 :]]) for i, run in enumerate(runs) if len(run) > 1]
    yield from shorter
    yield from (base[:i] + base[i - 1 :] for base in [word, *shorter] for i in range(2, len(base) + 1))


def _one_letter_off(word: str) -> Iterator[str]:
    """A letter left out, or a vowel added or mistaken. Prefixes and endings make new terms, so they stay."""
    for i in range(3, len(word) - 1):
        before, after = word[:i], word[i:]
        yield from [before + letter + after for letter in ascii_lowercase]
        if word[i] in _VOWELS and i < len(word) - 2:
            yield from [before + vowel + after[1:] for vowel in ["", *_VOWELS]]


def _with_accents(word: str) -> Iterator[str]:
    places = [place for place, letter in enumerate(word) if letter in _ACCENTS]
    for chosen in [*combinations(places, 1), *combinations(places, 2)]:
        options = (_ACCENTS[letter] if place in chosen else letter for place, letter in enumerate(word))
        yield from map("".join, product(*options))
