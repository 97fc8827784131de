"""The learned chance that two clauses raise one issue."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.summarizer.model.network import Network
from muddypoint.summarizer.model.parts import Part
from muddypoint.summarizer.phrases.clauses import Clause
from muddypoint.summarizer.similarity.pair_features import Compared
from muddypoint.summarizer.similarity.profiles import Background

# Pairs grow with the square of a class, so a larger class is compared with a sample of itself.
SAMPLE = 300


@dataclass(frozen=True, slots=True, repr=False)
class Pairs:
    """`chances` has a row per clause, and a column for each of the first clauses, which are the sample.

    `likeness` has the cosines of the same pairs, and `terms` each term's weight in the sample's clauses.
    """

    clauses: Sequence[Clause]
    chances: Floats
    likeness: Floats
    terms: Floats


class Similarity(Part, frozen=True):
    pairs: Network

    def score(self, clauses: Sequence[Clause], copies: Sequence[int]) -> Pairs:
        """`copies` says how many students wrote each answer."""
        if not clauses:
            return Pairs(clauses, *np.zeros((3, 0, 0)))
        if len(clauses) > SAMPLE:
            clauses = sorted(clauses, key=lambda clause: _draw(clause, copies[clause.answer]))
        background, sample = Background.of(clauses[:SAMPLE])
        within = Compared.of(sample, sample)
        chances, likeness = np.empty((2, len(clauses), len(sample.answers)), np.float32)
        for start in range(0, len(clauses), SAMPLE):
            rows = slice(start, start + SAMPLE)
            compared = Compared.of(background.profiles(clauses[rows]), sample) if start else within
            features = compared.features(within)
            # A bullet that mixes for and against misleads, however alike the words are.
            chances[rows] = self.pairs.predict(features)[..., 0] * (1 - np.asarray(features["opposed"])) ** 2
            likeness[rows] = compared.measures["own_topic"]
        return Pairs(clauses, chances, likeness, sample.bags["terms"].weights)


def _draw(clause: Clause, copies: int) -> float:
    """A lot that depends on the words alone. An answer that many wrote draws a low one."""
    return (zlib.crc32(f"{clause.span}{clause.text}".encode(errors="replace")) + 1) / copies
