"""Latent semantic analysis: words are alike if a background corpus uses them together."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
import pydantic

from muddypoint.arrays import Floats
from muddypoint.research.paper.phrases import Phrases, Words
from muddypoint.research.paper.similarity.overlap import cosines, count_table, stemmed
from muddypoint.summarizer.model.parts import Part, Weights


class Lsa(Part, frozen=True):
    """A vector per stem, whose length is the stem's idf over that of a word used once."""

    stems: tuple[str, ...]
    vectors: Weights

    @pydantic.model_validator(mode="after")
    def _check_shapes(self) -> Self:
        if self.vectors.shape[:1] != (len(self.stems),) or (self.stems and self.vectors.ndim != 2):
            raise ValueError("vectors do not fit the stems")
        return self

    def compare(self, wordings: Sequence[Words]) -> Floats:
        """The cosine of summed vectors. A word outside the vocabulary is like itself and nothing else."""
        counts, stems = count_table(stemmed(wordings))
        rows = np.array([self._rows.get(stem, -1) for stem in stems], np.int64)
        unknown = counts[:, rows < 0]
        products = (unknown @ unknown.T).toarray()
        if (rows >= 0).any():
            sums = counts[:, rows >= 0] @ self.vectors[rows[rows >= 0]]
            products += sums @ sums.T
        return cosines(products)

    def similarity(self, phrases: Phrases) -> Floats:
        return phrases.spread(self.compare(phrases.wordings))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {stem: row for row, stem in enumerate(self.stems)}
