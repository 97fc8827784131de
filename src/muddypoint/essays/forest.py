"""A scikit-learn random forest, stored as arrays and applied with NumPy."""

from functools import cached_property
from typing import Self

import numpy as np
import pydantic

from muddypoint.arrays import Floats, Ints
from muddypoint.summarizer.model.parts import Part, Weights

TREES = 200
_DEEPEST = 16


class Forest(Part, frozen=True):
    """All the trees' nodes, end to end. A leaf is its own child on both sides."""

    roots: tuple[int, ...] = pydantic.Field(min_length=1)
    left: tuple[int, ...]
    right: tuple[int, ...]
    feature: tuple[int, ...]
    threshold: Weights
    value: Weights

    @classmethod
    def fit(cls, table: Floats, scores: Floats, seed: int, trees: int = TREES) -> Self:
        from sklearn.ensemble import RandomForestRegressor

        leaf = max(2, round(len(scores) ** 0.5 / 4))
        forest = RandomForestRegressor(
            trees, min_samples_leaf=leaf, max_features=0.4, max_depth=_DEEPEST, random_state=seed
        )
        grown = [estimator.tree_ for estimator in forest.fit(table, scores).estimators_]
        sizes = np.array([tree.node_count for tree in grown])
        roots = np.cumsum(sizes) - sizes

        def children(side: str) -> tuple[int, ...]:
            within = np.concatenate([getattr(tree, side) for tree in grown])
            return tuple(np.where(within < 0, np.arange(len(within)), within + roots.repeat(sizes)).tolist())

        return cls(
            roots=tuple(roots.tolist()),
            left=children("children_left"),
            right=children("children_right"),
            feature=tuple(np.concatenate([tree.feature for tree in grown]).clip(0).tolist()),
            threshold=np.concatenate([tree.threshold for tree in grown]),
            value=np.concatenate([tree.value[:, 0, 0] for tree in grown]),
        )

    @cached_property
    def _arrays(self) -> Ints:
        return np.array([self.left, self.right, self.feature])

    def estimate(self, table: Floats) -> Floats:
        left, right, feature = self._arrays
        nodes, rows = np.tile(self.roots, (len(table), 1)), np.arange(len(table))[:, None]
        for _ in range(_DEEPEST):
            nodes = np.where(table[rows, feature[nodes]] <= self.threshold[nodes], left[nodes], right[nodes])
        return self.value[nodes].mean(axis=1)
