"""Teaching which pairs of clauses raise one issue."""

from collections.abc import Sequence

import numpy as np

from muddypoint.arrays import Floats
from muddypoint.learning.training.classes import Solved, with_smaller
from muddypoint.learning.training.networks import Table, fit_network
from muddypoint.summarizer.similarity.pair_features import Compared
from muddypoint.summarizer.similarity.profiles import Background
from muddypoint.summarizer.similarity.scoring import Similarity

_DIMENSIONS = 192
_SHRINKING = 0.5
_FEW_PAIRS, _MOST_PAIRS = 15, 500


def train_similarity(classes: Sequence[Solved], seed: int) -> Similarity:
    projection, table, generator = fit_projection(classes), Table(), np.random.default_rng(seed)
    for solved in with_smaller(classes, seed):
        sample = Background.of(solved.clauses, projection)[1]
        compared = Compared.of(sample, sample)
        first, second = np.triu_indices(len(solved.clauses), 1)
        kept = generator.permutation(len(first))[:_MOST_PAIRS]
        weight = 1 if len(kept) > _FEW_PAIRS else 3  # Small classes have few pairs, but matter as much.
        table.add(
            compared.features(compared), solved.raises @ solved.raises.T, (first[kept], second[kept]), weight
        )
    return Similarity(
        projection=projection, pairs=fit_network(table, seed, hidden=(48, 16), members=2, passes=3)
    )


def fit_projection(classes: Sequence[Solved]) -> Floats:
    """Shrink the directions in which one issue's clauses differ, and keep those that tell issues apart."""
    within, total = [], []
    for solved in classes:
        vectors = np.stack([clause.vectors[:2] for clause in solved.clauses])
        weight = min(1, 40 / len(vectors)) ** 0.5
        for members in solved.raises.T:
            if (size := members.sum()) > 1:
                within.append(
                    (vectors[members] - vectors[members].mean(axis=0)) * weight * (size / (size - 1)) ** 0.5
                )
        total.append((vectors - vectors.mean(axis=0)) * weight)
    noise, spread = (
        np.cov(np.concatenate(own).reshape(-1, own[0].shape[-1]).T) for own in (within or total, total)
    )
    strengths, axes = np.linalg.eigh(noise)
    whitening = axes / np.sqrt(strengths / strengths.mean() + _SHRINKING)
    kept = np.linalg.eigh(whitening.T @ spread @ whitening)[1][:, -_DIMENSIONS:]
    return (whitening @ kept).astype(np.float16).astype(np.float32)
