"""Each token of a group's answers in the group's usual spelling."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

import regex

from muddypoint.text.acronyms import Phrase, expansions, may_be_acronym
from muddypoint.text.languages import ENGLISH, dictionary, stop_words
from muddypoint.text.numerals import numbered_names, numerals
from muddypoint.text.slips import COMMON, american, is_word
from muddypoint.text.spelling import parts
from muddypoint.text.tokens import UNSPACED, lower_case
from muddypoint.text.typos import Vocabulary
from muddypoint.text.words import NON_CONTENT_WORDS

# Anything else, such as "readLine", "max_val" or "H2O", is code or a symbol, and is shown as written.
_ORDINARY = regex.compile(r"\p{Lu}?\p{Ll}+(?:['’-]\p{Lu}?\p{Ll}+)*")
_LETTERS = regex.compile(r"\p{L}+")
_SENTENCE_ENDS = frozenset(".?!:\n¿¡-*•")


class Usual(NamedTuple):
    """`words` are the plain words that a token stands for. `mended` is set if the token is a typo."""

    words: tuple[str, ...]
    mended: str | None = None


def usual_forms(answers: Sequence[Sequence[str]], language: str) -> list[list[Usual]]:
    """`answers` holds each answer's tokens as written."""
    tokens = set(chain.from_iterable(answers))
    lower = {token: lower_case(token) for token in tokens}
    # A mark or a contraction is an empty word, so that no phrase runs across it and nothing mends it.
    split = {token: (not word.endswith("n't") and parts(word)) or ("",) for token, word in lower.items()}
    plain = [list(chain.from_iterable(map(split.__getitem__, answer))) for answer in answers]
    vocabulary = Vocabulary([filter(None, words) for words in plain], language)
    typos = vocabulary.typos(_names(answers, tokens, language))
    same = vocabulary.abbreviations() | typos | _british(vocabulary.uses, language)
    words = [same.get(word, word) for answer in plain for word in (*answer, "")]
    pairs = set(pairwise(words))
    acronyms = {word: vocabulary.uses[word] for word in _acronyms(tokens, language)}
    phrases = _compounds(pairs, vocabulary.uses, language) | expansions(acronyms, [words], language)
    typos = {word: meant for word, meant in typos.items() if word not in phrases}
    usual = {word: phrases.get(meant, (meant,)) for word, meant in same.items()} | phrases
    numbered = numbered_names(pairs)

    forms = {token: _as_written(lower[token]) for token in tokens}
    for token, own in split.items():
        if len(own) > 1 and own[0] in numbered and own[1].isdigit():
            forms[token] = Usual((numbered[own[0]], *own[1:]))
        elif not usual.keys().isdisjoint(own) and not own[0].isdigit():
            meant = tuple(word for part in own for word in usual.get(part, (part,)))
            forms[token] = Usual(meant, _mended(token, typos))
    result = [list(map(forms.__getitem__, answer)) for answer in answers]
    for index, place, digits in numerals([list(map(lower.__getitem__, answer)) for answer in answers]):
        result[index][place] = Usual((digits,))
    return result


@lru_cache(maxsize=100_000)
def _as_written(token: str) -> Usual:
    return Usual(parts(token))


def _mended(token: str, typos: dict[str, str]) -> str | None:
    def mend(match: regex.Match[str]) -> str:
        meant = typos.get(match[0].lower())
        return match[0] if not meant else meant.capitalize() if match[0][0].isupper() else meant

    mended = _LETTERS.sub(mend, token)
    return mended if mended != token and _ORDINARY.fullmatch(token) else None


def _names(answers: Sequence[Sequence[str]], tokens: set[str], language: str) -> set[str]:
    """Words whose capitals mark them as names or code. German gives every noun a capital."""
    unknown = {t for t in tokens if t != t.lower() and not is_word(t.lower(), language)}
    names = {token for token in unknown if not _ORDINARY.fullmatch(token) or token.endswith(("'s", "’s"))}
    for answer in answers if language != "de" else ():
        if not unknown.isdisjoint(answer):
            names.update(t for before, t in pairwise(answer) if t in unknown and before not in _SENTENCE_ENDS)
    return {word for token in names for word in parts(token.lower())}


def _british(words: Counter[str], language: str) -> dict[str, str]:
    """A British spelling is no typo, but it is the same word as a classmate's American one."""
    known = dictionary(language)
    unlisted = [word for word in words if word not in known] if language == ENGLISH else []
    return {word: american(word) for word in unlisted if word != american(word) in words}


def _acronyms(tokens: Iterable[str], language: str) -> set[str]:
    return {word for token in tokens if len(token) <= 8 and (word := _as_acronym(token, language))}


@lru_cache(maxsize=100_000)
def _as_acronym(token: str, language: str) -> str | None:
    word = lower_case(token).removesuffix("'s")
    if not may_be_acronym(word, language) or UNSPACED.search(word):
        return None
    is_unknown = bool(dictionary(language)) and not is_word(word, language)
    return word if token[:2].isupper() or is_unknown or len(word) == 2 else None


def _compounds(pairs: set[tuple[str, str]], words: Counter[str], language: str) -> dict[str, Phrase]:
    """Split "qq" and "tophat" where a classmate wrote "q-q" or "top hat"."""
    small, known = NON_CONTENT_WORDS if language == ENGLISH else stop_words(language), dictionary(language)
    singulars = {word.removesuffix("s") for word in words if known.get(word, 0) < COMMON and word.isalpha()}
    joined = sorted(pair for pair in pairs if (pair[0] + pair[1]).removesuffix("s") in singulars)
    return {
        word: (first, second)
        for first, second in joined
        if first and second and second not in small and (first not in small or first == "in")
        for word in ((first + second).removesuffix("s"), (first + second).removesuffix("s") + "s")
        if word in words and second != "s"
    }
