"""K-medoids (Kaufman and Rousseeuw, 1987) on a matrix of distances."""

import numpy as np

from muddypoint.arrays import Floats, Ints

_MOST_ROUNDS = 100


def kmedoids(distances: Floats, k: int) -> list[list[int]]:
    """At most `k` clusters of row numbers, each with its medoid first. Every row is in exactly one.

    It starts as PAM does, then alternates between assigning rows and moving medoids. Nothing is random, and
    ties go to the lower row. Rows at distance 0 are never parted, so there may be fewer than `k` clusters.
    """
    if k < 1:
        raise ValueError(f"k must be at least 1; got {k}")
    if not len(distances):
        return []
    medoids = _greedy_medoids(distances, k)
    for _ in range(_MOST_ROUNDS):
        moved = [_medoid(distances, members) for members in _assign(distances, medoids)]
        if moved == medoids:
            break
        medoids = moved
    return [
        [medoid, *members[members != medoid].tolist()]
        for medoid, members in zip(medoids, _assign(distances, medoids), strict=True)
    ]


def _greedy_medoids(distances: Floats, k: int) -> list[int]:
    """The most central row, and then each time the row that shortens the most distance."""
    medoids = [int(distances.sum(axis=1).argmin())]
    nearest = distances[medoids[0]]
    while len(medoids) < k:
        gains = np.maximum(nearest - distances, 0).sum(axis=1)
        gains[medoids] = 0
        if gains.max() <= 1e-6:
            break
        medoids.append(int(gains.argmax()))
        nearest = np.minimum(nearest, distances[medoids[-1]])
    return medoids


def _assign(distances: Floats, medoids: list[int]) -> list[Ints]:
    labels = distances[medoids].argmin(axis=0)
    labels[medoids] = range(len(medoids))
    return [np.flatnonzero(labels == label) for label in range(len(medoids))]


def _medoid(distances: Floats, members: Ints) -> int:
    return int(members[distances[np.ix_(members, members)].sum(axis=1).argmin()])
