"""Teaching which pairs of clauses raise one issue."""

from collections.abc import Sequence

import numpy as np

from muddypoint.learning.training.classes import Solved, with_smaller
from muddypoint.learning.training.networks import Table, fit_network
from muddypoint.summarizer.similarity.pair_features import Compared
from muddypoint.summarizer.similarity.profiles import Background
from muddypoint.summarizer.similarity.scoring import Similarity

_FEW_PAIRS, _MOST_PAIRS = 15, 500


def train_similarity(classes: Sequence[Solved], seed: int) -> Similarity:
    table, generator = Table(), np.random.default_rng(seed)
    for solved in with_smaller(classes, seed):
        sample = Background.of(solved.clauses)[1]
        compared = Compared.of(sample, sample)
        first, second = np.triu_indices(len(solved.clauses), 1)
        kept = generator.permutation(len(first))[:_MOST_PAIRS]
        weight = 1 if len(kept) > _FEW_PAIRS else 3  # Small classes have few pairs, but matter as much.
        table.add(
            compared.features(compared), solved.raises @ solved.raises.T, (first[kept], second[kept]), weight
        )
    return Similarity(pairs=fit_network(table, seed, hidden=(48, 16), members=2, passes=3))
