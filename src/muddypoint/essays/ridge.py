"""A ridge regression on an essay's wording: what the rubric and the network leave out."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise, repeat
from math import fsum
from typing import Self

import numpy as np
from scipy import sparse

from muddypoint.arrays import Floats, Ints
from muddypoint.essays.documents import Document
from muddypoint.essays.lexicon import MIN_ESSAYS, Lexicon
from muddypoint.summarizer.model.parts import Part
from muddypoint.text.slips import is_word
from muddypoint.text.words import stem

_PENALTY = 3.0
_MEASURES_WEIGHT = 0.3
_PIECE = "#"


class Ridge(Part, frozen=True):
    """`grams` weighs the presence of each stem, pair of words, and run of letters."""

    grams: dict[str, float]
    measures: tuple[float, ...]
    intercept: float

    @classmethod
    def fit(cls, essays: Sequence[Document], scores: Floats, source: Document, lexicon: Lexicon) -> Self:
        from sklearn import linear_model

        present = [_grams(essay, lexicon) for essay in essays]
        users = Counter(gram for grams in present for gram in grams)
        columns = {gram: i for i, gram in enumerate(sorted(g for g, n in users.items() if n >= MIN_ESSAYS))}
        rows = [sorted(columns[gram] for gram in grams if gram in columns) for grams in present]
        # Words and runs of letters get equal total weight, though an essay has many more runs.
        is_piece = np.array([gram.startswith(_PIECE) for gram in columns], np.int64)
        totals = np.bincount(is_piece, [users[gram] for gram in columns], 2)
        scales = np.sqrt(0.5 * len(essays) / totals[is_piece])
        indices = np.array([column for row in rows for column in row], np.int32)
        ends = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        grams = sparse.csr_array((scales[indices], indices, ends), (len(rows), len(columns)))
        measures = _measures(essays, source, lexicon)
        measure_scales = _MEASURES_WEIGHT / np.maximum(measures.std(axis=0), 0.1)
        table = sparse.hstack([grams, sparse.csr_array(measures * measure_scales)], "csr")
        fitted = linear_model.Ridge(_PENALTY).fit(table, scores)
        weights, measure_weights = np.split(fitted.coef_, [len(columns)])
        return cls(
            grams=dict(zip(columns, (weights * scales).round(7).tolist(), strict=True)),
            measures=tuple((measure_weights * measure_scales).tolist()),
            intercept=fitted.intercept_,
        )

    def estimate(self, essays: Sequence[Document], source: Document, lexicon: Lexicon) -> Floats:
        wording = [self._weigh(list(map(lexicon.spelled, essay.words))) for essay in essays]
        return _measures(essays, source, lexicon) @ self.measures + wording + self.intercept

    def _weigh(self, words: list[str]) -> float:
        present = np.zeros(len(self.grams), bool)
        present[np.concatenate(list(map(self._columns_of, set(words))))] = True
        return self._weights[present].sum() + fsum(map(self.grams.get, _pairs(words), repeat(0.0)))

    @cached_property
    def _weights(self) -> Floats:
        return np.array(list(self.grams.values()))

    @cached_property
    def _columns_of(self) -> Callable[[str], Ints]:
        """A word's own grams are looked up once, not once an essay."""
        columns = {gram: column for column, gram in enumerate(self.grams)}
        return lru_cache(maxsize=100_000)(
            lambda word: np.array([columns[gram] for gram in _word_grams(word) if gram in columns], np.intp)
        )


def _grams(essay: Document, lexicon: Lexicon) -> set[str]:
    words = list(map(lexicon.spelled, essay.words))
    return _pairs(words).union(*map(_word_grams, set(words)))


def _pairs(words: list[str]) -> set[str]:
    return set(map(" ".join, pairwise(words)))


@lru_cache(maxsize=50_000)
def _word_grams(word: str) -> frozenset[str]:
    edged = f" {word[:30]} "
    runs = [_PIECE + edged[i : i + size] for size in (3, 4, 5) for i in range(len(edged) - size + 1)]
    return frozenset([stem(word), *runs])


def _measures(essays: Sequence[Document], source: Document, lexicon: Lexicon) -> Floats:
    """Length, variety, and how much is copied from the source. Counts enter by their square roots."""
    source_runs, source_words = set(_triples(source.words)), set(source.words)
    rows = []
    for essay in essays:
        words = list(map(lexicon.spelled, essay.words))
        distinct = set(words)
        copied = sum(map(source_runs.__contains__, _triples(words)))
        rows.append(
            [
                len(words),
                np.log1p(len(words)) ** 2,
                sum(map(len, words)),
                len(distinct),
                len(essay.sentences),
                copied,
                len(words) - copied,
                sum(map(is_word, distinct - source_words)),
                sum(len(word) > 6 for word in distinct),
                len(words) - sum(map(is_word, essay.words)),
                len(set(map(lexicon.term, distinct))),
                essay.text.count(","),
                sum(map(essay.text.count, '"“”')),
            ]
        )
    return np.sqrt(rows)


def _triples(words: Sequence[str]) -> list[tuple[str, str, str]]:
    return list(zip(words, words[1:], words[2:], strict=False))
