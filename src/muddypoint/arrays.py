"""Small NumPy helpers that the stages share."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
# Named columns that broadcast to one shape. A name that ends in "[]" has a vector in each place.
Features = Mapping[str, ArrayLike]


def unit(vectors: Floats, out: Floats | None = None) -> Floats:
    """Rows scaled to length 1; a zero row stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    return np.divide(vectors, np.maximum(lengths, 1e-9)[..., None], out=out)


def sum_by(labels: Ints, values: NDArray[Any], count: int) -> Floats:
    """For each label below `count`, the sum of its rows of `values`."""
    return _reduce_by(np.add, labels, values, count)


def max_by(labels: Ints, values: NDArray[Any], count: int) -> Floats:
    """For each label below `count`, the maximum of its rows of `values`; 0 if it has none."""
    return _reduce_by(np.maximum, labels, values, count)


def _reduce_by(operation: np.ufunc, labels: Ints, values: NDArray[Any], count: int) -> Floats:
    result = np.zeros((count, *values.shape[1:]), np.float32)
    if len(labels):
        order = np.argsort(labels, kind="stable")
        sizes = np.bincount(labels, minlength=count)
        starts = (np.cumsum(sizes) - sizes)[sizes > 0]
        result[sizes > 0] = operation.reduceat(values[order].astype(np.float32, copy=False), starts)
    return result


def softmax(logits: Floats) -> Floats:
    """Along the last axis."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
