"""Classifying stretches of words by their meaning and their wording together."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, repeat

import numpy as np

from muddypoint.arrays import Features, Floats
from muddypoint.summarizer.model.network import Network, activate
from muddypoint.summarizer.model.parts import PackedWeights, Part


class Classifier(Part, frozen=True):
    """A network on vectors knows paraphrases, and weights on word pairs know "not" and "too"."""

    network: Network
    grams: tuple[str, ...]
    weights: PackedWeights
    biases: PackedWeights

    def predict(self, features: Features, stretches: Sequence[Sequence[str]]) -> Floats:
        rows = [list(map(self._rows.get, grams_of(words), repeat(0))) for words in stretches]
        sizes = np.array(list(map(len, rows)))
        sums = np.add.reduceat(self._table[np.concatenate(rows)], np.cumsum(sizes) - sizes)
        wording = sums / np.sqrt(sizes[:, None], dtype=np.float32) + self.biases
        return activate((self.network.logits(features) + wording) / 2, self.network.output)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {gram: row for row, gram in enumerate(self.grams, 1)}

    @cached_property
    def _table(self) -> Floats:
        """Row 0 is for wording that training never saw."""
        return np.vstack([np.zeros_like(self.biases), self.weights.reshape(-1, len(self.biases))])


def grams_of(words: Sequence[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(["<", *words, ">"]))]
