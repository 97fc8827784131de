"""Fitting a Network or a Classifier with scikit-learn."""

import warnings
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier, MLPRegressor

from muddypoint.arrays import Features, Floats
from muddypoint.errors import MuddypointError
from muddypoint.summarizer.model.network import Layer, Network, Output, stack
from muddypoint.summarizer.phrases.classifying import Classifier, grams_of
from muddypoint.summarizer.phrases.triage import Described

_BATCH = 256
# A small corpus gets more passes, so that every network takes about this many steps.
_FEWEST_STEPS = 300
_WIDE = 100


class Table:
    """Training rows, gathered group by group. Boolean targets are chances, and whole numbers a choice."""

    def __init__(self) -> None:
        self.names: tuple[str, ...] = ()
        self.rows: list[Floats] = []
        self.targets: list[NDArray[Any]] = []
        self.weights: list[Floats] = []
        self.vector_columns: list[bool] = []

    def add(
        self, features: Features, targets: NDArray[Any], kept: Any = slice(None), weight: Any = 1.0
    ) -> None:
        """`kept` indexes the features' common shape, and `targets` too."""
        if not self.names:
            self.names = tuple(features)
            widths = [np.shape(features[name])[-1] if name.endswith("[]") else 1 for name in self.names]
            self.vector_columns = [width > _WIDE for width in widths for _ in range(width)]
        self.rows.append(stack(features, self.names)[kept])
        self.targets.append(targets[kept])
        self.weights.append(np.broadcast_to(np.float32(weight), len(self.rows[-1])))


def fit_network(
    table: Table,
    seed: int,
    *,
    hidden: tuple[int, ...] = (48,),
    members: int = 3,
    passes: int = 6,
    penalty: float = 0.01,
) -> Network:
    """The table's rows are used up."""
    wanted = np.concatenate(table.targets) if table.targets else np.zeros(0)
    require_contrast(wanted)
    rows, weights = np.concatenate(table.rows), np.concatenate(table.weights)
    table.rows.clear()
    # An encoder's vector has hundreds of columns, which would drown the other features at the same scale.
    means, scales = (
        rows.mean(axis=0),
        np.where(table.vector_columns, 0.1, np.maximum(rows[::7].std(axis=0), 0.05)),
    )
    rows -= means
    rows /= scales
    output: Output = (
        "chances" if wanted.dtype == bool else "choice" if wanted.dtype.kind == "i" else "amounts"
    )
    fitted = []
    for member in range(members):
        estimator = (MLPRegressor if output == "amounts" else MLPClassifier)(
            hidden_layer_sizes=hidden,
            alpha=penalty,
            batch_size=min(_BATCH, len(rows)),
            learning_rate_init=0.002,
            max_iter=max(passes, _FEWEST_STEPS * _BATCH // max(len(rows), _BATCH)),
            random_state=seed + member,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            estimator.fit(rows, wanted, sample_weight=weights)
            # A last pass with small steps takes the noise of the last batches out of the weights.
            estimator.set_params(learning_rate_init=0.0003, max_iter=1, warm_start=True)
            fitted.append(estimator.fit(rows, wanted, sample_weight=weights))
    layers = [
        Layer(
            weights=np.stack([f.coefs_[i] for f in fitted]),
            biases=np.stack([f.intercepts_[i] for f in fitted]),
        )
        for i in range(len(hidden) + 1)
    ]
    return Network(features=table.names, means=means, scales=scales, layers=tuple(layers), output=output)


class Wordings(Table):
    """A table whose rows also have words, and a course each."""

    def __init__(self) -> None:
        super().__init__()
        self.grams: list[list[str]] = []
        self.courses: list[str] = []

    def add_described(self, described: Described, targets: NDArray[Any], course: str) -> None:
        self.add(described[0], targets)
        self.grams += map(grams_of, described[1])
        self.courses += [course] * len(targets)


def fit_classifier(table: Wordings, seed: int, min_courses: int, *, most_grams: int = 6_000) -> Classifier:
    """A word or pair of words from fewer than `min_courses` courses is never stored."""
    network = fit_network(table, seed, hidden=(48,), members=2, passes=10, penalty=0.03)
    uses = {
        (gram, course) for grams, course in zip(table.grams, table.courses, strict=True) for gram in grams
    }
    courses = Counter(gram for gram, _ in uses)
    ranked = sorted(
        (gram for gram in courses if courses[gram] >= min_courses), key=lambda g: (-courses[g], g)
    )
    grams = ranked[:most_grams] or [""]
    counts = CountVectorizer(analyzer=list, vocabulary=grams, dtype=np.float32).transform(table.grams)
    scaled = counts.multiply(np.array([[len(own) ** -0.5] for own in table.grams])).tocsr()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        linear = LogisticRegression(C=30, max_iter=150).fit(scaled, np.concatenate(table.targets))
    return Classifier(network=network, grams=tuple(grams), weights=linear.coef_.T, biases=linear.intercept_)


def require_contrast(targets: NDArray[Any]) -> None:
    if len(np.unique(targets)) < 2:
        raise MuddypointError(
            "the corpus has too little to learn from: its groups need two or more issues, "
            "each with several students and a label in their words"
        )
