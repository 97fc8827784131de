"""The words that a model knows, and which word of the source each stands for."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.essays.documents import Document
from muddypoint.summarizer.model.parts import Part
from muddypoint.text.slips import is_word
from muddypoint.text.spelling import respelled
from muddypoint.text.words import STOP_WORDS, stem

# Rarer words teach a model little, and may be a student's name.
MIN_ESSAYS = 3
SYNONYM_COSINE = 0.75
_MOST_WORDS = 8000
# Any essay has these, whatever the source says.
_LIGHT_WORDS = """
    actually became become came come comes coming gave get gets getting give given go goes going gone got
    kept keep knew know let like lot made make makes making mean means meant oh put really said saw say
    saying says see seem seemed seems seen show showed shows still take taken takes taking tell thing things
    think told took use used way well went yes
"""
_NOT_CONTENT = STOP_WORDS.union(_LIGHT_WORDS.split())
PADDING, UNKNOWN, FIRST_WORD = 0, 1, 2


class Lexicon(Part, frozen=True):
    """A term is the stem of a content word of the source or of a teacher's topics.

    `terms` maps each to its usual spelling. `synonyms` maps other stems to the term nearest in meaning.
    """

    words: tuple[str, ...]
    terms: dict[str, str]
    synonyms: dict[str, str]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, FIRST_WORD)}

    @cached_property
    def spelled(self) -> Callable[[str], str]:
        """The known word behind a typo, or the word itself."""
        return lru_cache(maxsize=100_000)(lambda w: w if w in self._numbers else respelled(w, self.words))

    @cached_property
    def number(self) -> Callable[[str], int]:
        return lru_cache(maxsize=100_000)(lambda word: self._numbers.get(self.spelled(word), UNKNOWN))

    def own_term(self, word: str) -> str | None:
        word = self.spelled(word)
        return stem(word) if is_content(word) and stem(word) in self.terms else None

    @cached_property
    def term(self) -> Callable[[str], str | None]:
        """The term that a word matches by stem, by spelling or by meaning."""
        return lru_cache(maxsize=100_000)(self._term)

    def _term(self, word: str) -> str | None:
        return self.own_term(word) or (self.synonyms.get(stem(word)) if is_content(word) else None)


def is_content(word: str) -> bool:
    is_letter = len(word) == 1 and word.isascii() and word.isalpha()
    return not (is_letter or word in _NOT_CONTENT)


def build_lexicon(
    source: Document,
    essays: Sequence[Document],
    listed: Iterable[str],
    vectors: Callable[[list[str]], Floats],
) -> Lexicon:
    """`listed` are the words of a teacher's topics."""
    given = Counter([*source.words, *listed])
    terms = {stem(word): word for word, _ in reversed(given.most_common()) if is_content(word)}
    users = Counter(word for essay in essays for word in sorted(set(essay.words)) if word not in given)
    used = users.most_common(_MOST_WORDS)
    common = [word for word, count in used if count >= MIN_ESSAYS]
    spelled_right = [*given, *(word for word in common if is_word(word))]
    new_words = [word for word in common if not is_word(word) and respelled(word, spelled_right) == word]
    others = [w for w, _ in used if is_word(w) and is_content(w) and stem(w) not in terms]
    synonyms: dict[str, str] = {}
    if others:
        cosines = vectors(others) @ vectors(list(terms.values())).T
        stems = list(terms)
        for word, row in zip(others, cosines, strict=True):
            if row.max() >= SYNONYM_COSINE:
                synonyms.setdefault(stem(word), stems[row.argmax()])
    return Lexicon(words=(*spelled_right, *new_words), terms=terms, synonyms=synonyms)


class WordVectors:
    """The encoder's unit vector for each word on its own. A word is encoded once."""

    def __init__(self, encoder_folder: str | None = None) -> None:
        from muddypoint.summarizer.encoding.encoder import load_encoder

        self._encoder = load_encoder(encoder_folder)
        self._known: dict[str, Floats] = {}

    def __call__(self, words: Sequence[str]) -> Floats:
        if new := sorted(set(words) - self._known.keys()):
            self._known.update(zip(new, self._encoder.encode(new), strict=True))
        return np.array([self._known[word] for word in words])
