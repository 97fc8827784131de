"""A BIO tagger with weights learned by sklearn-crfsuite.

CRFsuite's own model file is not kept: its C loader trusts the file, and nobody can read what words it holds.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
import pydantic

from muddypoint.arrays import Floats, Ints
from muddypoint.summarizer.model.parts import Part, Weights

# Per feature, its value at each token of some texts, end to end.
Columns = dict[str, list[str]]

TAGS = ("B", "I", "O")
BEGIN, INSIDE, OUTSIDE = range(3)


class Tagger(Part, frozen=True):
    """`weights` has a row of three per feature value, in the order of `values`."""

    values: dict[str, tuple[str, ...]]
    weights: Weights
    transitions: Weights

    @pydantic.model_validator(mode="after")
    def _check_shapes(self) -> Self:
        if self.weights.size != 3 * sum(map(len, self.values.values())) or self.transitions.shape != (3, 3):
            raise ValueError("weights do not fit the features")
        return self

    def marginals(self, features: Columns, lengths: Sequence[int]) -> Floats:
        """Per token, the probabilities of B, I and O. `lengths` are the answers' token counts."""
        scores = self._scores(features)
        states = np.exp(scores - scores.max(axis=1, keepdims=True))
        moves = np.exp(self.transitions.astype(np.float64))
        forward, backward = states.copy(), np.ones_like(states)
        steps = _steps(lengths)
        for tokens in steps:
            forward[tokens] = _normalized(forward[tokens - 1] @ moves * states[tokens])
        for tokens in reversed(steps):
            backward[tokens - 1] = _normalized((backward[tokens] * states[tokens]) @ moves.T)
        return _normalized(forward * backward).astype(np.float32)

    def spans(self, features: Columns, lengths: Sequence[int]) -> list[list[range]]:
        """Per answer, the token ranges of the phrases on the most likely path."""
        best = self._scores(features)
        previous = np.zeros(best.shape, np.int64)
        steps = _steps(lengths)
        for tokens in steps:
            paths = best[tokens - 1, :, None] + self.transitions
            previous[tokens] = paths.argmax(axis=1)
            best[tokens] += paths.max(axis=1)
        tags = best.argmax(axis=1)
        for tokens in reversed(steps):
            tags[tokens - 1] = previous[tokens, tags[tokens]]
        ends = np.cumsum(lengths, dtype=np.int64)
        return [
            tagged_spans(tags[end - length : end].tolist()) for end, length in zip(ends, lengths, strict=True)
        ]

    @cached_property
    def _rows(self) -> dict[str, dict[str, int]]:
        numbers = iter(range(1, len(self.weights) + 1))
        return {name: {value: next(numbers) for value in values} for name, values in self.values.items()}

    @cached_property
    def _table(self) -> Floats:
        """Row 0 is for a value that training never saw."""
        return np.vstack([np.zeros(3), self.weights.reshape(-1, 3)])

    def _scores(self, features: Columns) -> Floats:
        rows = [
            list(map(self._rows.get(name, {}).get, column, repeat(0))) for name, column in features.items()
        ]
        return self._table[np.array(rows, np.int64)].sum(axis=0)


def tagged_spans(tags: Sequence[int]) -> list[range]:
    spans: list[range] = []
    for i, tag in enumerate(tags):
        if tag == INSIDE and spans and spans[-1].stop == i:
            spans[-1] = range(spans[-1].start, i + 1)
        elif tag != OUTSIDE:
            spans.append(range(i, i + 1))
    return spans


def _steps(lengths: Sequence[int]) -> list[Ints]:
    """Every answer's second token, then every third, and so on: all answers advance together."""
    sizes = np.array(lengths, np.int64)
    starts = np.cumsum(sizes) - sizes
    return [starts[sizes > position] + position for position in range(1, max(lengths, default=0))]


def _normalized(rows: Floats) -> Floats:
    return rows / rows.sum(axis=1, keepdims=True)
