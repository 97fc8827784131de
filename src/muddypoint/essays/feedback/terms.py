"""Read a student's words as the words of the source or of a teacher's topics."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from muddypoint.essays.lexicon import is_content
from muddypoint.text.spelling import respelled
from muddypoint.text.words import stem


class Vocabulary:
    """Turns words into stems. A misspelling of one of the `known` words gets that word's stem."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = sorted(set(known))
        self._stems = set(map(stem, self._known))
        self._compounds = {word for word in self._known if len(word) > 6}
        self._stem = lru_cache(maxsize=100_000)(self._stem_of)

    def stems(self, words: Sequence[str]) -> list[str]:
        """A stem for each word. Both halves of "heat stroke" get the stem of "heatstroke"."""
        stems = list(map(self._stem, words))
        for index, (first, second) in enumerate(pairwise(words)):
            if first + second in self._compounds and is_content(first) and is_content(second):
                stems[index] = stems[index + 1] = stem(first + second)
        return stems

    def _stem_of(self, word: str) -> str:
        return stem(word if stem(word) in self._stems else respelled(word, self._known))
