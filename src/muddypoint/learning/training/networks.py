"""Fitting a Network with scikit-learn."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from muddypoint.arrays import Features, Flags, Floats
from muddypoint.errors import MuddypointError
from muddypoint.summarizer.model.network import Layer, Network, stack

_BATCH = 256
# A small corpus gets more passes, so that every network takes about this many steps.
_FEWEST_STEPS = 600


def fit_network(
    features: Sequence[Features],
    targets: Sequence[Floats | Flags],
    *,
    seed: int,
    weights: Sequence[Floats] | None = None,
    hidden: tuple[int, ...] = (48,),
    members: int = 3,
    passes: int = 6,
    penalty: float = 0.01,
) -> Network:
    """One entry of `features` and `targets` per group. Boolean targets give a classifier."""
    names = tuple(features[0])
    table = np.concatenate([stack(group, names).reshape(-1, len(names)) for group in features])
    wanted: NDArray[Any] = np.concatenate(targets)
    require_contrast(wanted)
    importance = None if weights is None else np.concatenate(weights)
    means, scales = table.mean(axis=0), np.maximum(table.std(axis=0), 0.05)
    table = (table - means) / scales
    is_classifier = wanted.dtype == bool
    fitted = []
    for member in range(members):
        estimator = (MLPClassifier if is_classifier else MLPRegressor)(
            hidden_layer_sizes=hidden,
            alpha=penalty,
            batch_size=min(_BATCH, len(table)),
            learning_rate_init=0.002,
            max_iter=max(passes, _FEWEST_STEPS * _BATCH // max(len(table), _BATCH)),
            random_state=seed + member,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted.append(estimator.fit(table, wanted, sample_weight=importance))
    layers = [
        Layer(
            weights=np.stack([f.coefs_[i] for f in fitted]),
            biases=np.stack([f.intercepts_[i] for f in fitted]),
        )
        for i in range(len(hidden) + 1)
    ]
    return Network(features=names, means=means, scales=scales, layers=tuple(layers), classifier=is_classifier)


def require_contrast(targets: Floats | Flags) -> None:
    if len(np.unique(targets)) < 2:
        raise MuddypointError(
            "the corpus has too little to learn from: its groups need two or more topics, "
            "each with highlights and a label in the students' words"
        )
