"""Quadratic weighted kappa, stratified splits, and turning estimates into scores."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pydantic

from muddypoint.arrays import Floats, Ints
from muddypoint.summarizer.model.parts import Part


def qwk(truth: Floats, given: Floats) -> Floats:
    """Along the last axis. A disagreement weighs the square of the difference between the two scores."""
    by_chance = truth.var(-1) + given.var(-1) + (truth.mean(-1) - given.mean(-1)) ** 2
    return 1 - ((truth - given) ** 2).mean(-1) / np.maximum(by_chance, 1e-12)


def correlation(first: Floats, second: Floats) -> Floats:
    """Pearson's r along the last axis, or 0 if either side is constant."""
    covariance = (first * second).mean(-1) - first.mean(-1) * second.mean(-1)
    spread = first.std(-1) * second.std(-1)
    return np.where(spread > 1e-6, covariance / np.maximum(spread, 1e-6), 0)


def stratified(scores: Floats, share: float, seed: int) -> tuple[Ints, Ints]:
    """The indexes of (the rest, that share of each score). scikit-learn would refuse a score given once."""
    rng = np.random.default_rng(seed)
    order = np.lexsort((rng.random(len(scores)), scores))
    taken = np.diff(np.floor(np.arange(len(scores) + 1) * share + rng.random())) > 0
    return np.sort(order[~taken]), np.sort(order[taken])


class Scale(Part, frozen=True):
    """Regression pulls estimates towards the mean. This gives them the mean and spread of real scores."""

    levels: tuple[float, ...] = pydantic.Field(min_length=2)
    slope: float
    intercept: float

    @classmethod
    def fit(cls, estimates: Floats, scores: Floats, levels: Sequence[float]) -> Self:
        """`estimates` are for essays that the estimator was not fitted to."""
        # Limit the stretch, or an estimator that has learned nothing would have its noise spread over the
        # scale.
        slope = min(float(scores.std() / max(estimates.std(), 1e-9)), 2.0)
        return cls(levels=tuple(levels), slope=slope, intercept=scores.mean() - slope * estimates.mean())

    def stretch(self, estimates: Floats) -> Floats:
        return np.clip(self.slope * estimates + self.intercept, self.levels[0], self.levels[-1])

    def scores(self, estimates: Floats) -> Floats:
        levels = np.array(self.levels)
        return levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, self.stretch(estimates))]
