"""The co-attention scorer of Zhang and Litman (2018), written once for NumPy and for JAX."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pydantic
from scipy import sparse

from muddypoint.arrays import Floats, Ints
from muddypoint.essays.documents import Document
from muddypoint.essays.lexicon import PADDING, Lexicon
from muddypoint.essays.packing import GAP, MOST_SENTENCES, WIDTH, Numbered, Packed, numbered, pack
from muddypoint.summarizer.model.parts import Part, Weights

UNITS = 100
_BATCH = 16

Array = Any
Dropout = Callable[[Array], Array]
Parameters = Mapping[str, Array]


class Backend(NamedTuple):
    xp: Any
    sum_by: Callable[[Array, Array, int], Array]
    scan: Callable[..., tuple[Any, Array]]


class Output(NamedTuple):
    estimates: Array  # per essay, from 0 to 1
    sentence_attention: Array
    phrase_attention: Array  # per word, for the phrase around it
    phrase_vectors: Array


def read_source(on: Backend, p: Parameters, source: Packed, drop: Dropout = lambda x: x) -> Array:
    return _sentences(on, p, "source", source, drop)[0][:-1]


def forward(on: Backend, p: Parameters, essays: Packed, s: Array, drop: Dropout = lambda x: x) -> Output:
    """`s` holds the source's sentences, from `read_source`."""
    xp = on.xp
    e, phrase_attention, phrase_vectors = _sentences(on, p, "essay", essays, drop)
    # w·[e; s; e⊙s] + b, without building the concatenation for every pair.
    w_e, w_s, w_product = p["similarity"]
    similarity = (e @ w_e)[:, None] + s @ w_s + (e * w_product) @ s.T + p["similarity_bias"]
    closest = similarity.max(axis=1)
    over_source = xp.exp(similarity - closest[:, None])
    a = (over_source / over_source.sum(axis=1, keepdims=True)) @ s
    owner, owners = essays.text_of_sentence, len(essays.last_sentence) + 1
    beta = _softmax_by(on, closest, owner, owners)
    c = on.sum_by(owner, beta[:, None] * e, owners)[owner]
    states = _lstm(on, p, "modelling", xp.concatenate([e, a, e * a, e * c], axis=1), essays)
    logits = drop(states[essays.last_sentence]) @ p["output"] + p["output_bias"]
    return Output(_sigmoid(xp, logits), beta, phrase_attention, phrase_vectors)


def _sentences(
    on: Backend, p: Parameters, side: str, batch: Packed, drop: Dropout
) -> tuple[Array, Array, Array]:
    xp, count = on.xp, len(batch.text_of_sentence)
    vectors = xp.pad(
        drop(p["embeddings"][batch.words]) * (batch.words != PADDING)[:, None], ((GAP, GAP), (0, 0))
    )
    windows = xp.concatenate([vectors[i : i + len(batch.words)] for i in range(WIDTH)], axis=1)
    phrases = xp.maximum(windows @ p[f"{side}_filters"] + p[f"{side}_filter_bias"], 0)
    merit = xp.tanh(phrases @ p[f"{side}_attention"] + p[f"{side}_attention_bias"]) @ p[f"{side}_query"]
    attention = _softmax_by(on, merit, batch.sentence_of_word, count)
    pooled = on.sum_by(batch.sentence_of_word, attention[:, None] * phrases, count)
    return _lstm(on, p, side, pooled, batch), attention, phrases


def _lstm(on: Backend, p: Parameters, name: str, inputs: Array, batch: Packed) -> Array:
    xp, texts = on.xp, len(batch.last_sentence)

    def step(state: tuple[Array, Array], given: Array) -> tuple[tuple[Array, Array], Array]:
        gates = given + state[0] @ p[f"{name}_recurrent"]
        write, keep, show, new = (gates[:, i : i + UNITS] for i in range(0, 4 * UNITS, UNITS))
        memory = _sigmoid(xp, keep + 1) * state[1] + _sigmoid(xp, write) * xp.tanh(new)
        hidden = _sigmoid(xp, show) * xp.tanh(memory)
        return (hidden, memory), hidden

    start = xp.zeros((texts, UNITS), xp.float32)
    _, states = on.scan(
        step, (start, start), (inputs @ p[f"{name}_gates"] + p[f"{name}_gate_bias"])[batch.sentence_at]
    )
    return states[batch.position_of_sentence, xp.minimum(batch.text_of_sentence, texts - 1)]


def _softmax_by(on: Backend, values: Array, groups: Array, count: int) -> Array:
    weights = on.xp.exp(on.xp.clip(values, -30, 30))
    return weights / on.sum_by(groups, weights, count)[groups]


def _sigmoid(xp: Any, values: Array) -> Array:
    return 0.5 + 0.5 * xp.tanh(0.5 * values)


def _scan(step: Callable[..., tuple[Any, Floats]], state: Any, inputs: Floats) -> tuple[Any, Floats]:
    outputs = []
    for given in inputs:
        state, output = step(state, given)
        outputs.append(output)
    return state, np.stack(outputs)


def _sum_by(groups: Ints, values: Floats, count: int) -> Floats:
    """As a sparse product, which is faster on wide rows than sorting and reducing them."""
    ones, columns = np.ones(len(groups), np.float32), np.arange(len(groups) + 1)
    return sparse.csc_array((ones, groups, columns), (count, len(groups))) @ values


NUMPY = Backend(np, _sum_by, _scan)


class Phrase(NamedTuple):
    """A sentence's most attended phrase. `attention` is the sentence's, as a multiple of an even share."""

    words: list[str]
    vector: Floats
    attention: float


class CoAttention(Part, frozen=True):
    """A trained network. Applying it needs only NumPy."""

    parameters: dict[str, Weights]
    source: Numbered = pydantic.Field(min_length=1)
    lowest: float
    highest: float

    def estimate(self, essays: Sequence[Document], lexicon: Lexicon) -> Floats:
        # Batching essays of similar length keeps the LSTMs' padding small.
        order = np.argsort([len(essay.sentences) for essay in essays], kind="stable")
        outputs = self._read([essays[index] for index in order], lexicon)
        shares = np.concatenate([output.estimates for _, _, output in outputs])[np.argsort(order)]
        return self.lowest + shares * (self.highest - self.lowest)

    def phrases(self, essays: Sequence[Document], lexicon: Lexicon) -> Iterator[Phrase]:
        for documents, batch, output in self._read(essays, lexicon):
            sentences = [(d, sentence) for d in documents for sentence in d.sentences[:MOST_SENTENCES]]
            _, starts = np.unique(batch.sentence_of_word, return_index=True)
            for (document, sentence), at, beta in zip(
                sentences, starts, output.sentence_attention, strict=False
            ):
                best = int(output.phrase_attention[at : at + len(sentence)].argmax())
                around = sentence[max(best - GAP, 0) : best + GAP + 1]
                yield Phrase(
                    document.words[around.start : around.stop],
                    output.phrase_vectors[at + best].copy(),
                    float(beta) * min(len(document.sentences), MOST_SENTENCES),
                )

    def _read(
        self, essays: Sequence[Document], lexicon: Lexicon
    ) -> Iterator[tuple[Sequence[Document], Packed, Output]]:
        source = read_source(NUMPY, self.parameters, pack([self.source]))
        for start in range(0, len(essays), _BATCH):
            documents = essays[start : start + _BATCH]
            batch = pack([numbered(document, lexicon) for document in documents])
            yield documents, batch, forward(NUMPY, self.parameters, batch, source)
