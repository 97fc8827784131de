"""Clauses as arrays that can be compared all at once, with what the whole class says taken out."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from muddypoint.arrays import Floats, Ints, unit
from muddypoint.summarizer.phrases.clauses import KEY_WORDS, Clause

Bag = dict[str, float]

# How much of the class's mean vector is taken out. A small class's mean is hardly its topic.
_CENTRING = 0.8
_FEW_CLAUSES = 6
_FAINT = 0.02


class Bags(NamedTuple):
    """A row per clause and a column per item of the class's sample. `sizes` also count other items."""

    weights: Floats
    sizes: Floats
    lengths: Floats


@dataclass(frozen=True, slots=True)
class Profiles:
    answers: Ints
    vectors: dict[str, Floats]
    bags: dict[str, Bags]
    key_vectors: Floats
    key_weights: Floats
    stances: Floats
    strengths: Floats
    word_counts: Floats


@dataclass(frozen=True, slots=True)
class Background:
    """What a sample of the class has in common."""

    mean: Floats
    columns: dict[str, dict[str, int]]
    rarity: Floats

    @classmethod
    def of(cls, sample: Sequence[Clause]) -> tuple[Self, Profiles]:
        bags = _bags(sample)
        uses = {name: Counter(item for bag in own for item in bag) for name, own in bags.items()}
        columns = {name: {item: column for column, item in enumerate(own)} for name, own in uses.items()}
        shares = (np.array(list(uses["terms"].values()), np.float32) - 1) / (len(sample) + _FEW_CLAUSES)
        centring = _CENTRING * len(sample) / (len(sample) + _FEW_CLAUSES)
        mean = centring * np.mean([clause.vectors for clause in sample], axis=0)
        background = cls(mean, columns, (1 - shares) ** 3)
        return background, background._profiles(sample, bags)

    def profiles(self, clauses: Sequence[Clause]) -> Profiles:
        return self._profiles(clauses, _bags(clauses))

    def _profiles(self, clauses: Sequence[Clause], bags: dict[str, list[Bag]]) -> Profiles:
        plain = np.stack([clause.vectors for clause in clauses])
        centred = unit(plain - self.mean)
        keys = np.zeros((len(clauses), KEY_WORDS, plain.shape[-1]), np.float32)
        weights = np.zeros(keys.shape[:2], np.float32)
        for row, clause in enumerate(clauses):
            keys[row, : len(clause.key_places)] = clause.key_vectors
            weights[row, : len(clause.key_places)] = clause.marks.key[clause.key_places] + 0.001
        tables = {name: _table(own, self.columns[name]) for name, own in bags.items()}
        return Profiles(
            answers=np.array([clause.answer for clause in clauses]),
            vectors={
                "clause": plain[:, 0],
                "topic": plain[:, 1],
                "own_clause": centred[:, 0],
                "own_topic": centred[:, 1],
                "own_answer": centred[:, 2],
            },
            bags={**tables, "rare_terms": _scaled(tables["terms"], self.rarity)},
            key_vectors=unit(keys - self.mean[1] / 2) * (weights > 0)[..., None],
            key_weights=weights / weights.sum(axis=1, keepdims=True),
            stances=np.stack([clause.stance for clause in clauses]),
            strengths=np.array([clause.marks.inside.max() for clause in clauses]),
            word_counts=np.log([len(clause.spans) for clause in clauses]),
        )


def weighted_terms(clause: Clause) -> list[tuple[str, float]]:
    """In order, each with the chance that a label would use it."""
    return [
        (term, key)
        for terms, key in zip(clause.terms, clause.marks.key.tolist(), strict=True)
        for term in terms
    ]


def _bags(clauses: Sequence[Clause]) -> dict[str, list[Bag]]:
    terms = list(map(weighted_terms, clauses))
    kinds: dict[str, Callable[[list[tuple[str, float]]], Iterable[tuple[str, float]]]] = {
        "terms": lambda own: own,
        "pairs": lambda own: ((f"{a} {b}", (x * y) ** 0.5) for (a, x), (b, y) in pairwise(own)),
        "letters": lambda own: (
            (gram, key) for term, key in own if key > 0.1 for gram in _letter_grams(term)
        ),
        "numbers": lambda own: ((term, 1.0) for term, _ in own if term[0].isdigit()),
    }
    return {name: [_heaviest(items(own)) for own in terms] for name, items in kinds.items()}


def _heaviest(items: Iterable[tuple[str, float]]) -> Bag:
    bag: Bag = {}
    for item, weight in items:
        if weight > bag.get(item, _FAINT):
            bag[item] = weight
    return bag


@lru_cache(maxsize=100_000)
def _letter_grams(term: str) -> Sequence[str]:
    """These match typos and compounds. A Chinese character says as much as three letters."""
    padded = f"<{term}>"
    return tuple(term) if term[0] > "\u3000" else [padded[i : i + 3] for i in range(len(term))]


def _table(bags: Sequence[Bag], columns: dict[str, int]) -> Bags:
    rows = np.repeat(np.arange(len(bags)), list(map(len, bags)))
    places = np.array([columns.get(item, -1) for bag in bags for item in bag], np.int64)
    values = np.array([weight for bag in bags for weight in bag.values()], np.float32)
    weights = np.zeros((len(bags), len(columns) + 1), np.float32)
    weights[rows, places] = values
    sizes, squares = (np.bincount(rows, own, len(bags)).astype(np.float32) for own in (values, values**2))
    return Bags(weights[:, :-1], sizes, np.sqrt(squares))


def _scaled(bags: Bags, scales: Floats) -> Bags:
    weights = bags.weights * scales
    squares = bags.lengths**2 - np.square(bags.weights).sum(axis=1) + np.square(weights).sum(axis=1)
    return Bags(weights, bags.sizes - (bags.weights - weights).sum(axis=1), np.sqrt(np.maximum(squares, 0)))
