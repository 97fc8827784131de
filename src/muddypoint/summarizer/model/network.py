"""Small scikit-learn neural networks, applied with NumPy."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
import pydantic

from muddypoint.arrays import Features, Floats, sigmoid, softmax
from muddypoint.summarizer.model.parts import PackedWeights, Part

_ROWS = 2048

Output = Literal["amounts", "chances", "choice"]


class Layer(Part, frozen=True):
    """The same layer of every member of the ensemble: members x inputs x outputs, and members x outputs."""

    weights: PackedWeights
    biases: PackedWeights


class Network(Part, frozen=True):
    """An ensemble of ReLU networks over named features.

    Its outputs are plain amounts, chances that are independent, or the chances of a choice among them.
    """

    features: tuple[str, ...]
    means: PackedWeights
    scales: PackedWeights
    layers: tuple[Layer, ...] = pydantic.Field(min_length=1)
    output: Output

    @pydantic.model_validator(mode="after")
    def _check_shapes(self) -> Self:
        self._apply(self.means[None])
        return self

    def predict(self, features: Features) -> Floats:
        """The features' common shape, plus a last axis of outputs."""
        return activate(self.logits(features), self.output)

    def logits(self, features: Features) -> Floats:
        table = stack(features, self.features)
        rows = table.reshape(-1, table.shape[-1])
        outputs = [self._apply(rows[i : i + _ROWS]) for i in range(0, len(rows) or 1, _ROWS)]
        return np.concatenate(outputs).reshape(*table.shape[:-1], outputs[0].shape[-1])

    def _apply(self, rows: Floats) -> Floats:
        values = (rows - self.means) / self.scales
        for layer in self.layers[:-1]:
            values = np.maximum(values @ layer.weights + layer.biases[:, None], 0)
        return (values @ self.layers[-1].weights + self.layers[-1].biases[:, None]).mean(axis=0)


def activate(logits: Floats, output: Output) -> Floats:
    return logits if output == "amounts" else sigmoid(logits) if output == "chances" else softmax(logits)


def stack(features: Features, names: Sequence[str]) -> Floats:
    """The named features side by side, along a new last axis."""
    blocks = [
        np.asarray(features[n]) if n.endswith("[]") else np.asarray(features[n])[..., None] for n in names
    ]
    shape = np.broadcast_shapes(*{block.shape[:-1] for block in blocks})
    table = np.empty((*shape, sum(block.shape[-1] for block in blocks)), np.float32)
    column = 0
    for block in blocks:
        table[..., column : column + block.shape[-1]] = block
        column += block.shape[-1]
    return table
