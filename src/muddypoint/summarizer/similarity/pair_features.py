"""What two clauses have in common, and how that compares with their other neighbours."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from muddypoint.arrays import Features, Floats, unit
from muddypoint.summarizer.phrases.triage import FINE_STANCES, TO_STANCE
from muddypoint.summarizer.similarity.profiles import Bags, Profiles

_OPPOSITES = (
    ("praise", "complaint"),
    ("praise", "less"),
    ("praise", "more"),
    ("slower", "faster"),
    ("more", "less"),
)
_OPPOSED = np.array(
    [[(a, b) in _OPPOSITES or (b, a) in _OPPOSITES for a in FINE_STANCES] for b in FINE_STANCES], np.float32
)
_TINY = 1e-3


@dataclass(frozen=True, slots=True)
class Compared:
    """Some clauses (rows) against the class's sample (columns).

    `neighbours` weighs the sample by its nearness to each row, and `nearness` has the nearest ones'.
    """

    rows: Profiles
    measures: dict[str, Floats]
    blend: Floats
    neighbours: Floats
    nearness: Floats

    @classmethod
    def of(cls, rows: Profiles, sample: Profiles) -> Self:
        measures = _measures(rows, sample)
        blend = (measures["own_topic"] + measures["own_clause"] + measures["rare_terms"] / 2) / 2.5
        is_own = rows.answers[:, None] == sample.answers
        others = np.where(is_own, 0, blend)
        ordered, count = -np.sort(-others, axis=1), others.shape[1]
        ranks = np.minimum([0, 2, count // 10 + 1, count // 4], count - 1)
        return cls(rows, measures, blend, unit(np.maximum(blend, 0) ** 2), ordered[:, ranks])

    def features(self, sample: Self) -> Features:
        """`sample` is the sample compared with itself. Each feature is the same from either side."""
        ours, theirs = self.rows, sample.rows
        features = {
            **self.measures,
            "shared_neighbours": self.neighbours @ sample.neighbours.T,
            "near_neighbours": _smoothed(self, theirs) @ _smoothed(sample, theirs).T,
            "same_answer": ours.answers[:, None] == theirs.answers,
            "same_stance": ours.stances @ TO_STANCE @ (theirs.stances @ TO_STANCE).T,
            "opposed": ours.stances @ _OPPOSED @ theirs.stances.T,
            "stances[]": ours.stances[:, None] * theirs.stances,
            "class_size": np.log(min(len(theirs.answers), 150)),
            "class_likeness": sample.measures["topic"].mean(),
            "class_nearness": sample.nearness[:, 1].mean(),
            **_both(
                "margins[]",
                self.blend[..., None] - self.nearness[:, None],
                self.blend[..., None] - sample.nearness,
            ),
        }
        for name, first, second in (
            ("strength", ours.strengths, theirs.strengths),
            ("words", ours.word_counts, theirs.word_counts),
            ("keys", np.log1p(ours.bags["terms"].sizes), np.log1p(theirs.bags["terms"].sizes)),
            ("has_number", ours.bags["numbers"].sizes > 0, theirs.bags["numbers"].sizes > 0),
        ):
            features |= _both(name, first[:, None], second)
        return features


def _smoothed(compared: Compared, sample: Profiles) -> Floats:
    return unit(compared.neighbours @ sample.vectors["own_topic"])


def _measures(ours: Profiles, theirs: Profiles) -> dict[str, Floats]:
    measures: dict[str, Floats] = {
        name: vectors @ theirs.vectors[name].T for name, vectors in ours.vectors.items()
    }
    for name, bags in ours.bags.items():
        other = theirs.bags[name]
        measures[name] = bags.weights @ other.weights.T / (bags.lengths[:, None] * other.lengths + _TINY)
    for name in ("terms", "rare_terms"):
        measures |= _coverage(name, ours.bags[name], theirs.bags[name])
    return measures | _key_matches(ours, theirs)


def _coverage(name: str, ours: Bags, theirs: Bags) -> dict[str, Floats]:
    """How much of each clause the other repeats. Two clauses that each add a key word may be siblings."""
    first, second = ours.weights @ (theirs.weights > 0).T, (ours.weights > 0) @ theirs.weights.T
    return {
        f"{name}_shared": np.log1p(first + second),
        **_both(f"{name}_covered", first / (ours.sizes[:, None] + _TINY), second / (theirs.sizes + _TINY)),
        **_both(f"{name}_left", np.log1p(ours.sizes[:, None] - first), np.log1p(theirs.sizes - second)),
    }


def _key_matches(ours: Profiles, theirs: Profiles) -> dict[str, Floats]:
    """Each key word is matched with the other clause's nearest, which may be a synonym."""
    first, second = ours.key_vectors.swapaxes(0, 1), theirs.key_vectors.swapaxes(0, 1)
    cosines = first.reshape(-1, first.shape[-1]) @ second.reshape(-1, second.shape[-1]).T
    cosines = cosines.reshape(*first.shape[:2], *second.shape[:2])
    for_ours, for_theirs = cosines.max(axis=2), cosines.max(axis=0)
    return {
        "best_match": for_ours.max(axis=0),
        **_both("top_key_match", for_ours[0], for_theirs[:, 0]),
        **_both(
            "key_match",
            np.einsum("krc,rk->rc", for_ours, ours.key_weights),
            np.einsum("rkc,ck->rc", for_theirs, theirs.key_weights),
        ),
    }


def _both(name: str, first: np.ndarray, second: np.ndarray) -> dict[str, Floats]:
    return {f"least_{name}": np.minimum(first, second), f"most_{name}": np.maximum(first, second)}
