"""Small scikit-learn neural networks, applied with NumPy."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pydantic

from muddypoint.arrays import Features, Floats, sigmoid
from muddypoint.summarizer.model.parts import Part, Weights

_ROWS = 2048


class Layer(Part, frozen=True):
    """The same layer of every member of the ensemble: members x inputs x outputs, and members x outputs."""

    weights: Weights
    biases: Weights


class Network(Part, frozen=True):
    """An ensemble of ReLU networks over named features. A classifier's outputs are probabilities."""

    features: tuple[str, ...]
    means: Weights
    scales: Weights
    layers: tuple[Layer, ...] = pydantic.Field(min_length=1)
    classifier: bool

    @pydantic.model_validator(mode="after")
    def _check_shapes(self) -> Self:
        self.predict(dict.fromkeys(self.features, np.zeros(1)))
        return self

    def predict(self, features: Features) -> Floats:
        """The features' common shape, plus a last axis of outputs."""
        table = stack(features, self.features)
        rows = table.reshape(-1, len(self.features))
        outputs = np.concatenate([self._apply(rows[i : i + _ROWS]) for i in range(0, len(rows), _ROWS)])
        return (sigmoid(outputs) if self.classifier else outputs).reshape(*table.shape[:-1], -1)

    def _apply(self, rows: Floats) -> Floats:
        values = (rows - self.means) / self.scales
        for layer in self.layers[:-1]:
            values = np.maximum(values @ layer.weights + layer.biases[:, None], 0)
        return (values @ self.layers[-1].weights + self.layers[-1].biases[:, None]).mean(axis=0)


def stack(features: Features, names: Sequence[str]) -> Floats:
    shape = np.broadcast_shapes(*{np.shape(features[name]) for name in names})
    table = np.empty((*shape, len(names)), np.float32)
    for column, name in enumerate(names):
        table[..., column] = features[name]
    return table
