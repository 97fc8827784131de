"""Learning an adapter: within a class, the clauses of one issue should get near vectors, and others far ones.

Linear heads also learn phrases, key words, stances, "nothing" and concerns. They are thrown away, but leave
the vectors carrying what the summarizer's own networks look for.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from muddypoint.learning.adapting.batches import (
    ROWS,
    UNKNOWN,
    WIDTH,
    batches,
    class_texts,
    concern_text,
    shuffled_parts,
)
from muddypoint.learning.corpus.references import ConcernExample
from muddypoint.learning.training.lessons import Lesson
from muddypoint.summarizer.encoding.adapter import Factors
from muddypoint.summarizer.encoding.bert import VOCABULARY, Array, Weights, matrix_names, run_bert
from muddypoint.summarizer.encoding.encoder import DIMENSIONS, Transformer
from muddypoint.summarizer.phrases.triage import FINE_STANCES, STANCES

_RATE = 1.5e-3
# Going only part of the way from the original encoder does better on subjects that training lacked.
_KEPT = 0.75
_SHARPNESS = 10.0
_CENTRING = 0.6
# Unit vectors are short, and Adam's steps are of one size, so the heads' inputs are scaled up.
_HEAD_GAIN = 12.0


def fit_adapter(
    lessons: Sequence[Lesson],
    concerns: Sequence[ConcernExample],
    transformer: Transformer,
    *,
    rank: int,
    passes: int,
    seed: int,
    announce: Callable[[str], object],
) -> Factors:
    weights = transformer.all_weights()
    vocabulary = weights.pop(VOCABULARY)
    classes = [class_texts(lesson, transformer) for lesson in lessons]
    extras = [concern_text(example, transformer) for example in concerns]
    generator = random.Random(seed)
    parts = [part for _ in range(passes) for part in shuffled_parts(classes, extras, generator)]
    steps = int(sum(text.size for part in parts for text in part) / (ROWS * WIDTH * 0.93)) + 2
    optimizer = optax.chain(
        optax.clip_by_global_norm(1.0),
        optax.adamw(
            optax.warmup_cosine_decay_schedule(0, _RATE, steps // 20, steps, _RATE / 50),
            b2=0.99,
            weight_decay=0.05,
        ),
    )

    @jax.jit
    def step(
        learned: Any, state: Any, weights: Weights, batch: Mapping[str, Array]
    ) -> tuple[Any, Any, Array]:
        loss, slopes = jax.value_and_grad(_loss)(learned, weights, batch)
        updates, state = optimizer.update(slopes, state, learned)
        return optax.apply_updates(learned, updates), state, loss

    learned = _start(weights, rank, seed)
    state, frozen, recent = optimizer.init(learned), jax.device_put(weights), []
    for number, batch in enumerate(batches(parts, transformer), 1):
        learned, state, loss = step(learned, state, frozen, batch | {"embedded": vocabulary[batch["ids"]]})
        recent.append(float(loss))
        if number % 100 == 0:
            announce(f"Tuning the encoder: step {number} of about {steps}, loss {np.mean(recent[-100:]):.2f}")
    return {name: (_KEPT * up, down) for name, (up, down) in jax.device_get(learned["factors"]).items()}


def _start(weights: Weights, rank: int, seed: int) -> dict[str, Any]:
    """One factor starts at zero, so the first step sees the encoder as it was."""
    generator = np.random.default_rng(seed)
    shapes = {name: weights[name].shape for name in matrix_names(weights)}
    start = {
        "factors": {
            name: (np.zeros((outputs, rank)), generator.normal(0, 0.5 * inputs**-0.5, (rank, inputs)))
            for name, (outputs, inputs) in shapes.items()
        },
        "words": np.zeros((DIMENSIONS + 1, 4)),
        "stretches": np.zeros((DIMENSIONS + len(STANCES) + 1, len(FINE_STANCES) + 2)),
    }
    return jax.tree.map(lambda array: jnp.asarray(array, jnp.float32), start)


def _loss(learned: Any, weights: Weights, batch: Mapping[str, Array]) -> Array:
    def correction(name: str, states: Array) -> Array:
        up, down = learned["factors"][name]
        return states @ down.T @ up.T

    attends = batch["owners"][:, :, None] == batch["owners"][:, None]
    states = run_bert(weights, batch["embedded"], batch["positions"], attends, jnp, correction)
    words = _unit(jax.ops.segment_sum(states.reshape(-1, DIMENSIONS), batch["words"].ravel(), ROWS * WIDTH))
    marks = _head(words, learned["words"])
    whole = _unit(batch["holds"] @ words)
    topics = _unit(batch["holds"] @ (words * (jax.nn.sigmoid(marks[:, 3:]) + 0.01)))
    kinds = _head(jnp.column_stack([whole, batch["asked"]]), learned["stretches"])
    stances = optax.softmax_cross_entropy_with_integer_labels(kinds[:, 2:], jnp.maximum(batch["stances"], 0))
    losses = jnp.stack(
        [
            _contrast(whole, batch) / 2,
            _contrast(topics, batch) / 2,
            2 * _binary(marks[:, :3], batch["targets"][:, :3]),
            _binary(marks[:, 3], batch["targets"][:, 3]),
            _binary(kinds[:, 0], batch["nothing"]),
            _binary(kinds[:, 1], batch["concern"]),
            _mean(stances, batch["stances"] != UNKNOWN) / 3,
        ]
    )
    return losses.sum()


def _contrast(vectors: Array, batch: Mapping[str, Array]) -> Array:
    """Each clause should be nearer to every clause of its issue than to the rest of its class."""
    together = (batch["classes"][:, None] == batch["classes"]) & (batch["classes"] != UNKNOWN)
    centred = _unit(vectors - _CENTRING * (together @ vectors) / (together.sum(axis=1, keepdims=True) + 1))
    scores = _SHARPNESS * centred @ centred.T
    others = together & ~jnp.eye(len(vectors), dtype=bool)
    same = others & batch["same"]
    rivals = jax.nn.logsumexp(jnp.where(others & ~same, scores, -30), axis=1, keepdims=True)
    per_clause = (jax.nn.softplus(rivals - scores) * same).sum(axis=1) / jnp.maximum(same.sum(axis=1), 1)
    return _mean(per_clause, same.any(axis=1))


def _head(inputs: Array, weights: Array) -> Array:
    return _HEAD_GAIN * (inputs @ weights[:-1] + weights[-1])


def _binary(logits: Array, targets: Array) -> Array:
    return _mean(optax.sigmoid_binary_cross_entropy(logits, targets), targets != UNKNOWN)


def _mean(values: Array, counts: Array) -> Array:
    return (values * counts).sum() / (counts.sum() + 5)


def _unit(vectors: Array) -> Array:
    return vectors * jax.lax.rsqrt(jnp.square(vectors).sum(axis=-1, keepdims=True) + 1e-6)
