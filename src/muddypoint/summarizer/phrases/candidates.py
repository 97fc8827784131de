"""Candidate labels: short spans that start and end on a content word, merged by their terms."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from muddypoint.arrays import Ints
from muddypoint.summarizer.phrases.content import Content
from muddypoint.text.complaints import EVERYTHING
from muddypoint.text.words import COUNTED, NON_CONTENT_WORDS, SOMETIMES_TOPICS, VAGUE_MODIFIERS, VAGUE_WORDS

_MOST_WORDS = 5
_JOINERS = ("of", "and", "vs", "versus", "or", "in", "on", "to", "for", "with", "between", "from", "&", "/")
_LINKS = frozenset([(), ("-",), ("vs", "."), *product(_JOINERS), *product(_JOINERS, ("the", "a", "an"))])
_EXERCISES = ("example", "question", "problem")


@dataclass(frozen=True, slots=True)
class Candidates:
    """`keys` holds each candidate's terms. The arrays have an entry per use: words `first` to `last`."""

    keys: list[tuple[int, ...]]
    candidate: Ints
    first: Ints
    last: Ints

    @classmethod
    def of(cls, content: Content) -> Self:
        numbers: dict[tuple[int, ...], int] = {}
        terms = content.term.tolist()
        uses = [
            (numbers.setdefault(tuple(terms[first : last + 1]), len(numbers)), first, last)
            for first, last in _spans(content)
        ]
        return cls(list(numbers), *np.array(uses, np.int64).reshape(-1, 3).T)

    def __len__(self) -> int:
        return len(self.keys)

    def only(self, kept: Ints) -> Self:
        """These candidates, numbered in this order."""
        numbers = np.full(len(self), -1)
        numbers[kept] = np.arange(len(kept))
        uses = numbers[self.candidate] >= 0
        keys = [self.keys[index] for index in kept]
        return type(self)(keys, numbers[self.candidate[uses]], self.first[uses], self.last[uses])

    def words(self) -> tuple[Ints, Ints]:
        """Every word of every use: the use's number, and the word's."""
        sizes = self.last - self.first + 1
        use = np.repeat(np.arange(len(sizes)), sizes)
        return use, self.first[use] + np.arange(len(use)) - (np.cumsum(sizes) - sizes)[use]


def _spans(content: Content) -> Iterator[tuple[int, int]]:
    words, gaps, tokens = content.words, content.gaps, content.token.tolist()
    # No label ends inside a token, or leaves behind the number of "assignment 8".
    bound = [
        gap == () and (tokens[i] == tokens[i + 1] or (words[i + 1][0].isdigit() and words[i] in COUNTED))
        for i, gap in enumerate(gaps)
    ]
    # "work" is vague in a sentence, and is the topic when it is the whole answer.
    lengths = np.array(content.answers.lengths, np.int64)[content.answer].tolist()
    can_end = [not tied and word not in VAGUE_MODIFIERS for tied, word in zip(bound, words, strict=True)]
    telling = [
        _is_telling(word) or (length <= 2 and word in SOMETIMES_TOPICS)
        for word, length in zip(words, lengths, strict=True)
    ]
    for first in range(len(words)):
        links = 0
        for last in range(first, min(first + _MOST_WORDS, len(words))) if not bound[first - 1] else ():
            if can_end[last] and (
                any(telling[first : last + 1])
                or (not links and _points_at_something(words[first : last + 1]))
            ):
                yield first, last
            links += bool(gaps[last])
            if gaps[last] not in _LINKS or links > 2:
                break


def _is_telling(word: str) -> bool:
    is_letter = len(word) == 1 and word.isascii()
    is_small = word in VAGUE_WORDS or word in NON_CONTENT_WORDS
    return word in (EVERYTHING, "examples") or not (is_small or is_letter or word[0].isdigit())


def _points_at_something(words: list[str]) -> bool:
    """Words that are too vague alone: "last example", "part 3", "A08", "n-1", "O(n)"."""
    is_numbered = words[0] in COUNTED and words[-1][0].isdigit()
    has_symbol = any(len(word) == 1 and word.isalpha() for word in words)
    return len(words) > 1 and (is_numbered or has_symbol or words[-1].removesuffix("s") in _EXERCISES)
