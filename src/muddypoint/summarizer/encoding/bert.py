"""The arithmetic of both MiniLM encoders: on NumPy's arrays, or on JAX's when an adapter is trained."""

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import Any

import numpy as np

Array = Any
Weights = Mapping[str, Array]

VOCABULARY = "embeddings.word_embeddings.weight"
_HEADS = 12


def matrix_names(weights: Weights) -> list[str]:
    """The layers' dense matrices, which are outputs x inputs."""
    return sorted(name for name in weights if name.startswith("encoder.") and weights[name].ndim == 2)


def run_bert(
    weights: Weights,
    embedded: Array,
    positions: Array,
    attends: Array,
    xp: ModuleType = np,
    correction: Callable[[str, Array], Array] | None = None,
) -> Array:
    """`embedded` is texts x pieces x dimensions. `attends` says for each piece which others it sees."""
    texts, pieces, _ = embedded.shape

    def dense(name: str, states: Array) -> Array:
        result = states @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]
        return result + correction(f"{name}.weight", states) if correction else result

    def normalize(name: str, states: Array) -> Array:
        centred = states - states.mean(axis=1, keepdims=True)
        scaled = centred * (xp.square(centred).mean(axis=1, keepdims=True) + 1e-12) ** -0.5
        return scaled * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    def attend(name: str, states: Array) -> Array:
        queries, keys, values = (
            dense(f"{name}.{part}", states).reshape(texts, pieces, _HEADS, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = xp.where(attends[:, None], queries @ keys.swapaxes(2, 3) * keys.shape[-1] ** -0.5, -1e9)
        powers = xp.exp(scores - scores.max(axis=-1, keepdims=True))
        return (powers @ values / powers.sum(axis=-1, keepdims=True)).swapaxes(1, 2).reshape(states.shape)

    states = embedded + weights["embeddings.position_embeddings.weight"][positions]
    states = states.reshape(texts * pieces, -1) + weights["embeddings.token_type_embeddings.weight"][0]
    states = normalize("embeddings", states)
    for layer in (f"encoder.layer.{number}" for number in range(len(matrix_names(weights)) // 6)):
        attended = dense(f"{layer}.attention.output.dense", attend(f"{layer}.attention.self", states))
        states = normalize(f"{layer}.attention.output", states + attended)
        hidden = dense(f"{layer}.intermediate.dense", states)
        hidden = 0.5 * hidden * (1 + xp.tanh(hidden * (0.7978846 + 0.0356774 * hidden * hidden)))  # GELU
        states = normalize(f"{layer}.output", states + dense(f"{layer}.output.dense", hidden))
    return states.reshape(texts, pieces, -1)
