"""Train the co-attention scorer. This is the only module that needs the `essays` extra."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil

import jax
import jax.numpy as jnp
import numpy as np

from muddypoint.arrays import Floats, unit
from muddypoint.essays.agreement import Scale, qwk
from muddypoint.essays.coattention import UNITS, Array, Backend, CoAttention, Parameters, forward, read_source
from muddypoint.essays.lexicon import FIRST_WORD
from muddypoint.essays.material import Material
from muddypoint.essays.packing import WIDTH, Numbered, Packed, numbered, pack, packed_length

EPOCHS = 14
DIMENSIONS = 50
BATCH = 16
RATE = 0.002
DROPOUT = 0.5
# A small class gets more epochs, to reach about this many steps.
_FEWEST_STEPS = 200
_EMBEDDING_SIZE = 0.3
# The weights that are scored and kept are a running average, which steadies RMSprop's last steps.
_AVERAGE = 0.97
_DECAY = 0.9
_NOISE = 2**20

_JAX = Backend(jnp, lambda groups, values, count: jax.ops.segment_sum(values, groups, count), jax.lax.scan)


def train_network(material: Material, seed: int) -> CoAttention:
    """The network of the epoch with the best dev QWK."""
    rng = np.random.default_rng(seed)
    lexicon, train, dev, levels = material.lexicon, material.train, material.dev, material.levels
    texts = [numbered(document, lexicon) for document in train.documents]
    targets = ((train.scores - levels[0]) / (levels[-1] - levels[0])).astype(np.float32)
    source = numbered(material.source, lexicon)
    start = _initial(material.vectors(lexicon.words), float(targets.mean()), rng)
    state = (start, jax.tree.map(np.zeros_like, start), start)
    room = _batch_shape(texts)
    # Dropout masks are slices of one draw, since JAX's random numbers are slow on a CPU.
    spare = max(room[0], packed_length(source), UNITS) * DIMENSIONS
    noise = jnp.asarray((rng.random(_NOISE + spare) >= DROPOUT) / np.float32(1 - DROPOUT), jnp.float32)
    packed_source = jax.device_put(pack([source]))
    best, best_qwk = None, -np.inf
    for _ in range(max(EPOCHS, _FEWEST_STEPS // ceil(len(texts) / BATCH))):
        for chosen in _batches(texts, room, rng):
            wanted = np.full(room[3], np.nan, np.float32)
            wanted[: len(chosen)] = targets[chosen]
            batch = pack([texts[index][: room[2]] for index in chosen], room)
            state = _step(state, batch, packed_source, wanted, noise, rng.integers(_NOISE, size=3))
        parameters = jax.tree.map(np.array, state[2])
        network = CoAttention(parameters=parameters, source=source, lowest=levels[0], highest=levels[-1])
        estimates = network.estimate(dev.documents, lexicon)
        dev_qwk = float(qwk(dev.scores, Scale.fit(estimates, dev.scores, levels).stretch(estimates)))
        if dev_qwk > best_qwk:
            best, best_qwk = network, dev_qwk
    assert best is not None
    return best


def _initial(vectors: Floats, mean: float, rng: np.random.Generator) -> dict[str, Floats]:
    """The embeddings start as the encoder's word vectors, on their main axes."""
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:]
    # Rounded up, like every size here, so that similar corpora share compiled code.
    embeddings = np.zeros((_round_up(FIRST_WORD + len(vectors), 512), DIMENSIONS))
    embeddings[FIRST_WORD : FIRST_WORD + len(vectors)] = (
        unit(centred @ axes) * _EMBEDDING_SIZE * DIMENSIONS**0.5
    )

    def glorot(*shape: int) -> Floats:
        return rng.uniform(-1, 1, shape) * (6 / sum(shape)) ** 0.5

    parameters = {
        "embeddings": embeddings,
        "similarity": glorot(3, UNITS),
        "similarity_bias": np.zeros(1),
        "output": glorot(UNITS),
        "output_bias": np.log([(mean + 0.01) / (1.01 - mean)]),
    }
    for side in ("essay", "source"):
        parameters[f"{side}_filters"] = glorot(WIDTH * DIMENSIONS, UNITS)
        parameters[f"{side}_filter_bias"] = np.zeros(UNITS)
        parameters[f"{side}_attention"] = glorot(UNITS, UNITS)
        parameters[f"{side}_attention_bias"] = np.zeros(UNITS)
        parameters[f"{side}_query"] = glorot(UNITS)
    for lstm, inputs in (("essay", UNITS), ("source", UNITS), ("modelling", 4 * UNITS)):
        parameters[f"{lstm}_gates"] = glorot(inputs, 4 * UNITS)
        parameters[f"{lstm}_recurrent"] = glorot(UNITS, 4 * UNITS)
        parameters[f"{lstm}_gate_bias"] = np.zeros(4 * UNITS)
    return {name: values.astype(np.float32) for name, values in parameters.items()}


def _batch_shape(texts: Sequence[Numbered]) -> tuple[int, int, int, int]:
    """One shape for every batch. The longest one essay in a hundred is cut short, in training only."""
    positions = _round_up(np.quantile([len(text) for text in texts], 0.99), 4)
    words = [packed_length(text[:positions]) for text in texts]
    sentences = max(BATCH * np.mean([len(text) for text in texts]) * 1.1, positions)
    return _round_up(max(BATCH * np.mean(words), *words), 256), _round_up(sentences, 32), positions, BATCH + 4


def _round_up(size: float, step: int) -> int:
    return step * ceil(size / step)


def _batches(
    texts: Sequence[Numbered], room: tuple[int, int, int, int], rng: np.random.Generator
) -> Iterator[list[int]]:
    chosen: list[int] = []
    words = sentences = 0
    for index in rng.permutation(len(texts)):
        text = texts[index][: room[2]]
        if words + packed_length(text) > room[0] or sentences + len(text) > room[1] or len(chosen) == room[3]:
            yield chosen
            chosen, words, sentences = [], 0, 0
        chosen.append(index)
        words, sentences = words + packed_length(text), sentences + len(text)
    yield chosen


@partial(jax.jit, donate_argnums=0)
def _step(
    state: tuple[Parameters, Parameters, Parameters],
    essays: Packed,
    source: Packed,
    wanted: Array,
    noise: Array,
    offsets: Array,
) -> tuple[Parameters, Parameters, Parameters]:
    """One step of RMSprop on the mean squared error. `wanted` is NaN where the batch has no essay."""

    def loss(p: Parameters) -> Array:
        starts = iter(offsets)

        def drop(values: Array) -> Array:
            return values * jax.lax.dynamic_slice(noise, (next(starts),), (values.size,)).reshape(
                values.shape
            )

        estimates = forward(_JAX, p, essays, read_source(_JAX, p, source, drop), drop).estimates
        return (~jnp.isnan(wanted) * (estimates - jnp.nan_to_num(wanted)) ** 2).sum() / BATCH

    parameters, squares, averaged = state
    gradients = jax.grad(loss)(parameters)
    squares = jax.tree.map(lambda s, g: _DECAY * s + (1 - _DECAY) * g * g, squares, gradients)
    parameters = jax.tree.map(
        lambda p, g, s: p - RATE * g * jax.lax.rsqrt(s + 1e-12), parameters, gradients, squares
    )
    return (
        parameters,
        squares,
        jax.tree.map(lambda a, p: _AVERAGE * a + (1 - _AVERAGE) * p, averaged, parameters),
    )
