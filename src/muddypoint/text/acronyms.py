"""What acronyms stand for: the usual ones from a list, and others from the words that people wrote out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile

from muddypoint.text.languages import ENGLISH, dictionary, stem_in, stop_words, without_accents
from muddypoint.text.words import NON_CONTENT_WORDS, stem

Phrase = tuple[str, ...]

LONGEST = 5
# A word that is this common in the dictionary is an ordinary word, not an acronym.
_EVERYDAY = 300
# Two initials fit too many phrases to be guessed from one use: "TA" is no "team assignment".
SHORTEST_GUESSED = 3
# An acronym that is written this many times as often as a phrase stands for something else.
_MOST_USES_PER_PHRASE = 4
# Among this many words, some phrase has any three initials by chance.
_WORDS_PER_CHANCE = 5000

_USUAL = """
    ac alternating current, ai artificial intelligence, bfs breadth first search, ci confidence interval,
    cs computer science, dc direct current, de differential equation, df degrees of freedom,
    dfs depth first search, dof degrees of freedom, dp dynamic programming, ev expected value,
    ke kinetic energy, ml machine learning, moe margin of error, os operating system, pe potential energy,
    pq priority queue, rb red black, rhr right hand rule, rv random variable, sd standard deviation,
    se standard error, ta teaching assistant, ui user interface, ux user experience
"""
USUAL = {words[0]: tuple(words[1:]) for words in map(str.split, _USUAL.split(","))}


def may_be_acronym(word: str, language: str = ENGLISH) -> bool:
    """Whether a lower-case word is short, and no everyday word."""
    if language == ENGLISH and word in USUAL:
        return True
    is_short = 2 <= len(word.removesuffix("s")) <= LONGEST and word.isalpha()
    return is_short and word not in _small_words(language) and dictionary(language).get(word, 0) < _EVERYDAY


def written_in_capitals(text: str) -> list[str]:
    """The words that are spelled like acronyms, without a plural's "s"."""
    return re.findall(r"\b([A-Z]{2,6})s?\b", text)


def singular_and_plural(acronym: str) -> list[str]:
    """The initials that it may hold: the "s" of "FBDs" is a plural, and that of "BFS" is not."""
    return [acronym, acronym[:-1]] if acronym.endswith("s") and len(acronym) > 2 else [acronym]


def acronyms_of(words: Sequence[str]) -> list[str]:
    """The acronym that an English phrase may go by, and its plural."""
    if len(words) < 2 or not all(word.isalpha() and len(word) > 2 for word in words):
        return []
    letters = "".join(word[0] for word in words)
    if letters in USUAL:
        fits = list(map(stem, USUAL[letters])) == list(map(stem, words))
    else:
        fits = len(letters) >= SHORTEST_GUESSED
    return list(takewhile(may_be_acronym, [letters, letters + "s"])) if fits else []


def expansions(
    uses: Mapping[str, int], texts: Iterable[Sequence[str]], language: str = ENGLISH
) -> dict[str, Phrase]:
    """The phrase in `texts` that each acronym stands for, if one stands out.

    `uses` says how often each acronym was written. `texts` holds plain words, and "" for a mark.
    """
    words = [word for text in texts for word in (*text, "")] if uses else []
    wanted = {letters for acronym in uses for letters in singular_and_plural(acronym)}
    found: dict[str, dict[Phrase, list[Phrase]]] = defaultdict(lambda: defaultdict(list))
    for letters, phrase in _phrases(words, wanted, language):
        found[letters][tuple(stem_in(language, word) for word in phrase)].append(phrase)
    meanings = {}
    for acronym, count in uses.items():
        least = max(count / _MOST_USES_PER_PHRASE, len(words) / _WORDS_PER_CHANCE)
        for letters in singular_and_plural(acronym):
            wordings = _meaning(letters, found[letters], least, language)
            if wordings and acronym not in wordings[0]:
                meanings[acronym] = Counter(sorted(wordings)).most_common(1)[0][0]
                break
    return meanings


def _meaning(letters: str, found: dict[Phrase, list[Phrase]], least: float, language: str) -> list[Phrase]:
    """Each occurrence of the phrase that these initials most likely stand for."""
    if language == ENGLISH and letters in USUAL:
        usual = found.get(tuple(stem_in(language, word) for word in USUAL[letters]), [])
        if usual or len(letters) < SHORTEST_GUESSED:
            return usual
    best = max(found.values(), key=len, default=[])
    is_alone = sum(len(uses) == len(best) for uses in found.values()) == 1
    least = least if len(letters) >= SHORTEST_GUESSED else max(3, 4 * least)
    return best if len(best) >= least and is_alone else []


def _phrases(words: list[str], wanted: set[str], language: str) -> Iterator[tuple[str, Phrase]]:
    """Runs of content words with wanted initials. Linking words are skipped, but "of" may count."""
    beginnings = {letters[:stop] for letters in wanted for stop in range(1, len(letters) + 1)}
    small, links = _small_words(language), _linking_words(language)
    initials = {w: w[0] if w.isascii() else without_accents(w)[:1] for w in set(words) if w.isalpha()}
    openers = {word for word, initial in initials.items() if initial in beginnings} - small
    for start in [place for place, word in enumerate(words) if word in openers]:
        spelled = {initials[words[start]]}
        for stop, word in enumerate(words[start + 1 : start + 2 * LONGEST], start + 2):
            if not spelled or word not in initials or (word in small and word not in links):
                break
            longer = {letters + initials[word] for letters in spelled} & beginnings
            if word in links:
                spelled |= longer if language == ENGLISH else set()
                continue
            spelled = longer
            for letters in spelled & wanted:
                if len(letters) >= SHORTEST_GUESSED or stop - start == 2 or letters in USUAL:
                    yield letters, tuple(words[start:stop])


@cache
def _small_words(language: str) -> frozenset[str]:
    # The other languages' lists hold nouns too, such as "valor" and "sistema".
    return NON_CONTENT_WORDS if language == ENGLISH else _linking_words(language)


@cache
def _linking_words(language: str) -> frozenset[str]:
    if language == ENGLISH:
        return frozenset(["of"])
    return frozenset(word for word in stop_words(language) if len(word) <= 3)
