"""LexRank (Erkan and Radev, 2004): the most central phrase is the one that a random walk visits most."""

import numpy as np

from muddypoint.arrays import Floats, Ints

_DAMPING = 0.85


def by_lexrank(similarity: Floats) -> Ints:
    """Row numbers, the most central first. This is continuous LexRank, so each row must be like itself."""
    size = len(similarity)
    moves = similarity / similarity.sum(axis=1, keepdims=True, dtype=np.float64)
    visits = np.linalg.solve(np.eye(size) - _DAMPING * moves.T, np.full(size, 1 - _DAMPING))
    return np.argsort(-visits.round(6), kind="stable")
